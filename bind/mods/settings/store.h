/* The values that the player has chosen, by the names of the mod and of the setting. They outlast
   the mod, in case it comes back. */
#ifndef ALBEDO_BIND_MODS_SETTINGS_STORE_H
#define ALBEDO_BIND_MODS_SETTINGS_STORE_H

#include "bind/mods/host.h"

/* Gives the settings of a manifest that has just been read their chosen values. */
void alb_apply_chosen(const alb_mods *host, manifest *read);
void alb_free_chosen(const alb_mods *host, alb_list *chosen);

void alb_push_settings(lua_State *L, const manifest *read); /* mod.settings */

#endif
