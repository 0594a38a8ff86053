/* Copies structs and arrays. Where they hold pointers, the copy gets links of its own. */
#include "bind/convert/convert.h"
#include "reflect/object/mapped.h"

typedef struct copier {
  pointer_walk walk; /* its bytes are what the destination will hold */
  lua_State *L;
  context *ctx;
  object_offset to, from;
  int links;               /* a table: offset -> link or false */
  const error_path *where; /* NULL when C made the copy, and only links are missing */
} copier;

/* A target that this state does not know yet gets a reference, so that the link learns of its
   end. */
static void push_pointee(const copier *copy, const found_pointer *found, const void *pointer) {
  lua_State *L = copy->L;
  const alb_type *type = found->type->target;
  if (pointer &&
      (alb_push_linked(L, offset_by(copy->from, found->offset), pointer, NULL) ||
       alb_push_callback_at(L, copy->ctx, pointer) || alb_push_block(L, copy->ctx, pointer) ||
       alb_push_reference_at(L, copy->ctx, (uintptr_t)pointer, NULL)))
    return;
  bool is_object = alb_is_object(type) && !type->is_handle && !found->masked;
  if (pointer &&
      (is_object || alb_room_at(copy->ctx, pointer) || alb_is_mapped(copy->ctx->registry, pointer)))
    alb_push_reference(L, copy->ctx,
                       shape_of(is_object ? alb_completed(type) : alb_builtin(ALB_T_VOID)), pointer,
                       0);
  else
    lua_pushnil(L);
}

/* Only Lua's own arrays may be shared through a pointer with `len`. Any other copy would dangle
   once C moved the elements, and overwriting C's own pointer would lose them. */
static void check_counted(const copier *copy, const found_pointer *found, const void *pointer) {
  const alb_field *field = found->field;
  const object *anchor = lua_touserdata(copy->L, alb_push_anchor(copy->L, copy->to).holder);
  bool is_value = anchor->kind == KIND_VALUE;
  lua_pop(copy->L, 1);
  if (pointer && !(is_value && alb_room_at(copy->ctx, pointer)))
    alb_raise_at(copy->L, copy->where, "cannot copy %s.%s: C may move or free its elements",
                 field->owner->name, field->name);
  if (!is_value &&
      alb_load_pointer(alb_require_address(copy->L, offset_by(copy->to, found->offset))))
    alb_raise_at(copy->L, copy->where, "cannot replace %s.%s: C manages this array",
                 field->owner->name, field->name);
}

/* A copy of a resource does hear of that; see resource.c. */
static bool is_tracked_at(const copier *copy, const alb_type *type, size_t offset) {
  if (!type->is_resource) return false;
  const char *next = copy->walk.bytes + offset;
  const char *present = alb_require_address(copy->L, offset_by(copy->to, offset));
  const alb_registry *registry = copy->ctx->registry;
  return (alb_key_is_zero(type, next) || alb_master_of(registry, type, next)) &&
         (alb_key_is_zero(type, present) || alb_master_of(registry, type, present));
}

static bool is_tracked(const copier *copy, const found_pointer *found) {
  return is_tracked_at(copy, copy->where->type, 0) ||
         is_tracked_at(copy, found->field->owner, found->offset - found->field->offset);
}

static void check_pointer(const copier *copy, const found_pointer *found, const void *pointer) {
  const alb_field *field = found->field;
  if (field && (field->length || field->formula) && !is_tracked(copy, found))
    check_counted(copy, found, pointer);
  if (!alb_is_overwritten(copy->L, offset_by(copy->from, found->offset),
                          found->masked ? NULL : found->type))
    return;
  if (!found->masked) alb_raise_overwritten(copy->L, copy->where);
  alb_note_overwritten(copy->L, offset_by(copy->to, found->offset), pointer);
}

static void prepare(const pointer_walk *walk, const found_pointer *found) {
  const copier *copy = (const copier *)walk;
  lua_State *L = copy->L;
  const void *pointer = alb_load_pointer(walk->bytes + found->offset);
  if (copy->where) check_pointer(copy, found, pointer);
  push_pointee(copy, found, pointer);
  alb_prepare_link(L, offset_by(copy->to, found->offset), lua_gettop(L), found->type, found->field);
  lua_rawseti(L, copy->links, (lua_Integer)found->offset);
  lua_pop(L, 1);
}

static void commit(const copier *copy, char *destination) {
  lua_State *L = copy->L;
  for (lua_pushnil(L); lua_next(L, copy->links);) {
    size_t offset = (size_t)lua_tointeger(L, -2);
    alb_commit_link(L, offset_by(copy->to, offset), destination + offset,
                    alb_load_pointer(copy->walk.bytes + offset));
  }
}

/* The bytes are set aside first: making links may run finalizers, which may move the source. */
static void copy_with_links(lua_State *L, object_offset to, object_offset from, shape of,
                            const error_path *where) {
  alb_need_stack(L, LUA_MINSTACK);
  int top = lua_gettop(L);
  size_t size = of.count * of.type->size;
  void *bytes = lua_newuserdatauv(L, size, 0);
  memcpy(bytes, alb_require_address(L, from), size);
  lua_newtable(L);
  const object *holder = lua_touserdata(L, to.holder);
  copier copy = {{prepare, bytes}, L, holder->class->ctx, to, from, top + 2, where};
  alb_walk_pointers(&copy.walk, of);
  char *destination = alb_require_address(L, to);
  commit(&copy, destination);
  if (where) memcpy(destination, bytes, size);
  lua_settop(L, top);
}

void alb_copy(lua_State *L, object_offset to, object_offset from, const error_path *where) {
  const alb_type *type = where->type;
  alb_require_plain(L, ((object *)lua_touserdata(L, to.holder))->class->ctx, where);
  if (type->traits & ALB_TRAIT_LENGTH) alb_require_intact(L, from.holder, where);
  bool has_identities = type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE);
  if (has_identities) alb_begin_copy(L, to, from, where);
  if (type->traits & ALB_TRAIT_MOVE) {
    alb_assign_class(L, to, from, where);
  } else if (type->traits & ALB_TRAIT_POINTER) {
    copy_with_links(L, to, from, (shape){type, 1, false}, where);
    alb_relink_lists(L, to, type);
  } else {
    memmove(alb_require_address(L, to), alb_require_address(L, from), type->size);
  }
  if (has_identities) alb_end_copy(L, to, type);
}

void alb_relink(lua_State *L, int index) {
  shape of = alb_shape(lua_touserdata(L, index));
  object_offset whole = {lua_absindex(L, index), 0};
  if (of.type->traits & ALB_TRAIT_POINTER) copy_with_links(L, whole, whole, of, NULL);
  if (of.type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE)) alb_adopt_copies(L, whole.holder);
  for (size_t i = 0; of.type->cxx && i < of.count; i++)
    alb_relink_lists(L, offset_by(whole, i * of.type->size), of.type);
}

void alb_relink_at(lua_State *L, object_offset at, const alb_type *type) {
  if (!(type->traits & ALB_TRAIT_POINTER) || !context_at(L, at)->author.holders) return;
  copy_with_links(L, at, at, (shape){type, 1, false}, NULL);
  alb_relink_lists(L, at, type);
}
