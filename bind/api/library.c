/* The `albedo` table. */
#include <stdalign.h>

#include "bind/api/api.h"
#include "bind/call/cxx.h"

static error_path argument_of(const char *function, int index) {
  return (error_path){.function = function, .index = index};
}

/* The name may start with its module's. */
static const char *why_skipped(const context *ctx, const char *name) {
  const alb_module *module;
  const char *reason = NULL;
  for (size_t i = 0; !reason && !ctx->policy && (module = alb_module_at(ctx->registry, i)); i++) {
    size_t length = strlen(module->name);
    bool is_qualified = strncmp(name, module->name, length) == 0 && name[length] == '.';
    reason = alb_why_skipped(module, NULL, is_qualified ? name + length + 1 : name);
  }
  return reason;
}

_Noreturn static void no_such_type(lua_State *L, context *ctx, const char *name) {
  const char *reason = why_skipped(ctx, name);
  if (reason) alb_raise(L, "no type named '%s', which was skipped: %s", name, reason);
  char hint[HINT_SIZE];
  suggestion search = {.wanted = name, .viewer = ctx};
  const alb_module *module;
  for (size_t i = 0; (module = alb_module_at(ctx->registry, i)); i++)
    alb_consider_symbols(&search, &module->type_names);
  for (alb_type_ref ref = 0; alb_builtin(ref); ref++) alb_consider(&search, alb_builtin(ref)->name);
  alb_raise(L, "no type named '%.200s'%s", name, alb_hint(&search, hint));
}

static const alb_type *spelled_type(lua_State *L, context *ctx, int index) {
  const char *text = lua_tostring(L, index);
  alb_push_table(L, ctx, TABLE_SPELLED);
  lua_getfield(L, -1, text);
  const alb_type *type = lua_touserdata(L, -1);
  if (!type) {
    alb_error error;
    bool is_name = !text[strcspn(text, " *[(")] || alb_find_type(ctx->registry, text, NULL);
    if (!is_name && ctx->policy) alb_raise(L, "mods can only name a type, not '%.200s'", text);
    type = is_name ? alb_find_type(ctx->registry, text, &error)
                   : alb_spelled_type(ctx->registry, text, &(bool){false}, &error);
    if (!type && is_name && error.status == ALB_ERROR_NOT_FOUND) no_such_type(L, ctx, text);
    if (!type) alb_raise_error(L, &error);
    alb_require_shown(L, ctx, ALB_SYMBOL_TYPE, type);
    lua_pushlightuserdata(L, (void *)type);
    lua_setfield(L, -3, text);
  }
  lua_pop(L, 2);
  return type;
}

const alb_type *alb_check_type(lua_State *L, const char *function) {
  context *ctx = alb_own_context(L);
  const alb_type *type =
      lua_type(L, 1) == LUA_TSTRING ? spelled_type(L, ctx, 1) : alb_to_type(L, ctx, 1);
  error_path where = argument_of(function, 1);
  if (!type) alb_raise_expected(L, &where, "a type or its name", 1);
  return type;
}

static object *check_object(lua_State *L, const char *function, int index) {
  object *o = alb_to_object(L, index);
  error_path where = argument_of(function, index);
  if (!o) alb_raise_expected(L, &where, "an object or an array", index);
  if (!alb_resolve(o)) alb_raise_gone(L, &where, o);
  return o;
}

static size_t check_count(lua_State *L, const char *function, int index) {
  error_path where = argument_of(function, index);
  return alb_to_count(L, index, &where);
}

static void require_size(lua_State *L, const char *function, const alb_type *type) {
  char name[ALB_SPELLING_SIZE];
  if (!type->size)
    alb_raise(L, "%s: the size of %s is unknown", function, alb_spell(type, false, false, name));
}

static int library_type(lua_State *L) {
  alb_push_type(L, alb_own_context(L), alb_check_type(L, "albedo.type"));
  return 1;
}

static int library_typeof(lua_State *L) {
  context *ctx = alb_own_context(L);
  const object *o = alb_to_object(L, 1);
  if (!o) {
    lua_pushnil(L);
    return 1;
  }
  alb_push_type(L, ctx, alb_shape(o).type);
  if (is_array(o)) lua_pushliteral(L, "array");
  return 1 + is_array(o);
}

