/* Makes the closure for a C function, and decides once how its calls will go. */
#include "bind/call/call.h"
#include "reflect/registry/deferred.h"

static const uint64_t harmless_words = ALB_BIT(ALB_WORD_META) | ALB_BIT(ALB_WORD_WAS) |
                                       ALB_BIT(ALB_WORD_HIDDEN) | ALB_BIT(ALB_WORD_NULLABLE) |
                                       ALB_BIT(ALB_WORD_OPERATOR) | ALB_BIT(ALB_WORD_GET) |
                                       ALB_BIT(ALB_WORD_SET) | ALB_BIT(ALB_WORD_METHOD) |
                                       ALB_BIT(ALB_WORD_LIVE) | ALB_BIT(ALB_WORD_DEFAULTS);

static passing passing_for(const alb_field *param) {
  const alb_type *type = param->type;
  bool is_object = type->kind == ALB_KIND_POINTER && alb_is_object(type->target);
  if (param->attributes.words & ~(harmless_words | (is_object ? ALB_BIT(ALB_WORD_UNOWNED) : 0)))
    return PASS_GENERAL;
  if (alb_takes_standard(param) || type->is_tuple) return PASS_GENERAL;
  if (type->is_handle)
    return type->size <= sizeof(cell) && type->align <= _Alignof(cell) ? PASS_HANDLE : PASS_GENERAL;
  switch (type->kind) {
  case ALB_KIND_VOID: return PASS_VOID;
  case ALB_KIND_BOOL: return PASS_BOOL;
  case ALB_KIND_FLOAT:
    return type->size == sizeof(float)    ? PASS_FLOAT
           : type->size == sizeof(double) ? PASS_DOUBLE
                                          : PASS_GENERAL;
  case ALB_KIND_POINTER:
    if (type->target->kind == ALB_KIND_CHAR && type->target_const) return PASS_STRING;
    if (!alb_is_object(type->target) || type->target->is_handle) return PASS_GENERAL;
    return (type->target->traits & ALB_TRAIT_HANDLE) && param != param->owner->result
               ? PASS_HOSTED
               : PASS_POINTER;
  case ALB_KIND_ENUM: return type->is_flags ? PASS_GENERAL : PASS_INT;
  default: return alb_is_record(type) ? PASS_STRUCT : PASS_INT;
  }
}

/* A length is filled in when the script gives the array that it counts. */
static bool is_hidden(const alb_field *param) {
  if (alb_has(param, ALB_WORD_OUT) || alb_has(param, ALB_WORD_USERDATA)) return true;
  for (const alb_field *array = param->owner->fields; param->roles && array < param->owner->result;
       array++)
    if ((array->formula ? array->formula->unknown : array->length) == param &&
        !alb_has(array, ALB_WORD_OUT))
      return true;
  return false;
}

static param_plan plan_param(lua_State *L, context *ctx, const alb_field *param) {
  param_plan how = {.passing = (uint8_t)passing_for(param), .hidden = is_hidden(param)};
  how.refused = FLAG_MISALIGNED | FLAG_MASKED;
  if (how.passing == PASS_STRUCT || how.passing == PASS_HANDLE)
    how.class = alb_class_of(L, ctx, param->type);
  if (how.passing == PASS_POINTER || how.passing == PASS_HOSTED) {
    how.class = alb_class_of(L, ctx, alb_completed(param->type->target));
    how.refused |= FLAG_UNSEEN | (param->type->target_const ? 0 : FLAG_READONLY);
  }
  return how;
}

