#include "reflect/base/error.h"

alb_status alb_fail(alb_error *error, alb_status status, const char *format, ...) {
  if (!error) return status;
  ALB_FORMAT(error->message, format);
  return error->status = status;
}

alb_status alb_out_of_memory(alb_error *error) {
  return alb_fail(error, ALB_ERROR_MEMORY, "not enough memory");
}
