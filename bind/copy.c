/* Copies structs and arrays. Where they hold pointers, the copy gets links of its own. */
#include "bind/convert.h"

typedef struct copier {
  lua_State *L;
  context *ctx;
  place to, from;    /* `to` is in its keeper's terms */
  const char *bytes; /* what the destination will hold */
  int links;         /* a table: offset -> link or false */
  const site *where; /* NULL when C made the copy, and only links are missing */
} copier;

static void push_known_pointee(const copier *copy, size_t offset, const void *pointer) {
  lua_State *L = copy->L;
  if (pointer &&
      (alb_push_linked(L, place_at(copy->from, offset), pointer, NULL) ||
       alb_push_callback_at(L, copy->ctx, pointer) || alb_push_block(L, copy->ctx, pointer) ||
       alb_push_any_reference(L, copy->ctx, pointer)))
    return;
  lua_pushnil(L);
}

/* A second struct with the same `len` pointer would not hear that C has moved the elements. */
static void check_shareable(const copier *copy, const alb_field *field, const void *pointer) {
  if (!copy->where || !field || !field->length || !pointer) return;
  const object *keeper = lua_touserdata(copy->L, copy->to.holder);
  if (keeper->kind != KIND_VALUE || !alb_room_at(copy->ctx, pointer))
    alb_raise_at(copy->L, copy->where, "cannot copy %s.%s: C may move or free its elements",
                 field->owner->name, field->name);
}

static void prepare_pointer(const copier *copy, const alb_type *type, const alb_field *field,
                            size_t offset) {
  lua_State *L = copy->L;
  const void *pointer = alb_load_pointer(copy->bytes + offset);
  check_shareable(copy, field, pointer);
  if (copy->where && alb_is_forged(L, place_at(copy->from, offset), NULL))
    alb_note_forged(L, place_at(copy->to, offset), pointer);
  push_known_pointee(copy, offset, pointer);
  alb_prepare_link(L, place_at(copy->to, offset), lua_gettop(L), type, field);
  lua_rawseti(L, copy->links, (lua_Integer)offset);
  lua_pop(L, 1);
}

static void prepare(const copier *copy, const alb_type *type, const alb_field *field,
                    size_t offset) {
  if (!(type->traits & ALB_TRAIT_POINTER)) return;
  if (type->kind == ALB_KIND_POINTER) prepare_pointer(copy, type, field, offset);
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < type->count; i++)
    prepare(copy, type->target, NULL, offset + i * type->target->size);
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++) {
    const alb_field *member = &type->fields[i];
    if (alb_is_active(member, field, copy->bytes + offset))
      prepare(copy, member->type, member, offset + member->offset);
  }
}

static void commit(const copier *copy) {
  lua_State *L = copy->L;
  for (lua_pushnil(L); lua_next(L, copy->links);) {
    size_t offset = (size_t)lua_tointeger(L, -2);
    alb_commit_link(L, place_at(copy->to, offset), alb_load_pointer(copy->bytes + offset));
  }
}

/* The bytes are set aside first: making links may run finalizers, which may move the source. */
static void copy_with_links(lua_State *L, place to, place from, shape of, const site *where) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int top = lua_gettop(L);
  size_t size = of.count * of.type->size;
  void *bytes = lua_newuserdatauv(L, size, 0);
  memcpy(bytes, alb_require_place(L, from), size);
  lua_newtable(L);
  const object *holder = lua_touserdata(L, to.holder);
  copier copy = {L, holder->class->ctx, alb_push_keeper(L, to), from, bytes, top + 2, where};
  for (size_t i = 0; i < of.count; i++) prepare(&copy, of.type, NULL, i * of.type->size);
  char *destination = alb_require_place(L, to);
  commit(&copy);
  memcpy(destination, bytes, size);
  lua_settop(L, top);
}

void alb_copy(lua_State *L, place to, place from, const site *where) {
  const alb_type *type = where->type;
  if (type->traits & ALB_TRAIT_POINTER)
    copy_with_links(L, to, from, (shape){type, 1, false}, where);
  else
    memmove(alb_require_place(L, to), alb_require_place(L, from), type->size);
}

void alb_relink(lua_State *L, int index) {
  shape of = alb_shape(lua_touserdata(L, index));
  place whole = {lua_absindex(L, index), 0};
  if (of.type->traits & ALB_TRAIT_POINTER) copy_with_links(L, whole, whole, of, NULL);
}
