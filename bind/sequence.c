/* Changes the length of sequences, and replaces all their elements. */
#include "bind/call.h"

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

void alb_require_still(lua_State *L, object *sequence) {
  span elements = alb_require_span(L, sequence);
  char name[ALB_SPELLING_SIZE];
  if (!alb_frame(sequence->class->ctx)) return;
  for (size_t i = 0; i < elements.count; i++)
    if (alb_in_use(sequence->class->ctx, alb_element(sequence, elements, i),
                   extension(sequence)->element->size))
      alb_raise(L, "cannot resize %s: a C call in progress is using its elements",
                alb_array_name(sequence, name));
}

static void check_length_fits(lua_State *L, const site *where, const alb_field *length,
                              size_t count) {
  unsigned bits = length->bit_width ? length->bit_width : 8 * (unsigned)length->type->size;
  if ((int64_t)count > alb_integer_bounds(bits, length->type->is_signed).max ||
      !alb_integer_in_range(&length->checks, length->type, (int64_t)count))
    alb_raise_at(L, where, "%zu elements are out of range for %s", count, length->name);
}

static void write_length(const alb_field *field, char *at, size_t count) {
  alb_store_field(field->length, at - field->offset + field->length->offset, (int64_t)count);
}

/* Any pointer that C has given into the old elements is stale if they moved. */
static bool resize_container(object *sequence, span before, size_t count) {
  size_t size = extension(sequence)->element->size;
  char *first = before.count ? alb_element(sequence, before, 0) : NULL;
  char *last = before.count ? alb_element(sequence, before, before.count - 1) : NULL;
  if (!via_of(sequence)->container->resize(before.start, size, count)) return false;
  if (!first || (uintptr_t)last - (uintptr_t)first != (before.count - 1) * size) return true;
  size_t kept = count && alb_element(sequence, before, 0) == first ? count : 0;
  if (kept < before.count)
    alb_invalidate_range(sequence->class->ctx->registry, first + kept * size,
                         (before.count - kept) * size);
  return true;
}

/* Hooks may call back into Lua, so each element is found afresh. */
static void run_on_elements(object *sequence, size_t first, size_t end, bool starting) {
  const alb_type *element = extension(sequence)->element;
  if (!starting && !(element->traits & ALB_TRAIT_FINALIZE)) return;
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
  site where = alb_element_site(sequence, 0);
  where.index = 0;
  if (!alb_can_resize(sequence)) alb_raise_at(L, &where, "scripts cannot change its length");
  alb_require_writable(L, sequence, &where);
  alb_require_still(L, sequence);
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
}

typedef struct appended {
  site where;
  size_t index;
} appended;

static int copy_appended(lua_State *L) {
  const appended *last = lua_touserdata(L, 3);
  alb_copy(L, (place){1, last->index * last->where.type->size}, (place){2, 0}, &last->where);
  return 0;
}

/* The value is checked before the sequence grows, and the sequence shrinks again if the copy
   fails. */
void alb_append(lua_State *L, int array, int value, const site *where) {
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

static void replace_elements(lua_State *L, int array, int value, const site *where) {
  const object *sequence = lua_touserdata(L, array);
  site element = alb_inner_site(L, where, extension(sequence)->element, NULL, 0);
  if (is_map(sequence)) alb_raise_at(L, where, "a map cannot be replaced whole: set its entries");
  alb_require_copyable(L, &element);
  const object *staged = alb_construct_array(L, sequence->class->ctx, element.type, value, where);
  size_t count = extension(staged)->count;
  alb_resize(L, array, count);
  for (size_t i = 0; i < count; i++, element.index++)
    alb_copy(L, (place){array, i * element.type->size},
             (place){lua_gettop(L), i * element.type->size}, &element);
  lua_pop(L, 1);
}

/* C may free or grow what a host object, or one with a finalizer, points to. */
static void require_lua_storage(lua_State *L, place at, const site *where) {
  const object *keeper = lua_touserdata(L, alb_push_keeper(L, at).holder);
  lua_pop(L, 1);
  if (keeper->kind != KIND_VALUE || (keeper->flags & FLAG_MORTAL))
    alb_raise_at(L, where, "C manages this array: a script can only set its elements");
}

static void store_pointer_and_length(lua_State *L, target to, int value, const site *where) {
  const alb_field *field = where->field, *length = field->length;
  object *holder = lua_touserdata(L, to.at.holder);
  require_lua_storage(L, to.at, where);
  size_t count = alb_push_elements(L, holder->class->ctx, value, where, USE_KEPT);
  if (!length && count < (size_t)field->value && !lua_isnil(L, -1))
    alb_raise_at(L, where, "expected %lld elements, got %zu", (long long)field->value, count);
  if (length) {
    int64_t now =
        alb_load_field(length, alb_require_place(L, to.at) - field->offset + length->offset);
    bool is_shared = length->roles & ALB_ROLE_SHARED_LENGTH;
    if (is_shared && now != (int64_t)count && !(to.fresh && !now))
      alb_raise_at(L, where, "expected %lld elements, as %s counts other fields too, got %zu",
                   (long long)now, length->name, count);
    check_length_fits(L, where, length, count);
  }
  alb_store_link(L, to.at, lua_gettop(L), where);
  if (length) write_length(field, alb_require_place(L, to.at), count);
  lua_pop(L, 1);
}

void alb_store_sequence(lua_State *L, target to, int value, const site *where) {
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
  replace_elements(L, lua_gettop(L), value, where);
  lua_pop(L, 1);
}
