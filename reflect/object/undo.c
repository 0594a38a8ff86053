#include "reflect/object/undo.h"

#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/value.h"

void *alb_edit_allocate(alb_edit *edit, size_t size, size_t align) {
  void *block = alb_arena_aligned(edit->arena, size, align);
  if (!block) alb_out_of_memory(edit->error);
  return block;
}

bool alb_prepare(alb_edit *edit) {
  if (!edit->arena) return true;
  edit->changes.memory = &edit->registry->memory;
  if (!ALB_PUSH(alb_change, edit->changes)) return !alb_out_of_memory(edit->error);
  edit->changes.length -= sizeof(alb_change);
  return true;
}

void alb_note(alb_edit *edit, alb_change change) {
  if (!edit->arena) {
    if (change.kind->commit) change.kind->commit(edit->registry, &change);
    return;
  }
  ALB_ITEMS(alb_change, edit->changes)[alb_mark(edit)] = change;
  edit->changes.length += sizeof change;
}

void alb_undo_to(alb_edit *edit, size_t mark) {
  for (size_t i = alb_mark(edit); i-- > mark; edit->changes.length -= sizeof(alb_change)) {
    const alb_change *change = &ALB_ITEMS(alb_change, edit->changes)[i];
    if (change->kind->undo) change->kind->undo(edit->registry, change);
  }
}

void alb_commit(alb_edit *edit, bool only_fresh) {
  alb_change *changes = ALB_ITEMS(alb_change, edit->changes);
  size_t count = alb_mark(edit), left = 0;
  for (size_t i = count; i--;)
    if ((changes[i].is_fresh || !only_fresh) && changes[i].kind->commit)
      changes[i].kind->commit(edit->registry, &changes[i]);
  for (size_t i = 0; only_fresh && i < count; i++)
    if (!changes[i].is_fresh) changes[left++] = changes[i];
  edit->changes.length = left * sizeof(alb_change);
}

bool alb_end_edit(alb_edit *edit, bool succeeded) {
  if (succeeded)
    alb_commit(edit, false);
  else
    alb_undo_to(edit, 0);
  if (edit->changes.bytes) alb_text_free(&edit->changes);
  return succeeded;
}

/* Gives room in the arena, and prepares a change. */
static char *prepare_room(alb_edit *edit, size_t size, size_t align) {
  char *room = alb_edit_allocate(edit, size, align);
  return room && alb_prepare(edit) ? room : NULL;
}

static void restore_bytes(alb_registry *registry, const alb_change *change) {
  (void)registry;
  memcpy(change->at, change->old, change->size);
}

bool alb_keep_bytes(alb_edit *edit, void *at, size_t size, bool is_fresh) {
  static const alb_change_kind kind = {.undo = restore_bytes};
  if (!edit->arena) return true;
  char *old = prepare_room(edit, size, 1);
  if (!old) return false;
  alb_note(edit, (alb_change){&kind, .at = at, .old = memcpy(old, at, size), .size = size,
                              .is_fresh = is_fresh});
  return true;
}

static void undo_start(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->type, change->field, change->at, change->count);
}

bool alb_start_values(alb_edit *edit, const alb_cursor *first, size_t count) {
  static const alb_change_kind kind = {.undo = undo_start};
  if (!alb_keep_bytes(edit, first->at, count * first->type->size, first->is_fresh) ||
      !alb_prepare(edit))
    return false;
  if (!alb_construct_values(first->type, first->at, count, edit->error)) return false;
  alb_note(edit, (alb_change){&kind, first->type, first->owned, first->at, .count = (uint32_t)count,
                              .is_fresh = first->is_fresh});
  return true;
}

static void commit_end(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->type, change->field, change->old, change->count);
  for (size_t i = 0; !change->is_fresh && i < change->count; i++)
    alb_invalidate(registry, change->type, change->at + i * change->type->size);
}

static void undo_end(alb_registry *registry, const alb_change *change) {
  alb_force_move(registry, change->type, change->at, change->old, change->count);
}

