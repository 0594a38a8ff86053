/* albedo.gather and albedo.scatter: one number of many objects, to and from a Lua list. Nothing in
   their loops runs a finalizer, so addresses hold from start to end. */
#include <float.h>
#include <math.h>

#include "bind/api/api.h"

enum { OBJECTS = 1, PATH, LIST, MAX_STEPS = 16, POP_EVERY = 16 };

typedef struct column {
  lua_State *L;
  const char *function;
  object *array; /* NULL for a Lua list of objects */
  span elements;
  size_t stride;                                        /* 0 unless the structs lie side by side */
  void *(*get)(void *field, size_t size, size_t index); /* of a user's container of structs */
  const alb_type *record;
  bool writes, by_pointer;
  size_t offset;
  error_path steps[MAX_STEPS + 1], *last; /* from an element to its number */
  bool is_plain_float, is_plain_double;
} column;

static error_path element_path(const column *c, size_t index) {
  if (c->array) return alb_element_path(c->array, index);
  return (error_path){.outer = &c->steps[MAX_STEPS], .index = (lua_Integer)index + 1};
}

static char *listed_object(column *c, size_t index) {
  lua_rawgeti(c->L, OBJECTS, (lua_Integer)index + 1);
  object *o = alb_to_object(c->L, -1);
  char *address = o ? alb_resolve(o) : NULL;
  bool fits =
      address && (o->class->type == c->record || alb_derives_from(o->class->type, c->record));
  if (!fits || (c->writes && (o->flags & (FLAG_READONLY | FLAG_MASKED)))) {
    error_path where = element_path(c, index);
    if (o && !address) alb_raise_gone(c->L, &where, o);
    if (!fits) alb_raise_mismatch(c->L, &where, c->record, lua_gettop(c->L));
    alb_require_writable(c->L, o, &where);
    alb_raise_untagged(c->L, &where);
  }
  c->steps[0].object = o->flags & FLAG_CHECKED ? o : NULL;
  lua_pop(c->L, 1);
  return address;
}

static char *pointed_object(const column *c, size_t index) {
  char *address = alb_load_pointer(alb_element(c->array, c->elements, index));
  if (address) return address;
  error_path where = element_path(c, index);
  alb_raise_at(c->L, &where, "expected %s, got nil", c->record->name);
}

static ALB_INLINE char *number_at(column *c, size_t index) {
  if (c->stride) return c->elements.start + index * c->stride + c->offset;
  if (c->get) return (char *)c->get(c->elements.start, c->record->size, index) + c->offset;
  if (!c->array) return listed_object(c, index) + c->offset;
  return (c->by_pointer ? pointed_object(c, index) : c->elements.start) + c->offset;
}

static void open_array(column *c) {
  const alb_type *element = extension(c->array)->element;
  bool by_pointer = c->by_pointer = element->kind == ALB_KIND_POINTER;
  error_path where = element_path(c, 0);
  where.index = 0;
  c->record = by_pointer ? element->target : element;
  c->elements = alb_require_span(c->L, c->array);
  if (c->array->flags & FLAG_MASKED) alb_raise_untagged(c->L, &where);
  bool is_const = by_pointer ? element->target_const || (c->array->flags & FLAG_DEEP)
                             : c->array->flags & FLAG_READONLY;
  if (c->writes && is_const) alb_raise_at(c->L, &where, "read-only");
  if (by_pointer) return;
  if (c->array->kind == KIND_SEQUENCE && via_of(c->array)->element)
    c->get = via_of(c->array)->container->get;
  else
    c->stride = element->size;
}

/* A list takes its type from its first object's most basic type that has the path's first field. */
static void open_list(column *c, const char *path) {
  c->elements.count = lua_rawlen(c->L, OBJECTS);
  if (!c->elements.count) return;
  lua_rawgeti(c->L, OBJECTS, 1);
  const object *first = alb_to_object(c->L, -1);
  error_path where = element_path(c, 0);
  if (!first || is_array(first)) alb_raise_expected(c->L, &where, "a struct", lua_gettop(c->L));
  const alb_field *field =
      alb_find_field(first->class->type, lua_pushlstring(c->L, path, strcspn(path, ".")));
  c->record = field ? field->owner : first->class->type;
  lua_pop(c->L, 2);
}

static const alb_field *next_field(column *c, const char *name, size_t length) {
  const alb_type *type = c->last->type;
  char text[ALB_SPELLING_SIZE], hint[HINT_SIZE];
  const context *ctx = alb_own_context(c->L);
  suggestion search = {.wanted = lua_pushlstring(c->L, name, length), .viewer = ctx};
  if (type->is_handle && c->writes) alb_raise_at(c->L, c->last, "read-only: it is a handle");
  const alb_field *field = alb_is_record(type) ? alb_find_field(type, search.wanted) : NULL;
  if (!field) {
    if (alb_is_record(type)) alb_consider_fields(&search, type);
    alb_raise(c->L, "%s: %s has no field '%.200s'%s", c->function,
              alb_spell(type, false, false, text), search.wanted, alb_hint(&search, hint));
  }
  alb_require_field(c->L, ctx, field);
  lua_pop(c->L, 1);
  return field;
}

