/* Lets scripts change the length of sequences, through reflect/object/list.h. */
#include "bind/call/call.h"
#include "bind/convert/standard.h"
#include "reflect/object/release.h"

static size_t flexible_room(const object *sequence) {
  const alb_field *field = via_of(sequence);
  bool is_flexible = !field->element && field->type->kind == ALB_KIND_ARRAY && !field->type->count;
  return is_flexible ? alb_flexible_capacity(extension(sequence)) : 0;
}

bool alb_can_resize(const object *array, bool growing) {
  return array->kind == KIND_SEQUENCE && !is_map(array) &&
         !alb_why_unresizable(via_of(array), growing) && flexible_room(array) != SIZE_MAX;
}

typedef struct use_search {
  context *ctx;
  bool found;
} use_search;

static void check_block(void *context, char *start, size_t size) {
  use_search *search = context;
  search->found = search->found || alb_in_use(search->ctx, start, size);
}

bool alb_owns_memory_in_use(context *ctx, const alb_cursor *value) {
  use_search search = {ctx, false};
  alb_survey(ctx->registry, value, &(alb_surveyor){check_block, NULL, &search, NULL});
  return search.found;
}

static bool may_free(const object *sequence, const alb_cursor *list) {
  return list->field->element || list->owned ||
         (extension(sequence)->element->traits & ALB_TRAIT_OWNS);
}

bool alb_is_held_in_use(object *o) {
  for (; o; o = parent_of(o)) {
    if (alb_resolve(o) && alb_in_use(o->class->ctx, alb_resolve(o), 1)) return true;
    if (!is_view(o) && !(o->flags & FLAG_INNER)) break;
  }
  return false;
}

/* C may be looping over the list of any struct that it was given. That is safe only if the elements
   stay where they are, and own nothing. */
static bool is_in_use(object *sequence, const alb_cursor *list) {
  context *ctx = sequence->class->ctx;
  const alb_type *type = extension(sequence)->element;
  if (may_free(sequence, list) && alb_is_held_in_use(sequence)) return true;
  size_t count = alb_element_count(list);
  if (!count || alb_contents_kind(list->field) == ALB_STD_MAP) return false; /* That moves none. */
  char *first = alb_element_at(list, 0); /* One test serves elements that lie side by side. */
  if ((uintptr_t)alb_element_at(list, count - 1) == (uintptr_t)first + (count - 1) * type->size)
    return alb_in_use(ctx, first, count * type->size);
  for (size_t i = 0; i < count; i++)
    if (alb_in_use(ctx, alb_element_at(list, i), type->size)) return true;
  return false;
}

static char *find_list(const alb_edit *edit) {
  return alb_resolve(((const list_edit *)edit)->sequence);
}

void alb_start_list_edit(lua_State *L, object *sequence, list_edit *out) {
  context *ctx = sequence->class->ctx;
  const alb_field *field = via_of(sequence);
  char name[ALB_SPELLING_SIZE];
  alb_require_span(L, sequence);
  out->edit = (alb_edit){ctx->registry, &out->error, .find_list = find_list};
  out->list = (alb_cursor){field->type, alb_resolve(sequence), field, .owned = alb_owning(field)};
  out->sequence = sequence;
  if (alb_frame(ctx) && is_in_use(sequence, &out->list))
    alb_raise(L, "cannot resize %s: a C call in progress is using its elements",
              alb_array_name(sequence, name));
  error_path where = alb_element_path(sequence, 0);
  where.index = 0;
  if (may_free(sequence, &out->list)) alb_require_original(L, sequence, out->list.at, &where);
}

/* A list whose elements own memory counts as in use, or a hook could have that freed twice. */
void alb_enter_list_edit(frame *call, lua_State *L, list_edit *self) {
  bool owns = self->list.owned || (extension(self->sequence)->element->traits &
                                   (ALB_TRAIT_OWNS | ALB_TRAIT_OPERATIONS));
  self->args[0] = (void *)&self->list.at;
  alb_enter(call, L, self->sequence->class->ctx, owns ? &alb_takes_pointer : NULL, self->args);
}

