/* A function pointer is saved as the name of a registered function of its type. */
#ifndef ALBEDO_REFLECT_SERIAL_FORMAT_FUNCTIONS_H
#define ALBEDO_REFLECT_SERIAL_FORMAT_FUNCTIONS_H

#include "reflect/serial/format/form.h"

/* Both give NULL on failure. `place` is the pointer's. */
const char *alb_name_function(alb_job *job, const alb_cursor *place, const alb_step *step);
const alb_function *alb_named_function(alb_job *job, const alb_cursor *place, const char *name,
                                       size_t length, const alb_step *step);

#endif