static int library_fields(lua_State *L) {
  const object *o = alb_to_object(L, 1);
  alb_push_fields(L, alb_own_context(L),
                  o ? alb_shape(o).type : alb_check_type(L, "albedo.fields"));
  return 1;
}

static int library_new(lua_State *L) {
  if (lua_gettop(L) == 2 && lua_isnil(L, 2)) lua_settop(L, 1);
  return alb_new_of_type(L, alb_own_context(L), alb_check_type(L, "albedo.new"), 2);
}

static int library_array(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *element = alb_check_type(L, "albedo.array");
  require_size(L, "albedo.array", element);
  if (lua_type(L, 2) == LUA_TNUMBER || lua_isnoneornil(L, 2)) {
    alb_start_value(
        L, alb_new_value(L, ctx, (shape){element, check_count(L, "albedo.array", 2), true}));
    return 1;
  }
  error_path where = argument_of("albedo.array", 2);
  alb_construct_array(L, ctx, element, 2, &where);
  return 1;
}

static int library_valid(lua_State *L) {
  object *o = alb_to_object(L, 1);
  span elements;
  bool is_there = o && (is_array(o) ? alb_span(o, &elements) : alb_resolve(o) != NULL);
  lua_pushboolean(L,
                  is_there && (!is_handle(o) || alb_handle_is_valid(o->class->type, o->address)));
  return 1;
}

static int finish_copy(lua_State *L) {
  const object *copy = lua_touserdata(L, -1);
  if (copy->kind == KIND_VALUE && alb_is_like_iterator(copy->class->type))
    alb_keep_source_of_iterator(L, 1);
  return 1;
}

static int library_copy(lua_State *L) {
  context *ctx = alb_own_context(L);
  const object *o = check_object(L, "albedo.copy", 1);
  lua_settop(L, 1);
  if (is_handle(o)) return 1;
  error_path where = argument_of("albedo.copy", 1);
  where.type = alb_shape(o).type;
  require_size(L, "albedo.copy", where.type);
  if (!is_array(o) && (where.type->traits & ALB_TRAIT_MOVE)) {
    alb_construct_from(L, ctx, 1, &where);
    return finish_copy(L);
  }
  alb_require_copyable(L, &where);
  if (is_map(o)) alb_raise(L, "albedo.copy: a map cannot be copied: use albedo.totable");
  size_t count = is_array(o) ? alb_require_span(L, (object *)o).count : 1, size = where.type->size;
  alb_charge(L, ctx, count);
  object *copy = alb_new_value(L, ctx, (shape){where.type, count, is_array(o)});
  if (is_array(o) && alb_index_type(o)) extension(copy)->via = via_of(o);
  for (size_t i = 0; i < count; i++)
    alb_copy(L, (object_offset){lua_gettop(L), i * size}, (object_offset){1, i * size}, &where);
  return finish_copy(L);
}

static int library_equal(lua_State *L) {
  lua_settop(L, 2);
  bool are_objects = alb_to_object(L, 1) && alb_to_object(L, 2);
  if (are_objects) {
    check_object(L, "albedo.equal", 1);
    check_object(L, "albedo.equal", 2);
  }
  lua_pushboolean(L, are_objects ? alb_same_contents(L, 1, 2) : lua_rawequal(L, 1, 2));
  return 1;
}

static int library_totable(lua_State *L) {
  check_object(L, "albedo.totable", 1);
  alb_push_totable(L, 1);
  return 1;
}

static int library_resize(lua_State *L) {
  error_path where = argument_of("albedo.resize", 1);
  if (!is_array(check_object(L, "albedo.resize", 1)))
    alb_raise_expected(L, &where, "a container", 1);
  alb_resize(L, 1, check_count(L, "albedo.resize", 2));
  return 0;
}

/* Only the script knows how long a bare pointer's text is, or that a zero ends it. */
static int push_unsized_string(lua_State *L, const char *text) {
  lua_pushlstring(L, text,
                  lua_isnoneornil(L, 2) ? strlen(text) : check_count(L, "albedo.string", 2));
  return 1;
}

