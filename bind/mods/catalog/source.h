/* The files that a mod has read, or looked for. A change to any of them reloads it. */
#ifndef ALBEDO_BIND_MODS_CATALOG_SOURCE_H
#define ALBEDO_BIND_MODS_CATALOG_SOURCE_H

#include "bind/mods/catalog/files.h"

/* Reads a file of the mod's into `out`, which the caller frees, and watches it. Gives
   ALB_ERROR_NOT_FOUND if there is none. */
alb_status alb_read_source(mod *m, const char *name, alb_text *out, alb_error *error);

bool alb_sources_changed(mod *m);
void alb_forget_sources(mod *m);

#endif
