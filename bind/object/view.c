/* Makes and caches the userdata for an object's members and elements. */
#include "bind/object/view.h"

enum { MAX_VIEW_DEPTH = 2000 }; /* finding an address takes a C call for each level */

static ALB_INLINE unsigned view_flags(const object *parent, const alb_field *field) {
  unsigned flags = parent->flags & FLAGS_INHERITED;
  if (!field) return flags;
  bool const_elements = field->type->target && field->type->target_const;
  flags |= const_flags(const_elements || (field->is_const && has_views(field->type)));
  bool is_fixed = (field->roles & (ALB_ROLE_OPERAND | ALB_ROLE_KEY)) && is_aggregate(field->type);
  if (field->checks.readonly || is_fixed) flags |= FLAG_READONLY;
  if (field->checks.ranged || field->checks.finite) flags |= FLAG_CHECKED;
  if (alb_masks(field, via_of(parent))) flags |= FLAG_MASKED;
  return flags;
}

unsigned alb_view_flags(const object *parent, const alb_field *field) {
  return view_flags(parent, field);
}

static ALB_INLINE object *new_view(lua_State *L, object *parent, object_offset at, shape of,
                                   object_kind kind, const alb_field *via, size_t extra) {
  ALB_ASSERT(at.holder > 0 && parent == lua_touserdata(L, at.holder));
  context *ctx = parent->class->ctx;
  uint32_t depth = is_view(parent) ? extension(parent)->depth + 1 : 1;
  if (depth > MAX_VIEW_DEPTH) alb_raise(L, "elements are nested more than %d deep", MAX_VIEW_DEPTH);
  extended *view = alb_new_extended(L, alb_class_for(L, ctx, of), kind, extra);
  alb_set_shape(view, of);
  view->base.flags |= (uint16_t)view_flags(parent, is_array(parent) ? NULL : via);
  if (view->base.flags & FLAG_MASKED) view->base.flags |= FLAG_MOVES;
  view->via = via;
  view->offset = at.offset;
  view->depth = (uint16_t)depth;
  view->parent = parent;
  if (parent->flags & FLAG_EXTENDED) extension(parent)->is_parent = true;
  set_user_value_from(L, USER_PARENT, at.holder);
  alb_track(L, ctx);
  return &view->base;
}

static ALB_INLINE object *new_member(lua_State *L, object *parent, object_offset at, shape of,
                                     const alb_field *via, size_t extra) {
  object *view = new_view(L, parent, at, of, KIND_MEMBER, via, extra);
  if (of.is_array && !of.count && !is_array(parent)) view->flags |= FLAG_UNSIZED;
  view->flags |= parent->flags & FLAG_HOSTED;
  /* Only a plain value's bytes are sure to last as long as its views. */
  if (!parent->address || (parent->flags & (FLAG_FINALIZABLE | FLAG_HOSTED))) return view;
  view->address = parent->address + at.offset;
  if ((uintptr_t)view->address & (of.type->align - 1)) view->flags |= FLAG_MISALIGNED;
  return view;
}

object *alb_new_view(lua_State *L, object_offset at, shape of, object_kind kind,
                     const alb_field *via, size_t extra) {
  object *parent = lua_touserdata(L, at.holder);
  if (kind == KIND_MEMBER) return new_member(L, parent, at, of, via, extra);
  object *view = new_view(L, parent, at, of, kind, via, extra);
  if ((kind == KIND_SEQUENCE && (via->element || via->type->kind == ALB_KIND_POINTER)) ||
      (kind == KIND_VARIANT && (via->roles & ALB_ROLE_MASKS_POINTER)))
    view->flags |= FLAG_MOVES;
  return view;
}

/* A struct inside a host object is the same userdata as a pointer to it, so C can invalidate it
   alone. A member of a union stays a view, because its checks depend on the path to it. */
static bool has_own_identity(const alb_type *type, const alb_field *via, unsigned flags) {
  return alb_is_record(type) && !type->standard && !(flags & FLAG_MASKED) && !(via && via->tag);
}