/* Only memory that Lua owns has a known size. */
static int push_untyped_bytes(lua_State *L) {
  if (lua_isnoneornil(L, 2)) alb_raise(L, "albedo.string: a void * needs a count of bytes");
  size_t length = check_count(L, "albedo.string", 2);
  const char *bytes = alb_pointer_to(L, 1, NULL);
  size_t room = alb_room_at(alb_own_context(L), bytes);
  if (room && length > room)
    alb_raise(L, "albedo.string: the object has %zu bytes, not %zu", room, length);
  lua_pushlstring(L, bytes, length);
  return 1;
}

static int library_string(lua_State *L) {
  if (lua_islightuserdata(L, 1) && lua_touserdata(L, 1)) return push_untyped_bytes(L);
  object *o = check_object(L, "albedo.string", 1);
  error_path where = argument_of("albedo.string", 1);
  if (o->class->type == alb_builtin(ALB_T_VOID)) return push_untyped_bytes(L);
  if (!is_array(o) || is_map(o) || !is_bytes(extension(o)->element))
    alb_raise_expected(L, &where, "an array of bytes", 1);
  if ((o->flags & FLAG_UNSIZED) && extension(o)->count)
    return push_unsized_string(L, alb_resolve(o));
  size_t count = alb_require_span(L, o).count;
  size_t length = lua_isnoneornil(L, 2) ? count : check_count(L, "albedo.string", 2);
  if (length > count)
    alb_raise(L, "albedo.string: the array has %zu bytes, not %zu", count, length);
  const char *bytes = alb_pointer_to(L, 1, NULL);
  bool ends_at_zero =
      length && lua_isnoneornil(L, 2) && extension(o)->element->kind == ALB_KIND_CHAR;
  lua_pushlstring(L, bytes, ends_at_zero && memchr(bytes, '\0', length) ? strlen(bytes) : length);
  return 1;
}

/* The result waits on the C stack, so a failed check leaves the target as it was. */
static bool into_without_garbage(lua_State *L, const call_plan *how, const error_path *where) {
  alignas(64) char result[256];
  const alb_type *type = where->type;
  if (!how || how->plain_count < 0 || how->signature->target != type ||
      type->size > sizeof result || type->align > 64 ||
      (type->traits & ~(ALB_TRAIT_INIT | ALB_TRAIT_FINITE)) || where->masked ||
      !alb_call_into(L, how, 2, result))
    return false;
  alb_check_numbers(L, where, result);
  memcpy(alb_require(L, lua_touserdata(L, 1)), result, type->size);
  return true;
}

static int library_into(lua_State *L) {
  const object *o = check_object(L, "albedo.into", 1);
  const alb_field *via = via_of(o);
  error_path where = {.type = o->class->type,
                      .object = o,
                      .function = "albedo.into",
                      .index = 1,
                      .masked = o->flags & FLAG_MASKED};
  if (is_array(o) || !is_aggregate(where.type) ||
      (via && via->tag && via->type == where.type && !alb_has(via, ALB_WORD_WHEN)))
    alb_raise_expected(L, &where, "a struct", 1);
  alb_require_writable(L, o, &where);
  if (!into_without_garbage(L, alb_plan_of(L, 2), &where)) {
    if (!lua_isfunction(L, 2))
      alb_raise_expected(L, &(error_path){.function = "albedo.into", .index = 2}, "function", 2);
    lua_call(L, lua_gettop(L) - 2, 1);
    alb_store(L, (target){.at = {1, 0}}, 2, &where);
  }
  lua_settop(L, 1);
  return 1;
}

static const alb_type *signature_in(const alb_type *type) {
  if (type->kind == ALB_KIND_POINTER) type = type->target;
  return type->kind == ALB_KIND_FUNCTION ? type : NULL;
}

/* A Lua function becomes a callback of the type. Nothing tells for how long C keeps its address,
   so it lasts as long as the state. */
