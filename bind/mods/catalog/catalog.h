/* The list of mods: their order, what keeps one from starting, and what the game is told. */
#ifndef ALBEDO_BIND_MODS_CATALOG_CATALOG_H
#define ALBEDO_BIND_MODS_CATALOG_CATALOG_H

#include "bind/mods/host.h"

/* ---- status.c ---- */

void alb_update_info(mod *m);
void alb_warn(const alb_mods *host, const char *lines); /* through the option `print` */
void alb_note_running(mod *m);

/* Each records why the mod is not running, or not in its latest version, and tells the game. */
void alb_note_failure(mod *m, const char *file, int line, const char *message,
                      const char *traceback);
void alb_note_jail_failure(mod *m, const alb_jail_failure *failure);

/* ---- catalog.c and order.c ---- */

void alb_free_mod(mod *m);
void alb_free_origin(const alb_mods *host, struct origin *self);
void alb_start_pending(alb_mods *host);
void alb_order_mods(alb_mods *host);

/* The mod in a folder that has the name of this one in a zip, or NULL. */
const mod *alb_unzipped_twin(const mod *m);

/* Whether something keeps the mod from starting; `why` says what. */
bool alb_is_blocked(mod *m, alb_error *why);

#endif
