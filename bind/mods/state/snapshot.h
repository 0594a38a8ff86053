/* A snapshot holds Lua values outside any state. Snapshots carry events between mods, and a mod's
   state over a reload and into a saved game. */
#ifndef ALBEDO_BIND_MODS_STATE_SNAPSHOT_H
#define ALBEDO_BIND_MODS_STATE_SNAPSHOT_H

#include "bind/mods/host.h"
#include "bind/mods/state/tokens.h"

/* One use of a game object. It has ended unless its watch is linked. */
typedef struct snapshot_object {
  alb_watch watch;
  unsigned flags;
} snapshot_object;

typedef struct snapshot {
  alb_mods *host;
  alb_text text; /* see tokens.h */
  alb_list objects;
} snapshot;

/* ---- pack.c ---- */

typedef enum pack_mode {
  PACK_TO_SEND, /* what cannot be copied is an error */
  PACK_TO_KEEP, /* what cannot be copied is left out */
  PACK_TO_SAVE  /* an object that has no id is left out too */
} pack_mode;

snapshot alb_empty_snapshot(alb_mods *host);
void alb_free_snapshot(snapshot *self);

/* A NULL address adds one that has ended. False if out of memory. */
bool alb_add_to_snapshot(snapshot *self, const alb_type *type, const void *address, unsigned flags);

uint64_t alb_object_id(const alb_mods *host, const alb_type *type, const void *address);
void alb_put_type_token(alb_text *out, const alb_registry *registry, const alb_type *type);

/* Packs the values from `first` to the top. It runs no Lua code, but it may raise. */
void alb_pack(lua_State *L, snapshot *out, int first, pack_mode mode);

/* ---- unpack.c ---- */

void alb_unpack(lua_State *L, const snapshot *values); /* pushes them */

/* ---- kept.c: each mod's state, in the order of their names, as it was when last put aside ---- */

typedef struct kept_state {
  snapshot values; /* mod.state, and the data of objects */
  uint64_t random[ALB_JAIL_RANDOM_WORDS];
  char name[MOD_NAME_SIZE];
} kept_state;

kept_state *alb_new_kept(alb_mods *host);
void alb_free_all_kept(alb_mods *host, alb_list *list);
kept_state *alb_find_kept(const alb_list *list, const char *name);

/* Puts the instance's state aside. On failure what was kept before stays. */
alb_status alb_keep_state(instance *self, pack_mode mode, alb_error *error);
void alb_give_state(lua_State *L, const kept_state *kept);

#endif
