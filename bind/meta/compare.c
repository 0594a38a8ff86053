/* Compares objects, and turns them into plain tables. Both go into what an object holds, its
   containers included, but never along a pointer. */
#include "bind/meta/meta.h"

static bool has_part(object *whole, object *base) {
  const alb_type *type = whole->class->type;
  return type->cxx && alb_resolve(base) &&
         alb_upcast(type, base->class->type, alb_resolve(whole)) == alb_resolve(base);
}

bool alb_same_object(object *a, object *b) {
  const alb_type *first = a->class->type, *second = b->class->type, *any = alb_builtin(ALB_T_VOID);
  if (first && second && (has_part(a, b) || has_part(b, a))) return true;
  if (alb_resolve(a) != alb_resolve(b)) return false;
  if (first == any || second == any) return true;
  if (first && second) return alb_derives_from(first, second) || alb_derives_from(second, first);
  return !first && !second && (a->kind == KIND_SEQUENCE) == (b->kind == KIND_SEQUENCE) &&
         extension(a)->count == extension(b)->count &&
         alb_same_type(extension(a)->element, extension(b)->element);
}

static void go_deeper(lua_State *L, int depth) {
  if (depth > MAX_NESTING) alb_raise(L, "containers are nested more than %d deep", MAX_NESTING);
  alb_need_stack(L, LUA_MINSTACK);
}

/* An iterator over an object's parts. For a map, `keys` is the stack index of its keys. */
typedef struct walk {
  int object, keys;
  size_t next;
  bool by_value; /* whether the last part is held, rather than pointed to */
} walk;

static walk start_walk(lua_State *L, int index) {
  const object *o = lua_touserdata(L, index);
  if (is_map(o)) alb_push_map_keys(L, index);
  return (walk){.object = index, .keys = is_map(o) ? lua_gettop(L) : 0};
}

/* Pushes the next part's key and value. */
static bool push_next(lua_State *L, walk *parts) {
  object *o = lua_touserdata(L, parts->object);
  alb_charge(L, o->class->ctx, VALUE_WORK);
  if (!is_array(o)) {
    const alb_field *field = alb_push_next_field(L, parts->object, &parts->next);
    if (!field) return false;
    parts->by_value = is_held_by_value(field->type) || is_sequence_field(field);
    lua_pushstring(L, field->name);
    lua_insert(L, -2);
    return true;
  }
  size_t count = parts->keys ? lua_rawlen(L, parts->keys) : alb_require_span(L, o).count;
  const alb_type *index = alb_index_type(o);
  parts->next = alb_next_position(index, parts->next, count);
  if (parts->next >= count) return false;
  parts->by_value = is_held_by_value(extension(o)->element);
  lua_pushinteger(L, (lua_Integer)++parts->next - (index != NULL));
  if (parts->keys) lua_rawget(L, parts->keys);
  lua_pushvalue(L, -1);
  lua_gettable(L, parts->object);
  return true;
}

static void push_table(lua_State *L, int index, int depth) {
  go_deeper(L, depth);
  lua_newtable(L);
  int table = lua_gettop(L);
  for (walk parts = start_walk(L, index); push_next(L, &parts); lua_rawset(L, table)) {
    if (!parts.by_value || !alb_to_object(L, -1)) continue;
    push_table(L, lua_gettop(L), depth + 1);
    lua_remove(L, -2);
  }
  lua_settop(L, table);
}

void alb_push_totable(lua_State *L, int index) { push_table(L, index, 0); }

static bool same_contents(lua_State *L, int a, int b, int depth);

static bool same_part(lua_State *L, int a, int b, bool by_value, int depth) {
  object *first = alb_to_object(L, a), *second = alb_to_object(L, b);
  if (!first || !second) return lua_rawequal(L, a, b);
  return by_value ? same_contents(L, a, b, depth + 1) : alb_same_object(first, second);
}

static bool same_shape(lua_State *L, object *a, object *b) {
  if (a->class != b->class) return false;
  if (!is_array(a)) return true;
  return is_map(a) == is_map(b) && alb_same_type(extension(a)->element, extension(b)->element) &&
         (!is_map(a) || alb_same_type(via_of(a)->key, via_of(b)->key)) &&
         alb_require_span(L, a).count == alb_require_span(L, b).count;
}

static bool same_contents(lua_State *L, int a, int b, int depth) {
  go_deeper(L, depth);
  object *first = lua_touserdata(L, a), *second = lua_touserdata(L, b);
  if (!same_shape(L, first, second)) return false;
  if (!is_array(first) && !is_aggregate(first->class->type)) return alb_same_object(first, second);
  int top = lua_gettop(L);
  walk left = start_walk(L, a), right = {.object = b, .keys = left.keys};
  bool same = true;
  for (int base = lua_gettop(L); same && push_next(L, &left); lua_settop(L, base))
    same = push_next(L, &right) && lua_rawequal(L, base + 1, base + 3) &&
           same_part(L, base + 2, base + 4, left.by_value, depth);
  lua_settop(L, top);
  return same;
}

bool alb_same_contents(lua_State *L, int a, int b) { return same_contents(L, a, b, 0); }