static object *push_inner_reference(lua_State *L, object_offset at, const alb_type *type,
                                    const alb_field *via, unsigned flags) {
  const object *parent = lua_touserdata(L, at.holder);
  object *member =
      alb_push_reference(L, parent->class->ctx, shape_of(type), alb_require_address(L, at),
                         (flags & FLAGS_CONST) | FLAG_INNER);
  if (!parent_of(member) && !(member->flags & FLAG_FINALIZABLE)) {
    alb_set_parent(L, -1, at.holder);
    extension(member)->offset = at.offset;
  }
  if (flags & FLAG_CHECKED) {
    member->flags |= FLAG_CHECKED;
    extension(member)->via = via;
  }
  return member;
}

/* Gives NULL, with nothing pushed, if the member must be a reference. Making the userdata may run
   a finalizer, which may get this member first. */
static object *push_light(lua_State *L, object_offset at, const alb_field *field, unsigned flags) {
  const object *parent = lua_touserdata(L, at.holder);
  if (!field) return NULL;
  const klass *class = alb_class_of(L, parent->class->ctx, field->type);
  int user_value = parent->class->view_values[alb_field_position(field)];
  if (!user_value || !alb_can_be_light(parent, class, field, flags)) return NULL;
  size_t changes = class->ctx->index.changes;
  object *member = alb_new_view(L, at, shape_of(field->type), KIND_MEMBER, field, 0);
  lua_pushvalue(L, -1);
  bool is_same = changes == class->ctx->index.changes && parent->address;
  if (!is_same && !alb_can_be_light(parent, class, field, flags)) {
    lua_pop(L, 2);
    return NULL;
  }
  if (!lua_setiuservalue(L, at.holder, user_value)) { /* A native reload has added the field. */
    lua_pop(L, 1);
    return NULL;
  }
  alb_make_light(member);
  return member;
}

static ALB_NOINLINE object *push_hosted_member(lua_State *L, object_offset at, const alb_type *type,
                                               const alb_field *via) {
  const object *parent = lua_touserdata(L, at.holder);
  unsigned flags = alb_view_flags(parent, is_array(parent) ? NULL : via);
  if (!has_own_identity(type, via, flags))
    return alb_new_view(L, at, shape_of(type), KIND_MEMBER, via, 0);
  object *light = is_array(parent) ? NULL : push_light(L, at, via, flags);
  return light ? light : push_inner_reference(L, at, type, via, flags);
}

static ALB_INLINE object *push_member(lua_State *L, object *parent, object_offset at,
                                      const alb_type *type, const alb_field *via) {
  return parent->flags & FLAG_HOSTED ? push_hosted_member(L, at, type, via)
                                     : new_member(L, parent, at, shape_of(type), via, 0);
}

object *alb_new_sequence(lua_State *L, object_offset at, const alb_field *field) {
  return alb_new_view(L, at, (shape){alb_element_type(field), 0, true}, KIND_SEQUENCE, field, 0);
}

static ALB_INLINE object *new_field_view(lua_State *L, int parent, object *o,
                                         const alb_field *field) {
  object_offset at = {parent, field->offset};
  ptrdiff_t tag_offset = 0;
  if (is_sequence_field(field)) return alb_new_sequence(L, at, field);
  if (alb_guarding_tag(field, via_of(o), &tag_offset))
    return alb_new_view(L, at, shape_of(field->type), KIND_VARIANT, field, 0);
  return push_member(L, o, at, field->type, field);
}

object *alb_add_field_view(lua_State *L, int parent, object *o, const alb_field *field,
                           int user_value) {
  object *view = new_field_view(L, parent, o, field);
  alb_copy_to_user_value(L, parent, user_value);
  return view;
}

static object *live_view(lua_State *L) {
  object *view = lua_touserdata(L, -1);
  if (view && (view->flags & FLAG_DEAD)) alb_unpin(L, lua_gettop(L));
  return view && !(view->flags & FLAG_DEAD) ? view : NULL;
}

