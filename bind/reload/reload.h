/* How a Lua state follows a native reload.

   It finds what scripts hold by walking the state's heap. The walk can miss values, so those that
   would be unsafe to miss are listed when they are made (see alb_track). A missed plain struct
   keeps its old class, and is an error to use.

   All that allocates is planned first. The commit then only writes. */
#ifndef ALBEDO_BIND_RELOAD_RELOAD_H
#define ALBEDO_BIND_RELOAD_RELOAD_H

#include "bind/call/call.h"
#include "reflect/reload/participant.h"

/* What an object will be after the reload. Each index is a key of the table `kept`. */
typedef struct object_update {
  object *o;
  shape next;
  const alb_field *via, *release;
  size_t offset;
  char *room; /* for a value that moves, with its `size` */
  size_t size;
  int index, room_index, anchor_table_index;
  bool planned, ends, had_address;
} object_update;

typedef struct link_update {
  pointer_link *link;
  const alb_field *field;
  alb_route route;
  bool ends;
  bool repoints; /* its target is found again by name, which no watch can follow */
} link_update;

typedef struct hold_update {
  hold *held;
  size_t offset;
  bool ends, repoints;
} hold_update;

typedef struct pointer_update {
  call_plan *how;
  const alb_field *userdata;
  bool ends;
} pointer_update;

typedef struct class_update {
  klass *old, *next; /* the same, unless the layout changes */
  int index;
  bool is_renewed; /* its type is the library's */
} class_update;

typedef struct following {
  context *ctx;
  alb_reload *reload;
  const alb_reload_helpers *ask;
  int kept, kept_count; /* all that the walk found, and that the plan made; on the spare stack */
  alb_map seen;         /* a Lua value's address -> its update, or any pointer */
  alb_list objects, links, holds, pointers, classes, array_types;
  bool was_collecting, was_exempt, committed;
} following;

extern const alb_participant alb_lua_participant;

/* reload.c. These raise when memory runs out. */
void *alb_follow_new(lua_State *L, following *self, alb_list *list, size_t size);
void alb_follow_note(lua_State *L, following *self, const void *address, const void *update);
int alb_follow_keep(lua_State *L, following *self); /* pops a value, and gives its index */

static inline void *alb_update_of(const following *self, const void *address) {
  return alb_map_find(&self->seen, address, 0);
}

/* heap.c: fills every list except `classes`. Here and below, `kept` is at stack index 1. */
void alb_walk_heap(lua_State *L, following *self);

/* objects.c */
void alb_gather_object(lua_State *L, following *self, object_update *its);
void alb_plan_object(following *self, object_update *its);

/* links.c */
void alb_gather_links(following *self);
void alb_plan_links(lua_State *L, following *self);
void alb_plan_anchor_table(lua_State *L, following *self, object_update *its);
void alb_commit_links(const following *self);

/* commit.c */
void alb_plan_classes(lua_State *L, following *self);
void alb_commit_state(lua_State *L, following *self);

/* settle.c */
void alb_settle_objects(const following *self);
void alb_cache_views_again(lua_State *L, following *self);

#endif