static void *function_address(lua_State *L, context *ctx, const alb_type *type) {
  const call_plan *how = alb_plan_of(L, 2);
  if (how && how->function && (how->function->flags & ALB_FUNCTION_THUNK)) how = NULL;
  if (how && !how->address) alb_raise(L, "albedo.cast: %s is missing or unloaded", how->name);
  if (how) return alb_load_pointer(&how->address);
  alb_type pointer = {.kind = ALB_KIND_POINTER, .target = (alb_type *)signature_in(type)};
  error_path where = argument_of("albedo.cast", 2);
  where.type = &pointer;
  if (!pointer.target) alb_raise_at(L, &where, "a Lua function needs a function pointer type");
  alb_push_callback(L, ctx, 2, &where, false);
  alb_hold(L, ctx, 0, lua_gettop(L), NULL);
  return alb_pointer_to(L, lua_gettop(L), NULL);
}

static void cast_function(lua_State *L, context *ctx, const alb_type *type) {
  const alb_type *pointee = type->kind == ALB_KIND_POINTER ? type->target : type;
  if (!lua_isnil(L, 3) || !(signature_in(type) || pointee->kind == ALB_KIND_VOID))
    alb_raise(L, "albedo.cast: a function can only become a function pointer or a void *");
  void *address = function_address(L, ctx, type);
  if (signature_in(type))
    alb_push_c_pointer(L, ctx, pointee, address, 0);
  else
    alb_push_pointer(L, ctx, pointee, address, 0);
}

static void *cast_source(lua_State *L) {
  if (lua_islightuserdata(L, 2) || lua_isnil(L, 2)) return lua_touserdata(L, 2);
  const object *o = check_object(L, "albedo.cast", 2);
  char name[ALB_SPELLING_SIZE];
  if (o->flags & FLAG_MOVES)
    alb_raise(L, "albedo.cast: cannot cast this %s: it can move", alb_object_name(o, name));
  alb_expose(L, 2);
  return alb_pointer_to(L, 2, NULL);
}

/* Whether the type at index 1 was spelt with `const`, itself or by a typedef. The answer is cached
   beside the type, under a key that no spelling has. */
static bool is_spelt_const(lua_State *L, context *ctx) {
  if (lua_type(L, 1) != LUA_TSTRING) return false;
  alb_push_table(L, ctx, TABLE_SPELLED);
  const char *key = lua_pushfstring(L, "?%s", lua_tostring(L, 1));
  bool is_known = lua_getfield(L, -2, key) == LUA_TBOOLEAN, is_const = lua_toboolean(L, -1);
  alb_error error;
  if (!is_known && !alb_spelled_type(ctx->registry, lua_tostring(L, 1), &is_const, &error) &&
      error.status == ALB_ERROR_MEMORY)
    alb_raise_memory(L);
  lua_pushboolean(L, is_const);
  lua_setfield(L, -4, key);
  lua_pop(L, 3);
  return is_const;
}

/* A cast between a C++ class and its base moves the address, as static_cast does. */
static void *cast_class(lua_State *L, const alb_type *wanted, char *address) {
  const object *o = alb_to_object(L, 2);
  const alb_type *given = o ? o->class->type : NULL;
  size_t offset = 0;
  if (given && given->cxx && alb_inherits(given, wanted)) return alb_upcast(given, wanted, address);
  if (!given || !wanted->cxx || !alb_inherits(wanted, given) || alb_same_type(wanted, given))
    return address;
  if (given->cxx && (given->cxx->flags & ALB_CLASS_DYNAMIC)) {
    alb_value whole = alb_dynamic_type(given, address);
    if (alb_inherits(whole.type, wanted)) return alb_upcast(whole.type, wanted, whole.address);
    alb_raise(L, "albedo.cast: this %s is no %s", whole.type->name, wanted->name);
  }
  if (!alb_base_offset(wanted, given, &offset))
    alb_raise(L, "albedo.cast: %s is a virtual base of %s, and there is no RTTI", given->name,
              wanted->name);
  return address - offset;
}

