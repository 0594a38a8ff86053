/* Makes the closure for a C function, and decides once how its calls will go. */
#include "bind/call/cxx.h"
#include "reflect/registry/deferred.h"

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

/* The class of the object that a parameter takes, or that a result gives by value; or NULL. */
static klass *class_for(lua_State *L, context *ctx, const alb_field *param) {
  const alb_type *type = param->type;
  if (type->kind == ALB_KIND_POINTER && param != param->owner->result)
    type = alb_completed(type->target);
  return alb_is_object(type) ? alb_class_of(L, ctx, type) : NULL;
}

static size_t plan_size(size_t count) {
  return sizeof(call_plan) + (count + 1) * sizeof(param_plan);
}

static call_plan *push_plan(lua_State *L, context *ctx, const alb_type *signature,
                            const alb_function *function) {
  size_t count = signature->count;
  call_plan *how = lua_newuserdatauv(L, plan_size(count), 0);
  *how = (call_plan){
      .ctx = ctx, .thunk = signature->thunk, .signature = signature, .function = function};
  how->room = (uint8_t)count;
  how->result = &how->params[count];
  if (function) how->guess = alb_guess_release(function);
  for (size_t i = 0; i <= count; i++) {
    param_plan *param = &how->params[i];
    *param = (param_plan){.position = (uint8_t)i, .field = &signature->fields[i]};
    param->hidden = is_hidden(param->field);
    if (i < count && !param->hidden) param->given = (uint8_t)++how->visible;
    if (function) param->class = class_for(L, ctx, param->field);
  }
  how->address = function ? function->address : NULL;
  if (how->address && has_flag(how, ALB_FUNCTION_THUNK)) alb_aim_at_thunk(how);
  alb_plan_passing(how);
  how->body = alb_body_for(how);
  how->short_count = how->plain_count;
  return how;
}

/* Another module may give a shared type a finalizer, or make it a resource. */
static void refresh_plan(call_plan *how) {
  how->address = how->ctx->registry ? how->function->address : NULL;
  how->plain_count = -1;
  if (how->address && !how->stale) {
    if (has_flag(how, ALB_FUNCTION_THUNK)) alb_aim_at_thunk(how);
    alb_plan_passing(how);
  }
  how->short_count = how->plain_count >= 0 && how->body == alb_body_for(how) ? how->visible : -1;
}

static void list_plan(lua_State *L, context *ctx, call_plan *how) {
  how->name = how->function->name;
  /* The list of plans must not outlive one of them, whatever becomes of its closure. */
  alb_table_set(L, ctx, TABLE_FUNCTIONS, how);
  how->next = ctx->plans;
  ctx->plans = how;
}

/* The plan is made again in its place, if it fits there. */
const call_plan *alb_renew_plan(lua_State *L, const call_plan *stale) {
  call_plan *how = (call_plan *)stale;
  while (how->larger) how = how->larger;
  if (!how->stale || !how->address) return how;
  alb_need_stack(L, LUA_MINSTACK);
  call_plan *fresh = push_plan(L, how->ctx, alb_function_signature(how->function), how->function);
  call_plan kept; /* tcc cannot initialize a struct that has a flexible array from another */
  kept = *how;
  if (fresh->room > how->room) {
    list_plan(L, how->ctx, fresh);
    how = how->larger = fresh;
  } else {
    memcpy(how, fresh, plan_size(fresh->room));
    how->result = &how->params[fresh->room];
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
  call_plan *how = push_plan(L, ctx, alb_function_signature(function), function);
  list_plan(L, ctx, how);
  lua_pushlightuserdata(L, how);
  lua_pushcclosure(L, how->body, 2);
  alb_table_set(L, ctx, TABLE_FUNCTIONS, function);
}

/* A native reload may have freed a shorter signature, and another may have its address by now. */
const call_plan *alb_plan_for(lua_State *L, context *ctx, const alb_function *function,
                              const alb_type *signature) {
  const call_plan *how;
  if (!signature->is_shortened) {
    alb_push_function(L, ctx, function);
    how = alb_current_plan(L, alb_plan_of(L, -1));
  } else {
    alb_table_get(L, ctx, TABLE_FUNCTIONS, signature);
    how = lua_touserdata(L, -1);
  }
  if (signature->is_shortened && (!how || how->stale || how->signature != signature)) {
    lua_pop(L, 1);
    how = push_plan(L, ctx, signature, function);
    list_plan(L, ctx, (call_plan *)how);
    alb_table_set(L, ctx, TABLE_FUNCTIONS, signature);
  }
  lua_pop(L, 1);
  return how;
}

void alb_refresh_plans(context *ctx) {
  ctx->choices = NULL;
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
  call_plan *how = push_plan(L, ctx, signature, NULL);
  how->name = "function pointer";
  how->address = address;
  how->userdata = userdata;
  if (userdata) lua_pushvalue(L, holder);
  lua_pushcclosure(L, how->body, userdata ? 2 : 1);
  alb_track(L, ctx);
}

void alb_push_field_plan(lua_State *L, context *ctx, const alb_field *field,
                         interceptor intercept) {
  call_plan *how = push_plan(L, ctx, field->type->target, NULL);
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
  if (!how || !how->address || has_flag(how, ALB_FUNCTION_THUNK)) return NULL;
  const alb_type *own = how->function ? how->function->signature : how->signature;
  if (!alb_same_type(own, signature)) return NULL;
  for (size_t i = 0; how->function && i < signature->count; i++)
    if (alb_destroys(how->function, &own->fields[i]) || alb_is_handle_param(&own->fields[i]))
      return NULL;
  return alb_load_pointer(&how->address);
}
