/* Changes the length of sequences, and replaces all their elements. */
#include "bind/call/call.h"

static bool owns_its_length(const alb_field *field) {
  return field->length && !(field->length->roles & ALB_ROLE_SHARED_LENGTH) &&
         !field->length->is_const && !field->length->checks.readonly;
}

/* How far a sequence that lies within its struct can grow; SIZE_MAX if only C knows. */
static size_t capacity_in_place(const object *sequence) {
  const alb_type *type = via_of(sequence)->type;
  if (type->kind != ALB_KIND_ARRAY || !owns_its_length(via_of(sequence))) return SIZE_MAX;
  return type->count ? type->count : alb_flexible_capacity(extension(sequence));
}

bool alb_can_resize(const object *array) {
  if (array->kind != KIND_SEQUENCE || is_map(array)) return false;
  const alb_field *field = via_of(array);
  if (field->element) return field->container && field->container->resize;
  return capacity_in_place(array) != SIZE_MAX;
}

/* C may be looping over the container of any struct that it was given. */
static bool is_in_use(object *sequence, span elements) {
  context *ctx = sequence->class->ctx;
  for (object *holder = sequence; via_of(sequence)->element && holder; holder = parent_of(holder)) {
    if (alb_resolve(holder) && alb_in_use(ctx, alb_resolve(holder), 1)) return true;
    if (!is_view(holder) && !(holder->flags & FLAG_INNER)) break;
  }
  element_layout block =
      alb_element_layout(sequence); /* one test serves elements that lie side by side */
  if (block.count && block.stride == extension(sequence)->element->size)
    return alb_in_use(ctx, (void *)block.first, block.count * block.stride);
  for (size_t i = 0; i < elements.count; i++)
    if (alb_in_use(ctx, alb_element(sequence, elements, i), extension(sequence)->element->size))
      return true;
  return false;
}

void alb_require_movable(lua_State *L, object *sequence) {
  span elements = alb_require_span(L, sequence);
  char name[ALB_SPELLING_SIZE];
  if (alb_frame(sequence->class->ctx) && is_in_use(sequence, elements))
    alb_raise(L, "cannot resize %s: a C call in progress is using its elements",
              alb_array_name(sequence, name));
}

void alb_end_pointers_into(const object *container, const void *element) {
  alb_invalidate_range(container->class->ctx->registry, element,
                       extension(container)->element->size);
}

element_layout alb_element_layout(object *container) {
  span elements;
  if (!alb_span(container, &elements) || !elements.count) return (element_layout){0};
  size_t last = elements.count - 1;
  uintptr_t first = (uintptr_t)alb_element(container, elements, 0);
  uintptr_t stride = last ? (uintptr_t)alb_element(container, elements, 1) - first : 0;
  bool is_regular = (uintptr_t)alb_element(container, elements, last) == first + last * stride;
  return (element_layout){first, stride, is_regular ? elements.count : 0};
}

void alb_end_pointers_if_moved(object *container, element_layout before) {
  if (alb_element_layout(container).first == before.first) return;
  for (size_t i = 0; i < before.count; i++)
    alb_end_pointers_into(container, (void *)(before.first + i * before.stride));
}

static void check_length_fits(lua_State *L, const error_path *where, const alb_field *length,
                              size_t count) {
  alb_scalar_rules rules = alb_field_rules(length, 0);
  if (alb_check_number(&rules, alb_unsigned(count), NULL) != ALB_OK)
    alb_raise_at(L, where, "%zu elements are out of range for %s", count, length->name);
}

static void write_length(const alb_field *field, char *at, size_t count) {
  alb_store_field(field->length, at - field->offset + field->length->offset, (int64_t)count);
}

static bool resize_container(object *sequence, span before, size_t count) {
  element_layout kept = alb_element_layout(sequence);
  if (kept.count > count) kept.count = count;
  for (size_t i = count; i < before.count; i++)
    alb_end_pointers_into(sequence, alb_element(sequence, before, i));
  size_t size = extension(sequence)->element->size;
  if (!via_of(sequence)->container->resize(before.start, size, count)) return false;
  alb_end_pointers_if_moved(sequence, kept);
  return true;
}