static void push_cast(lua_State *L, context *ctx, const alb_type *type, bool is_const) {
  bool is_pointer = type->kind == ALB_KIND_POINTER;
  for (const alb_type *inner = type; inner->kind == ALB_KIND_ARRAY; inner = inner->target)
    is_const |= inner->target_const;
  if (lua_isnil(L, 3)) {
    const alb_type *pointee = is_pointer ? type->target : type;
    alb_push_pointer(L, ctx, pointee, cast_class(L, pointee, cast_source(L)),
                     const_flags(is_pointer ? type->target_const : is_const));
    return;
  }
  require_size(L, "albedo.cast", type);
  size_t count = check_count(L, "albedo.cast", 3);
  alb_type pointer = {.target = (alb_type *)type, .target_const = is_const};
  alb_push_counted(L, ctx, &pointer, cast_source(L), count);
}

/* The result must not outlive an owned or borrowed source, nor let that be collected. */
static void tie_to_source(lua_State *L, const context *ctx) {
  object *result = alb_to_object(L, -1);
  const object *source = alb_to_object(L, 2);
  if (!result || !source || result->kind != KIND_REFERENCE || parent_of(result) ||
      (result->flags & FLAG_FINALIZABLE) || alb_is_within(source, result))
    return;
  const alb_watch *owner = alb_owner_of(ctx->registry, (uintptr_t)result->address);
  if (owner && !alb_set_owner(ctx->registry, watch_of(result), owner, false)) alb_raise_memory(L);
  alb_set_parent(L, -1, 2);
}

/* `T` and `T *` both mean a pointer to T, unless a count asks for an array of pointers. */
static int library_cast(lua_State *L) {
  context *ctx = alb_own_context(L);
  const alb_type *type = alb_check_type(L, "albedo.cast");
  lua_settop(L, 3);
  if (type->is_handle && (lua_istable(L, 2) || lua_type(L, 2) == LUA_TNUMBER)) {
    alb_construct_id(L, ctx, 2, 1, &(error_path){.type = type});
    return 1;
  }
  if (lua_isfunction(L, 2)) {
    cast_function(L, ctx, type);
    return 1;
  }
  push_cast(L, ctx, type, is_spelt_const(L, ctx));
  tie_to_source(L, ctx);
  return 1;
}

static int library_arg(lua_State *L) {
  const alb_type *type = alb_check_type(L, "albedo.arg");
  char name[ALB_SPELLING_SIZE];
  if (!type->size || type->kind == ALB_KIND_ARRAY)
    alb_raise(L, "albedo.arg: C cannot pass %s by value: name a pointer type",
              alb_spell(type, false, false, name));
  if (lua_isnone(L, 2)) alb_raise(L, "albedo.arg: expected a type and a value");
  alb_push_typed_value(L, type, 2);
  return 1;
}

/* Functions such as strtol report only through `errno`, so a script may set it first. */
static int library_errno(lua_State *L) {
  context *ctx = alb_own_context(L);
  lua_Integer last = ctx->last_errno;
  if (!lua_isnoneornil(L, 1)) errno = ctx->last_errno = (int)check_count(L, "albedo.errno", 1);
  lua_pushinteger(L, last);
  return 1;
}

void alb_push_library(lua_State *L, context *ctx) {
  static const luaL_Reg functions[] = {{"array", library_array},
                                       {"cast", library_cast},
                                       {"copy", library_copy},
                                       {"equal", library_equal},
                                       {"fields", library_fields},
                                       {"gather", alb_gather},
                                       {"into", library_into},
                                       {"scatter", alb_scatter},
                                       {"new", library_new},
                                       {"resize", library_resize},
                                       {"string", library_string},
                                       {"totable", library_totable},
                                       {"type", library_type},
                                       {"typeof", library_typeof},
                                       {"valid", library_valid},
                                       {"arg", library_arg},
                                       {"errno", library_errno},
                                       {"subclass", alb_subclass},
                                       {NULL, NULL}};
  lua_createtable(L, 0, sizeof functions / sizeof *functions + 1);
  alb_set_functions(L, ctx, functions);
  lua_pushlightuserdata(L, NULL);
  lua_setfield(L, -2, "null");
  set_string(L, "version", ALB_VERSION);
}
