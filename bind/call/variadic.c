/* The arguments that follow a variadic function's parameters: the *extras*. Each gets a parameter
   in a signature that is made for this one call. */
#include "bind/call/call.h"
#include "bind/call/format.h"
#include "reflect/object/ffi.h"

#define TYPED_VALUE "albedo.arg" /* the name of its metatable */

typedef struct extras {
  alb_type whole;  /* the parameters, and then one for each extra that is converted */
  alb_type text;   /* const char * */
  alb_type any;    /* const void * */
  alb_arena arena; /* holds libffi's description of `whole`, while C runs */
  size_t total;    /* of parameters and extras */
  alb_field fields[];
} extras;

/* ---- albedo.arg ---- */

void alb_push_typed_value(lua_State *L, const alb_type *type, int value) {
  *(const alb_type **)lua_newuserdatauv(L, sizeof(alb_type *), 1) = type;
  set_user_value_from(L, 1, value);
  luaL_newmetatable(L, TYPED_VALUE);
  set_string(L, "__metatable", TYPED_VALUE);
  lua_setmetatable(L, -2);
}

/* If albedo.arg made the value at `index`, replaces it with what it holds, and gives its type. */
static const alb_type *unwrap(lua_State *L, int index) {
  const alb_type **typed = luaL_testudata(L, index, TYPED_VALUE);
  if (!typed) return NULL;
  const alb_type *type = *typed;
  lua_getiuservalue(L, index, 1);
  lua_replace(L, index);
  return type;
}

/* ---- One extra ---- */

/* The stack index of the next extra. */
static int next_index(const call *c) {
  return c->plan->visible + 1 + (int)(c->extras->whole.count - c->signature->count);
}

static error_path next_path(const call *c, const alb_type *type) {
  return (error_path){.type = type, .index = next_index(c), .function = c->plan->name};
}

/* C passes a `float` as a `double`, and a small integer as an `int`. */
static const alb_type *promoted(const alb_type *type) {
  if (type->kind == ALB_KIND_FLOAT)
    return type->size < sizeof(double) ? alb_builtin(ALB_T_DOUBLE) : type;
  return alb_is_scalar(type) && type->size < sizeof(int) ? alb_builtin(ALB_T_INT) : type;
}

static void promote(const alb_type *type, const void *from, cell *to) {
  if (promoted(type) == type)
    memmove(to, from, type->size);
  else if (type->kind == ALB_KIND_FLOAT)
    to->real = ALB_LOAD(float, from);
  else
    alb_store_integer(promoted(type), to, alb_load_integer(type, from));
}

static argument *pass(call *c, const alb_type *type) {
  lua_State *L = c->L;
  extras *more = c->extras;
  error_path where = next_path(c, type);
  alb_field *param = &more->fields[more->whole.count];
  argument *arg = &c->args[more->whole.count + 1];
  *param = (alb_field){.name = "", .type = (alb_type *)type, .owner = &more->whole};
  *arg = (argument){.given = next_index(c)};
  if (is_number(type)) {
    alb_write_scalar(&where, &arg->pointee, alb_to_scalar(L, arg->given, &where));
    promote(type, &arg->pointee, &arg->value);
    param->type = (alb_type *)promoted(type);
  } else if (type->kind == ALB_KIND_POINTER) {
    alb_push_pointee(L, c->plan->ctx, arg->given, &where, USE_PASSED);
  } else if (type->is_handle) {
    alb_require_id(L, arg->given, &where);
    lua_pushvalue(L, arg->given);
  } else {
    alb_construct_from(L, c->plan->ctx, arg->given, &where);
  }
  if (!is_number(type)) arg->source = lua_gettop(L);
  more->whole.count++;
  return arg;
}

/* ---- With no format ---- */

static const alb_type *usual_type(call *c) {
  lua_State *L = c->L;
  int index = next_index(c);
  error_path where = next_path(c, NULL);
  const object *o = alb_to_object(L, index);
  if (o) return is_handle(o) ? o->class->type : &c->extras->any;
  if (lua_isinteger(L, index) && lua_tointeger(L, index) != (int)lua_tointeger(L, index))
    alb_raise_at(L, &where,
                 "%lld does not fit an int: give its type, as in albedo.arg(\"long\", x)",
                 (long long)lua_tointeger(L, index));
  switch (lua_type(L, index)) {
  case LUA_TNUMBER: return alb_builtin(lua_isinteger(L, index) ? ALB_T_INT : ALB_T_DOUBLE);
  case LUA_TBOOLEAN: return alb_builtin(ALB_T_BOOL);
  case LUA_TSTRING: return &c->extras->text;
  case LUA_TNIL:
  case LUA_TLIGHTUSERDATA: return &c->extras->any;
  default:
    alb_raise_at(L, &where, "a %s has no C type: give it one with albedo.arg(type, value)",
                 luaL_typename(L, index));
  }
}

