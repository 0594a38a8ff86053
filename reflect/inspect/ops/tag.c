/* Writes to the tag of a union, by the rules that scripts have. */
#include "reflect/inspect/cursor.h"

typedef struct change {
  alb_edit *edit;
  const alb_spot *tag;
  int64_t old, next;
} change;

typedef bool member_step(const change *self, const alb_field *member, char *at);

/* Goes through the members that the tag rules, of named unions and of anonymous ones. */
static bool for_members(const change *self, member_step *step) {
  const alb_field *tag = self->tag->field, *end = tag->owner->fields + tag->owner->count;
  for (const alb_field *field = tag->owner->fields; field < end; field++) {
    if (field->tag != tag) continue;
    char *at = self->tag->outer->address + field->offset;
    bool is_union = !alb_has(field, ALB_WORD_WHEN);
    if (!is_union && !step(self, field, at)) return false;
    for (size_t i = 0; is_union && i < field->type->count; i++)
      if (!step(self, &field->type->fields[i], at + field->type->fields[i].offset)) return false;
  }
  return true;
}

static bool serves(const change *self, const alb_field *member, int64_t value) {
  return alb_member_is_active(member, self->tag->field, value);
}

static bool is_unaffected(const change *self, const alb_field *member, char *at) {
  (void)at;
  return serves(self, member, self->old) == serves(self, member, self->next);
}

static bool owns_memory(const alb_field *member, const char *at) {
  bool may_own = (member->type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE)) ||
                 alb_has(member, ALB_WORD_OWNED) || member->element;
  if (may_own && alb_has(member, ALB_WORD_NET_TRANSIENT)) return true; /* and no telling if not */
  for (size_t i = 0; may_own && i < member->type->size; i++)
    if (at[i]) return true;
  return false;
}

static bool may_switch(const change *self, const alb_field *member, char *at) {
  alb_task *task = self->edit->task;
  if (serves(self, member, self->next) && (member->type->traits & ALB_TRAIT_FINALIZE))
    return alb_spot_fail(task, self->tag, ALB_FAULT_REFUSED,
                         "only C can start %s: nothing would finalize it in a union", member->name);
  bool in_use = serves(self, member, self->old) || !alb_has(member, ALB_WORD_WHEN);
  if (in_use && owns_memory(member, at))
    return alb_spot_fail(task, self->tag, ALB_FAULT_REFUSED, "cannot change while %s owns memory",
                         member->name);
  return true;
}

/* The old member's bytes must not show through the new one. */
static bool clear(const change *self, const alb_field *member, char *at) {
  if (!alb_edit_save(self->edit, at, alb_field_extent(member))) return false;
  memset(at, 0, alb_field_extent(member));
  return true;
}

static bool start(const change *self, const alb_field *member, char *at) {
  if (serves(self, member, self->next)) alb_run_init(member->type, at);
  return true;
}

bool alb_switch_members(alb_edit *edit, const alb_spot *tag, int64_t value) {
  change self = {edit, tag, alb_load_field(tag->field, tag->address), value};
  return for_members(&self, is_unaffected) ||
         (for_members(&self, may_switch) && for_members(&self, clear) && for_members(&self, start));
}
