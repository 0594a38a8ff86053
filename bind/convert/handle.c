/* Handles. A script holds a read-only reference to the master copy of the id. */
#include "bind/convert/convert.h"

alb_master *alb_require_new_master(lua_State *L, const context *ctx, const alb_type *type) {
  alb_master *master = alb_new_master(ctx->registry, type);
  if (!master) alb_raise_memory(L);
  return master;
}

/* Nothing may watch it yet, and making the userdata may run finalizers that make master copies. */
object *alb_push_master(lua_State *L, context *ctx, alb_master *master) {
  master->holds++;
  object *o = alb_push_reference(L, ctx, shape_of(master->type), master->bytes,
                                 const_flags(master->type->is_handle));
  master->holds--;
  return o;
}

bool alb_is_null_id(const alb_type *type, const void *bytes) {
  return type->is_valid && alb_key_is_zero(type, bytes) && !alb_handle_is_valid(type, bytes);
}

static void push_destroyed(lua_State *L, context *ctx, const alb_type *type) {
  alb_reserve_owned(L, ctx, shape_of(type), FLAGS_CONST | FLAG_DEAD);
}

void alb_push_id(lua_State *L, context *ctx, const alb_type *type, const void *bytes,
                 id_source source) {
  alb_master *master = alb_find_master(ctx->registry, type, bytes);
  if (master && alb_has_ended(master) && source == ID_READ) {
    push_destroyed(L, ctx, type);
    return;
  }
  if ((!master || master->has_zero_key) && alb_is_null_id(type, bytes)) {
    lua_pushnil(L);
    return;
  }
  if (!master || alb_has_ended(master)) master = alb_issue_id(ctx->registry, type, bytes);
  if (!master) alb_raise_memory(L);
  alb_push_master(L, ctx, master);
}

void alb_check_id(lua_State *L, const context *ctx, const error_path *where, const void *bytes) {
  const alb_type *type = where->type;
  const alb_master *master = type->is_valid ? NULL : alb_find_master(ctx->registry, type, bytes);
  if (master && alb_has_ended(master))
    alb_raise_at(L, where, "attempt to use a destroyed %s", type->name);
  if (alb_handle_is_valid(type, bytes)) return;
  if (!type->is_valid->address)
    alb_raise_at(L, where, "it is checked by %s, which is missing from its library",
                 type->is_valid->name);
  alb_raise_at(L, where, "attempt to use a destroyed %s: %s says that it is not valid", type->name,
               type->is_valid->name);
}

object *alb_require_id(lua_State *L, int index, const error_path *where) {
  object *o = alb_to_object(L, index);
  if (!o || o->class->type != where->type) alb_raise_mismatch(L, where, where->type, index);
  if (!alb_resolve(o)) alb_raise_gone(L, where, o);
  return o;
}

static bool is_in_use(const alb_field *field, const alb_field *via, const char *owner) {
  return alb_has(field, ALB_WORD_WHEN) ? alb_is_active(field, via, owner)
                                       : !(field->roles & ALB_ROLE_OVERLAPS);
}

static void check_elements(lua_State *L, const context *ctx, const error_path *where,
                           const alb_type *element, const char *first, size_t count);

static void check_part(lua_State *L, const context *ctx, const error_path *where,
                       const char *bytes) {
  const alb_type *type = where->type;
  const alb_field *via = where->field;
  if (via && !via->owner->result && alb_has(via, ALB_WORD_LEN)) {
    const char *first = type->kind == ALB_KIND_POINTER ? alb_load_pointer(bytes) : bytes;
    bool is_known = type->count || alb_room_at(ctx, first);
    if (is_known) check_elements(L, ctx, where, type->target, first, alb_length_in_use(via, bytes));
  } else if (type->is_handle) {
    if (!alb_key_is_zero(type, bytes)) alb_check_id(L, ctx, where, bytes);
  } else if (type->kind == ALB_KIND_ARRAY) {
    check_elements(L, ctx, where, type->target, bytes, type->count);
  } else if (type->traits & ALB_TRAIT_HANDLE) {
    for (const alb_field *field = type->fields; field < type->fields + type->count; field++)
      if (is_in_use(field, via, bytes))
        check_part(L, ctx, &(error_path){.outer = where, .type = field->type, .field = field},
                   bytes + field->offset);
  }
}

/* Structs may lead back to each other through `len`, so only ids are followed there. */
static void check_elements(lua_State *L, const context *ctx, const error_path *where,
                           const alb_type *element, const char *first, size_t count) {
  bool is_pointer = where->type->kind == ALB_KIND_POINTER;
  if (!(element->traits & ALB_TRAIT_HANDLE) || (is_pointer && where->outer && !element->is_handle))
    return;
  for (size_t i = 0; i < count; i++)
    check_part(L, ctx, &(error_path){.outer = where, .type = element, .index = (lua_Integer)i + 1},
               first + i * element->size);
}

void alb_check_ids(lua_State *L, const context *ctx, const error_path *where, const char *bytes,
                   size_t count) {
  error_path pointee = *where;
  if (where->type->kind == ALB_KIND_POINTER) pointee.type = where->type->target;
  if (alb_has(where->field, ALB_WORD_LEN))
    check_elements(L, ctx, where, pointee.type, bytes, count);
  else
    check_part(L, ctx, &pointee, bytes);
}

/* Copying keeps an owned handle alive, as it does for a struct that holds one. */
void alb_store_id(lua_State *L, object_offset at, int value, const error_path *where) {
  context *ctx = context_at(L, at);
  if (lua_isnil(L, value)) {
    alb_new_box(L, ctx, where->type);
  } else {
    alb_check_id(L, ctx, where, alb_require_id(L, value, where)->address);
    lua_pushvalue(L, value);
  }
  alb_copy(L, at, (object_offset){lua_gettop(L), 0}, where);
  lua_pop(L, 1);
}

static void walk_part(identity_walk *walk, const alb_type *type, const alb_field *via,
                      const char *bytes) {
  if (alb_has_identity(type)) {
    walk->visit(walk, type, bytes);
  } else if (type->kind == ALB_KIND_ARRAY) {
    alb_walk_identities(walk, shape_of(type), bytes);
  } else if (type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE)) {
    for (const alb_field *field = type->fields; field < type->fields + type->count; field++)
      if (alb_is_active(field, via, bytes))
        walk_part(walk, field->type, field, bytes + field->offset);
  }
}

void alb_walk_identities(identity_walk *walk, shape of, const char *bytes) {
  if (!(of.type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE))) return;
  for (size_t i = 0; i < of.count; i++) walk_part(walk, of.type, NULL, bytes + i * of.type->size);
}
