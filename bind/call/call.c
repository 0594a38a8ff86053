/* The steps of a call into C, with every duty that annotations give it. */
#include "bind/call/cxx.h"
#include "bind/call/take.h"
#include "reflect/object/ffi.h"
#include "reflect/object/mapped.h"
#include "reflect/object/value.h"

_Noreturn static void raise_unavailable(lua_State *L, const call_plan *how) {
  if (!how->function) alb_raise(L, "this function pointer's code was replaced by a reload");
  const alb_module *module = how->function->module;
  char name[MESSAGE_SIZE / 2];
  const char *reason =
      module->loads && module->is_cxx ? alb_why_skipped(module, NULL, how->function->name) : NULL;
  if (reason)
    alb_raise(L, "%s is unavailable: %s", alb_spell_function(how->function, name, sizeof name),
              reason);
  if (module->loads)
    alb_raise(L, "%s is declared, but missing from its library",
              module->is_cxx ? alb_spell_function(how->function, name, sizeof name) : how->name);
  if (module->replaced && alb_find_module(module->registry, module->name))
    alb_raise(L, "%s: a reload has removed it from module '%s'", how->name, module->name);
  alb_raise(L, "%s: its module '%s' has been unloaded", how->name, module->name);
}

static ALB_NOINLINE void prepare_or_raise(lua_State *L, const call_plan *how) {
  alb_error error;
  alb_require_open(L, how->ctx);
  if (!how->address) raise_unavailable(L, how);
  if (!how->intercept && alb_foreign_prepare(how->signature, &error) != ALB_OK)
    alb_raise_error(L, &error);
}

static ALB_INLINE void check_callable(lua_State *L, const call_plan *how) {
  if (!ALB_LIKELY(how->ctx->registry && how->address && how->signature->thunk))
    prepare_or_raise(L, how);
}

/* Missing arguments become nil, which each parameter judges for itself. */
static ALB_INLINE void start_call(call *c, lua_State *L, const call_plan *how) {
  size_t count = how->signature->count;
  int top = lua_gettop(L);
  if (top > how->visible && !how->signature->is_variadic) {
    int self = how->visible && alb_called_as_method(L), wanted = how->visible - self;
    alb_raise(L, "%s: expected %d argument%s, got %d", how->name, wanted, wanted == 1 ? "" : "s",
              top - self);
  }
  alb_need_stack(L, 8 * (int)count + 2 * LUA_MINSTACK);
  if (top < how->visible) lua_settop(L, how->visible);
  c->L = L;
  c->extras = NULL;
  c->gives_place = false;
  c->plan = how;
  c->signature = how->signature;
  for (size_t i = 0; i <= count; i++) c->args[i] = (argument){.given = how->params[i].given};
  if (how->signature->is_variadic) alb_start_extras(c);
}

static object *object_argument(const call *c, size_t i) { return c->args[i].header; }

static bool is_destroyed(const call *c, size_t i) {
  return (c->plan->destroyed >> i & 1) && object_argument(c, i);
}

static bool has_pointer_to(object *array, const void *address) {
  span elements;
  if (extension(array)->element->kind != ALB_KIND_POINTER || !alb_span(array, &elements))
    return false;
  for (size_t i = 0; i < elements.count; i++)
    if (alb_load_pointer(alb_element(array, elements, i)) == address) return true;
  return false;
}

/* Whether an `owned` field still holds the object, and so would free it again. A function that is
   also given the owner, or what holds the owner, is trusted to clear that field. */
static bool is_held_by_field(const call *c, const object *o) {
  const alb_field *via = via_of(o);
  object *holder = parent_of(o), *owner = holder;
  if (!via || !alb_has(via, ALB_WORD_OWNED)) return false;
  while (owner && is_array(owner)) owner = parent_of(owner);
  const char *address =
      owner && alb_derives_from(owner->class->type, via->owner) ? alb_resolve(owner) : NULL;
  if (!address) return false;
  for (size_t i = 0; i < c->signature->count; i++) {
    object *given = object_argument(c, i);
    if (given && (alb_resolve(given) == address || alb_is_within(holder, given))) return false;
  }
  return holder == owner ? alb_load_pointer(address + via->offset) == o->address
                         : has_pointer_to(holder, o->address);
}

/* Only a master copy can be destroyed by value, and never as if it were a block of C's. */
static void check_master(const call *c, const error_path *where, object *o) {
  const char *bytes = alb_resolve(o);
  const alb_master *master = bytes ? alb_master_at(c->plan->ctx->registry, bytes) : NULL;
  char name[ALB_SPELLING_SIZE];
  if (master && master->type != o->class->type) master = NULL;
  if (!master && !destroys_by_value(c, where->field)) return;
  alb_object_name(o, name);
  if (!destroys_by_value(c, where->field))
    alb_raise_at(c->L, where, "cannot destroy a %s by its address: C gave it by value", name);
  if (!bytes) alb_raise_gone(c->L, where, o);
  if (master ? master->is_lent : is_view(o) || (o->flags & FLAG_INNER))
    alb_raise_at(c->L, where, "cannot destroy a %s that is part of another object", name);
  if (!master) alb_raise_at(c->L, where, "cannot destroy this %s: no function returned it", name);
}

