/* The globals that the host gives a mod: `mod` and `print`. */
#include "bind/mods/api/api.h"
#include "bind/mods/override/hook.h"
#include "bind/mods/settings/store.h"

static const char mod_key;

void alb_push_mod_table(lua_State *L) { lua_rawgetp(L, LUA_REGISTRYINDEX, &mod_key); }

object *alb_check_game_object(lua_State *L, int index, const char *function) {
  object *o = alb_to_object(L, index);
  error_path where = {.function = function, .index = index};
  if (!o || is_array(o)) alb_raise_expected(L, &where, "a game object", index);
  if (!alb_resolve(o)) alb_raise_gone(L, &where, o);
  if (o->kind == KIND_VALUE || (o->flags & FLAG_UNSEEN) ||
      alb_room_at(o->class->ctx, alb_resolve(o)))
    alb_raise_at(L, &where, "this %s is a value of the mod's, not an object of the game's",
                 o->class->type->name);
  if ((o->flags & FLAG_MOVES) && !alb_has_id(instance_of(L)->host, o))
    alb_raise_at(L, &where, "this %s lies in a container, and can move", o->class->type->name);
  return o;
}

static int mod_time(lua_State *L) {
  lua_pushnumber(L, instance_of(L)->host->time);
  return 1;
}

static int mod_root(lua_State *L) {
  luaL_checktype(L, 1, LUA_TSTRING);
  const char *name = lua_tostring(L, 1);
  const instance *self = instance_of(L);
  if (alb_rule_on_name(&self->host->exposure, NULL, name) != RULING_SHOWN)
    alb_raise(L, "mod.root: the game exposes no root named '%.200s'", name);
  alb_value root = alb_find_root(self->host->registry, name);
  if (!root.address) {
    lua_pushnil(L);
    return 1;
  }
  alb_require_shown(L, self->ctx, ALB_SYMBOL_TYPE, root.type);
  alb_push_pointer(L, self->ctx, root.type, root.address, 0);
  return 1;
}

void alb_open_mod_api(lua_State *L, instance *self) {
  static const luaL_Reg functions[] = {{"after", alb_mod_after}, {"data", alb_mod_data},
                                       {"emit", alb_mod_emit},   {"every", alb_mod_every},
                                       {"on", alb_mod_on},       {"override", alb_mod_override},
                                       {"patch", alb_mod_patch}, {"read", alb_mod_read},
                                       {"root", mod_root},       {"spawn", alb_mod_spawn},
                                       {"start", alb_mod_start}, {"time", mod_time},
                                       {"wait", alb_mod_wait},   {NULL, NULL}};
  alb_open_registrations(L);
  alb_open_require(L);
  lua_register(L, "print", alb_mod_print);
  lua_createtable(L, 0, 16);
  luaL_setfuncs(L, functions, 0);
  set_string(L, "name", self->name);
  set_string(L, "version", self->version);
  lua_newtable(L);
  lua_setfield(L, -2, "state");
  alb_push_settings(L, self->mod->manifest);
  lua_setfield(L, -2, "settings");
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &mod_key);
  lua_setglobal(L, "mod");
}