static void check_resize(lua_State *L, object *sequence, size_t old, size_t count) {
  error_path where = alb_element_path(sequence, 0);
  where.index = 0;
  alb_error error;
  if (!alb_can_resize(sequence, count > old))
    alb_raise_at(L, &where, "scripts cannot change its length");
  alb_require_mutable(L, sequence, &where);
  alb_require_plain(L, sequence->class->ctx, &where);
  if (!alb_check_count(via_of(sequence), count, flexible_room(sequence), &error))
    alb_raise_at(L, &where, "%s", error.message);
}

static void require_removable(lua_State *L, const list_edit *self, size_t first) {
  context *ctx = self->sequence->class->ctx;
  alb_cursor element = alb_element_cursor(&self->list, extension(self->sequence)->element, NULL);
  char name[ALB_SPELLING_SIZE];
  for (size_t i = alb_frame(ctx) ? alb_element_count(&self->list) : 0; i-- > first;) {
    element.at = alb_element_at(&self->list, i);
    if (alb_owns_memory_in_use(ctx, &element))
      alb_raise(L, "cannot resize %s: a C call in progress is using what element %zu owns",
                alb_array_name(self->sequence, name), i + 1);
  }
}

static void resize(lua_State *L, int array, size_t count) {
  object *sequence = lua_touserdata(L, array);
  context *ctx = sequence->class->ctx;
  size_t old = alb_require_span(L, sequence).count, size = extension(sequence)->element->size;
  if (count == old) return;
  check_resize(L, sequence, old, count);
  alb_claim_growth(L, ctx, old * size, count * size);
  /* A failed append shrinks the sequence again, which must not be stopped. */
  if (count > old) alb_charge(L, ctx, count - old);
  alb_expose(L, array);
  list_edit self;
  alb_start_list_edit(L, sequence, &self);
  require_removable(L, &self, count);
  if (count > old && self.list.owned) alb_note_owned_memory(sequence);
  bool drops = count < old && ctx->author.holders;
  const char *removed = drops ? alb_contiguous_elements(&self.list, count, old) : NULL;
  if (drops) alb_expect_removal(L, array, removed, old - count);
  frame call;
  alb_enter_list_edit(&call, L, &self);
  bool resized = alb_resize_list(&self.edit, &self.list, count);
  alb_leave(&call, ctx);
  alb_follow_edit(sequence);
  alb_check_callbacks(&call, ctx);
  char name[ALB_SPELLING_SIZE];
  if (!resized && self.error.status == ALB_ERROR_MEMORY) alb_raise_memory(L);
  if (!resized && alb_runs_operations(extension(sequence)->element))
    alb_raise(L, "%s: %s", alb_array_name(sequence, name), self.error.message);
  if (!resized)
    alb_raise(L, "%s could not be resized to %zu", alb_array_name(sequence, name), count);
  alb_drop_element_views(L, array, count, old);
  if (drops) alb_drop_links(L, array, removed, old - count);
}

/* C expects an owned pointer in a list to have an object, so only alb_append adds one. */
void alb_resize(lua_State *L, int array, size_t count) {
  object *sequence = lua_touserdata(L, array);
  error_path where = alb_element_path(sequence, 0);
  where.index = 0;
  if (count > alb_require_span(L, sequence).count) alb_require_writable(L, sequence, &where);
  resize(L, array, count);
}

typedef struct appended {
  error_path where;
  size_t index;
  bool is_staged; /* the value is a checked one to copy, and not a table */
} appended;

static void make_pointee(lua_State *L, object *sequence, size_t offset, const alb_type *type) {
  alb_registry *registry = sequence->class->ctx->registry;
  alb_error error;
  void *made = alb_make_owned(registry, type, &error);
  if (!made) alb_raise_error(L, &error);
  char *at = alb_locate(sequence, offset); /* An `init` hook may have changed the sequence. */
  if (at)
    alb_store_pointer(at, made);
  else
    alb_release_object(registry, NULL, type, made);
}

