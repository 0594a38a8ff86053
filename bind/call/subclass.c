/* Objects of a script's subclass: how they are made, and how C++ reaches their Lua methods. */
#include "bind/call/callback.h"
#include "bind/call/cxx.h"
#include "bind/call/overloads.h"

/* What the generated subclass's alb_overrider leads to. The object's anchor table keeps it. */
typedef struct derived {
  context *ctx;
  alb_overrider *overrider; /* NULL once C++ can no longer call */
  object *self;
  const alb_module *module;
  const alb_subclass_desc *desc;
  bool is_overridden[]; /* for each slot, so that the others cost little and run on any thread */
} derived;

/* CALLBACK_RESULT is among its user values too. */
enum { DERIVED_FIELDS = 1, DERIVED_CLASS, DERIVED_SELF = CALLBACK_RESULT + 1 };

static const char anchor_key;
static const char reload_refusal[] = "an object that albedo.subclass made is alive";

static const alb_function *slot_function(const derived *state, size_t slot) {
  return alb_function_at(state->module, state->desc->slots[slot] & ~(uint32_t)ALB_SLOT_PURE);
}

static bool is_pure(const derived *state, size_t slot) {
  return state->desc->slots[slot] & ALB_SLOT_PURE;
}

/* The object's vtable is in the module's code, so a native reload cannot carry it. */
static void count_alive(context *ctx, int change) {
  ctx->derived_count += (size_t)change;
  if (ctx->listener.participant) ctx->listener.refusal = ctx->derived_count ? reload_refusal : NULL;
}

static void disconnect(derived *state) {
  if (!state->overrider) return;
  *state->overrider = (alb_overrider){0};
  state->overrider = NULL;
  count_alive(state->ctx, -1);
}

/* ---- Calls from C++ ---- */

typedef struct override_call {
  invocation call;
  const derived *state;
  const char *name;
  bool has_run;
} override_call;

/* While the collector finalizes the object, its tables are gone and nothing runs. */
static int call_method(lua_State *L) {
  override_call *self = lua_touserdata(L, 1);
  const alb_type *signature = self->call.signature;
  if (!alb_table_find(L, self->call.ctx, TABLE_OBJECTS, self->state)) return 0;
  lua_getiuservalue(L, CALLBACK, DERIVED_FIELDS);
  if (lua_getfield(L, -1, self->name) == LUA_TNIL) {
    lua_getiuservalue(L, CALLBACK, DERIVED_CLASS);
    if (lua_getfield(L, -1, self->name) == LUA_TNIL) return 0;
  }
  lua_replace(L, CALLBACK + 1);
  lua_settop(L, CALLBACK + 1);
  lua_getiuservalue(L, CALLBACK, DERIVED_SELF);
  int results = alb_push_callback_arguments(L, &self->call, signature->fields);
  lua_call(L, lua_gettop(L) - CALLBACK - 1, results);
  if (signature->target->is_reference && lua_isnil(L, CALLBACK + 1))
    alb_raise(L, "%s must give an object, since its result is a reference",
              signature->result->name);
  alb_give_callback_results(L, &self->call);
  self->has_run = true;
  return 0;
}

/* A shorter signature still has its function's first parameters. */
static bool is_same_method(const alb_type *called, const alb_type *slot) {
  if (!called->result || called->count > slot->count || !called->count ||
      strcmp(alb_last_part(called->result->name), alb_last_part(slot->result->name)) != 0 ||
      called->fields->type->target_const != slot->fields->type->target_const)
    return false;
  for (size_t i = 1; i < called->count; i++)
    if (!alb_same_type(called->fields[i].type, slot->fields[i].type)) return false;
  return called->count == slot->count || called->is_shortened;
}

/* A script finds its own method first, so when it calls C++'s on this object it wants the base's
   version. That holds only for the first call in the frame, since the base's may call itself. */
static bool wants_base_version(const derived *state, const alb_type *slot) {
  frame *waiting = alb_frame(state->ctx);
  const alb_type *called = waiting && waiting->kind != FRAME_OTHER ? waiting->signature : NULL;
  if (!called || !is_same_method(called, slot) || called->fields->type->kind != ALB_KIND_POINTER ||
      alb_upcast(state->self->class->type, called->fields->type->target,
                 (void *)watch_of(state->self)->address) != alb_load_pointer(waiting->args[0]))
    return false;
  waiting->kind = FRAME_OTHER;
  return true;
}

static bool is_own_thread(const context *ctx) {
  return alb_thread_id() == atomic_load_explicit(&ctx->thread, memory_order_relaxed);
}

