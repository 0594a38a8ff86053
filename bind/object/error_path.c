/* Error paths for the parts of an object, and the checks that every read or write must pass. */
#include "bind/object/view.h"

error_path alb_field_path(const object *record, const alb_field *field) {
  return (error_path){.type = field->type,
                      .field = field,
                      .object = record,
                      .masked = (record->flags & FLAG_MASKED) || alb_masks(field, via_of(record))};
}

error_path alb_element_path(const object *array, size_t index) {
  return (error_path){.type = extension(array)->element,
                      .index = (lua_Integer)index + 1,
                      .object = array,
                      .masked = array->flags & FLAG_MASKED};
}

error_path alb_inner_path(lua_State *L, const error_path *outer, const alb_type *type,
                          const alb_field *field, size_t index) {
  if (outer->depth >= MAX_NESTING)
    alb_raise(L, "tables are nested more than %d deep: does one contain itself?", MAX_NESTING);
  alb_need_stack(L, LUA_MINSTACK);
  return (error_path){.outer = outer,
                      .type = type,
                      .field = field,
                      .index = field ? 0 : (lua_Integer)index + 1,
                      .depth = outer->depth + 1,
                      .masked = outer->masked || (field && alb_masks(field, outer->field))};
}

void alb_require_active(lua_State *L, const error_path *where, const alb_field *via,
                        const char *owner) {
  if (alb_is_active(where->field, via, owner)) return;
  ptrdiff_t tag_offset = 0;
  const alb_field *tag = alb_guarding_tag(where->field, via, &tag_offset);
  int64_t value = alb_load_field(tag, owner + tag_offset);
  const alb_field *named =
      tag->type->kind == ALB_KIND_ENUM ? alb_enumerator(tag->type, value) : NULL;
  if (named) alb_raise_at(L, where, "not the active member while %s is %s", tag->name, named->name);
  alb_raise_at(L, where, "not the active member while %s is %lld", tag->name, (long long)value);
}

void alb_raise_untagged(lua_State *L, const error_path *where) {
  alb_raise_at(L, where,
               "it lies in a union that does not say which member is in use: annotate that with "
               "tag(...) and when(...)");
}

void alb_require_mutable(lua_State *L, const object *o, const error_path *where) {
  char name[ALB_SPELLING_SIZE];
  if ((o->flags & FLAGS_CONST) == FLAG_READONLY)
    alb_raise_at(L, where, "read-only, as part of a readonly field");
  if (o->flags & FLAG_READONLY)
    alb_raise_at(L, where, "read-only, as part of a %s", alb_object_name(o, name));
}

void alb_require_writable(lua_State *L, const object *o, const error_path *where) {
  alb_require_mutable(L, o, where);
  if (is_array(o) && holds_owned_pointers(o))
    alb_raise_at(L, where, "read-only: C owns what it points to");
}

void alb_require_copyable(lua_State *L, const error_path *where) {
  const char *reason = alb_why_uncopyable(where->type);
  char name[ALB_SPELLING_SIZE];
  if (reason)
    alb_raise_at(L, where, "a %s cannot be copied or replaced whole: it %s",
                 alb_spell(where->type, false, false, name), reason);
}