/* Hooks may call back into Lua, so each element is found afresh. */
static void run_on_elements(object *sequence, size_t first, size_t end, bool starting) {
  const alb_type *element = extension(sequence)->element;
  if (!starting && !(element->traits & (ALB_TRAIT_FINALIZE | ALB_TRAIT_POINTER))) return;
  for (size_t i = first; i < end; i++) {
    char *at = alb_locate(sequence, i * element->size);
    if (!at) return;
    if (!starting) alb_run_finalize(element, at);
    memset(at, 0, element->size);
    if (starting) alb_run_init(element, at);
  }
}

static bool set_count(object *sequence, size_t count) {
  span before;
  if (!alb_span(sequence, &before)) return false;
  if (via_of(sequence)->element) return resize_container(sequence, before, count);
  write_length(via_of(sequence), before.start, count);
  return true;
}

static void check_resize(lua_State *L, object *sequence, size_t count) {
  error_path where = alb_element_path(sequence, 0);
  where.index = 0;
  if (!alb_can_resize(sequence)) alb_raise_at(L, &where, "scripts cannot change its length");
  alb_require_writable(L, sequence, &where);
  alb_require_plain(L, sequence->class->ctx, &where);
  alb_require_movable(L, sequence);
  size_t capacity =
      via_of(sequence)->element ? ALB_MAX_SIZE / where.type->size : capacity_in_place(sequence);
  if (count > capacity)
    alb_raise_at(L, &where, "it has room for %zu elements, not %zu", capacity, count);
  if (!via_of(sequence)->element) check_length_fits(L, &where, via_of(sequence)->length, count);
}

void alb_resize(lua_State *L, int array, size_t count) {
  object *sequence = lua_touserdata(L, array);
  context *ctx = sequence->class->ctx;
  size_t old = alb_require_span(L, sequence).count;
  if (count == old) return;
  check_resize(L, sequence, count);
  size_t size = extension(sequence)->element->size;
  alb_claim_growth(L, ctx, old * size, count * size);
  /* A failed append shrinks the sequence again, which must not be stopped. */
  if (count > old) alb_charge(L, ctx, count - old);
  alb_expose(L, array);
  frame call;
  alb_enter(&call, L, ctx, NULL, NULL);
  run_on_elements(sequence, count, old, false);
  bool resized = set_count(sequence, count);
  if (resized) run_on_elements(sequence, old, count, true);
  alb_leave(&call, ctx);
  alb_check_callbacks(&call, ctx);
  char name[ALB_SPELLING_SIZE];
  if (!resized)
    alb_raise(L, "%s could not be resized to %zu", alb_array_name(sequence, name), count);
  alb_drop_element_views(L, array, count, old);
  const alb_type *element = extension(sequence)->element;
  if (count < old && (element->traits & ALB_TRAIT_POINTER))
    alb_drop_links(L, (object_offset){array, count * element->size}, (old - count) * element->size);
}

typedef struct appended {
  error_path where;
  size_t index;
} appended;

static int copy_appended(lua_State *L) {
  const appended *last = lua_touserdata(L, 3);
  alb_copy(L, (object_offset){1, last->index * last->where.type->size}, (object_offset){2, 0},
           &last->where);
  return 0;
}

/* The value is checked before the sequence grows, and the sequence shrinks again if the copy
   fails. */
void alb_append(lua_State *L, int array, int value, const error_path *where) {
  object *sequence = lua_touserdata(L, array);
  alb_require_copyable(L, where);
  lua_pushcfunction(L, copy_appended);
  lua_pushvalue(L, array);
  alb_construct_from(L, sequence->class->ctx, value, where);
  appended last = {*where, alb_require_span(L, sequence).count};
  lua_pushlightuserdata(L, &last);
  alb_resize(L, array, last.index + 1);
  if (lua_pcall(L, 3, 0, 0) == LUA_OK) return;
  alb_resize(L, array, last.index);
  lua_error(L);
}

