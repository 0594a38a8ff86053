/* Writes the tag of a union, which ends one member and starts another. */
#include "bind/convert/convert.h"

static bool same_members(const alb_type *record, const alb_field *tag, int64_t old, int64_t next) {
  for (const alb_field *field = record->fields; field < record->fields + record->count; field++) {
    if (record == tag->owner && field->tag != tag) continue;
    bool is_union = record == tag->owner && !alb_has(field, ALB_WORD_WHEN);
    if (is_union ? !same_members(field->type, tag, old, next)
                 : alb_member_is_active(field, tag, old) != alb_member_is_active(field, tag, next))
      return false;
  }
  return true;
}

/* The old member's bytes must not show through the new one. */
static void clear_tagged(lua_State *L, const error_path *where, char *owner) {
  const alb_field *tag = where->field, *end = tag->owner->fields + tag->owner->count;
  for (const alb_field *field = tag->owner->fields; field < end; field++) {
    if (field->tag != tag || !alb_is_active(field, NULL, owner)) continue;
    bool owns = (field->type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE)) ||
                alb_has(field, ALB_WORD_OWNED) || field->element;
    for (size_t i = 0; owns && i < field->type->size; i++)
      if (owner[field->offset + i])
        alb_raise_at(L, where, "cannot change while %s owns memory", field->name);
  }
  for (const alb_field *field = tag->owner->fields; field < end; field++)
    if (field->tag == tag) memset(owner + field->offset, 0, alb_field_extent(field));
}

typedef void (*member_step)(lua_State *L, const error_path *where, const alb_field *member,
                            char *at);

static void for_members_of(int64_t value, member_step step, lua_State *L, const error_path *where,
                           const alb_type *record, char *owner) {
  const alb_field *tag = where->field;
  for (const alb_field *field = record->fields; field < record->fields + record->count; field++) {
    if (record == tag->owner && field->tag != tag) continue;
    if (record == tag->owner && !alb_has(field, ALB_WORD_WHEN))
      for_members_of(value, step, L, where, field->type, owner + field->offset);
    else if (alb_member_is_active(field, tag, value))
      step(L, where, field, owner + field->offset);
  }
}

static void refuse_finalized(lua_State *L, const error_path *where, const alb_field *member,
                             char *at) {
  (void)at;
  if (member->type->traits & ALB_TRAIT_FINALIZE)
    alb_raise_at(L, where, "only C can start %s: nothing would finalize it in a union",
                 member->name);
}

static void start_member(lua_State *L, const error_path *where, const alb_field *member, char *at) {
  (void)L;
  (void)where;
  alb_run_init(member->type, at);
}

static void require_plain_members(lua_State *L, const context *ctx, const error_path *where) {
  const alb_field *tag = where->field, *end = tag->owner->fields + tag->owner->count;
  for (const alb_field *field = tag->owner->fields; field < end; field++)
    if (field->tag == tag)
      alb_require_plain(
          L, ctx,
          &(error_path){
              .type = field->type, .field = field, .object = where->object, .outer = where->outer});
}

void alb_write_tag(lua_State *L, const context *ctx, const error_path *where, char *at,
                   int64_t value) {
  const alb_field *tag = where->field;
  char *owner = at - tag->offset;
  bool switches = !same_members(tag->owner, tag, alb_load_field(tag, at), value);
  if (switches) {
    require_plain_members(L, ctx, where);
    for_members_of(value, refuse_finalized, L, where, tag->owner, owner);
    clear_tagged(L, where, owner);
  }
  alb_store_field(tag, at, value);
  if (switches) for_members_of(value, start_member, L, where, tag->owner, owner);
}
