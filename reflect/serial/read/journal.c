#include "reflect/serial/read/journal.h"

#include "reflect/object/release.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/watch.h"
#include "reflect/serial/format/batch.h"

bool alb_prepare(alb_journal *journal) {
  if (!alb_text_extend(&journal->changes, sizeof(alb_change)))
    return alb_job_out_of_memory(journal->job);
  journal->changes.length -= sizeof(alb_change);
  return true;
}

void alb_note(alb_journal *journal, alb_change change) {
  ALB_ITEMS(alb_change, journal->changes)[alb_mark(journal)] = change;
  journal->changes.length += sizeof change;
}

void alb_undo_to(alb_journal *journal, size_t mark) {
  for (size_t i = alb_mark(journal); i-- > mark; journal->changes.length -= sizeof(alb_change)) {
    const alb_change *change = &ALB_ITEMS(alb_change, journal->changes)[i];
    if (change->kind->undo) change->kind->undo(journal->job->registry, change);
  }
}

void alb_commit(alb_journal *journal, bool only_fresh) {
  alb_change *changes = ALB_ITEMS(alb_change, journal->changes);
  size_t count = alb_mark(journal), left = 0;
  for (size_t i = count; i--;)
    if ((changes[i].is_fresh || !only_fresh) && changes[i].kind->commit)
      changes[i].kind->commit(journal->job->registry, &changes[i]);
  for (size_t i = 0; only_fresh && i < count; i++)
    if (!changes[i].is_fresh) changes[left++] = changes[i];
  journal->changes.length = left * sizeof(alb_change);
}

/* Prepares too. */
static char *copy_of(alb_journal *journal, const char *at, size_t size, size_t align) {
  char *copy = alb_job_allocate(journal->job, size, align);
  return copy && alb_prepare(journal) ? memcpy(copy, at, size) : NULL;
}

static void restore_bytes(alb_registry *registry, const alb_change *change) {
  (void)registry;
  memcpy(change->at, change->old, change->size);
}

bool alb_keep_bytes(alb_journal *journal, char *at, size_t size, bool is_fresh) {
  static const alb_change_kind kind = {.undo = restore_bytes};
  char *old = copy_of(journal, at, size, 1);
  if (old)
    alb_note(journal,
             (alb_change){&kind, .at = at, .old = old, .size = size, .is_fresh = is_fresh});
  return old != NULL;
}

static void end_started(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->type, change->field, change->at, change->count);
}

bool alb_start_anew(alb_journal *journal, const alb_cursor *first, size_t count) {
  static const alb_change_kind kind = {.undo = end_started};
  if (!alb_keep_bytes(journal, first->at, count * first->type->size, first->is_fresh) ||
      !alb_prepare(journal))
    return false;
  alb_start_values(first->type, first->at, count);
  alb_note(journal, (alb_change){&kind, first->type, first->owned, first->at,
                                 .count = (uint32_t)count, .is_fresh = first->is_fresh});
  return true;
}

static void end_aside(alb_registry *registry, const alb_change *change) {
  alb_release_elements(registry, change->type, change->field, change->old, change->count);
  for (size_t i = 0; !change->is_fresh && i < change->count; i++)
    alb_invalidate(registry, change->type, change->at + i * change->type->size);
}

static void bring_back(alb_registry *registry, const alb_change *change) {
  memcpy(change->at, change->old, change->size);
  alb_move_side_blocks(registry, change->old, change->at, change->size);
}

bool alb_set_aside(alb_journal *journal, const alb_cursor *first, size_t count) {
  static const alb_change_kind kind = {end_aside, bring_back};
  size_t size = count * first->type->size;
  char *old = copy_of(journal, first->at, size, first->type->align);
  if (!old) return false;
  alb_move_side_blocks(journal->job->registry, first->at, old, size);
  alb_note(journal,
           (alb_change){&kind, first->type, first->owned, first->at, old, .count = (uint32_t)count,
                        .size = size, .is_fresh = first->is_fresh});
  memset(first->at, 0, size);
  return true;
}

