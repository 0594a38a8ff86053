/* Answers the Lua layer's questions about a mod. */
#include "bind/call/callback.h"
#include "bind/mods/override/hook.h"

static instance *owner_of(const context *ctx) { return ctx->policy_owner; }
static exposure *rules_of(const context *ctx) { return &owner_of(ctx)->host->exposure; }

static bool shows(const context *ctx, alb_symbol_kind kind, const void *item) {
  return alb_sees_symbol(rules_of(ctx), kind, item);
}

static bool shows_field(const context *ctx, const alb_field *field) {
  return alb_sees_field(rules_of(ctx), field);
}

static void refuse_function(lua_State *L, exposure *rules, const alb_function *function) {
  char name[ALB_SPELLING_SIZE];
  alb_error why;
  const alb_type *unseen = alb_unseen_in(rules, alb_function_signature(function));
  bool is_named = alb_rule_on_name(rules, function->module, function->name) == RULING_SHOWN;
  if (function->flags & ALB_FUNCTION_CONSTRUCTOR)
    alb_raise(L, "a mod cannot make a %s: its constructors are not exposed (see mod.spawn)",
              function->name);
  if (is_named && alb_is_barred(rules, alb_judge_function(function, &why)))
    alb_raise(L, "%s is not exposed to mods, since it is unchecked: %s", function->name,
              why.message);
  if (is_named && unseen)
    alb_raise(L, "%s is not exposed to mods, since %s is not", function->name,
              alb_spell(unseen, false, false, name));
  alb_raise(L, "%s is not exposed to mods", function->name);
}

static void refuse(lua_State *L, const context *ctx, alb_symbol_kind kind, const void *item) {
  char name[ALB_SPELLING_SIZE];
  if (kind == ALB_SYMBOL_FUNCTION) refuse_function(L, rules_of(ctx), item);
  alb_raise(L, "%s is not exposed to mods",
            kind == ALB_SYMBOL_VARIABLE     ? alb_variable_name(item)
            : kind == ALB_SYMBOL_ENUMERATOR ? alb_field_name(item)
                                            : alb_spell(item, false, false, name));
}

static void refuse_field(lua_State *L, const context *ctx, const alb_field *field) {
  exposure *rules = rules_of(ctx);
  const char *owner = field->owner->name;
  const alb_type *type = field->element ? field->element : field->type;
  char name[ALB_SPELLING_SIZE];
  alb_error why;
  if (alb_rule_on_field(rules, field) == RULING_HIDDEN)
    alb_raise(L, "%s.%s is not exposed to mods", owner, field->name);
  if (alb_points_to(type, ALB_KIND_FUNCTION) &&
      alb_is_barred(rules, alb_judge_signature(type->target, &why)))
    alb_raise(L, "%s.%s is not exposed to mods, since it is unchecked: %s", owner, field->name,
              why.message);
  alb_raise(L, "%s.%s is not exposed to mods, since its type %s is hidden or cannot be checked",
            owner, field->name, alb_spell(type, false, false, name));
}

static const alb_type *type_at(const context *ctx, const alb_type *base, const void *address) {
  const alb_type *type = alb_created_type(ctx->registry, address);
  if (!alb_derives_from(type, base)) type = alb_known_subtype(ctx, base, address);
  while (type->base && !alb_same_type(type, base) && !alb_sees_type(rules_of(ctx), type))
    type = type->base;
  return type;
}

/* The field, parameter or global that holds the value at `where`; NULL for a result. */
static const alb_field *field_of(const error_path *where) {
  while (!where->field && where->outer) where = where->outer;
  return where->field || !where->object ? where->field : via_of(where->object);
}

/* Such a pointer is only on its way to C, or from it. */
static bool is_passed(const alb_field *field) {
  return !field || (field->owner && field->owner->kind == ALB_KIND_FUNCTION);
}

static void require_plain(lua_State *L, const context *ctx, const error_path *where) {
  const alb_field *field = field_of(where);
  const alb_type *type = where->type;
  char name[ALB_SPELLING_SIZE];
  if (type->kind == ALB_KIND_POINTER && is_passed(field) && !where->object) return;
  if (!alb_is_plain(rules_of(ctx), type, field))
    alb_raise_at(
        L, where, "a mod cannot make, copy or replace a whole %s: the game manages part of it%s",
        alb_spell(type, false, false, name), alb_is_record(type) ? " (see mod.spawn)" : "");
}

