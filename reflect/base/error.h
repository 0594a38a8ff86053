/* Filling in an alb_error, which may be NULL. Each function returns the status. */
#ifndef ALBEDO_REFLECT_BASE_ERROR_H
#define ALBEDO_REFLECT_BASE_ERROR_H

#include <stdarg.h>
#include <stdio.h>

#include "albedo/reflect.h"
#include "reflect/base/compiler.h"

/* In a function whose parameters end in `format, ...`, prints them to an array, cut to fit. */
#define ALB_FORMAT(array, format)                        \
  do {                                                   \
    va_list args;                                        \
    va_start(args, format);                              \
    (void)vsnprintf(array, sizeof(array), format, args); \
    va_end(args);                                        \
  } while (0)

alb_status alb_fail(alb_error *error, alb_status status, const char *format, ...) ALB_PRINTF(3);
alb_status alb_out_of_memory(alb_error *error);

#endif
