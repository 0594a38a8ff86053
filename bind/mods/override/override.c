/* What a mod does with a function pointer field: reads it, assigns it, or wraps it. */
#include "bind/call/callback.h"
#include "bind/mods/override/hook.h"
#include "reflect/registry/deferred.h"

static bool is_contained(const object *o) {
  while (o && o->kind != KIND_CONTAINED) o = parent_of(o);
  return o;
}

static char *record_at(lua_State *L, object_offset at, const alb_field *field) {
  return alb_require_address(L, at) - field->offset;
}

/* The signature of a hook or of a reflected function; NULL for any other. */
static const alb_type *signature_at(const alb_mods *host, const void *pointer) {
  const hook *found = alb_hook_with_code(host, pointer);
  if (found && found->layers) return found->closure->signature;
  const void *original = alb_original(host, pointer);
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; original && (module = alb_module_at(host->registry, m)); m++) {
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++) {
      if (alb_load_pointer(&outline.address) != original) continue;
      const alb_function *function = alb_function_at(module, f);
      return function ? function->signature : NULL;
    }
  }
  return NULL;
}

/* The first of the record's function variants that has the signature, or NULL. An offset of
   SIZE_MAX matches any. */
static const alb_field *variant_for(const alb_type *record, size_t offset,
                                    const alb_type *signature) {
  for (const alb_field *field = record->fields; field < record->fields + record->count; field++)
    if ((offset == SIZE_MAX || field->offset == offset) && alb_is_function_variant(field) &&
        alb_same_type(field->type->target, signature))
      return field;
  return NULL;
}

/* Members of one union that have the same type share their overrides. */
static const alb_field *hooked_field(const alb_field *field) {
  return alb_is_function_variant(field)
             ? variant_for(field->owner, field->offset, field->type->target)
             : field;
}

/* C often casts a function to fit a member, so a signature that merely differs proves nothing. */
static bool holds_other_member(const alb_mods *host, const alb_field *field, const void *pointer) {
  const alb_type *own = field->type->target;
  const alb_type *held = alb_is_function_variant(field) ? signature_at(host, pointer) : NULL;
  return held && !alb_same_type(held, own) &&
         (held->count != own->count || variant_for(field->owner, field->offset, held));
}

static void check_overridable(lua_State *L, object_offset at, const error_path *where) {
  object *holder = lua_touserdata(L, at.holder);
  const alb_type *signature = where->type->target;
  exposure *rules = &instance_of(L)->host->exposure;
  if (holder->kind == KIND_VALUE || (holder->flags & FLAG_UNSEEN) ||
      alb_room_at(holder->class->ctx, alb_require_address(L, at)))
    alb_raise_at(L, where, "only an object of the game's can be overridden");
  if ((holder->flags & FLAG_MOVES) && !alb_has_id(instance_of(L)->host, holder))
    alb_raise_at(L, where, "cannot override it: the object can move");
  if (!alb_returns_safely(signature))
    alb_raise_at(L, where, "cannot override it: its result would point into the mod");
  const void *present =
      alb_original(instance_of(L)->host, alb_load_pointer(alb_require_address(L, at)));
  if (holds_other_member(instance_of(L)->host, where->field,
                         alb_load_pointer(alb_require_address(L, at))))
    alb_raise_at(L, where, "cannot override it: the union holds another member");
  if (!alb_may_call(rules, present))
    alb_raise_at(L, where, "cannot override it: it holds a function that is unchecked");
  if (!present && signature->target->kind == ALB_KIND_POINTER &&
      alb_rule_on_field(rules, where->field) != RULING_SHOWN)
    alb_raise_at(L, where, "cannot override it: no earlier function could give its result");
}

static layer *own_assignment(layer *found, const instance *owner) {
  while (found && (found->registration.owner != owner || found->wraps)) found = found->below;
  return found;
}

/* Pushes the layer. The address is asked for last, since allocating may end the object. */
static layer *add_layer(lua_State *L, object_offset at, int function, const error_path *where,
                        bool wraps) {
  check_overridable(L, at, where);
  layer *made = alb_new_registration(L, sizeof *made, CALLBACK_USER_VALUES, function);
  alb_error error;
  hook *self = alb_install_hook(made->registration.owner->host, record_at(L, at, where->field),
                                hooked_field(where->field), &error);
  if (!self) alb_raise_error(L, &error);
  self->loose = is_contained(lua_touserdata(L, at.holder));
  made->wraps = wraps;
  alb_add_layer(self, made);
  return made;
}

