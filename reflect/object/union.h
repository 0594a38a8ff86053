/* Writes the tag of a union, which ends some members and starts others. */
#ifndef ALBEDO_REFLECT_OBJECT_UNION_H
#define ALBEDO_REFLECT_OBJECT_UNION_H

#include "reflect/object/undo.h"

/* Goes through the members that a tag rules, in named unions and in anonymous ones. Set the first
   two members, and zero the rest. */
typedef struct alb_switch {
  const alb_cursor *tag;
  int64_t value;     /* that the tag is to take */
  alb_cursor member; /* the one that alb_next_member has found */
  bool was_active, is_active;
  size_t field_index, member_index;
} alb_switch;

bool alb_next_member(alb_switch *self);

/* Whether this value of the tag puts other members in use. */
bool alb_switches_members(const alb_cursor *tag, int64_t value);

/* Destroys the members that go out of use, clears their bytes, and constructs the new ones. */
bool alb_write_tag(alb_edit *edit, const alb_cursor *tag, int64_t value);

#endif
