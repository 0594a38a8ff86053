/* A reload's bookkeeping: its failure, its warnings and its memory. */
#include "reflect/reload/transaction.h"

bool alb_refuse(alb_reload *reload, const char *format, ...) {
  if (alb_failed(reload)) return false;
  ALB_FORMAT(reload->error->message, format);
  reload->error->status = ALB_ERROR_DATA;
  return false;
}

bool alb_refuse_for_memory(alb_reload *reload) {
  if (!alb_failed(reload)) alb_out_of_memory(reload->error);
  return false;
}

void *alb_reload_allocate(alb_reload *reload, size_t count, size_t size) {
  void *block = alb_arena_array(&reload->arena, count, size);
  if (!block) alb_refuse_for_memory(reload);
  return block;
}

bool alb_reload_push(alb_reload *reload, alb_list *list, void *item) {
  return (item && alb_list_push(&reload->registry->memory, list, item)) ||
         alb_refuse_for_memory(reload);
}

void *alb_reload_keep(alb_reload *reload, alb_list *list, const void *item, size_t size) {
  void *copy = alb_reload_allocate(reload, 1, size);
  return alb_reload_push(reload, list, copy) ? memcpy(copy, item, size) : NULL;
}

bool alb_reload_put(alb_reload *reload, alb_map *table, const void *first, const void *second,
                    const void *value) {
  return alb_map_put(&reload->registry->memory, table, first, (uintptr_t)second, value) ||
         alb_refuse_for_memory(reload);
}

bool alb_reload_warn(alb_reload *reload, const char *format, ...) {
  char text[512];
  ALB_FORMAT(text, format);
  for (size_t i = 0; i < reload->warnings.count; i++)
    if (strcmp(reload->warnings.items[i], text) == 0) return true;
  return alb_reload_push(reload, &reload->warnings,
                         alb_arena_text(&reload->arena, text, strlen(text)));
}

const char *alb_field_label(const alb_field *field, const char *otherwise,
                            char buffer[ALB_SPELLING_SIZE]) {
  if (!field) return otherwise;
  if (!field->owner) return field->name;
  (void)snprintf(buffer, ALB_SPELLING_SIZE, "%s.%s", field->owner->name, field->name);
  return buffer;
}
