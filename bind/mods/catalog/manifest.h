/* mod.conf: lines of `key = value`, and then a section for each setting. */
#ifndef ALBEDO_BIND_MODS_CATALOG_MANIFEST_H
#define ALBEDO_BIND_MODS_CATALOG_MANIFEST_H

#include "bind/mods/settings/setting.h"
#include "reflect/registry/model.h"

enum { MOD_NAME_SIZE = 256, MOD_VERSION_SIZE = 32, MAX_DEPENDENCIES = 64 };

typedef struct dependency {
  char name[MOD_NAME_SIZE], least[MOD_VERSION_SIZE];
  /* For order.c: */
  struct mod *found, *waiter;
  struct dependency *next_on_found;
} dependency;

typedef struct manifest {
  char name[MOD_NAME_SIZE], version[MOD_VERSION_SIZE];
  alb_list settings;
  alb_arena arena;     /* holds the settings */
  char warnings[1024]; /* each ends its line */
  size_t own_warnings; /* the length of those that do not depend on stored settings */
  size_t count;
  dependency needs[];
} manifest;

/* `name` is that of the mod's folder or zip. On failure `line` is the line at fault, or 0. */
manifest *alb_parse_manifest(const alb_memory *memory, const char *name, bool is_zip,
                             const char *text, size_t length, int *line, alb_error *error);
void alb_free_manifest(const alb_memory *memory, manifest *self);
void alb_add_warning(manifest *self, const char *format, ...) ALB_PRINTF(2);

/* By their numbers, so 1.10 is after 1.9, and 1.0 is 1. What follows the numbers is ignored. */
bool alb_is_at_least(const char *version, const char *least);

#endif
