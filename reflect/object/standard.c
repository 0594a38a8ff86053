#include "reflect/object/standard.h"

#include "reflect/object/value.h"

bool alb_require_std_code(const alb_type *type, alb_error *error) {
  return type->std_code ||
         !alb_fail(error, ALB_ERROR_DATA, "the module of %s has been unloaded", type->name);
}

const char *alb_std_text(const alb_type *type, const void *at, size_t *length) {
  const alb_container *text = type->std_code ? &type->std_code->container : NULL;
  *length = text ? text->count((void *)at, 1) : 0;
  return *length ? text->get((void *)at, 1, 0) : "";
}

static bool put_text(const alb_type *type, void *at, const char *text, size_t length,
                     alb_error *error) {
  return alb_run_operation(type, type->std_code->put, at, (void *[]){(void *)text, &length}, error);
}

/* A string keeps its room, so this cannot run out of memory. */
static void restore_text(alb_registry *registry, const alb_change *change) {
  (void)registry;
  put_text(change->type, change->at, change->old, change->size, NULL);
}

static bool keep_text(alb_edit *edit, const alb_cursor *string) {
  static const alb_change_kind kind = {.undo = restore_text};
  if (string->type->standard == ALB_STD_TEXT_VIEW)
    return alb_keep_bytes(edit, string->at, string->type->size, false);
  size_t length = 0;
  const char *text = alb_std_text(string->type, string->at, &length);
  char *old = alb_edit_allocate(edit, length + 1, 1);
  if (!old || !alb_prepare(edit)) return false;
  alb_note(edit, (alb_change){&kind, string->type, .at = string->at,
                              .old = memcpy(old, text, length), .size = length});
  return true;
}

bool alb_set_std_text(alb_edit *edit, const alb_cursor *string, const char *text, size_t length) {
  return alb_require_std_code(string->type, edit->error) &&
         (!edit->arena || string->is_fresh || keep_text(edit, string)) &&
         put_text(string->type, string->at, text, length, edit->error);
}

bool alb_is_sole_owner(const alb_type *pointer, const void *at) {
  if (pointer->standard != ALB_STD_SHARED) return pointer->standard == ALB_STD_UNIQUE;
  return pointer->std_code && pointer->std_code->container.count((void *)at, 0) == 1;
}

bool alb_check_deletable(const alb_type *pointer, const alb_type *type, alb_error *error) {
  if (!alb_require_std_code(pointer, error)) return false;
  if (!(pointer->std_code->flags & ALB_STD_DELETES))
    return !alb_fail(error, ALB_ERROR_DATA, "only C++ can make an object for a %s", pointer->name);
  return type == alb_held_type(pointer) || (pointer->std_code->flags & ALB_STD_DELETES_DERIVED) ||
         !alb_fail(error, ALB_ERROR_DATA, "a %s cannot own a %s: %s has no virtual destructor",
                   pointer->name, type->name, alb_held_type(pointer)->name);
}

static const alb_heap_desc *heap_of(const alb_type *type) {
  return type->cxx && type->cxx->desc ? type->cxx->desc->heap : NULL;
}

bool alb_needs_new(const alb_type *type) { return heap_of(type); }

alb_deleter *alb_deleter_of(const alb_type *type) {
  return heap_of(type) ? heap_of(type)->release : NULL;
}

void *alb_new_object(const alb_type *type, void *source, alb_error *error) {
  const alb_heap_desc *heap = heap_of(type);
  alb_thunk create = !heap ? NULL : source ? heap->create_moved : heap->create;
  void *object = NULL;
  if (!create) {
    const char *reason = source ? alb_why_immovable(type) : alb_why_unconstructible(type);
    alb_fail(error, ALB_ERROR_DATA, "cannot %s a %s: it %s", source ? "move" : "make", type->name,
             reason ? reason : "cannot be made with `new`");
    return NULL;
  }
  if (!alb_run_operation(type, create, (void *)&object, (void *[]){source}, error)) return NULL;
  if (!source) alb_invoke_hook(type->init, object);
  return object;
}

bool alb_construct_pointer(const alb_type *pointer, void *at, void *object, alb_value sharer,
                           alb_error *error) {
  if (!object) return alb_construct_values(pointer, at, 1, error);
  alb_std_keeper keeper;
  bool shares = pointer->standard == ALB_STD_SHARED && sharer.type;
  if (shares) sharer.type->std_code->keep(sharer.address, &keeper);
  return alb_run_operation(pointer, pointer->std_code->adopt, at,
                           (void *[]){object, shares ? &keeper : NULL}, error);
}

/* The new pointer is made first, since the old one may be all that keeps its object alive. */
bool alb_repoint(alb_edit *edit, const alb_cursor *pointer, void *object, alb_value sharer) {
  const alb_type *type = pointer->type;
  alb_std_keeper made;
  if (!alb_require_std_code(type, edit->error) ||
      !alb_construct_pointer(type, &made, object, sharer, edit->error))
    return false;
  if (alb_replace_value(edit, pointer, &made)) return true;
  alb_finalize_values(type, &made, 1);
  return false;
}
