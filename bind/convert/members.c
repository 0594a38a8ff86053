/* Works out what a name means for a type, and caches that by the address of the Lua string, so
   that later uses compare no text. */
#include "bind/call/overloads.h"
#include "bind/convert/slot.h"
#include "reflect/registry/deferred.h"

enum { LONGEST_INTERNED = 40 }; /* Lua makes a new string each time for a longer name */

/* The names under which a function is a member of its receiver; any may be NULL. */
enum { AS_GETTER, AS_SETTER, AS_METHOD, ROLE_COUNT };
typedef void (*member_visitor)(void *state, int role, const char *name, const alb_module *module,
                               size_t index);

static const char *member_name(const alb_outline *outline, int role) {
  const alb_function *function = outline->function;
  if (role == AS_METHOD && !function && (outline->flags & ALB_FUNCTION_METHOD))
    return alb_last_part(outline->name);
  if (role == AS_METHOD)
    return function ? alb_method_name(function)
                    : alb_implied_method_name(outline->name, outline->receiver);
  return function ? alb_property_name(function, role == AS_GETTER ? ALB_WORD_GET : ALB_WORD_SET)
                  : NULL;
}

static void visit_functions(const context *ctx, const alb_type *type, member_visitor visit,
                            void *state) {
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; (module = alb_module_at(ctx->registry, m)); m++) {
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++) {
      if (outline.receiver != alb_completed(type)) continue;
      for (int role = 0; role < ROLE_COUNT; role++) {
        const char *name = member_name(&outline, role);
        if (name) visit(state, role, name, module, f);
      }
    }
  }
}

typedef struct named_functions {
  lua_State *state;
  const context *ctx;
  const char *name;
  const alb_function *found[ROLE_COUNT], *hidden;
} named_functions;

static void match_name(void *state, int role, const char *name, const alb_module *module,
                       size_t index) {
  named_functions *search = state;
  if (search->found[role] || strcmp(name, search->name) != 0) return;
  const alb_function *function = alb_loaded(search->state, alb_function_at(module, index));
  if (alb_shows(search->ctx, ALB_SYMBOL_FUNCTION, function))
    search->found[role] = function;
  else
    search->hidden = function;
}

static bool push_added(lua_State *L, context *ctx, const alb_type *type, int key) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, alb_class_of(L, ctx, type)->added);
  lua_pushvalue(L, key);
  bool found = lua_rawget(L, -2) != LUA_TNIL;
  lua_remove(L, -2);
  if (!found) lua_pop(L, 1);
  return found;
}

static void push_function_or_false(lua_State *L, context *ctx, const alb_function *function,
                                   bool is_method) {
  if (function && is_method)
    alb_push_overloads(L, ctx, function);
  else if (function)
    alb_push_function(L, ctx, function);
  else
    lua_pushboolean(L, false);
}

static void add_name(void *state, int role, const char *name, const alb_module *module,
                     size_t index) {
  (void)role, (void)module, (void)index;
  lua_pushboolean(state, true);
  lua_setfield(state, -2, name);
}

/* A C++ class is often asked for names that it lacks: those of its bases, the keys of its
   operator[], and a subclass's own fields. */
static bool may_have_function(lua_State *L, const context *ctx, const alb_type *type, int key) {
  if (!alb_is_cxx(type)) return true;
  if (!alb_table_find(L, ctx, TABLE_NAMES, type)) {
    lua_newtable(L);
    visit_functions(ctx, type, add_name, L);
    alb_table_set(L, ctx, TABLE_NAMES, type);
  }
  lua_pushvalue(L, key);
  bool has_it = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  return has_it;
}

/* Pushes two values: a method and false, or a getter and a setter. */
static bool push_functions(lua_State *L, context *ctx, const alb_type *type, int key, slot *out) {
  out->get = ACCESS_METHOD;
  out->set = ACCESS_NONE;
  if (push_added(L, ctx, type, key)) {
    lua_pushboolean(L, false);
    return true;
  }
  if (!may_have_function(L, ctx, type, key)) return false;
  named_functions search = {.state = L, .ctx = ctx, .name = lua_tostring(L, key)};
  visit_functions(ctx, type, match_name, &search);
  const alb_function *first = search.found[AS_METHOD], *setter = search.found[AS_SETTER];
  if (search.found[AS_GETTER] || setter) {
    first = search.found[AS_GETTER];
    out->get = first ? ACCESS_PROPERTY : ACCESS_NONE;
    out->set = setter ? ACCESS_PROPERTY : ACCESS_NONE;
    out->is_live = first && alb_has(first->signature->result, ALB_WORD_LIVE);
  }
  if (!first && !setter) return false;
  push_function_or_false(L, ctx, first, out->get == ACCESS_METHOD);
  push_function_or_false(L, ctx, setter, false);
  return true;
}

/* Keeps the name's string alive, so that no other gets its address. Returns its index among the
   class's members if it needs one. The index stays the same when the cache is emptied. */
static uint32_t anchor_name(lua_State *L, klass *class, int key, bool needs_place) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  lua_pushvalue(L, key);
  lua_rawget(L, -2);
  uint32_t index = (uint32_t)lua_tointeger(L, -1);
  if (!index && needs_place) {
    index = class->member_count + 1;
    class->member_count += 2;
  }
  lua_pushvalue(L, key);
  lua_pushinteger(L, index);
  lua_rawset(L, -4);
  lua_pop(L, 2);
  return index;
}