static void replace_elements(lua_State *L, int array, int value, const error_path *where) {
  const object *sequence = lua_touserdata(L, array);
  error_path element = alb_inner_path(L, where, extension(sequence)->element, NULL, 0);

  alb_require_copyable(L, &element);
  const object *staged = alb_construct_array(L, sequence->class->ctx, element.type, value, where);
  size_t count = extension(staged)->count;
  alb_resize(L, array, count);
  for (size_t i = 0; i < count; i++, element.index++)
    alb_copy(L, (object_offset){array, i * element.type->size},
             (object_offset){lua_gettop(L), i * element.type->size}, &element);
  lua_pop(L, 1);
}

/* Only in a constructor, where a failure part of the way leaves nothing half done. */
static void fill_map(lua_State *L, target to, int table, const error_path *where) {
  int map = lua_gettop(L);
  if (!to.fresh) alb_raise_at(L, where, "a map cannot be replaced whole: set its entries");
  if (!lua_istable(L, table)) alb_raise_expected(L, where, "table", table);
  for (lua_pushnil(L); lua_next(L, table); lua_settable(L, map)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
}

/* C may free or grow what a host object, or one with a finalizer, points to. */
static void require_lua_storage(lua_State *L, object_offset at, const error_path *where) {
  const object *anchor = lua_touserdata(L, alb_push_anchor(L, at).holder);
  lua_pop(L, 1);
  if (anchor->kind != KIND_VALUE || (anchor->flags & FLAG_FINALIZABLE))
    alb_raise_at(L, where, "C manages this array: a script can only set its elements");
}

/* Whether another array that shares the field's length has been given yet. */
static bool length_is_settled(const alb_field *field, const char *owner) {
  const alb_field *end = field->owner->fields + field->owner->count;
  for (const alb_field *other = field->owner->fields; other < end; other++)
    if (other != field && other->length == field->length &&
        (other->type->kind != ALB_KIND_POINTER || alb_load_pointer(owner + other->offset)))
      return true;
  return false;
}

static void check_count(lua_State *L, target to, const error_path *where, size_t count) {
  const alb_field *field = where->field, *length = field->length;
  if (!length && count < (size_t)field->value && !lua_isnil(L, -1))
    alb_raise_at(L, where, "expected %lld elements, got %zu", (long long)field->value, count);
  if (!length) return;
  const char *owner = alb_require_address(L, to.at) - field->offset;
  int64_t now = alb_load_field(length, owner + length->offset);
  if ((length->roles & ALB_ROLE_SHARED_LENGTH) && now != (int64_t)count &&
      (!to.fresh || length_is_settled(field, owner)))
    alb_raise_at(L, where, "expected %lld elements, as %s counts other fields too, got %zu",
                 (long long)now, length->name, count);
  check_length_fits(L, where, length, count);
}

/* Of arrays that share a length, albedo.null leaves one out. */
static void store_pointer_and_length(lua_State *L, target to, int value, const error_path *where) {
  const alb_field *length = where->field->length;
  object *holder = lua_touserdata(L, to.at.holder);
  require_lua_storage(L, to.at, where);
  alb_require_plain(L, holder->class->ctx, where);
  size_t count = alb_push_elements(L, holder->class->ctx, value, where, USE_KEPT);
  bool left_out =
      length && (length->roles & ALB_ROLE_SHARED_LENGTH) && lua_islightuserdata(L, value);
  if (!left_out) check_count(L, to, where, count);
  alb_store_link(L, to.at, lua_gettop(L), where);
  if (length && !left_out) write_length(where->field, alb_require_address(L, to.at), count);
  lua_pop(L, 1);
}

void alb_store_sequence(lua_State *L, target to, int value, const error_path *where) {
  const alb_field *field = where->field;
  if (where->masked) alb_raise_untagged(L, where);
  if (!field->element && field->type->kind == ALB_KIND_POINTER) {
    store_pointer_and_length(L, to, value, where);
    return;
  }
  const object *holder = lua_touserdata(L, to.at.holder);
  if (to.at.offset == field->offset && alb_derives_from(holder->class->type, field->owner))
    alb_push_field_view(L, to.at.holder, field);
  else
    alb_new_sequence(L, to.at, field);
  if (field->key)
    fill_map(L, to, value, where);
  else
    replace_elements(L, lua_gettop(L), value, where);
  lua_pop(L, 1);
}
