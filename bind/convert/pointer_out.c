/* Gives a script what a C pointer points to. */
#include "bind/convert/convert.h"
#include "reflect/object/mapped.h"

enum { MAX_HOPS = 2 }; /* how many containers deep a part is looked for */

static bool contains(const char *start, size_t size, const void *address) {
  return (uintptr_t)address - (uintptr_t)start < size;
}

/* An array stands for a pointer to its first element, unless that has a userdata of its own. */
static bool is_the_pointee(object *o, const alb_type *type, const void *address) {
  if (!is_array(o) && type->derived_size)
    return alb_upcast(o->class->type, type, alb_resolve(o)) == address;
  if (!is_array(o))
    return alb_resolve(o) == address &&
           (type->kind == ALB_KIND_VOID || alb_derives_from(o->class->type, type));
  span elements;
  if (!alb_span(o, &elements) || is_map(o) || !elements.count) return false;
  if (alb_element(o, elements, 0) != address || (alb_is_record(type) && !type->is_handle))
    return false;
  const alb_type *element = extension(o)->element;
  if (type->kind == ALB_KIND_ARRAY)
    return type->count == elements.count && alb_same_type(type->target, element);
  return type->kind == ALB_KIND_VOID || alb_same_type(type, element);
}

static bool descend(lua_State *L, const alb_type *type, const void *address, int hops);

static bool keep_if_found(lua_State *L, bool found) {
  lua_remove(L, found ? -2 : -1);
  return found;
}

static bool descend_elements(lua_State *L, const alb_type *type, const void *address, int hops) {
  object *array = lua_touserdata(L, -1);
  const alb_type *element = extension(array)->element;
  span elements;
  if (!has_views(element) || is_map(array) || !alb_span(array, &elements)) return false;
  if (!elements.count || !element->size) return false;
  size_t index = ((uintptr_t)address - (uintptr_t)alb_element(array, elements, 0)) / element->size;
  if (index >= elements.count ||
      !contains(alb_element(array, elements, index), element->size, address))
    return false;
  alb_push_element_view(L, lua_gettop(L), index);
  return keep_if_found(L, descend(L, type, address, hops));
}

static bool descend_fields(lua_State *L, const alb_type *type, const void *address, int hops) {
  object *record = lua_touserdata(L, -1);
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(record->class->type, i)); i++) {
    const char *start = alb_resolve(record);
    if (!start) return false;
    bool is_sequence = is_sequence_field(field);
    bool may_lead_there =
        hops &&
        (is_sequence || (alb_is_record(field->type) && (field->type->traits & ALB_TRAIT_POINTER)));
    if (!may_lead_there && !((is_sequence || has_views(field->type)) &&
                             contains(start + field->offset, field->type->size, address)))
      continue;
    if (!alb_is_active(field, via_of(record), start)) continue;
    if (is_sequence && alb_field_path(record, field).masked) continue;
    alb_push_field_view(L, lua_gettop(L), field);
    if (keep_if_found(L, descend(L, type, address, hops - (is_sequence && hops)))) return true;
  }
  return false;
}

/* Replaces the object on top with the part that was found; leaves it if none is. */
static bool descend(lua_State *L, const alb_type *type, const void *address, int hops) {
  alb_need_stack(L, LUA_MINSTACK);
  object *o = lua_touserdata(L, -1);
  if (is_the_pointee(o, type, address)) return true;
  return is_array(o) ? descend_elements(L, type, address, hops)
                     : descend_fields(L, type, address, hops);
}

bool alb_push_part(lua_State *L, int index, const alb_type *type, const void *address) {
  lua_pushvalue(L, index);
  if (descend(L, type, address, MAX_HOPS)) return true;
  lua_pop(L, 1);
  return false;
}

/* Pushes a reference into the value on top, where no view would do: for a const pointer, or for
   bytes seen as another type. */
static void push_inside_value(lua_State *L, context *ctx, shape of, const void *pointer,
                              unsigned flags) {
  const object *value = lua_touserdata(L, -1);
  char wanted[ALB_SPELLING_SIZE], given[ALB_SPELLING_SIZE];
  if (of.count * of.type->size > alb_room_at(ctx, pointer))
    alb_raise(L, "a pointer into a %s has no room for %zu of %s", alb_object_name(value, given),
              of.count, alb_spell(of.type, false, false, wanted));
  object *part = alb_push_reference(L, ctx, of, pointer, flags | FLAG_INNER);
  if (!parent_of(part)) {
    alb_set_parent(L, -1, -2);
    extension(part)->offset = (size_t)((const char *)pointer - value->address);
  }
  lua_remove(L, -2);
}

static ALB_NOINLINE void push_string(lua_State *L, const context *ctx, const char *text) {
  size_t room = alb_room_at(ctx, text);
  const char *end = room ? memchr(text, '\0', room) : NULL;
  lua_pushlstring(L, text, !room ? strlen(text) : end ? (size_t)(end - text) : room);
}

/* Replaces the value on top with what the pointer into it stands for. */
static ALB_NOINLINE void push_in_block(lua_State *L, context *ctx, const alb_type *pointee,
                                       const void *pointer, unsigned flags) {
  const object *value = lua_touserdata(L, -1);
  if (!flags && descend(L, pointee, pointer, 0)) return;
  shape of = shape_of(pointee);
  if (is_bare_pointee(pointee))
    of = (shape){pointee, alb_room_at(ctx, pointer) / pointee->size, true};
  if (pointee->kind == ALB_KIND_VOID && pointer == value->address) of = alb_shape(value);
  push_inside_value(L, ctx, of, pointer, flags);
}

