/* Descriptors queued before main: the library's only global state, and only if a program asks. */
#include "albedo/reflect.h"

static alb_queued *first;

void alb_queue(alb_queued *entry) {
  alb_queued **end = &first;
  while (*end && *end != entry) end = &(*end)->next;
  if (*end) return;
  entry->next = NULL;
  *end = entry;
}

alb_status alb_register_queued(alb_registry *registry, alb_error *error) {
  alb_status status = ALB_OK;
  while (first && status == ALB_OK) {
    const alb_module_desc *module = first->module;
    first = first->next;
    status = alb_register(registry, module, error);
  }
  return status;
}