bool alb_end_values(alb_edit *edit, const alb_cursor *first, size_t count) {
  static const alb_change_kind kind = {commit_end, undo_end};
  size_t size = count * first->type->size;
  char *old = edit->arena ? prepare_room(edit, size, first->type->align) : first->at;
  if (!old) return false;
  if (edit->arena &&
      !alb_move_values(edit->registry, first->type, old, first->at, count, edit->error))
    return false;
  alb_note(edit, (alb_change){&kind, first->type, first->owned, first->at, old,
                              .count = (uint32_t)count, .is_fresh = first->is_fresh});
  memset(first->at, 0, size);
  return true;
}

static void commit_exchange(alb_registry *registry, const alb_change *change) {
  alb_release_values(registry, change->type, change->old, 1);
}

static void undo_exchange(alb_registry *registry, const alb_change *change) {
  alb_release_values(registry, change->type, change->at, 1);
  alb_force_move(registry, change->type, change->at, change->old, 1);
}

bool alb_replace_value(alb_edit *edit, const alb_cursor *place, void *value) {
  static const alb_change_kind kind = {commit_exchange, undo_exchange};
  const alb_type *type = place->type;
  char *old = prepare_room(edit, type->size, type->align);
  if (!old || !alb_move_values(edit->registry, type, old, place->at, 1, edit->error)) return false;
  if (!alb_move_values(edit->registry, type, place->at, value, 1, edit->error)) {
    alb_force_move(edit->registry, type, place->at, old, 1);
    return false;
  }
  alb_note(edit, (alb_change){&kind, type, .at = place->at, old, .is_fresh = place->is_fresh});
  return true;
}

static void bring_back(alb_registry *registry, const alb_change *change) {
  memcpy(change->at, change->old, change->size);
  alb_move_side_blocks(registry, change->old, change->at, change->size);
}

/* The old bytes come back for as long as their hooks take. */
static void commit_renewal(alb_registry *registry, const alb_change *change) {
  if (!change->made) return;
  memcpy(change->made, change->at, change->size);
  bring_back(registry, change);
  alb_release_values(registry, change->type, change->at, 1);
  alb_end_children(registry, (uintptr_t)change->at);
  memcpy(change->at, change->made, change->size);
}

static void undo_renewal(alb_registry *registry, const alb_change *change) {
  alb_release_values(registry, change->type, change->at, 1);
  bring_back(registry, change);
}

bool alb_renew(alb_edit *edit, const alb_cursor *object, size_t tail_count) {
  static const alb_change_kind kind = {commit_renewal, undo_renewal};
  ALB_ASSERT(!alb_runs_operations(object->type));
  const alb_field *tail = alb_flexible_field(object->type);
  size_t size = object->type->size, room = tail ? alb_length_of(tail, object->at) : 0;
  if (room) size = alb_size_with_tail(object->type, room);
  bool holds = object->type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS);
  char *spare = holds ? alb_edit_allocate(edit, size, 1) : NULL;
  char *old = spare || !holds ? prepare_room(edit, size, 1) : NULL;
  if (!old) return false;
  memcpy(old, object->at, size);
  alb_move_side_blocks(edit->registry, object->at, old, size);
  memset(object->at, 0, size);
  alb_init_object(object->type, object->at, tail_count < room ? tail_count : room, NULL);
  alb_note(edit, (alb_change){&kind, object->type, NULL, object->at, old, spare, .size = size});
  return true;
}

static void commit_replacement(alb_registry *registry, const alb_change *change) {
  if (change->old) alb_release_object(registry, change->field, change->type, change->old);
}

static void undo_replacement(alb_registry *registry, const alb_change *change) {
  alb_store_pointer(change->at, change->old);
  if (change->made) alb_release_object(registry, change->field, change->type, change->made);
}

void alb_replace_object(alb_edit *edit, const alb_cursor *pointer, char *object) {
  static const alb_change_kind kind = {commit_replacement, undo_replacement};
  char *old = alb_load_pointer(pointer->at);
  alb_store_pointer(pointer->at, object);
  alb_note(edit, (alb_change){&kind, alb_pointee(pointer->type), pointer->owned, pointer->at, old,
                              object, .is_fresh = pointer->is_fresh});
}