/* A short array holds the views of its elements, as a struct holds those of its fields. */
static bool holds_its_elements(const object *o) {
  return is_array(o) && o->kind != KIND_SEQUENCE && extension(o)->count <= MAX_USER_VIEWS;
}

object *alb_get_cached(lua_State *L, int parent) {
  const object *o = lua_touserdata(L, parent);
  int key = lua_gettop(L);
  object *view = NULL;
  if (alb_get_user_value(L, parent, o->class->cache_value) == LUA_TTABLE) {
    lua_pushvalue(L, key);
    lua_rawget(L, -2);
    view = live_view(L);
    if (view) lua_replace(L, key);
  }
  lua_settop(L, key);
  return view;
}

void alb_set_cached(lua_State *L, int parent) {
  const object *o = lua_touserdata(L, parent);
  const klass *class = o->class;
  if (alb_get_user_value(L, parent, class->cache_value) != LUA_TTABLE) {
    lua_pop(L, 1);
    if (holds_its_elements(o))
      lua_newtable(L);
    else
      alb_new_weak_table(L, class->ctx);
    lua_pushvalue(L, -1);
    alb_set_user_value(L, parent, class->cache_value);
  }
  lua_rotate(L, -3, -1);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

/* For a struct that has more such fields than user values. */
static object *push_listed_view(lua_State *L, int parent, object *o, const alb_field *field) {
  lua_pushinteger(L, (lua_Integer)alb_field_position(field));
  object *view = alb_get_cached(L, parent);
  if (view) return view;
  view = new_field_view(L, parent, o, field);
  alb_set_cached(L, parent);
  return view;
}

object *alb_push_field_view(lua_State *L, int parent, const alb_field *field) {
  object *o = lua_touserdata(L, parent);
  int user_value = o->class->view_values[alb_field_position(field)];
  if (!user_value) return push_listed_view(L, parent, o, field);
  alb_get_user_value(L, parent, user_value);
  object *view = live_view(L);
  if (view) return view;
  lua_pop(L, 1);
  return alb_add_field_view(L, parent, o, field, user_value);
}

static ALB_NOINLINE object *new_element_view(lua_State *L, int array, size_t index) {
  object *o = lua_touserdata(L, array);
  const alb_type *element = extension(o)->element;
  lua_pushinteger(L, (lua_Integer)index + 1);
  object_offset at = {array, index * element->size};
  const alb_field *via = alb_is_record(element) && !(o->flags & FLAG_CHECKED) ? NULL : via_of(o);
  object *view = o->kind == KIND_SEQUENCE
                     ? alb_new_view(L, at, shape_of(element), KIND_ELEMENT, via, 0)
                     : push_member(L, o, at, element, via);
  if (element->target_const) view->flags |= FLAGS_CONST;
  alb_set_cached(L, array);
  return view;
}

object *alb_push_element_view(lua_State *L, int array, size_t index) {
  object *view = NULL;
  if (lua_getiuservalue(L, array, USER_ELEMENTS) == LUA_TTABLE) {
    lua_rawgeti(L, -1, (lua_Integer)index + 1);
    lua_replace(L, -2);
    view = live_view(L);
  }
  if (!view) {
    lua_pop(L, 1);
    view = new_element_view(L, array, index);
  }
  if (holds_its_elements(lua_touserdata(L, array)))
    extension(view)->used_in = view->class->ctx->keeping.cycle;
  else
    alb_keep(L, view);
  return view;
}

void alb_make_const_view(lua_State *L) {
  const object *o = lua_touserdata(L, -1);
  if (o->flags & FLAG_DEEP) return;
  alb_new_view(L, (object_offset){lua_gettop(L), 0}, alb_shape(o), KIND_MEMBER, NULL, 0)->flags |=
      FLAGS_CONST;
  lua_remove(L, -2);
}

void alb_drop_element_views(lua_State *L, int array, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    lua_pushinteger(L, (lua_Integer)i + 1);
    object *view = alb_get_cached(L, array);
    if (view) {
      view->flags |= FLAG_DEAD;
      alb_unpin(L, lua_gettop(L));
    }
    lua_pop(L, 1);
  }
}
