#include "reflect/object/union.h"

#include "reflect/object/release.h"
#include "reflect/object/value.h"

bool alb_next_member(alb_switch *self) {
  const alb_field *tag = self->tag->field;
  for (; self->field_index < tag->owner->count; self->field_index++, self->member_index = 0) {
    const alb_field *field = &tag->owner->fields[self->field_index];
    bool is_union = alb_tagged_union(field);
    if (field->tag != tag || self->member_index == (is_union ? field->type->count : 1)) continue;
    alb_cursor owner = {.at = self->tag->at - tag->offset + (is_union ? field->offset : 0),
                        .is_fresh = self->tag->is_fresh};
    if (is_union) field = &field->type->fields[self->member_index];
    self->member_index++;
    self->member = alb_field_cursor(&owner, field);
    self->was_active = alb_member_is_active(field, tag, alb_load_field(tag, self->tag->at));
    self->is_active = alb_member_is_active(field, tag, self->value);
    return true;
  }
  return false;
}

bool alb_switches_members(const alb_cursor *tag, int64_t value) {
  for (alb_switch each = {tag, .value = value}; alb_next_member(&each);)
    if (each.was_active != each.is_active) return true;
  return false;
}

static void commit_end(alb_registry *registry, const alb_change *change) {
  alb_release_field(registry, change->field, change->old);
}

static void undo_end(alb_registry *registry, const alb_change *change) {
  size_t offset = change->field->offset;
  alb_force_move(registry, change->field->type, change->at + offset, change->old + offset, 1);
}

/* A script's zeroed union has never had its first member started, so that has nothing to end. */
static bool holds_anything(const alb_edit *edit, const alb_cursor *member) {
  unsigned traits = ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS;
  return ((member->type->traits & traits) || member->field->element) &&
         (edit->is_load || alb_has_destructor(member->type) ||
          !alb_is_zero(member->at, member->type->size));
}

/* The member waits for the commit in a copy of its whole struct, since its length may lie there. */
static bool end_member(alb_edit *edit, const alb_cursor *member) {
  static const alb_change_kind kind = {commit_end, undo_end};
  const alb_field *field = member->field;
  char *owner = member->at - field->offset, *old = owner;
  if (!holds_anything(edit, member)) return true;
  if (edit->arena) {
    old = alb_edit_allocate(edit, field->owner->size, field->owner->align);
    if (!old || !alb_prepare(edit)) return false;
    memcpy(old, owner, field->owner->size);
    if (!alb_move_values(edit->registry, field->type, old + field->offset, member->at, 1,
                         edit->error))
      return false;
  }
  alb_note(edit, (alb_change){&kind, .field = field, owner, old, .is_fresh = member->is_fresh});
  return true;
}

static bool clear_member(alb_edit *edit, const alb_cursor *member) {
  if (!alb_keep_bytes(edit, member->at, alb_field_extent(member->field), member->is_fresh))
    return false;
  if (member->field->bit_width)
    alb_store_field(member->field, member->at, 0);
  else
    memset(member->at, 0, member->type->size);
  return true;
}

static void undo_start(alb_registry *registry, const alb_change *change) {
  alb_release_field(registry, change->field, change->at - change->field->offset);
}

static bool start_member(alb_edit *edit, const alb_cursor *member) {
  static const alb_change_kind kind = {.undo = undo_start};
  if (!(member->type->traits & (ALB_TRAIT_INIT | ALB_TRAIT_FINALIZE))) return true;
  if (!alb_prepare(edit) || !alb_init_values(member->type, member->at, 1, edit->error))
    return false;
  alb_note(edit,
           (alb_change){&kind, .field = member->field, member->at, .is_fresh = member->is_fresh});
  return true;
}

static bool may_start(const alb_edit *edit, const alb_cursor *member) {
  const char *name = member->field->name, *reason = alb_why_unconstructible(member->type);
  if (!edit->is_load && (member->type->traits & ALB_TRAIT_FINALIZE))
    return !alb_fail(edit->error, ALB_ERROR_DATA,
                     "only C can start %s: nothing would finalize it in a union", name);
  return !reason || !alb_fail(edit->error, ALB_ERROR_DATA, "cannot start %s: it %s", name, reason);
}

/* The old bytes must not show through the new member, so the whole union is cleared, unless some
   member stays in use. A member that starts is cleared even if it is zero, since that keeps the
   bytes that its `init` will write. */
static bool needs_clearing(const alb_switch *each, bool some_stay) {
  if (some_stay && each->was_active == each->is_active) return false;
  return each->is_active || !alb_is_zero(each->member.at, alb_field_extent(each->member.field));
}

static bool end_members(alb_edit *edit, const alb_switch *start) {
  bool some_stay = false;
  for (alb_switch each = *start; alb_next_member(&each);) {
    some_stay |= each.was_active && each.is_active;
    if (each.is_active && !each.was_active && !may_start(edit, &each.member)) return false;
  }
  for (alb_switch each = *start; alb_next_member(&each);)
    if (each.was_active && !each.is_active && !end_member(edit, &each.member)) return false;
  for (alb_switch each = *start; alb_next_member(&each);)
    if (needs_clearing(&each, some_stay) && !clear_member(edit, &each.member)) return false;
  return true;
}

/* The tag is written last, since the members are told apart by its old value. */
bool alb_write_tag(alb_edit *edit, const alb_cursor *tag, int64_t value) {
  alb_switch each = {tag, .value = value};
  bool switches = alb_switches_members(tag, value);
  if ((switches && !end_members(edit, &each)) ||
      !alb_keep_bytes(edit, tag->at, alb_field_extent(tag->field), tag->is_fresh))
    return false;
  while (switches && alb_next_member(&each))
    if (each.is_active && !each.was_active && !start_member(edit, &each.member)) return false;
  alb_store_field(tag->field, tag->at, value);
  return true;
}
