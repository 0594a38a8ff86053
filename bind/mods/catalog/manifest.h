/* mod.conf: lines of `key = value`. */
#ifndef ALBEDO_BIND_MODS_CATALOG_MANIFEST_H
#define ALBEDO_BIND_MODS_CATALOG_MANIFEST_H

#include "reflect/registry/model.h"

enum { MOD_NAME_SIZE = 256, MOD_VERSION_SIZE = 32, MAX_DEPENDENCIES = 64 };

typedef struct dependency {
  char name[MOD_NAME_SIZE], least[MOD_VERSION_SIZE];
} dependency;

typedef struct manifest {
  char name[MOD_NAME_SIZE], version[MOD_VERSION_SIZE];
  size_t count;
  dependency needs[];
} manifest;

/* `name` is the default. On failure `line` is the line at fault, or 0. */
manifest *alb_parse_manifest(const alb_memory *memory, const char *name, const char *text,
                             size_t length, int *line, alb_error *error);
void alb_free_manifest(const alb_memory *memory, manifest *self);

/* By their numbers, so 1.10 is after 1.9, and 1.0 is 1. What follows the numbers is ignored. */
bool alb_is_at_least(const char *version, const char *least);

#endif
