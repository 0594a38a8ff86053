/* Takes a mod's state out of its instance, and gives it to the next. */
#include "bind/mods/api/api.h"
#include "bind/mods/sorted.h"
#include "bind/mods/state/snapshot.h"

kept_state *alb_new_kept(alb_mods *host) {
  kept_state *made = alb_allocate(host->memory, sizeof *made);
  if (made) made->values = alb_empty_snapshot(host);
  return made;
}

static void free_kept(kept_state *self) {
  if (!self) return;
  alb_free_snapshot(&self->values);
  alb_free(self->values.host->memory, self, sizeof *self);
}

void alb_free_all_kept(alb_mods *host, alb_list *list) {
  for (size_t i = 0; i < list->count; i++) free_kept(list->items[i]);
  alb_list_free(host->memory, list);
}

static int has_name(const void *name, const void *kept) {
  return strcmp(name, ((const kept_state *)kept)->name);
}

kept_state *alb_find_kept(const alb_list *list, const char *name) {
  return alb_find_sorted(list, name, has_name);
}

typedef struct request {
  snapshot *out;
  pack_mode mode;
} request;

static int pack_state(lua_State *L) {
  const request *work = lua_touserdata(L, 1);
  alb_push_mod_table(L);
  lua_pushliteral(L, "state");
  lua_rawget(L, -2);
  lua_gc(L, LUA_GCSTOP);
  alb_push_all_data(L);
  lua_gc(L, LUA_GCRESTART);
  alb_pack(L, work->out, lua_gettop(L) - 1, work->mode);
  return 0;
}

static alb_status pack_instance(instance *self, request *work, alb_error *error) {
  lua_State *L = alb_jail_state(self->jail);
  int status = alb_jail_service(self->jail, pack_state, work, 0);
  if (status == LUA_OK) return ALB_OK;
  lua_gc(L, LUA_GCRESTART);
  alb_status failed = status == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING
                          ? alb_out_of_memory(error)
                          : alb_fail(error, ALB_ERROR_DATA, "%s", lua_tostring(L, -1));
  lua_pop(L, 1);
  return failed;
}

/* A state that filled the mod's memory would do so again, in each later version and saved game. */
static bool is_runaway(const instance *self, const kept_state *kept) {
  const alb_jail_failure *failure = alb_jail_failed(self->jail);
  return failure && failure->kind == ALB_JAIL_MEMORY &&
         kept->values.text.length > self->host->options.memory_limit / 16;
}

alb_status alb_keep_state(instance *self, pack_mode mode, alb_error *error) {
  alb_mods *host = self->host;
  kept_state *made = alb_list_reserve(host->memory, &host->kept, 1) ? alb_new_kept(host) : NULL;
  if (!made) return alb_out_of_memory(error);
  alb_status status = pack_instance(self, &(request){&made->values, mode}, error);
  if (status || is_runaway(self, made)) {
    free_kept(made);
    return status;
  }
  memcpy(made->name, self->name, sizeof made->name);
  memcpy(made->random, alb_jail_random(self->jail), sizeof made->random);
  size_t place = alb_sorted_place(&host->kept, self->name, has_name);
  kept_state *earlier = alb_find_kept(&host->kept, self->name);
  if (earlier)
    host->kept.items[place] = made;
  else
    alb_insert_at(&host->kept, place, made);
  free_kept(earlier);
  return ALB_OK;
}

void alb_give_state(lua_State *L, const kept_state *kept) {
  alb_push_mod_table(L);
  alb_unpack(L, &kept->values);
  if (lua_istable(L, -1)) alb_adopt_all_data(L, lua_gettop(L));
  lua_pop(L, 1);
  if (lua_isnil(L, -1))
    lua_pop(L, 1);
  else
    lua_setfield(L, -2, "state");
  lua_pop(L, 1);
}