static bool is_surely_destroyable(const call *c, size_t i) {
  return c->plan->destroyed == UINT64_C(1) << i &&
         !destroys_by_value(c, &c->signature->fields[i]) &&
         alb_is_surely_destroyable(c->plan->ctx, object_argument(c, i));
}

static ALB_NOINLINE void check_destroyable(const call *c, size_t i) {
  object *o = object_argument(c, i);
  error_path where = alb_argument_path(c, &c->signature->fields[i]);
  char name[ALB_SPELLING_SIZE];
  check_master(c, &where, o);
  if (o->kind == KIND_VALUE || alb_room_at(c->plan->ctx, alb_resolve(o)))
    alb_raise_at(c->L, &where, "cannot destroy a %s that Lua owns: the collector frees it",
                 alb_object_name(o, name));
  if (is_view(o) || (o->flags & FLAG_INNER))
    alb_raise_at(c->L, &where, "cannot destroy a %s that is part of another object",
                 alb_object_name(o, name));
  if (parent_of(o) && !is_array(parent_of(o)) && alb_is_smart_pointer(parent_of(o)->class->type))
    alb_raise_at(c->L, &where, "cannot destroy a %s that a %s owns", alb_object_name(o, name),
                 parent_of(o)->class->type->name);
  if (is_held_by_field(c, o))
    alb_raise_at(c->L, &where, "cannot destroy a %s that %s.%s owns", alb_object_name(o, name),
                 via_of(o)->owner->name, via_of(o)->name);
  alb_require_unused(c->L, &where, o, "destroy");
  for (size_t other = 0; other < i; other++)
    if (is_destroyed(c, other) && alb_resolve(object_argument(c, other)) == alb_resolve(o))
      alb_raise_at(c->L, &where, "cannot destroy the same %s twice", alb_object_name(o, name));
}

static void check_unmapped(const call *c) {
  for (size_t i = 0; i < c->signature->count; i++) {
    const alb_field *param = &c->signature->fields[i];
    if (!alb_would_free_mapped(c->plan->ctx->registry, c->plan->function, param, c->addresses[i]))
      continue;
    error_path where = alb_argument_path(c, param);
    alb_raise_at(c->L, &where, ALB_MAPPED_REFUSAL);
  }
}

/* A second `init` would leak what the first one took, or wipe what scripts may not write. */
static void check_init(call *c) {
  const object *o = object_argument(c, 0);
  unsigned delicate = ALB_TRAIT_FINALIZE | ALB_TRAIT_OWNS | ALB_TRAIT_PROTECTED;
  char name[ALB_SPELLING_SIZE];
  if (o && (alb_shape(o).type->traits & delicate))
    alb_raise(c->L, "%s: this %s is already initialised", c->plan->name, alb_object_name(o, name));
}

/* Calling a value's `finalize` function ends the value, so that the collector does not again. */
static void finalize_explicitly(call *c) {
  object *o = object_argument(c, 0);
  char name[ALB_SPELLING_SIZE];
  if (o && (o->kind != KIND_VALUE || !(o->flags & FLAG_FINALIZABLE) || is_array(o)))
    alb_raise(c->L, "%s: cannot finalize this %s: what holds or owns it does that", c->plan->name,
              alb_object_name(o, name));
  if (o) alb_finalize_now(c->L, o);
}

static bool can_hold(const alb_type *type) {
  return type->kind == ALB_KIND_POINTER ? alb_is_object(type->target) : alb_has_identity(type);
}

/* The parameter that `retained` names, or else the first other object. What a constructor gets is
   held by its result. */
static int holder_of(call *c, const alb_field *param) {
  if (!param->holder && has_flag(c->plan, ALB_FUNCTION_CONSTRUCTOR)) return 0;
  for (size_t i = 0; i < c->signature->count; i++) {
    const alb_field *other = &c->signature->fields[i];
    bool is_candidate = param->holder ? other == param->holder
                                      : other != param && can_hold(other->type) &&
                                            !alb_has(other, ALB_WORD_RETAINED);
    if (is_candidate && object_argument(c, i)) return c->args[i].object;
  }
  return 0;
}