static void follow_path(column *c, const char *path) {
  c->last = c->steps;
  c->last->type = c->record;
  for (bool more = true; more; path += strcspn(path, ".") + more) {
    more = strchr(path, '.');
    if (c->last == &c->steps[MAX_STEPS - 1])
      alb_raise(c->L, "%s: the path has more than %d fields", c->function, MAX_STEPS - 1);
    const alb_field *field = next_field(c, path, strcspn(path, "."));
    c->last[1] = (error_path){.outer = c->last, .type = field->type, .field = field};
    c->last++;
    c->offset += field->offset;
    if (alb_has(field, ALB_WORD_WHEN) || (field->roles & ALB_ROLE_MASKS_POINTER) ||
        (c->writes && (field->roles & ALB_ROLE_TAG)))
      alb_raise_at(c->L, c->last, "%s cannot reach a tagged union, or one with a pointer",
                   c->function);
    if (c->writes && alb_is_protected(field)) alb_raise_at(c->L, c->last, "read-only");
  }
  if (!is_number(c->last->type))
    alb_raise_at(c->L, c->last, "%s needs a path to a number, a bool or an enum", c->function);
}

static void choose_fast_way(column *c) {
  bool unchecked = c->array && !(c->array->flags & FLAG_CHECKED);
  for (const error_path *step = c->last; step != c->steps; step--)
    unchecked &= !step->field->checks.ranged && !step->field->checks.finite;
  const alb_type *type = c->last->type;
  if (type->kind != ALB_KIND_FLOAT || (c->writes && !unchecked)) return;
  c->is_plain_float = type->size == sizeof(float);
  c->is_plain_double = type->size == sizeof(double);
}

/* False if there are no objects to tell the type by. */
static bool open_column(column *c) {
  lua_State *L = c->L;
  c->steps[MAX_STEPS] = (error_path){.function = c->function, .index = OBJECTS};
  c->array = alb_to_object(L, OBJECTS);
  if (c->array ? !is_array(c->array) || is_map(c->array) : !lua_istable(L, OBJECTS))
    alb_raise_expected(L, &c->steps[MAX_STEPS], "an array or a list of objects", OBJECTS);
  if (lua_type(L, PATH) != LUA_TSTRING)
    alb_raise_expected(L, &(error_path){.function = c->function, .index = PATH},
                       "a path such as 'pos.y'", PATH);
  if (!lua_istable(L, LIST))
    alb_raise_expected(L, &(error_path){.function = c->function, .index = LIST}, "table", LIST);
  if (c->array)
    open_array(c);
  else
    open_list(c, lua_tostring(L, PATH));
  if (!c->record) return false;
  follow_path(c, lua_tostring(L, PATH));
  choose_fast_way(c);
  /* Reading the path made strings, which may have run finalizers. */
  c->elements = c->array ? alb_require_span(L, c->array) : (span){NULL, lua_rawlen(L, OBJECTS)};
  return true;
}

int alb_gather(lua_State *L) {
  lua_settop(L, LIST);
  if (lua_isnil(L, LIST)) {
    lua_newtable(L);
    lua_replace(L, LIST);
  }
  column c = {.L = L, .function = "albedo.gather"};
  size_t count = open_column(&c) ? c.elements.count : 0;
  alb_charge(L, alb_own_context(L), count);
  for (size_t i = 0; i < count; i++) {
    const char *at = number_at(&c, i);
    if (c.is_plain_float)
      lua_pushnumber(L, ALB_LOAD(float, at));
    else
      alb_push_number_field(L, c.last->field, at);
    lua_rawseti(L, LIST, (lua_Integer)i + 1);
  }
  for (size_t extra = lua_rawlen(L, LIST); extra > count; extra--) {
    lua_pushnil(L);
    lua_rawseti(L, LIST, (lua_Integer)extra);
  }
  return 1;
}

static cell convert(column *c, size_t index) {
  error_path root = element_path(c, index);
  if (!c->array) root.object = c->steps[0].object;
  root.type = c->record;
  /* The checks on an array of pointers do not apply to their targets. */
  if (c->by_pointer)
    root = (error_path){.outer = &c->steps[MAX_STEPS], .type = c->record, .index = root.index};
  c->steps[0] = root;
  return alb_to_scalar(c->L, lua_gettop(c->L), c->last);
}

/* Checks one value and, on the second pass, writes it. */
static ALB_INLINE void put(column *c, size_t index, bool for_real) {
  bool may_be_missing = !c->array || c->by_pointer;
  char *at = for_real || may_be_missing ? number_at(c, index) : NULL;
  bool is_number = lua_rawgeti(c->L, LIST, (lua_Integer)index + 1) == LUA_TNUMBER;
  double value = lua_tonumber(c->L, -1);
  if (is_number && c->is_plain_float && fabs(value) <= FLT_MAX) {
    if (for_real) ALB_STORE(float, at, value);
  } else if (is_number && c->is_plain_double) {
    if (for_real) ALB_STORE(double, at, value);
  } else {
    cell converted = convert(c, index);
    if (for_real) alb_write_scalar(c->last, at, converted);
  }
  if (index % POP_EVERY == 0) lua_settop(c->L, LIST);
}

int alb_scatter(lua_State *L) {
  lua_settop(L, LIST);
  alb_need_stack(L, POP_EVERY + LUA_MINSTACK);
  column c = {.L = L, .function = "albedo.scatter", .writes = true};
  size_t count = open_column(&c) ? c.elements.count : 0;
  alb_charge(L, alb_own_context(L), count);
  if (lua_rawlen(L, LIST) != count)
    alb_raise(L, "albedo.scatter: expected %zu values, got %zu", count,
              (size_t)lua_rawlen(L, LIST));
  for (size_t i = 0; i < count; i++) put(&c, i, false);
  for (size_t i = 0; i < count; i++) put(&c, i, true);
  return 0;
}