/* Pushes the plan, and gives the C function that suits it. */
static lua_CFunction push_plan(lua_State *L, context *ctx, const alb_type *signature,
                               const alb_function *function) {
  size_t count = signature->count;
  call_plan *how = lua_newuserdatauv(L, sizeof *how + count * sizeof(param_plan), 0);
  *how = (call_plan){
      .ctx = ctx, .thunk = signature->thunk, .signature = signature, .function = function};
  how->room = (uint8_t)count;
  how->result = plan_param(L, ctx, signature->result);
  if (function) how->guess = alb_guess_release(function);
  bool is_plain = how->thunk && how->result.passing != PASS_GENERAL && count <= MAX_PLAIN_PARAMS &&
                  function && !function->releases && !how->guess.empties;
  for (size_t i = 0; i < count; i++) {
    how->params[i] = plan_param(L, ctx, &signature->fields[i]);
    how->visible += !how->params[i].hidden;
    how->has_standard |= alb_takes_standard(&signature->fields[i]);
    how->has_handles |= alb_is_handle_param(&signature->fields[i]);
    how->may_free |= how->guess.empties || alb_destroys(function, &signature->fields[i]) ||
                     alb_has(&signature->fields[i], ALB_WORD_CLEARS);
    is_plain &= how->params[i].passing != PASS_GENERAL;
  }
  how->is_plain = is_plain;
  how->plain_count = -1;
  return how->body = is_plain ? alb_plain_body(how) : alb_call_general;
}

/* A resource needs its master copy, and a struct needs its ids checked. */
static bool has_identities(const alb_type *signature) {
  for (const alb_field *field = signature->fields; field <= signature->result; field++) {
    const alb_type *type = field->type;
    if (type->kind == ALB_KIND_POINTER && type->target->is_resource && !type->target_const &&
        field != signature->result)
      return true;
    if (is_aggregate(type) && (type->traits & (ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE))) return true;
  }
  return false;
}

/* Another module may give a shared type a finalizer, or make it a resource. */
static void refresh_plan(call_plan *how) {
  how->address = how->ctx->registry ? how->function->address : NULL;
  unsigned delicate = ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE;
  bool is_plain =
      how->address && how->is_plain && !how->stale && !has_identities(how->signature) &&
      !(how->result.passing == PASS_STRUCT && (how->signature->target->traits & delicate));
  how->plain_count = is_plain ? how->visible : -1;
}

static void list_plan(lua_State *L, context *ctx, call_plan *how) {
  how->name = how->function->name;
  refresh_plan(how);
  /* The list of plans must not outlive one of them, whatever becomes of its closure. */
  alb_table_set(L, ctx, TABLE_FUNCTIONS, how);
  how->next = ctx->plans;
  ctx->plans = how;
}

/* A closure cannot change its C function. If the new plan needs another, its calls become
   general. */
const call_plan *alb_renew_plan(lua_State *L, const call_plan *stale) {
  call_plan *how = (call_plan *)stale;
  while (how->larger) how = how->larger;
  if (!how->stale || !how->address) return how;
  alb_need_stack(L, LUA_MINSTACK);
  push_plan(L, how->ctx, alb_function_signature(how->function), how->function);
  call_plan *fresh = lua_touserdata(L, -1), kept = *how;
  if (fresh->room > how->room) {
    list_plan(L, how->ctx, fresh);
    how = how->larger = fresh;
  } else {
    memcpy(how, fresh, sizeof *fresh + fresh->room * sizeof(param_plan));
    how->is_plain &= fresh->body == kept.body;
    how->name = how->function->name;
    how->body = kept.body;
    how->room = kept.room;
    how->next = kept.next;
    refresh_plan(how);
  }
  lua_pop(L, 1);
  return how;
}

void alb_push_function(lua_State *L, context *ctx, const alb_function *function) {
  if (alb_table_find(L, ctx, TABLE_FUNCTIONS, function)) return;
  lua_CFunction body = push_plan(L, ctx, alb_function_signature(function), function);
  list_plan(L, ctx, lua_touserdata(L, -1));
  lua_pushcclosure(L, body, 1);
  alb_table_set(L, ctx, TABLE_FUNCTIONS, function);
}

void alb_refresh_plans(context *ctx) {
  for (call_plan *how = ctx->plans; how; how = how->next) refresh_plan(how);
}

