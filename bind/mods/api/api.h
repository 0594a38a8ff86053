/* The `mod` table and the other globals that the host gives a mod. */
#ifndef ALBEDO_BIND_MODS_API_API_H
#define ALBEDO_BIND_MODS_API_API_H

#include "bind/mods/host.h"

/* ---- api.c, print.c, require.c and spawn.c: what a mod can call ---- */

void alb_open_mod_api(lua_State *L, instance *self);
void alb_push_mod_table(lua_State *L);
void alb_open_require(lua_State *L);
int alb_run_init_file(lua_State *L);
int alb_mod_print(lua_State *L);
int alb_mod_read(lua_State *L);
int alb_mod_spawn(lua_State *L);

/* The argument, which must be a live struct of the game's that stays put or has an id. */
object *alb_check_game_object(lua_State *L, int index, const char *function);

/* ---- events.c ---- */

int alb_mod_on(lua_State *L);
int alb_mod_emit(lua_State *L);
void alb_reorder_handlers(instance *self);

/* ---- timers.c ---- */

int alb_mod_after(lua_State *L);
int alb_mod_every(lua_State *L);
int alb_mod_start(lua_State *L);
int alb_mod_wait(lua_State *L);
void alb_run_timers(instance *self, uint64_t last_serial);

/* ---- patch.c ---- */

int alb_mod_patch(lua_State *L);
void alb_settle_patches(alb_mods *host); /* it may run mods */
void alb_reorder_patches(alb_mods *host);
void alb_refresh_patches(alb_mods *host); /* after a module has come or gone */
void alb_lift_patches(alb_listener *listener, bool lifts);

/* Goes before and, with NULL, after a mod's init.lua, which must not see later mods' patches. */
void alb_set_starting(alb_mods *host, const mod *m, instance *starting);

/* ---- data.c ---- */

int alb_mod_data(lua_State *L);
void alb_push_all_data(lua_State *L);             /* a table: object -> its data */
void alb_adopt_all_data(lua_State *L, int table); /* from such a table */

#endif
