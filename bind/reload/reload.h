/* A Lua state follows a native reload. It finds what scripts hold by walking the state's heap.
   Only what would be unsafe to miss is listed when it is made (see alb_track): a plain struct that
   is missed keeps its old class, and is an error to use. All that allocates is planned first; the
   commit then only writes. */
#ifndef ALBEDO_BIND_RELOAD_RELOAD_H
#define ALBEDO_BIND_RELOAD_RELOAD_H

#include "bind/call/call.h"
#include "reflect/base/map.h"
#include "reflect/reload/participant.h"

/* What an object will be. An index is a place in the table `kept`. */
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
  size_t offset;
  bool ends;
  bool repoints; /* what it points to is found again by name, which no watch can follow */
} link_update;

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
  alb_map seen;         /* a Lua value's address -> its fate, or anything */
  alb_list objects, links, pointers, classes, array_types;
  bool was_collecting, was_exempt, committed;
} following;

extern const alb_follower alb_lua_follower;

/* follow.c. These raise when memory runs out. */
void *alb_follow_new(lua_State *L, following *self, alb_list *list, size_t size);
void alb_follow_note(lua_State *L, following *self, const void *address, const void *update);
int alb_follow_keep(lua_State *L, following *self); /* pops a value, and gives its index */

static inline void *alb_update_of(const following *self, const void *address) {
  return alb_map_find(&self->seen, address, 0);
}

/* follow_heap.c: fills the lists, but for `classes`. `kept` is at index 1 here and below. */
void alb_walk_heap(lua_State *L, following *self);

/* follow_objects.c */
void alb_gather_object(lua_State *L, following *self, object_update *its);
void alb_plan_object(following *self, object_update *its);

/* follow_links.c */
void alb_gather_link(following *self, const link_update *its);
void alb_plan_link(following *self, link_update *its);
void alb_plan_anchor_table(lua_State *L, following *self, object_update *its);
void alb_commit_link_update(const link_update *its);

/* follow_commit.c */
void alb_plan_classes(lua_State *L, following *self);
void alb_commit_state(lua_State *L, following *self);

/* follow_settle.c */
void alb_settle_objects(const following *self);
void alb_cache_views_again(lua_State *L, following *self);

#endif