/* Nil takes the mod's own function out again. It never gives the game NULL. */
void alb_assign_override(lua_State *L, object_offset at, int value, const error_path *where) {
  instance *owner = instance_of(L);
  if (!lua_isfunction(L, value) && !lua_isnil(L, value))
    alb_raise_expected(L, where, "function", value);
  if (lua_isfunction(L, value)) {
    alb_need_stack(L, LUA_MINSTACK);
    lua_pushvalue(L, value);
    lua_pushvalue(L, -1);
    int handler = lua_gettop(L);
    alb_check_handler(L, handler);
    layer *old = own_assignment(add_layer(L, at, handler, where, false)->below, owner);
    set_user_value_from(L, LAYER_ASSIGNED, handler - 1);
    if (old) alb_undo_registration(&old->registration);
    lua_pop(L, 3);
    return;
  }
  const hook *self =
      alb_hook_in(owner->host, record_at(L, at, where->field), hooked_field(where->field));
  layer *old = self ? own_assignment(self->layers, owner) : NULL;
  if (old)
    alb_undo_registration(&old->registration);
  else if (alb_original(owner->host, alb_load_pointer(alb_require_address(L, at))))
    alb_raise_at(L, where, "nil only takes back a function that this mod assigned");
}

static const alb_field *check_field(lua_State *L, object *record) {
  luaL_checktype(L, 2, LUA_TSTRING);
  slot member = alb_require_member(L, NULL, record->class, 2);
  if (!member.field || !alb_points_to(member.field->type, ALB_KIND_FUNCTION))
    alb_raise(L, "mod.override: %s.%s is no function pointer field", record->class->type->name,
              lua_tostring(L, 2));
  return member.field;
}

int alb_mod_override(lua_State *L) {
  object *record = alb_to_object(L, 1);
  if (!record || is_array(record))
    alb_raise_expected(L, &(error_path){.function = "mod.override", .index = 1}, "a game object",
                       1);
  const alb_field *field = check_field(L, record);
  alb_check_handler(L, 3);
  error_path where = alb_field_path(record, field);
  alb_require_writable(L, record, &where);
  if (alb_is_protected(field)) alb_raise_at(L, &where, "read-only");
  alb_require_active(L, &where, via_of(record), alb_require(L, record));
  layer *made = add_layer(L, (object_offset){1, field->offset}, 3, &where, true);
  alb_push_earlier(L, made->hook, 1, made->rank - 1);
  lua_setiuservalue(L, -2, LAYER_EARLIER);
  return 1;
}

static int refuse_call(lua_State *L) {
  alb_raise(L, "this function pointer is not exposed to mods, since it is unchecked");
}

static int refuse_member(lua_State *L) { alb_raise(L, "the union holds another member"); }

/* What is read is the field as it is now, whatever layers are added later. */
bool alb_push_overridden(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                         int holder) {
  instance *reader = ctx->policy_owner;
  hook *self = alb_hook_with_code(reader->host, pointer);
  const layer *top = self ? alb_live_layer(self, UINT64_MAX) : NULL;
  const void *original = alb_original(reader->host, pointer);
  const alb_type *record = holder ? ((object *)lua_touserdata(L, holder))->class->type : NULL;
  const alb_field *variant = record ? variant_for(record, SIZE_MAX, signature) : NULL;
  if (variant && holds_other_member(reader->host, variant, pointer)) {
    lua_pushcfunction(L, refuse_member);
  } else if (top && top->registration.owner == reader && !top->wraps) {
    alb_push_registration(L, &top->registration);
    replace_with_user_value(L, LAYER_ASSIGNED);
  } else if (top) {
    reader->holds_layers = true;
    alb_push_earlier(L, self, holder, top->rank);
  } else if (!original) {
    lua_pushnil(L);
  } else if (!alb_may_call(&reader->host->exposure, original)) {
    lua_pushcfunction(L, refuse_call);
  } else if (self) {
    alb_push_c_pointer(L, ctx, signature, original, holder);
  } else {
    return false;
  }
  return true;
}