static void require_keepable(call *c, const alb_field *param) {
  const context *ctx = c->plan->ctx;
  bool holds_nothing = param->type->kind != ALB_KIND_POINTER && !alb_has_identity(param->type) &&
                       !(param->type->traits & ALB_TRAIT_POINTER);
  if (!ctx->policy || alb_points_to(param->type, ALB_KIND_FUNCTION) || holds_nothing) return;
  error_path where = alb_argument_path(c, param);
  ctx->policy->require_keepable(c->L, ctx, argument_for(c, param)->object, &where);
}

/* C keeps its own copy of a struct that is passed by value, so later writes to the script's must
   not let go of anything. */
static void hold_argument(call *c, size_t i, int holder, const void *key) {
  lua_State *L = c->L;
  context *ctx = c->plan->ctx;
  const argument *arg = &c->args[i];
  error_path where = alb_argument_path(c, &c->signature->fields[i]);
  int held = arg->object ? arg->object : arg->source;
  alb_master *master = where.type->is_resource && arg->object
                           ? alb_master_at(ctx->registry, alb_require(L, object_argument(c, i)))
                           : NULL;
  int top = lua_gettop(L);
  if (master && holder) alb_track_copy(L, holder, master);
  if (!master && is_aggregate(where.type)) {
    if (!(where.type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE))) return;
    if (!alb_why_uncopyable(where.type)) {
      alb_construct_from(L, ctx, held, &where);
      held = lua_gettop(L);
    }
    alb_expose(L, held);
  }
  alb_hold(L, ctx, holder, held, key);
  lua_settop(L, top);
}

/* If `retained` names an object that comes back by `out`: its place among the results, from 1. */
static int holding_output(const call *c, const alb_field *param) {
  const alb_field *holder = param->holder;
  if (!holder || !alb_has(param, ALB_WORD_RETAINED) || !alb_has(holder, ALB_WORD_OUT) ||
      alb_has(holder, ALB_WORD_LEN) || !can_hold(holder->type->target) ||
      holder->type->target->kind != ALB_KIND_POINTER)
    return 0;
  int place = c->signature->target->kind != ALB_KIND_VOID;
  for (const alb_field *other = c->signature->fields; other <= holder; other++)
    place += alb_is_output(other);
  return place;
}

/* Headers rarely say that a callback is kept, so each one lasts until the next call of the same
   function on the same object. */
static void hold_arguments(call *c, int result) {
  bool returns_object =
      alb_is_object(c->signature->target) ||
      (c->signature->target->target && alb_is_object(c->signature->target->target));
  for (size_t i = 0; i < c->signature->count; i++) {
    const alb_field *param = &c->signature->fields[i];
    bool retained = alb_has(param, ALB_WORD_RETAINED);
    bool is_implied = has_flag(c->plan, ALB_FUNCTION_THUNK) && alb_is_kept_by_cxx(c, param);
    if (!c->args[i].source ||
        !(retained || is_implied || alb_points_to(param->type, ALB_KIND_FUNCTION)))
      continue;
    if (retained && !result) require_keepable(c, param);
    int holder = holder_of(c, param), output = holding_output(c, param);
    bool waits_for_result = output || (!holder && returns_object);
    if (waits_for_result != (result != 0)) continue;
    if (result) holder = output ? result + output - 1 : result;
    if (result && lua_isnil(c->L, holder)) continue;
    bool is_lasting = retained || (is_implied && !alb_is_const_method(c->plan));
    hold_argument(c, i, holder, is_lasting ? NULL : &c->plan->params[i]);
  }
}

/* An object of a script's subclass always goes the general way. */
static bool may_hold(const call *c) {
  return (c->plan->duties & DUTY_HOLD) || (c->is_general && c->plan->ctx->derived_count);
}

/* C may have made the copy that was passed, and then nothing else would erase it. */
static void end_by_value(call *c, size_t i) {
  object *master = object_argument(c, i), *given = lua_touserdata(c->L, c->args[i].source);
  alb_end_object(master, master->address);
  char *copy = given == master || (given->flags & FLAG_READONLY) ? NULL : alb_resolve(given);
  if (copy && given->kind != KIND_SEQUENCE) memset(copy, 0, alb_size(master));
}

static void end_destroyed(call *c) {
  for (size_t i = 0; i < c->signature->count; i++) {
    if (!is_destroyed(c, i)) continue;
    if (destroys_by_value(c, &c->signature->fields[i]))
      end_by_value(c, i);
    else
      alb_end_argument(c->L, c->args[i].object, &c->signature->fields[i], &c->args[i],
                       c->records_before);
  }
}

void alb_finish_call(call *c) {
  const call_plan *how = c->plan;
  alb_leave_call(&c->running, how->ctx);
  if (c->extras) alb_end_extras(c);
  if (how->duties & DUTY_CLEAR) alb_clear_handles(c);
  if (how->duties & DUTY_STANDARD) alb_end_moved_arguments(c);
  if (how->duties & DUTY_DESTROY) end_destroyed(c);
  if (c->has_parts) alb_end_argument_parts(c);
  if (c->is_general) alb_update_resources(c);
}

