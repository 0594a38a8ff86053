/* Registrations are userdata, so that they count against the mod's memory. Mods hold them as
   handles. */
#include "bind/mods/api/api.h"

static const char handle_name[] = "handle";

void *alb_new_registration(lua_State *L, size_t size, int user_values, int first) {
  registration *made = memset(lua_newuserdatauv(L, size, user_values), 0, size);
  made->owner = instance_of(L);
  luaL_setmetatable(L, handle_name);
  set_user_value_from(L, 1, first);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, made);
  return made;
}

void alb_add_registration(registration *self, void (*undo)(registration *)) {
  ALB_ASSERT(!self->link);
  instance *owner = self->owner;
  self->undo = undo;
  self->serial = ++owner->host->serial;
  self->next = owner->registrations;
  if (self->next) self->next->link = &self->next;
  self->link = &owner->registrations;
  owner->registrations = self;
}

void alb_undo_registration(registration *self) {
  if (!self->link) return;
  *self->link = self->next;
  if (self->next) self->next->link = self->link;
  self->link = NULL;
  self->undo(self);
  lua_State *L = self->owner->ctx->spare;
  lua_pushnil(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, self);
}

bool alb_push_registration(lua_State *L, const registration *self) {
  return lua_rawgetp(L, LUA_REGISTRYINDEX, self) != LUA_TNIL;
}

static bool find_caller(lua_State *L, lua_Debug *frame) {
  for (int level = 1; lua_getstack(L, level, frame); level++)
    if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0) return true;
  return false;
}

/* A C function has no line to report. It is wrapped in a Lua function that is compiled as though it
   stood on the caller's line. */
void alb_check_handler(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TFUNCTION);
  lua_Debug caller;
  if (!lua_iscfunction(L, index) || !find_caller(L, &caller)) return;
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (int line = 1; line < caller.currentline; line++) luaL_addchar(&text, '\n');
  luaL_addstring(&text, "local handler = ... return function(...) return handler(...) end");
  luaL_pushresult(&text);
  alb_jail_load(L, lua_tostring(L, -1), lua_rawlen(L, -1),
                caller.source[0] == '@' ? caller.source + 1 : caller.short_src);
  lua_pushvalue(L, index);
  lua_call(L, 1, 1);
  lua_replace(L, index);
  lua_pop(L, 1);
}

static int cancel(lua_State *L) {
  alb_undo_registration(luaL_checkudata(L, 1, handle_name));
  alb_settle_patches(instance_of(L)->host);
  return 0;
}

void alb_open_registrations(lua_State *L) {
  luaL_newmetatable(L, handle_name);
  lua_createtable(L, 0, 1);
  set_function(L, "cancel", cancel);
  lua_setfield(L, -2, "__index");
  set_string(L, "__metatable", handle_name);
  lua_pop(L, 1);
}