/* The old bytes come back for as long as their hooks take. */
static void end_renewed(alb_registry *registry, const alb_change *change) {
  if (!change->made) return;
  memcpy(change->made, change->at, change->size);
  bring_back(registry, change);
  alb_release_values(registry, change->type, change->at, 1);
  alb_end_children(registry, (uintptr_t)change->at);
  memcpy(change->at, change->made, change->size);
}

static void undo_renewed(alb_registry *registry, const alb_change *change) {
  alb_release_values(registry, change->type, change->at, 1);
  bring_back(registry, change);
}

bool alb_renew(alb_journal *journal, const alb_cursor *object, size_t tail_count) {
  static const alb_change_kind kind = {end_renewed, undo_renewed};
  const alb_field *tail = alb_flexible_field(object->type);
  size_t size = object->type->size, room = tail ? alb_length_of(tail, object->at) : 0;
  if (room) size = alb_size_with_tail(object->type, room);
  bool holds = object->type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS);
  char *spare = holds ? alb_job_allocate(journal->job, size, 1) : NULL;
  char *old = spare || !holds ? copy_of(journal, object->at, size, 1) : NULL;
  if (!old) return false;
  alb_move_side_blocks(journal->job->registry, object->at, old, size);
  memset(object->at, 0, size);
  alb_init_object(object->type, object->at, tail_count < room ? tail_count : room);
  alb_note(journal, (alb_change){&kind, object->type, NULL, object->at, old, spare, .size = size});
  return true;
}

static void end_retired(alb_registry *registry, const alb_change *change) {
  alb_release_field(registry, change->field, change->old);
}

static void undo_retired(alb_registry *registry, const alb_change *change) {
  size_t offset = change->field->offset;
  alb_move_side_blocks(registry, change->old + offset, change->at + offset,
                       change->field->type->size);
}

/* The whole struct is copied, since the member's length may lie beside it. */
bool alb_retire_member(alb_journal *journal, const alb_field *member, char *owner, bool is_fresh) {
  static const alb_change_kind kind = {end_retired, undo_retired};
  if (!(member->type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS)) &&
      !member->element)
    return true;
  char *old = copy_of(journal, owner, member->owner->size, member->owner->align);
  if (!old) return false;
  alb_move_side_blocks(journal->job->registry, owner + member->offset, old + member->offset,
                       member->type->size);
  alb_note(journal,
           (alb_change){&kind, .field = member, .at = owner, .old = old, .is_fresh = is_fresh});
  return true;
}

static void end_member(alb_registry *registry, const alb_change *change) {
  alb_release_field(registry, change->field, change->at);
}

bool alb_start_member(alb_journal *journal, const alb_field *member, char *owner, bool is_fresh) {
  static const alb_change_kind kind = {.undo = end_member};
  if (!(member->type->traits & (ALB_TRAIT_INIT | ALB_TRAIT_FINALIZE))) return true;
  if (!alb_prepare(journal)) return false;
  alb_run_init(member->type, owner + member->offset);
  alb_note(journal, (alb_change){&kind, .field = member, .at = owner, .is_fresh = is_fresh});
  return true;
}

static void end_replaced(alb_registry *registry, const alb_change *change) {
  if (change->old) alb_release_object(registry, change->field, change->type, change->old);
}

static void undo_replaced(alb_registry *registry, const alb_change *change) {
  alb_store_pointer(change->at, change->old);
  if (change->made) alb_release_object(registry, change->field, change->type, change->made);
}

void alb_replace_object(alb_journal *journal, const alb_cursor *pointer, char *object) {
  static const alb_change_kind kind = {end_replaced, undo_replaced};
  alb_note(journal,
           (alb_change){&kind, alb_pointee(pointer->type), pointer->owned, pointer->at,
                        alb_load_pointer(pointer->at), object, .is_fresh = pointer->is_fresh});
  alb_store_pointer(pointer->at, object);
}