static ALB_INLINE void run(call *c, void *result, bool is_general) {
  const call_plan *how = c->plan;
  check_callable(c->L, how);
  const alb_type *signature = is_general && c->extras ? alb_prepare_extras(c) : c->signature;
  c->has_parts = (how->duties & DUTY_PARTS) && alb_note_argument_parts(c);
  c->records_before = how->ctx->registry->records_made;
  alb_enter_as(is_general && how->intercept ? FRAME_OTHER : FRAME_GENERAL_CALL, &c->running, c->L,
               how->ctx, signature, c->addresses);
  if (is_general && how->intercept)
    how->intercept(c->L, result, c->addresses);
  else if (has_flag(how, ALB_FUNCTION_THUNK))
    how->thunk(how->address, result, c->addresses);
  else
    alb_invoke(signature, how->address, result, c->addresses, NULL);
  alb_finish_call(c);
  bool has_results = !(c->running.failure & FAILURE_THROWN);
  if (has_results && (is_general || alb_may_own_results(how))) alb_secure_results(c);
  alb_check_callbacks(&c->running, how->ctx);
}

/* The addresses have been taken, so nothing may allocate in Lua until C has run. */
static ALB_INLINE int check_and_run(call *c, void *result, bool is_general) {
  unsigned duties = c->plan->duties;
  int heap = heap_mark(c->L);
  if (c->plan->ctx->registry->mappings) check_unmapped(c);
  for (size_t i = 0; (duties & DUTY_DESTROY) && i < c->signature->count; i++)
    if (is_destroyed(c, i) && !is_surely_destroyable(c, i)) check_destroyable(c, i);
  ALB_ASSERT(heap_mark(c->L) == heap);
  if (is_general) alb_check_identities(c);
  if (is_general && (duties & DUTY_REQUIRE)) alb_check_required(c);
  if (duties & DUTY_CLEAR) alb_check_cleared(c);
  run(c, result, is_general);
  if (!is_general && c->plan->writes_back) alb_write_back(c->L, c->plan, c->args);
  if (duties & DUTY_MOVE) alb_move_handles(c);
  int count = is_general || c->plan->result_count ? alb_push_results(c) : 0;
  if (count && may_hold(c)) hold_arguments(c, lua_gettop(c->L) - count + 1);
  if (duties & DUTY_STANDARD) alb_finish_standard_arguments(c);
  return count;
}

static int call_generally(lua_State *L, const call_plan *how, bool gives_place) {
  call c;
  how = alb_current_plan(L, how);
  check_callable(L, how);
  if (alb_asks_of_ended_id(L, how)) {
    alb_push_scalar(L, how->signature->target, &(cell){.integer = 0});
    return 1;
  }
  start_call(&c, L, how);
  c.is_general = true;
  c.gives_place = gives_place;
  alb_convert_arguments(&c);
  if (c.extras) alb_convert_extras(&c);
  if (alb_has(c.signature->result, ALB_WORD_INIT)) check_init(&c);
  if (alb_has(c.signature->result, ALB_WORD_FINALIZE)) {
    finalize_explicitly(&c);
    return 0;
  }
  if (may_hold(&c)) hold_arguments(&c, 0);
  void *result = alb_prepare_results(&c);
  int heap = heap_mark(L);
  alb_fix_addresses(&c);
  ALB_ASSERT(heap_mark(L) == heap); /* else a finalizer could have spoilt the addresses */
  return check_and_run(&c, result, true);
}

int alb_call_generally(lua_State *L, const call_plan *how) { return call_generally(L, how, false); }
int alb_call_for_place(lua_State *L, const call_plan *how) { return call_generally(L, how, true); }

/* The duties look for each argument's Lua value, which take.h has used just as it was given. */
static void note_sources(call *c) {
  for (const param_plan *param = c->plan->params; param < c->plan->result; param++) {
    if (!param->given || !(param->class || takes_elements(param))) continue;
    argument *arg = &c->args[param->position];
    arg->source = param->given;
    arg->object = arg->header ? param->given : 0;
  }
}

int alb_call_plan(lua_State *L, const call_plan *how) {
  if (!how->takes_usual || how->stale || !how->address || (how->duties & DUTY_HOOK))
    return alb_call_generally(L, how);
  call c;
  start_call(&c, L, how);
  c.is_general = false;
  alb_reserve_outputs(L, how, c.args);
  void *result =
      how->result_count ? alb_prepare_results(&c) : &c.args[how->result->position].pointee;
  if (!take_arguments(L, how, 0, c.args, c.addresses)) {
    lua_settop(L, how->visible);
    return alb_call_generally(L, how);
  }
  note_sources(&c);
  return check_and_run(&c, result, false);
}
