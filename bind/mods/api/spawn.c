/* mod.spawn: makes an object with the factory, fills it in, and hands it to the game. */
#include "bind/mods/api/api.h"

enum { FIELDS = 2, MADE = 3 };

static const alb_type *check_type(lua_State *L, context *ctx) {
  alb_error error;
  const alb_type *type = alb_to_type(L, ctx, 1);
  if (lua_type(L, 1) == LUA_TSTRING &&
      !(type = alb_find_type(ctx->registry, lua_tostring(L, 1), &error)))
    alb_raise(L, "mod.spawn: %s", error.message);
  if (!type)
    alb_raise_expected(L, &(error_path){.function = "mod.spawn", .index = 1}, "a type or its name",
                       1);
  alb_require_shown(L, ctx, ALB_SYMBOL_TYPE, type);
  if (type->kind != ALB_KIND_STRUCT || (type->traits & ALB_TRAIT_FLEXIBLE))
    alb_raise(L, "mod.spawn: %s is no struct of a fixed size", type->name);
  return type;
}

/* Pointers are tied to where the object is, and the game may yet copy it elsewhere. */
static bool goes_late(const alb_field *field) { return field->type->kind == ALB_KIND_POINTER; }

/* In the order of declaration, so that a tag goes before its union. */
static void set_fields(lua_State *L, bool late) {
  const alb_type *type = ((object *)lua_touserdata(L, MADE))->class->type;
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(type, i)); i++) {
    if (goes_late(field) != late) continue;
    lua_pushstring(L, field->name);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, FIELDS) != LUA_TNIL)
      lua_settable(L, MADE);
    else
      lua_pop(L, 2);
  }
}

/* The first by name after `last`, or NULL. */
static const char *next_property(lua_State *L, const alb_type *type, const char *last) {
  const char *best = NULL;
  for (lua_pushnil(L); lua_next(L, FIELDS); lua_pop(L, 1)) {
    const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    if (strcmp(name, last) > 0 && (!best || strcmp(name, best) < 0) && !alb_find_field(type, name))
      best = name;
  }
  return best;
}

/* A setter is the game's code: it expects an object that the game knows, and a lockstep game needs
   the same order on every machine. */
static void set_properties(lua_State *L, const alb_type *type) {
  lua_pushliteral(L, "");
  for (const char *name; (name = next_property(L, type, lua_tostring(L, -1)));) {
    lua_pushstring(L, name);
    lua_copy(L, -1, -2);
    lua_pushvalue(L, -1);
    lua_rawget(L, FIELDS);
    lua_settable(L, MADE);
  }
  lua_pop(L, 1);
}

static int fill(lua_State *L) {
  const alb_value *made = lua_touserdata(L, 1);
  alb_push_reference(L, instance_of(L)->ctx, shape_of(made->type), made->address, 0);
  set_fields(L, false);
  return 1;
}

/* Leaves its reference at MADE. */
static void make(lua_State *L, alb_registry *registry, const alb_type *type) {
  alb_jail_claim_growth(L, 0, type->size);
  alb_error error;
  alb_value made = {type, alb_make_recorded(registry, type, ALB_ORIGIN_CREATED, &error)};
  if (!made.address) alb_raise_error(L, &error);
  lua_pushvalue(L, FIELDS);
  if (alb_protect(L, fill, &made, 1, 1, false) == LUA_OK) return;
  alb_destroy(registry, type, made.address);
  lua_error(L);
}

int alb_mod_spawn(lua_State *L) {
  context *ctx = instance_of(L)->ctx;
  const alb_mods_options *game = &instance_of(L)->host->options;
  const alb_type *type = check_type(L, ctx);
  if (!game->spawn) alb_raise(L, "mod.spawn: this game does not let mods spawn objects");
  if (lua_isnoneornil(L, FIELDS)) {
    lua_settop(L, 1);
    lua_newtable(L);
  }
  luaL_checktype(L, FIELDS, LUA_TTABLE);
  lua_settop(L, FIELDS);
  klass *class = alb_class_of(L, ctx, type);
  for (lua_pushnil(L); lua_next(L, FIELDS); lua_pop(L, 1)) alb_require_member(L, NULL, class, -2);
  make(L, ctx->registry, type);
  object *made = lua_touserdata(L, MADE);
  void *offered = made->address;
  alb_error why = {.message = "the game refused it"};
  void *kept = game->spawn(game->context, type, offered, &why);
  if (kept != offered && alb_resolve(made)) alb_destroy(ctx->registry, type, offered);
  alb_jail_charge(L, 0);
  if (!kept) {
    lua_pushnil(L);
    lua_pushstring(L, why.message);
    return 2;
  }
  bool is_gone = kept == offered && !alb_resolve(made);
  if (!is_gone && !alb_push_by_id(L, ctx, type, kept, 0) && kept != offered)
    alb_push_reference(L, ctx, shape_of(type), kept, 0);
  lua_copy(L, -1, MADE);
  lua_settop(L, MADE);
  made = lua_touserdata(L, MADE);
  if (alb_resolve(made)) set_fields(L, true);
  if (alb_resolve(made)) set_properties(L, type);
  return 1;
}