static ALB_NOINLINE object *push_other(lua_State *L, context *ctx, const alb_type *pointee,
                                       const void *pointer, unsigned flags) {
  bool is_bare = is_bare_pointee(pointee);
  shape of = is_bare ? (shape){pointee, 1, true} : shape_of(pointee);
  object *o = alb_push_reference(L, ctx, of, pointer, is_bare ? flags | FLAG_UNSIZED : flags);
  alb_keep(L, o);
  return o;
}

static object *push_hosted(lua_State *L, context *ctx, const alb_type *pointee, const void *pointer,
                           unsigned flags) {
  if (pointee->is_base && ctx->policy)
    pointee = ctx->policy->type_at(ctx, pointee, pointer);
  else if (pointee->is_base && pointee->kind == ALB_KIND_OPAQUE)
    pointee = alb_known_subtype(ctx, pointee, pointer);
  if (ctx->policy && ctx->policy->push_object(L, ctx, pointee, pointer, flags)) return NULL;
  if (!alb_is_object(pointee) || pointee->is_handle)
    return push_other(L, ctx, pointee, pointer, flags);
  return alb_push_object_at(L, ctx, pointee, pointer, flags);
}

object *alb_push_pointer(lua_State *L, context *ctx, const alb_type *pointee, const void *pointer,
                         unsigned flags) {
  pointee = alb_completed(pointee);
  if (pointer && (pointee->cxx || pointee->derived_size)) {
    if (alb_push_owned_whole(L, ctx, pointee, pointer, flags)) return NULL;
    alb_value whole = alb_shown_dynamic_type(ctx, pointee, (void *)pointer);
    pointee = whole.type;
    pointer = whole.address;
  }
  if (!pointer)
    lua_pushnil(L);
  else if (pointee->kind == ALB_KIND_CHAR)
    push_string(L, ctx, pointer);
  else if (pointee->kind == ALB_KIND_FUNCTION)
    alb_push_function_pointer(L, ctx, pointee, pointer, 0);
  else if (alb_push_block(L, ctx, pointer))
    push_in_block(L, ctx, pointee, pointer, flags);
  else
    return push_hosted(L, ctx, pointee, pointer, flags);
  return NULL;
}

void alb_push_counted(lua_State *L, context *ctx, const alb_type *type, const void *pointer,
                      size_t count) {
  shape of = {element_of(type), count, true};
  unsigned flags = const_flags(type->target_const);
  if (!pointer)
    lua_pushnil(L);
  else if (type->target->kind == ALB_KIND_CHAR || (type->target->kind == ALB_KIND_VOID && flags))
    lua_pushlstring(L, pointer, count);
  else if (alb_push_block(L, ctx, pointer))
    push_inside_value(L, ctx, of, pointer, flags);
  else
    alb_push_reference(L, ctx, of, pointer, flags);
}

static bool lies_in_std_list(const object *view) {
  while (is_view(view) && view->kind != KIND_SEQUENCE) view = parent_of(view);
  return view->kind == KIND_SEQUENCE && alb_contents_kind(via_of(view));
}

/* The part stays a reference, which C can invalidate or destroy, as such an array is often a pool.
   In a standard container it gives way to a view, which follows the container's growth. */
static void attach_to_container(lua_State *L, object *part, int whole) {
  if (is_array(part) || !alb_is_record(part->class->type) || (part->flags & FLAG_PINNED)) return;
  if (!alb_push_part(L, whole, part->class->type, part->address)) return;
  const object *view = lua_touserdata(L, -1);
  if (lies_in_std_list(view) && part->address) {
    if (part->flags & FLAG_READONLY) alb_make_const_view(L);
    lua_copy(L, -1, -2);
  } else if ((view->flags & FLAG_MOVES) && part->address) {
    alb_cool(part);
    alb_set_parent(L, -2, -1);
    part->kind = KIND_CONTAINED;
    part->address = NULL;
    part->flags &= (uint16_t)~FLAG_HOSTED;
    alb_unfix_members(part);
  }
  lua_pop(L, 1);
}

/* However a script comes by a part of an image, that keeps the image mapped. */
static void tie_to_image(lua_State *L, const object *part) {
  context *ctx = part->class->ctx;
  const alb_mapping *mapping = alb_mapping_at(ctx->registry, part->address);
  if (!mapping || !alb_push_reference_at(L, ctx, (uintptr_t)mapping->root, NULL)) return;
  const object *root = lua_touserdata(L, -1);
  if ((root->flags & FLAG_FINALIZABLE) && !alb_is_within(root, part)) alb_set_parent(L, -2, -1);
  lua_pop(L, 1);
}

void alb_tie_if_inside(lua_State *L, int index) {
  object *part = alb_to_object(L, -1);
  if (!part || part->kind != KIND_REFERENCE || parent_of(part) || (part->flags & FLAG_FINALIZABLE))
    return;
  const object *whole = alb_to_object(L, index);
  if (!whole || !part->address || alb_is_within(whole, part)) return;
  if ((whole->kind == KIND_REFERENCE || is_light(whole)) && whole->address &&
      contains(whole->address, alb_size(whole) ? alb_size(whole) : 1, part->address)) {
    if ((whole->flags & FLAG_FINALIZABLE) || parent_of(whole)) alb_set_parent(L, -1, index);
  } else if (!is_array(whole) && alb_may_hold_elements(whole->class->type)) {
    attach_to_container(L, part, index);
  }
  if (lua_touserdata(L, -1) != part) return; /* It has given way to a view. */
  if (part->class->ctx->registry->mappings && !parent_of(part)) tie_to_image(L, part);
  if (parent_of(part)) alb_keep(L, part);
}
