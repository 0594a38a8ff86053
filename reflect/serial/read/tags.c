/* Loads the tag of a union, which ends some members and starts others. */
#include "reflect/serial/read/reader.h"

typedef enum phase { RETIRING, CLEARING, STARTING } phase;

typedef struct switching {
  alb_journal *journal;
  const alb_field *tag;
  int64_t old, next;
  bool is_fresh, differs;
} switching;

static bool switch_member(switching *self, phase what, const alb_field *member, char *owner) {
  bool was = alb_member_is_active(member, self->tag, self->old),
       is = alb_member_is_active(member, self->tag, self->next);
  if (was == is) return true;
  char *at = owner + member->offset;
  self->differs = true;
  if (what == RETIRING && was)
    return alb_retire_member(self->journal, member, owner, self->is_fresh);
  if (what == STARTING && is) return alb_start_member(self->journal, member, owner, self->is_fresh);
  if (what != CLEARING) return true;
  if (!alb_keep_bytes(self->journal, at, alb_field_extent(member), self->is_fresh)) return false;
  if (member->bit_width)
    alb_store_field(member, at, 0);
  else
    memset(at, 0, member->type->size);
  return true;
}

static bool switch_members(switching *self, phase what, char *owner) {
  const alb_type *record = self->tag->owner;
  for (const alb_field *field = record->fields; field < record->fields + record->count; field++) {
    if (field->tag != self->tag) continue;
    if (!alb_tagged_union(field) && !switch_member(self, what, field, owner)) return false;
    for (size_t i = 0; alb_tagged_union(field) && i < field->type->count; i++)
      if (!switch_member(self, what, &field->type->fields[i], owner + field->offset)) return false;
  }
  return true;
}

/* The tag is written after the old members are set aside, and is undone before they come back. */
bool alb_load_tag(alb_reader *reader, const alb_cursor *tag, alb_datum *datum, alb_step *step,
                  bool *switched) {
  const alb_field *field = tag->field;
  char *owner = tag->at - field->offset, next[2 * sizeof(int64_t)] = {0};
  if (!alb_open_datum(&reader->document, datum, step) ||
      !alb_read_scalar(reader, tag, datum, next, step))
    return false;
  switching self = {
      &reader->journal, field, alb_load_field(field, tag->at), alb_load_field(field, next),
      tag->is_fresh,    false};
  if (self.old == self.next) return true;
  if (!switch_members(&self, RETIRING, owner) || !switch_members(&self, CLEARING, owner) ||
      !alb_keep_bytes(self.journal, tag->at, alb_field_extent(field), tag->is_fresh))
    return false;
  alb_store_field(field, tag->at, self.next);
  *switched |= self.differs;
  return switch_members(&self, STARTING, owner);
}
