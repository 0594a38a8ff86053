/* Turns a chain of views into a route, which still serves when C has moved the elements. */
#include "bind/object/frame.h"
#include "bind/object/policy.h"
#include "reflect/object/roots.h"

static bool is_list(const object *o) {
  return o->kind == KIND_SEQUENCE &&
         (via_of(o)->element || via_of(o)->type->kind != ALB_KIND_ARRAY);
}

/* Gives the object's offset in its parent, or SIZE_MAX if the parent at most owns it. */
static size_t offset_in_parent(object *o) {
  object *parent = parent_of(o);
  if (!parent || o->kind == KIND_HANDLE) return SIZE_MAX;
  if (is_view(o) || (o->flags & FLAG_INNER)) return extension(o)->offset;
  if (o->kind == KIND_CONTAINED) return 0;
  /* A pointer has led to this element too, but C can still sort its array. */
  if (!is_array(parent) || parent->kind == KIND_SEQUENCE || !o->address) return SIZE_MAX;
  size_t offset = (uintptr_t)o->address - (uintptr_t)alb_resolve(parent);
  return offset < alb_size(parent) ? offset : SIZE_MAX;
}

static void add_hop(alb_route *route, alb_hop hop) {
  if (route->depth < route->room) route->hops[route->depth] = hop;
  route->depth++;
  route->offset = 0;
  route->in_array = true;
}

/* A list may show a Lua array, which can outlive it. */
static bool replace_with_block(lua_State *L, object *list, alb_route *route) {
  char *address = alb_locate(list, route->offset);
  const object *block = address ? alb_push_block(L, list->class->ctx, address) : NULL;
  if (!block) return false;
  lua_remove(L, -2);
  route->offset = (size_t)(address - block->address);
  route->in_array = true;
  return true;
}

object *alb_push_outermost(lua_State *L, object_offset at, alb_route *route) {
  *route = (alb_route){at.offset, route->hops, .room = route->room};
  lua_pushvalue(L, at.holder);
  for (object *o = lua_touserdata(L, -1), *inner = NULL;; inner = o, o = lua_touserdata(L, -1)) {
    if (inner && inner->kind == KIND_ENTRY) {
      add_hop(route, (alb_hop){via_of(o), extension(inner) + 1, 0, route->offset});
    } else if (is_list(o)) {
      size_t size = extension(o)->element->size;
      if (replace_with_block(L, o, route)) return lua_touserdata(L, -1);
      add_hop(route, (alb_hop){via_of(o), NULL, route->offset / size, route->offset % size});
    }
    route->in_array |= is_array(o) && !(o->flags & FLAG_SINGLE);
    bool in_union = o->kind == KIND_VARIANT || (is_list(o) && alb_has(via_of(o), ALB_WORD_WHEN));
    route->is_void |= in_union && route->depth;
    size_t offset = offset_in_parent(o);
    if (offset == SIZE_MAX) return o;
    route->offset += offset;
    replace_with_user_value(L, USER_PARENT);
  }
}

/* The host need not invalidate a root that no script can see. */
static bool push_root(lua_State *L, context *ctx, alb_value root, const alb_route *way) {
  if (alb_push_reference_at(L, ctx, (uintptr_t)root.address, root.type)) return true;
  if (!ctx->policy || !alb_shows(ctx, ALB_SYMBOL_TYPE, root.type) ||
      !alb_shows_field(ctx, way->hops[0].list))
    return false;
  alb_push_reference(L, ctx, shape_of(root.type), root.address, 0);
  return true;
}

static bool push_root_around(lua_State *L, const object *element, alb_route *way) {
  context *ctx = element->class->ctx;
  const alb_list *roots = &ctx->registry->roots;
  for (size_t i = 0; i < roots->count; i++) {
    const alb_watch *watch = &((const alb_root *)roots->items[i])->watch;
    alb_value root = {watch->type, (void *)watch->address};
    if (watch->linked && alb_find_element(root, element->class->type, element->address, way) &&
        push_root(L, ctx, root, way))
      return true;
  }
  return false;
}

static bool push_argument_around(lua_State *L, const object *element, const frame *call,
                                 alb_route *way) {
  context *ctx = element->class->ctx;
  for (size_t i = 0; call->signature && i < call->signature->count; i++) {
    const alb_type *type = call->signature->fields[i].type;
    if (type->kind != ALB_KIND_POINTER || !type->target) continue;
    alb_value given = {alb_pointee(type), alb_load_pointer(call->args[i])};
    if (!alb_push_block(L, ctx, given.address) &&
        !alb_push_reference_at(L, ctx, (uintptr_t)given.address, given.type))
      continue;
    const object *o = lua_touserdata(L, -1);
    if (o->address && o->address == given.address && alb_derives_from(o->class->type, given.type) &&
        alb_find_element(given, element->class->type, element->address, way))
      return true;
    lua_pop(L, 1);
  }
  return false;
}

void alb_find_list_around(lua_State *L, alb_route *route) {
  const object *element = lua_touserdata(L, -1);
  if (element->kind != KIND_REFERENCE || !element->address || is_array(element) ||
      (element->flags & FLAG_FINALIZABLE))
    return;
  alb_hop hop;
  alb_route way = {.hops = &hop, .room = 1};
  bool found = push_root_around(L, element, &way);
  for (const frame *call = alb_frame(element->class->ctx); call && !found; call = call->outer)
    found = push_argument_around(L, element, call, &way);
  if (!found) return;
  hop.offset = route->offset;
  if (way.depth) add_hop(route, hop);
  route->offset += way.offset;
  route->in_array = true;
  lua_remove(L, -2);
}
