/* Moves the elements of a `len` pointer to another block. */
#include "reflect/object/list.h"
#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/value.h"

alb_list_storage alb_storage_of(const alb_registry *registry, const alb_cursor *list) {
  const char *owner = list->at - list->field->offset;
  alb_list_storage storage = {list->at, alb_length_of(list->field, owner), list->type->count, true};
  if (list->type->kind == ALB_KIND_POINTER) {
    storage.first = alb_load_pointer(list->at);
    storage.is_ours =
        storage.first && (list->owned || alb_is_side_block(registry, storage.first, list->at));
    storage.room = storage.is_ours ? alb_room_of(list->field, owner) : 0;
  } else if (!storage.room) {
    storage.room = storage.count;
  }
  if (storage.count > storage.room) storage.count = storage.room;
  return storage;
}

static size_t kept_count(const alb_change *change) {
  return change->old_count < change->count ? change->old_count : change->count;
}

static void end_block(alb_registry *registry, const alb_change *change, char *block, size_t count,
                      size_t size) {
  const alb_field *owned = alb_owning(change->field);
  size_t kept = kept_count(change);
  alb_release_elements(registry, change->type, owned, block + kept * change->type->size,
                       count - kept);
  alb_forget_side_block(registry, block, change->at);
  alb_invalidate_range(registry, block, alb_sure_size(change->field, count, size));
  alb_free_elements(registry, owned, block, size);
}

/* `size` is 0 if the old block was not ours. */
static void commit_block(alb_registry *registry, const alb_change *change) {
  if (change->size) end_block(registry, change, change->old, change->old_count, change->size);
}

/* A container in an element has its old contents again by now, but perhaps in other storage. So
   the old block's own copy of the element will not do. */
static void undo_block(alb_registry *registry, const alb_change *change) {
  alb_store_pointer(change->at, change->old);
  alb_force_move(registry, change->type, change->old, change->made, kept_count(change));
  if (change->made) end_block(registry, change, change->made, change->count, change->made_size);
}

static char *allocate(alb_edit *edit, const alb_cursor *list, size_t room) {
  size_t size = alb_block_size(list->field, room);
  char *block =
      alb_allocate_block(edit->registry, size, alb_element_type(list->field)->align, edit->error);
  if (!block) return NULL;
  block[size - 1] = '\0';
  if (list->owned || alb_add_side_block(edit->registry, block, list->at)) return block;
  alb_free(&edit->registry->memory, block, size);
  alb_out_of_memory(edit->error);
  return NULL;
}

bool alb_replace_block(alb_edit *edit, const alb_cursor *list, size_t room, size_t spare) {
  static const alb_change_kind kind = {commit_block, undo_block};
  alb_list_storage old = alb_storage_of(edit->registry, list);
  char *block = NULL;
  if (!alb_prepare(edit) || (room != SIZE_MAX && !(block = allocate(edit, list, room + spare))))
    return false;
  /* Outside a load, the elements that do not fit have already ended or been taken out. */
  if (!block) room = 0;
  if (!edit->is_load) old.count = alb_element_count(list) < room ? alb_element_count(list) : room;
  if (old.is_ours) old.room = alb_likely_room_of(list->field, list->at - list->field->offset);
  alb_change change = {&kind,
                       alb_element_type(list->field),
                       list->field,
                       list->at,
                       old.first,
                       block,
                       (uint32_t)old.count,
                       (uint32_t)room,
                       old.is_ours ? alb_block_size(list->field, old.room) : 0,
                       list->is_fresh,
                       alb_block_size(list->field, room + spare)};
  if (alb_runs_operations(change.type)) change.count = (uint32_t)kept_count(&change);
  if (!alb_move_values(edit->registry, change.type, block, old.first, kept_count(&change),
                       edit->error)) {
    end_block(edit->registry, &change, block, change.count, change.made_size);
    return false;
  }
  alb_store_pointer(list->at, block);
  alb_note(edit, change);
  return true;
}