bool alb_belongs_to_mod(object *o) {
  const char *address = alb_resolve(o);
  if (address && alb_room_at(o->class->ctx, address)) return true;
  for (; o; o = parent_of(o))
    if (o->kind == KIND_VALUE || (o->flags & FLAG_FINALIZABLE)) return true;
  return false;
}

static void require_keepable(lua_State *L, const context *ctx, int index, const error_path *where) {
  (void)ctx;
  object *o = alb_to_object(L, index);
  if (o && alb_belongs_to_mod(o))
    alb_raise_at(L, where, "the game keeps this, so it must be one of the game's own objects");
}

static bool store_pointer(lua_State *L, context *ctx, target to, int value,
                          const error_path *where) {
  const alb_field *field = field_of(where);
  if (where->field && !is_passed(field) && where->type->target->kind == ALB_KIND_FUNCTION) {
    alb_assign_override(L, to.at, value, where);
    return true;
  }
  if (is_passed(field) && !where->object) {
    if (lua_isnil(L, value)) alb_raise_mismatch(L, where, where->type->target, value);
  } else if (!alb_is_plain(rules_of(ctx), where->type, field)) {
    alb_raise_at(L, where, "read-only: the game does not let mods change this pointer");
  }
  return false;
}

static object *push_kept(lua_State *L, context *ctx, const alb_type *type, const void *address,
                         unsigned flags) {
  const alb_mods *host = owner_of(ctx)->host;
  if (!host->options.identify) return alb_push_kept_object(L, ctx, type, address, flags);
  alb_watch found = alb_watch_game_object(host, type, address, NULL);
  return found.has_id ? alb_push_kept_handle(L, ctx, type, (const alb_resolver *)found.address,
                                             found.id, flags)
                      : alb_push_kept_object(L, ctx, type, address, flags);
}

static bool in_use(const context *ctx, const void *start, size_t size) {
  return alb_mods_use(owner_of(ctx)->host, start, size);
}

static int call_back(lua_State *L) {
  const invocation *call = lua_touserdata(L, 1);
  frame waiting;
  if (alb_push_dying_callback(L, call->ctx, call->closure->code)) {
    lua_getiuservalue(L, -1, CALLBACK_FUNCTION);
    lua_replace(L, ALB_JAIL_CULPRIT);
  }
  lua_settop(L, 1);
  alb_enter(&waiting, L, call->ctx, NULL, NULL);
  alb_run_callback((alb_closure *)call->closure, call->result, call->args);
  alb_leave(&waiting, call->ctx);
  alb_check_callbacks(&waiting, call->ctx);
  return 0;
}

/* Unless the mod itself is waiting for the game, this is a call of its own, with a budget. */
static void run_callback(alb_closure *closure, void *result, void *const *args) {
  context *ctx = closure->context;
  instance *self = owner_of(ctx);
  alb_mods *host = self->host;
  if (alb_thread_id() != atomic_load(&host->thread) || !self->live) return;
  borrowed_args borrowed;
  alb_borrow_arguments(host, &borrowed, closure->signature, args);
  if (host->mod_call && host->mod_call->callee == self && alb_frame(ctx)->L)
    alb_run_callback(closure, result, args);
  else
    alb_call_mod(self, call_back,
                 &(invocation){ctx, closure, closure->signature, result, args, NULL});
  alb_end_borrowing(host);
}

const policy alb_mod_policy = {.shows = shows,
                               .shows_field = shows_field,
                               .refuse = refuse,
                               .refuse_field = refuse_field,
                               .type_at = type_at,
                               .require_plain = require_plain,
                               .require_keepable = require_keepable,
                               .store_pointer = store_pointer,
                               .push_function = alb_push_overridden,
                               .push_object = alb_push_by_id,
                               .push_kept = push_kept,
                               .in_use = in_use,
                               .run_callback = run_callback,
                               .charge = alb_jail_charge,
                               .claim_growth = alb_jail_claim_growth,
                               .exempt = alb_jail_exempt,
                               .tostring = alb_jail_tostring,
                               .hides_addresses = alb_jail_hides_addresses};
