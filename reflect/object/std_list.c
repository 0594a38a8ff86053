/* Changes the containers of C++'s standard library. A new element is made beside the container and
   moved in, so that it starts as any other value of its type does. */
#include "reflect/object/container.h"
#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/value.h"

static const alb_std_code *code_of(const alb_cursor *list) { return list->field->owner->std_code; }

const char *alb_why_std_list_is_fixed(const alb_field *list, bool growing) {
  const alb_std_code *code = list->owner->std_code;
  if (!code->erase) return "its length is fixed";
  return code->put || !growing ? NULL : "its elements cannot be moved";
}

static char *element_at(const alb_cursor *list, const void *key, size_t index) {
  return key ? alb_find_entry(list, key) : alb_element_at(list, index);
}

bool alb_std_put(alb_edit *edit, const alb_cursor *list, const void *key, void *first,
                 size_t count) {
  const alb_type *type = list->field->element;
  const char *reason = alb_why_unresizable(list->field, true);
  if (reason) return !alb_fail(edit->error, ALB_ERROR_DATA, "%s", reason);
  size_t old = alb_element_count(list);
  alb_layout before;
  alb_note_layout(edit, list, old, &before);
  bool is_in = alb_run_operation(list->field->owner, code_of(list)->put, list->at,
                                 (void *[]){first, &count, (void *)key}, edit->error);
  if (!is_in && !key) code_of(list)->erase(list->at, NULL, alb_element_count(list) - old);
  alb_follow_layout(edit, list, &before);
  if (!is_in) return false;
  alb_destroy_sources(type, first, count);
  for (size_t i = 0; edit->registry->side_blocks && i < count; i++)
    alb_move_side_blocks(edit->registry, (char *)first + i * type->size,
                         element_at(list, key, old + i), type->size);
  return true;
}

/* A constructor may run a script that changes the list, so that is found afresh. */
static bool put_made(alb_edit *edit, alb_cursor *list, const void *key, void *made, size_t count) {
  if (edit->find_list) list->at = edit->find_list(edit);
  bool is_in = list->at ? alb_std_put(edit, list, key, made, count)
                        : !alb_fail(edit->error, ALB_ERROR_DATA, "it ended while it was resized");
  if (!is_in) alb_release_values(edit->registry, list->field->element, made, count);
  return is_in;
}

bool alb_std_add(alb_edit *edit, alb_cursor *list, const void *key, size_t count) {
  const alb_type *type = list->field->element;
  size_t size = count * type->size + type->align;
  char *block = alb_allocate(&edit->registry->memory, size);
  if (!block) return !alb_out_of_memory(edit->error);
  char *made = alb_align_up(block, type->align);
  bool is_in =
      alb_init_values(type, made, count, edit->error) && put_made(edit, list, key, made, count);
  alb_invalidate_range(edit->registry, block, size);
  alb_free(&edit->registry->memory, block, size);
  return is_in;
}

/* After a failure, each element that was moved out gets its value back. */
static bool move_out(alb_edit *edit, const alb_cursor *list, const void *key, char *to,
                     size_t count) {
  const alb_type *type = list->field->element;
  size_t first = alb_element_count(list) - count;
  for (size_t i = 0; i < count; i++) {
    if (alb_move_construct(type, to + i * type->size, element_at(list, key, first + i),
                           edit->error))
      continue;
    while (i--) {
      alb_destroy_sources(type, element_at(list, key, first + i), 1);
      alb_force_move(edit->registry, type, element_at(list, key, first + i), to + i * type->size,
                     1);
    }
    return false;
  }
  return true;
}

/* The container runs any destructor itself. */
static void end_element(alb_registry *registry, const alb_type *type, char *element) {
  if (!alb_has_destructor(type)) {
    alb_release_values(registry, type, element, 1);
    return;
  }
  alb_invoke_hook(type->finalize, element);
  alb_announce_end(registry, type, element);
}

bool alb_std_take(alb_edit *edit, const alb_cursor *list, const void *key, void *to, size_t count) {
  const alb_type *type = list->field->element;
  size_t first = alb_element_count(list) - count;
  if (to && !move_out(edit, list, key, to, count)) return false;
  for (size_t i = 0; i < count; i++) {
    char *element = element_at(list, key, first + i);
    if (to)
      alb_move_side_blocks(edit->registry, element, (char *)to + i * type->size, type->size);
    else
      end_element(edit->registry, type, element);
    alb_invalidate_range(edit->registry, element, type->size);
  }
  code_of(list)->erase(list->at, key, count);
  return true;
}