/* So that `enemy.think == game.enemy_wander` holds, and the function's annotations apply. */
static const alb_function *function_at(lua_State *L, const context *ctx, const alb_type *signature,
                                       alb_address address) {
  const alb_module *module;
  alb_outline outline;
  if (alb_is_annotated(signature)) return NULL;
  for (size_t m = 0; (module = alb_module_at(ctx->registry, m)); m++) {
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++) {
      if (outline.address != address) continue;
      const alb_function *function = alb_loaded(L, alb_function_at(module, f));
      if (alb_same_type(function->signature, signature)) return function;
    }
  }
  return NULL;
}

/* The field marked `userdata`, or else the only `void *`; NULL if the signature needs none. */
static const alb_field *userdata_field(const alb_type *signature, const alb_type *record) {
  const alb_field *field, *found = NULL;
  size_t candidates = 0;
  bool needed = false;
  for (size_t i = 0; i < signature->count; i++)
    needed |= alb_has(&signature->fields[i], ALB_WORD_USERDATA);
  for (size_t i = 0; needed && (field = alb_flat_field(record, i)); i++) {
    if (alb_has(field, ALB_WORD_USERDATA)) return field;
    if (!alb_points_to(field->type, ALB_KIND_VOID)) continue;
    found = field;
    candidates++;
  }
  return candidates == 1 ? found : NULL;
}

static void push_pointer_closure(lua_State *L, context *ctx, const alb_type *signature,
                                 alb_address address, const alb_field *userdata, int holder) {
  push_plan(L, ctx, signature, NULL);
  call_plan *how = lua_touserdata(L, -1);
  how->name = "function pointer";
  how->address = address;
  how->userdata = userdata;
  if (userdata) lua_pushvalue(L, holder);
  lua_pushcclosure(L, alb_call_general, userdata ? 2 : 1);
  alb_track(L, ctx);
}

void alb_push_field_plan(lua_State *L, context *ctx, const alb_field *field,
                         interceptor intercept) {
  push_plan(L, ctx, field->type->target, NULL);
  call_plan *how = lua_touserdata(L, -1);
  how->name = field->name;
  how->address = (alb_address)intercept;
  how->intercept = intercept;
  how->userdata = userdata_field(how->signature, field->owner);
}

void alb_push_c_pointer(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                        int holder) {
  alb_address address = ALB_LOAD(alb_address, &pointer);
  const object *record = holder ? lua_touserdata(L, holder) : NULL;
  const alb_field *userdata = record ? userdata_field(signature, record->class->type) : NULL;
  if (userdata) {
    push_pointer_closure(L, ctx, signature, address, userdata, holder);
    return;
  }
  if (!alb_table_find(L, ctx, TABLE_POINTERS, signature)) {
    alb_new_weak_table(L, ctx);
    alb_table_set(L, ctx, TABLE_POINTERS, signature);
  }
  if (lua_rawgetp(L, -1, pointer) == LUA_TNIL) {
    lua_pop(L, 1);
    const alb_function *function = function_at(L, ctx, signature, address);
    if (function)
      alb_push_function(L, ctx, function);
    else
      push_pointer_closure(L, ctx, signature, address, NULL, 0);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -3, pointer);
  }
  lua_remove(L, -2);
}

const call_plan *alb_plan_of(lua_State *L, int index) {
  lua_CFunction body = lua_tocfunction(L, index);
  if (!body || !lua_getupvalue(L, index, 1)) return NULL;
  const call_plan *how = lua_rawlen(L, -1) >= sizeof *how ? lua_touserdata(L, -1) : NULL;
  lua_pop(L, 1);
  return how && how->body == body ? how : NULL;
}

/* A direct call from C would skip the effects of `destroys` and of the annotations in handles.c.
   Such a function returns NULL here, and so goes through a callback. */
void *alb_c_function(lua_State *L, int index, const alb_type *signature) {
  const call_plan *how = alb_plan_of(L, index);
  if (!how || !how->address) return NULL;
  const alb_type *own = how->function ? how->function->signature : how->signature;
  if (!alb_same_type(own, signature)) return NULL;
  for (size_t i = 0; how->function && i < signature->count; i++)
    if (alb_destroys(how->function, &own->fields[i]) || alb_is_handle_param(&own->fields[i]))
      return NULL;
  return alb_load_pointer(&how->address);
}