static bool push_inherited(lua_State *L, context *ctx, const alb_type *type, int key, slot *out) {
  if (push_functions(L, ctx, type, key, out)) return true;
  for (size_t i = 0; i < alb_base_count(type); i++)
    if (push_inherited(L, ctx, alb_base_type(type, i), key, out)) return true;
  return false;
}

static bool describe_functions(lua_State *L, klass *class, int key, slot *out) {
  if (!push_inherited(L, class->ctx, class->type, key, out)) return false;
  out->index = anchor_name(L, class, key, true);
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  lua_insert(L, -3);
  lua_rawseti(L, -3, out->index + 1);
  lua_rawseti(L, -2, out->index);
  lua_pop(L, 1);
  return true;
}

static bool find_in_tuple(lua_State *L, const alb_type *type, int key, slot *out) {
  lua_Unsigned index = lua_isinteger(L, key) ? (lua_Unsigned)lua_tointeger(L, key) - 1 : SIZE_MAX;
  if (!type->is_tuple || index >= type->count) return false;
  *out = (slot){.field = &type->fields[index], .get = ACCESS_FIELD, .set = ACCESS_FIELD};
  return true;
}

bool alb_find_member(lua_State *L, klass *class, int key, slot *out) {
  if (lua_type(L, key) != LUA_TSTRING) return find_in_tuple(L, class->type, key, out);
  *out = *alb_find_slot(class, lua_topointer(L, key));
  if (out->key) return true;
  size_t length = 0;
  const char *name = lua_tolstring(L, key, &length);
  if (strlen(name) != length) return false;
  alb_need_stack(L, LUA_MINSTACK);
  key = lua_absindex(L, key);
  const alb_field *field = alb_find_field(class->type, name);
  if (field) {
    alb_require_field(L, class->ctx, field);
    alb_describe_field(class, field, out);
    anchor_name(L, class, key, false);
  } else if (!describe_functions(L, class, key, out)) {
    return false;
  }
  out->key = lua_topointer(L, key);
  if (length <= LONGEST_INTERNED) alb_remember_member(L, class, out);
  return true;
}

void alb_push_member_function(lua_State *L, const klass *class, uint32_t index) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->members);
  lua_rawgeti(L, -1, index);
  lua_remove(L, -2);
}

static void consider_name(void *search, int role, const char *name, const alb_module *module,
                          size_t index) {
  (void)role;
  const context *ctx = ((suggestion *)search)->viewer;
  const alb_function *function = ctx->policy ? alb_function_at(module, index) : NULL;
  if (!function || alb_shows(ctx, ALB_SYMBOL_FUNCTION, function)) alb_consider(search, name);
}

static void consider_added(lua_State *L, const klass *class, suggestion *search) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->added);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) alb_consider(search, lua_tostring(L, -2));
  lua_pop(L, 1);
}

static void consider_members(lua_State *L, context *ctx, const alb_type *type, suggestion *search) {
  alb_consider_fields(search, type);
  visit_functions(ctx, type, consider_name, search);
  consider_added(L, alb_class_of(L, ctx, type), search);
  for (size_t i = 0; i < alb_base_count(type); i++)
    consider_members(L, ctx, alb_base_type(type, i), search);
}

static bool is_static(const alb_type *type, const char *name) {
  const alb_module *module = type->module;
  alb_symbol symbol = alb_find_in_scope(&module->value_names, type->name, name);
  alb_outline outline;
  return symbol.kind == ALB_SYMBOL_FUNCTION ? alb_outline_at(module, symbol.index, &outline) &&
                                                  !(outline.flags & ALB_FUNCTION_METHOD)
                                            : symbol.kind != ALB_SYMBOL_NONE;
}

static void refuse_hidden(lua_State *L, context *ctx, const alb_type *type, const char *name) {
  named_functions named = {.state = L, .ctx = ctx, .name = name};
  visit_functions(ctx, type, match_name, &named);
  if (named.hidden) alb_require_shown(L, ctx, ALB_SYMBOL_FUNCTION, named.hidden);
  for (size_t i = 0; i < alb_base_count(type); i++)
    refuse_hidden(L, ctx, alb_base_type(type, i), name);
}

void alb_raise_if_withheld(lua_State *L, const error_path *at, const klass *class, int key) {
  const char *name = lua_tostring(L, key);
  if (class->ctx->policy) refuse_hidden(L, class->ctx, class->type, name);
  const char *reason = class->ctx->policy ? NULL : alb_why_member_skipped(class->type, name);
  if (reason)
    alb_raise_at(L, at, "%s has no field '%s', which was skipped: %s", class->type->name, name,
                 reason);
}

void alb_raise_no_member(lua_State *L, const error_path *at, const klass *class, int key) {
  const alb_type *type = class->type;
  char hint[HINT_SIZE];
  if (type->kind == ALB_KIND_VOID)
    alb_raise_at(L, at, "a void * has no fields: give it a type with albedo.cast");
  if (lua_type(L, key) != LUA_TSTRING)
    alb_raise_at(L, at, "%s has no field [%.80s]: it is not an array", type->name,
                 luaL_tolstring(L, key, NULL));
  suggestion search = {.wanted = lua_tostring(L, key), .viewer = class->ctx};
  alb_raise_if_withheld(L, at, class, key);
  if (alb_is_cxx(type) && !class->ctx->policy && is_static(type, search.wanted))
    alb_raise_at(L, at, "%s::%s is static: reach it through the class, not an object", type->name,
                 search.wanted);
  consider_members(L, class->ctx, type, &search);
  alb_raise_at(L, at, "%s has no field '%.200s'%s", type->name, search.wanted,
               alb_hint(&search, hint));
}
