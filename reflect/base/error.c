#include <stdarg.h>
#include <stdio.h>

#include "reflect/base/error.h"

alb_status alb_fail(alb_error *error, alb_status status, const char *format, ...) {
  if (!error) return status;
  va_list args;
  va_start(args, format);
  (void)vsnprintf(error->message, sizeof error->message, format, args);
  va_end(args);
  return error->status = status;
}

alb_status alb_out_of_memory(alb_error *error) {
  return alb_fail(error, ALB_ERROR_MEMORY, "not enough memory");
}
