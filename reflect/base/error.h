/* Filling in an alb_error, which may be NULL. Each function returns the status. */
#ifndef ALBEDO_REFLECT_BASE_ERROR_H
#define ALBEDO_REFLECT_BASE_ERROR_H

#include "albedo/reflect.h"
#include "reflect/base/compiler.h"

alb_status alb_fail(alb_error *error, alb_status status, const char *format, ...) ALB_PRINTF(3);
alb_status alb_out_of_memory(alb_error *error);

#endif