/* The first of the function's own arguments that is an object, or 0. */
static int first_object(const call *c) {
  for (size_t i = 0; i < c->signature->count; i++)
    if (c->args[i].object && alb_to_object(c->L, c->args[i].object)) return c->args[i].object;
  return 0;
}

/* Options such as curl's are stored, and each call sets another. So a pointer from albedo.arg is
   kept as if it were `retained`. With no object to keep it, only a callback is. */
static void pass_typed(call *c, const alb_type *type) {
  int index = next_index(c), holder = first_object(c);
  bool is_kept =
      alb_points_to(type, ALB_KIND_FUNCTION) || (holder && type->kind == ALB_KIND_POINTER);
  /* A copy can outlive the call, and C may write to it. */
  if (lua_type(c->L, index) == LUA_TSTRING && type->kind == ALB_KIND_POINTER &&
      is_bytes(type->target)) {
    error_path where =
        next_path(c, type->target->kind == ALB_KIND_CHAR ? &c->extras->text : &c->extras->any);
    alb_push_pointee(c->L, c->plan->ctx, index, &where, USE_KEPT);
    lua_replace(c->L, index);
    type = &c->extras->any;
  }
  const argument *arg = pass(c, type);
  const object *o = is_kept ? alb_to_object(c->L, arg->source) : NULL;
  if (is_kept && !(o && ((o->flags & FLAG_MOVES) || is_handle(o))))
    alb_hold(c->L, c->plan->ctx, holder, arg->source, NULL);
}

static void pass_unchecked(call *c) {
  if (c->plan->ctx->policy)
    alb_raise(c->L, "%s: a mod cannot call a variadic function that has no format", c->plan->name);
  while (c->extras->whole.count < c->extras->total) {
    const alb_type *type = unwrap(c->L, next_index(c));
    if (type)
      pass_typed(c, type);
    else
      pass(c, usual_type(c));
  }
}

/* ---- With a format ---- */

static bool passes_alike(const alb_type *a, const alb_type *b) {
  if (!alb_is_scalar(a) || !alb_is_scalar(b)) return a->kind == b->kind;
  return (a->kind == ALB_KIND_FLOAT) == (b->kind == ALB_KIND_FLOAT) &&
         promoted(a)->size == promoted(b)->size;
}

/* Makes sure that the next extra is there. The format decides its type, and albedo.arg must agree.
 */
static void expect(call *c, const conversion *found, const alb_type *type) {
  error_path where = next_path(c, type);
  char wanted[ALB_SPELLING_SIZE], name[ALB_SPELLING_SIZE];
  if (c->extras->whole.count == c->extras->total)
    alb_raise_at(c->L, &where, "expected a value for '%.*s', got none", found->length, found->text);
  const alb_type *given = unwrap(c->L, next_index(c));
  if (given && !passes_alike(given, type))
    alb_raise_at(c->L, &where, "expected %s for '%.*s', got %s",
                 alb_spell(type, false, false, wanted), found->length, found->text,
                 alb_spell(given, false, false, name));
}

static void pass_star(call *c, const conversion *found, bool is_limited) {
  expect(c, found, alb_builtin(ALB_T_INT));
  error_path where = next_path(c, NULL);
  int64_t value = pass(c, alb_builtin(ALB_T_INT))->value.word;
  if (is_limited && (value > MAX_FORMAT_WIDTH || value < -MAX_FORMAT_WIDTH))
    alb_raise_at(c->L, &where, "a width or a precision is at most %d, got %lld", MAX_FORMAT_WIDTH,
                 (long long)value);
}

/* An array might have no zero at its end, so `%s` takes only a string. */
static void pass_text(call *c, const conversion *found) {
  expect(c, found, &c->extras->text);
  error_path where = next_path(c, NULL);
  if (lua_type(c->L, next_index(c)) != LUA_TSTRING)
    alb_raise_expected(c->L, &where, "string", next_index(c));
  pass(c, &c->extras->text);
}

/* A mod's output must be the same in every run. */
static void pass_address(call *c, const conversion *found) {
  if (c->plan->ctx->policy)
    alb_raise(c->L, "%s: a mod cannot print an address with '%%p'", c->plan->name);
  expect(c, found, &c->extras->any);
  pass(c, &c->extras->any);
}

