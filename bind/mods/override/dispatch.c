/* Runs a call of an overridden field. It always gives the game a result: where a layer fails, the
   one below it answers. */
#include "bind/call/callback.h"
#include "bind/mods/override/hook.h"

/* The upvalues of an `earlier` function. */
enum { EARLIER_HOOK = 1, EARLIER_HOLDER, EARLIER_RANK };

/* One layer's turn. */
typedef struct override_call {
  invocation call;
  const hook *hook;
  const layer *layer;
  bool answered; /* the layer has called `earlier`, whose result is in place */
} override_call;

static bool has_outputs(const alb_type *signature) {
  for (size_t i = 0; i < signature->count; i++)
    if (alb_is_output(&signature->fields[i])) return true;
  return false;
}

/* False for a NULL that the game is known to accept. */
static bool check_pointer_result(lua_State *L, const override_call *turn) {
  const alb_field *field = turn->hook->field;
  exposure *rules = &turn->hook->host->exposure;
  error_path where = {.function = "the override's result"};
  if (lua_isnil(L, CALLBACK + 1) && ((turn->answered && !alb_load_pointer(turn->call.result)) ||
                                     alb_rule_on_field(rules, field) == RULING_SHOWN))
    return false;
  if (!alb_to_object(L, CALLBACK + 1))
    alb_raise_mismatch(L, &where, turn->call.signature->target->target, CALLBACK + 1);
  alb_mod_policy.require_keepable(L, turn->call.ctx, CALLBACK + 1, &where);
  return true;
}

static int run_layer(lua_State *L) {
  const override_call *turn = lua_touserdata(L, 1);
  if (!alb_push_registration(L, &turn->layer->registration)) return 0;
  lua_getiuservalue(L, CALLBACK, CALLBACK_FUNCTION);
  lua_copy(L, -1, ALB_JAIL_CULPRIT);
  if (turn->layer->wraps) lua_getiuservalue(L, CALLBACK, LAYER_EARLIER);
  int results = alb_push_callback_arguments(L, &turn->call, NULL);
  lua_call(L, lua_gettop(L) - CALLBACK - 1, results);
  if (turn->call.signature->target->kind == ALB_KIND_POINTER && !check_pointer_result(L, turn))
    alb_store_pointer(turn->call.result, NULL);
  else
    alb_give_callback_results(L, &turn->call);
  return 0;
}

/* Runs one layer. Returns false if it failed, and the layer below can safely answer instead. That
   layer must never run twice. */
static bool take_turn(const hook *self, const layer *top, void *result, void *const *args) {
  instance *owner = top->registration.owner;
  const alb_type *signature = self->field->type->target;
  override_call turn = {{owner->ctx, NULL, signature, result, args, NULL}, self, top, false};
  override_call *outer = owner->override_call;
  borrowed_args borrowed;
  alb_borrow_arguments(self->host, &borrowed, signature, args);
  owner->override_call = &turn;
  bool done = alb_call_mod(owner, run_layer, &turn) || (turn.answered && !has_outputs(signature)) ||
              !alb_borrowed_are_in_place(&borrowed);
  owner->override_call = outer;
  alb_end_borrowing(self->host);
  return done;
}

static void call_layers(const hook *self, uint64_t rank, void *result, void *const *args) {
  for (const layer *top; (top = alb_live_layer(self, rank));) {
    rank = top->rank - 1;
    if (take_turn(self, top, result, args)) return;
  }
  alb_closure_fall_back(self->closure, result, args);
}

void alb_enter_hook(alb_closure *closure, void *result, void *const *args) {
  hook *self = closure->context;
  alb_mods *host = self->host;
  if (alb_thread_id() != atomic_load(&host->thread) || !self->layers ||
      !alb_accepts_call(self, args)) {
    atomic_store_explicit(&self->was_called, true, memory_order_relaxed);
    alb_closure_fall_back(closure, result, args);
    return;
  }
  const frame *waiting = host->mod_call ? alb_frame(host->mod_call->callee->ctx) : NULL;
  invocation call = {.signature = self->field->type->target, .args = args, .waiting = waiting};
  host->busy++;
  call_layers(self, UINT64_MAX, result, args);
  host->busy--;
  alb_end_temporaries(host->registry, &call, ALB_STACK_POSITION());
}

static void intercept(lua_State *L, void *result, void *const *args) {
  const hook *self = lua_touserdata(L, lua_upvalueindex(EARLIER_HOOK));
  size_t size = self->closure->signature->target->size;
  memset(result, 0, size);
  call_layers(self, (uint64_t)lua_tointeger(L, lua_upvalueindex(EARLIER_RANK)), result, args);
  override_call *turn = instance_of(L)->override_call;
  if (!turn || turn->hook != self) return;
  turn->answered = true;
  memcpy(turn->call.result, result, size);
}

/* A native reload replaces the field, and its old plan would keep the old tables in memory. */
static void forget_earlier_plan(lua_State *L, const alb_field *field) {
  const char *key = lua_pushfstring(L, "albedo.plan %p %s", (void *)field->owner, field->name);
  if (lua_getfield(L, LUA_REGISTRYINDEX, key) != LUA_TNIL) {
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, lua_touserdata(L, -2));
  }
  lua_pop(L, 1);
  lua_pushlightuserdata(L, (void *)field);
  lua_rawset(L, LUA_REGISTRYINDEX);
}

/* One plan serves every override of a field. */
static const call_plan *plan_for(lua_State *L, const alb_field *field) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, field) == LUA_TNIL) {
    lua_pop(L, 1);
    forget_earlier_plan(L, field);
    alb_push_field_plan(L, instance_of(L)->ctx, field, intercept);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, field);
  }
  const call_plan *how = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return how;
}

static int call_earlier(lua_State *L) {
  const hook *self = lua_touserdata(L, lua_upvalueindex(EARLIER_HOOK));
  if (!self->field) alb_raise(L, "the game has been reloaded, and this function has changed");
  const call_plan *how = plan_for(L, self->field);
  const object *holder = alb_to_object(L, lua_upvalueindex(EARLIER_HOLDER));
  if (how->userdata && (!holder || !alb_derives_from(holder->class->type, self->record)))
    alb_raise(L, "%s: its user data is unknown", how->name);
  return alb_call_plan(L, how);
}

void alb_push_earlier(lua_State *L, hook *self, int holder, uint64_t rank) {
  lua_pushlightuserdata(L, self);
  if (holder)
    lua_pushvalue(L, holder);
  else
    lua_pushnil(L);
  lua_pushinteger(L, (lua_Integer)rank);
  lua_pushcclosure(L, call_earlier, EARLIER_RANK);
}