/* Its arguments are the sequence, the value, and the `appended`. */
static int fill_appended(lua_State *L) {
  const appended *last = lua_touserdata(L, 3);
  object_offset element = {1, last->index * last->where.type->size};
  object *sequence = lua_touserdata(L, 1);
  error_path where = last->where;
  if (last->is_staged) {
    alb_copy(L, element, (object_offset){2, 0}, &where);
    return 0;
  }
  if (holds_owned_pointers(sequence)) {
    where.type = alb_pointee(where.type);
    make_pointee(L, sequence, element.offset, where.type);
  }
  alb_require_address(L, element);
  alb_push_element(L, 1, last->index);
  if (!alb_to_object(L, -1)) alb_raise_gone(L, &where, sequence);
  alb_store(L, (target){{lua_gettop(L), 0}, true}, 2, &where);
  return 0;
}

/* An element that owns memory cannot be copied, but a table can fill it in its place. */
static bool is_made_in_place(lua_State *L, const object *sequence, int value) {
  const alb_type *type = extension(sequence)->element;
  bool is_pointer = holds_owned_pointers(sequence);
  if (is_pointer) type = alb_pointee(type);
  return lua_istable(L, value) && alb_is_record(type) && !(type->traits & ALB_TRAIT_FLEXIBLE) &&
         (is_pointer || alb_why_uncopyable(type));
}

static void move_in(lua_State *L, int array, int value, const error_path *where) {
  object *sequence = lua_touserdata(L, array);
  context *ctx = sequence->class->ctx;
  size_t count = alb_require_span(L, sequence).count, size = where->type->size;
  check_resize(L, sequence, count, count + 1);
  alb_claim_growth(L, ctx, count * size, (count + 1) * size);
  list_edit self;
  alb_start_list_edit(L, sequence, &self); /* It must refuse before an object changes its owner. */
  object *staged = alb_stage_for_move(L, ctx, value, where);
  alb_expose(L, array);
  alb_start_list_edit(L, sequence, &self);
  count = alb_element_count(&self.list);
  frame call;
  alb_enter_list_edit(&call, L, &self);
  bool is_in = alb_check_count(self.list.field, count + 1, count + 1, &self.error) &&
               alb_insert_element(&self.edit, &self.list, count, staged->address);
  alb_leave(&call, ctx);
  if (is_in) staged->flags &= (uint16_t)~FLAG_FINALIZABLE;
  alb_follow_edit(sequence);
  alb_check_callbacks(&call, ctx);
  if (!is_in) alb_raise_at(L, where, "%s", self.error.message);
  alb_relink_at(L, (object_offset){array, count * size}, where->type);
  alb_end_moved_value(staged, false);
  lua_pop(L, 1);
}

/* Any other value is checked before the sequence grows. It shrinks again if the element cannot be
   filled. */
void alb_append(lua_State *L, int array, int value, const error_path *where) {
  object *sequence = lua_touserdata(L, array);
  if (alb_is_moved_in(where->type) && via_of(sequence)->element) {
    move_in(L, array, value, where);
    return;
  }
  appended last = {*where, .is_staged = !is_made_in_place(L, sequence, value)};
  if (last.is_staged) alb_require_writable(L, sequence, where);
  if (last.is_staged) alb_require_copyable(L, where);
  lua_pushcfunction(L, fill_appended);
  lua_pushvalue(L, array);
  if (last.is_staged)
    alb_construct_from(L, sequence->class->ctx, value, where);
  else
    lua_pushvalue(L, value);
  last.index = alb_require_span(L, sequence).count;
  lua_pushlightuserdata(L, &last);
  resize(L, array, last.index + 1);
  if (lua_pcall(L, 3, 0, 0) == LUA_OK) return;
  resize(L, array, last.index);
  lua_error(L);
}