/* As in C, `%d` prints a boolean, and `%x` prints the bits of a negative `int`. */
static void pass_number(call *c, const conversion *found) {
  const alb_type *type = alb_builtin(found->type);
  expect(c, found, type);
  int index = next_index(c);
  if (lua_isboolean(c->L, index) && strchr("di", found->letter)) {
    lua_pushinteger(c->L, lua_toboolean(c->L, index));
    lua_replace(c->L, index);
  }
  bool is_negative = lua_isinteger(c->L, index) && lua_tointeger(c->L, index) < 0;
  if (is_negative && found->type == ALB_T_UINT && found->letter != 'u')
    type = alb_builtin(ALB_T_INT);
  pass(c, type);
}

static void pass_formatted(call *c, const alb_field *param) {
  lua_State *L = c->L;
  const extras *more = c->extras;
  int index = argument_for(c, param)->given;
  error_path where = alb_argument_path(c, param);
  bool is_omitted = lua_isnil(L, index); /* which `nullable` has allowed */
  if (!is_omitted && lua_type(L, index) != LUA_TSTRING)
    alb_raise_expected(L, &where, "string", index);
  const char *at = is_omitted ? "" : lua_tostring(L, index);
  alb_charge(L, c->plan->ctx, strlen(at) / VALUE_WORK);
  for (conversion found; alb_next_conversion(&at, &found);) {
    if (found.problem)
      alb_raise_at(L, &where, "'%.*s' %s", found.length, found.text, found.problem);
    if (found.takes_width) pass_star(c, &found, true);
    if (found.takes_precision) pass_star(c, &found, found.letter != 's');
    (found.letter == 's' ? pass_text : found.letter == 'p' ? pass_address : pass_number)(c, &found);
  }
  size_t used = more->whole.count - c->signature->count;
  if (more->whole.count < more->total)
    alb_raise(L, "%s: the format takes %zu argument%s, got %zu", c->plan->name, used,
              used == 1 ? "" : "s", more->total - c->signature->count);
}

/* ---- The steps of the call ---- */

static alb_type pointer_to_const(alb_type_ref target) {
  return (alb_type){.name = "",
                    .kind = ALB_KIND_POINTER,
                    .size = sizeof(void *),
                    .align = _Alignof(void *),
                    .target = alb_builtin(target),
                    .target_const = true};
}

void alb_start_extras(call *c) {
  const alb_type *signature = c->signature;
  size_t total = signature->count + (size_t)(lua_gettop(c->L) - c->plan->visible);
  if (total > ALB_MAX_PARAMS)
    alb_raise(c->L, "%s: a call takes at most %d arguments, got %zu", c->plan->name, ALB_MAX_PARAMS,
              total);
  alb_need_stack(c->L, 8 * (int)total + 2 * LUA_MINSTACK);
  extras *more = lua_newuserdatauv(c->L, sizeof *more + (total + 1) * sizeof(alb_field), 0);
  *more = (extras){.whole = {.kind = ALB_KIND_FUNCTION,
                             .count = signature->count,
                             .fields = more->fields,
                             .target = signature->target,
                             .result = &more->fields[total]},
                   .arena = {.memory = &c->plan->ctx->registry->memory},
                   .total = total};
  more->text = pointer_to_const(ALB_T_CHAR);
  more->any = pointer_to_const(ALB_T_VOID);
  memcpy(more->fields, signature->fields, signature->count * sizeof(alb_field));
  *more->whole.result = *signature->result;
  c->extras = more;
}

void alb_convert_extras(call *c) {
  const alb_field *format = c->signature->result->format;
  if (format)
    pass_formatted(c, format);
  else
    pass_unchecked(c);
}

static void fix_address(call *c, size_t i) {
  alb_field *param = &c->extras->fields[i];
  argument *arg = &c->args[i + 1];
  error_path where = {
      .type = param->type, .field = param, .index = arg->given, .function = c->plan->name};
  c->addresses[i] = &arg->value;
  if (!arg->source) return;
  if (param->type->kind == ALB_KIND_POINTER) {
    arg->value.pointer = alb_pointer_to(c->L, arg->source, &where);
    return;
  }
  c->addresses[i] = alb_require(c->L, lua_touserdata(c->L, arg->source));
  alb_check_ids(c->L, c->plan->ctx, &where, c->addresses[i], 1);
  if (!alb_is_scalar(param->type)) return;
  promote(param->type, c->addresses[i], &arg->value);
  param->type = (alb_type *)promoted(param->type);
  c->addresses[i] = &arg->value;
}

const alb_type *alb_prepare_extras(call *c) {
  extras *more = c->extras;
  alb_error error;
  for (size_t i = c->signature->count; i < more->total; i++) fix_address(c, i);
  if (alb_foreign_prepare_variadic(&more->whole, c->signature->count, &more->arena, &error))
    alb_raise(c->L, "%s: %s", c->plan->name, error.message);
  return &more->whole;
}

void alb_end_extras(call *c) { alb_arena_free(&c->extras->arena); }
