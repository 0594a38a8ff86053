#include "reflect/platform.h"

uintptr_t alb_thread_id(void) {
  static _Thread_local char marker;
  return (uintptr_t)&marker;
}
