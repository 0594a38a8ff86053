/* Private. ODE aborts on bad input, so nothing reaches it unchecked.
   Each function returns false after writing the reason to the world's `error`. */
#ifndef SANDBOX_CHECK_H
#define SANDBOX_CHECK_H

#include "sandbox.h"

bool sandbox_fail(World *world, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool sandbox_out_of_memory(World *world);

/* As sandbox_fail, after the body's name. */
bool sandbox_blame(World *world, const Body *body, const char *problem);

bool sandbox_check_body(World *world, const Body *body);
bool sandbox_check_step(World *world, double dt);

#endif