static bool run_override(alb_overrider *overrider, uint32_t slot, void *result, void *const *args) {
  derived *state = overrider->state;
  context *ctx = state->ctx;
  if (slot == ALB_SLOT_DESTRUCTOR) {
    disconnect(state);
    if (is_own_thread(ctx)) alb_end_object(state->self, state->self->address);
    return false;
  }
  if (!state->is_overridden[slot]) return false;
  const alb_function *function = slot_function(state, slot); /* it was loaded with the object */
  if (is_own_thread(ctx) && wants_base_version(state, function->signature)) {
    if (is_pure(state, slot))
      alb_fail_running_call(ctx, function->name, "it is pure virtual, so it has no base version");
    return false;
  }
  override_call call = {{ctx, NULL, function->signature, result ? result : &(cell){0}, args, NULL},
                        state,
                        alb_last_part(function->name),
                        false};
  alb_run_for_c(&call.call, call_method);
  return call.has_run;
}

/* ---- The objects ---- */

static derived *push_state(lua_State *L, int index) {
  if (!alb_push_anchor_table(L, index, false)) return NULL;
  lua_rawgetp(L, -1, &anchor_key);
  lua_remove(L, -2);
  derived *state = lua_touserdata(L, -1);
  if (!state) lua_pop(L, 1);
  return state;
}

bool alb_push_script_tables(lua_State *L, int index) {
  if (!push_state(L, index)) return false;
  lua_getiuservalue(L, -1, DERIVED_FIELDS);
  lua_getiuservalue(L, -2, DERIVED_CLASS);
  lua_remove(L, -3);
  return true;
}

void alb_note_override(lua_State *L, int index, const char *name) {
  derived *state = push_state(L, index);
  if (!state) return;
  for (size_t i = 0; state->module->lasting && i < state->desc->slot_count; i++)
    state->is_overridden[i] |= strcmp(alb_last_part(slot_function(state, i)->name), name) == 0;
  lua_pop(L, 1);
}

bool alb_give_derived_to_cxx(lua_State *L, int index) {
  object *o = lua_touserdata(L, index);
  if (!is_scripted(o)) return false;
  o->flags &= (uint16_t)~FLAG_FINALIZABLE;
  alb_forget_owner(o);
  alb_pin(L, index);
  return true;
}

static int collect_state(lua_State *L) {
  disconnect(lua_touserdata(L, 1));
  return 0;
}

/* The class is at index 1. */
static derived *push_new_state(lua_State *L, context *ctx, const alb_function *constructor) {
  const alb_subclass_desc *desc = alb_subclass_of(constructor);
  if (!desc) alb_raise(L, "%s: its module has been unloaded", constructor->name);
  if (!ctx->derived_count) alb_set_collector(L, ctx, TABLE_DERIVED_META, collect_state);
  derived *state = alb_new_collected(L, ctx, sizeof *state + desc->slot_count * sizeof(bool),
                                     DERIVED_SELF, TABLE_DERIVED_META);
  *state = (derived){.ctx = ctx, .module = constructor->module, .desc = desc};
  for (size_t i = 0; i < desc->slot_count; i++) {
    const alb_function *function = alb_loaded(L, slot_function(state, i));
    char line[MESSAGE_SIZE / 2];
    state->is_overridden[i] = lua_getfield(L, 1, alb_last_part(function->name)) != LUA_TNIL;
    lua_pop(L, 1);
    if (!state->is_overridden[i] && is_pure(state, i))
      alb_raise(L, "cannot make an object of this subclass: it must define the pure virtual %s",
                alb_spell_function(function, line, sizeof line));
  }
  set_user_value_from(L, DERIVED_CLASS, 1);
  lua_newtable(L);
  lua_setiuservalue(L, -2, DERIVED_FIELDS);
  alb_table_set(L, ctx, TABLE_OBJECTS, state);
  return state;
}

/* A virtual base lies after the generated subclass's own members, and so beyond the class's size.
   The object's watch must cover it, so that a pointer to that base finds the object. */
static void cover_bases(alb_watch *watch, alb_value part) {
  alb_value base;
  for (size_t i = 0; (base = alb_base_at(part, i)).address; i++) {
    size_t end = (uintptr_t)base.address + base.type->size - watch->address;
    if (watch->size < end) watch->size = (uint32_t)end;
    if (base.type->derived_size < end) ((alb_type *)base.type)->derived_size = end;
    cover_bases(watch, base);
  }
}

int alb_construct_derived(lua_State *L, context *ctx, const alb_function *constructor) {
  alb_need_stack(L, LUA_MINSTACK);
  derived *state = push_new_state(L, ctx, constructor);
  lua_replace(L, 1);
  alb_push_overloads(L, ctx, constructor);
  lua_insert(L, 2);
  lua_call(L, lua_gettop(L) - 2, 1);
  state->self = lua_touserdata(L, 2);
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, 1, DERIVED_SELF);
  if (!alb_push_anchor_table(L, 2, true)) alb_raise_memory(L);
  lua_pushvalue(L, 1);
  lua_rawsetp(L, -2, &anchor_key);
  state->overrider = state->desc->overrider(alb_require(L, state->self));
  *state->overrider = (alb_overrider){run_override, state};
  state->self->flags |= FLAG_SCRIPTED;
  cover_bases(watch_of(state->self), (alb_value){state->self->class->type, state->self->address});
  count_alive(ctx, 1);
  lua_settop(L, 2);
  return 1;
}
