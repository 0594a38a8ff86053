/* Finds the bases in an object of a C++ class, and the whole object around a base. */
#include "bind/convert/convert.h"

object *alb_push_as_base(lua_State *L, int index, const alb_type *base) {
  object *o = lua_touserdata(L, index);
  if (is_array(o) || alb_derives_from(o->class->type, base)) {
    lua_pushvalue(L, index);
    return o;
  }
  char *whole = alb_require(L, o), *part = alb_upcast(o->class->type, base, whole);
  if (!part) alb_raise(L, "%s is from a module that has been unloaded", o->class->type->name);
  return alb_new_view(L, (object_offset){index, (size_t)(part - whole)}, shape_of(base),
                      KIND_MEMBER, NULL, 0);
}

static const alb_type *base_with_field(const alb_type *type, const char *name) {
  if (alb_find_field(type, name)) return type;
  const alb_type *found = NULL;
  for (size_t i = 0; !found && i < alb_base_count(type); i++)
    found = base_with_field(alb_base_type(type, i), name);
  return found;
}

bool alb_push_virtual_base(lua_State *L, int index, const char *field) {
  const alb_type *type = ((const object *)lua_touserdata(L, index))->class->type;
  const alb_type *base = base_with_field(type, field);
  if (base && base != type) alb_push_as_base(L, index, base);
  return base && base != type;
}

alb_value alb_shown_dynamic_type(const context *ctx, const alb_type *type, void *address) {
  alb_value whole = alb_dynamic_type(type, address);
  while (whole.type != type && !alb_shows(ctx, ALB_SYMBOL_TYPE, whole.type)) {
    size_t i = 0;
    while (!alb_inherits(alb_base_type(whole.type, i), type)) i++;
    whole = alb_base_at(whole, i);
  }
  return whole;
}

/* Only an object that Lua owns is sure to be alive, and so can be known without RTTI. An object of
   a script's subclass is always itself, even through a const pointer. */
bool alb_push_owned_whole(lua_State *L, context *ctx, const alb_type *base, const void *address,
                          unsigned flags) {
  alb_watch *tree = ctx->registry->watches, *watch = NULL;
  bool is_known = !base->derived_size || (base->cxx && (base->cxx->flags & ALB_CLASS_DYNAMIC));
  if (is_known && !ctx->derived_count) return false;
  while ((watch = alb_next_whole(tree, base, (uintptr_t)address, watch))) {
    const object *o = alb_watched_object(ctx, watch);
    bool is_match = o && (is_scripted(o) ||
                          ((o->flags & FLAG_FINALIZABLE) && (o->flags & FLAGS_CONST) == flags));
    if (is_match && alb_upcast(watch->type, base, (void *)watch->address) == address)
      return alb_table_find(L, ctx, TABLE_OBJECTS, o);
  }
  return false;
}
