/* Where mods' files come from: the disk or the game's own reader, and zips in either. */
#ifndef ALBEDO_BIND_MODS_CATALOG_FILES_H
#define ALBEDO_BIND_MODS_CATALOG_FILES_H

#include "bind/mods/host.h"
#include "reflect/os/file.h"

/* A folder of mods. */
typedef struct origin {
  alb_mod_reader reader; /* zeroed for the disk */
  char path[];
} origin;

/* ---- files.c ---- */

/* False if the path would be too long. */
bool alb_join_path(char path[ALB_PATH_ROOM], const char *folder, const char *name);

/* Whether the path is relative and has no part that is "..". Either slash separates parts. */
bool alb_stays_inside(const char *path);

/* Adds each name in the folder to `out`, with a zero after it. */
alb_status alb_list_origin(const origin *self, alb_text *out, alb_error *error);

bool alb_origin_has(const origin *self, const char *path);
alb_file_version alb_version_in(const origin *self, const char *path);

/* Adds a file to `out`. On the disk, no link may lead it out of `folder`. */
alb_status alb_read_from(const origin *self, const char *folder, const char *path, alb_text *out,
                         alb_error *error);

/* The failure of a read into `out`, if that is full or out of memory. */
alb_status alb_check_room(const alb_text *out, alb_error *error);

/* ---- zip.c ---- */

/* Adds a file of the mod's zip to `out`. The host keeps the zip open for the next read. */
alb_status alb_read_zipped(const mod *m, const char *name, alb_text *out, alb_error *error);
void alb_close_zip(alb_mods *host);

#endif
