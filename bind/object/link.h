/* The pointers that scripts store in objects, and what C retains.

   Each stored pointer has a link (reflect/object/links.h), in a userdata that keeps its target
   alive. That lives in the table of an *anchor*: the outermost object of which the pointer is a
   part. The collector can therefore follow pointers, and collects their cycles. An anchor that Lua
   does not own is *pinned*: its owner, or the state, holds it until it ends. */
#ifndef ALBEDO_BIND_OBJECT_LINK_H
#define ALBEDO_BIND_OBJECT_LINK_H

#include "bind/object/object.h"

/* Bytes in an object: `holder` is its stack index, and `offset` is as for alb_locate. */
typedef struct object_offset {
  int holder;
  size_t offset;
} object_offset;

static inline object_offset offset_by(object_offset outer, size_t offset) {
  return (object_offset){outer.holder, outer.offset + offset};
}

static inline context *context_at(lua_State *L, object_offset at) {
  return ((object *)lua_touserdata(L, at.holder))->class->ctx;
}

/* A place to write. It is `fresh` if no script has seen its value, which can then be filled in
   place. Any other target changes whole or not at all. */
typedef struct target {
  object_offset at;
  bool fresh;
} target;

/* ---- pointers.c ---- */

typedef struct found_pointer {
  const alb_type *type;
  const alb_field *field; /* NULL for an element */
  size_t offset;
  bool masked; /* in an untagged union */
} found_pointer;

/* Embed it as the first member of a struct that holds what `visit` needs. The walk skips inactive
   members of tagged unions. */
typedef struct pointer_walk {
  void (*visit)(const struct pointer_walk *how, const found_pointer *found);
  const char *bytes;
} pointer_walk;

void alb_walk_pointers(const pointer_walk *how, shape of);

/* ---- anchor.c ---- */

char *alb_require_address(lua_State *L, object_offset at);

/* Pushes the outermost object of which the place is a fixed part, which may be a list. Returns the
   same place as an offset in that. */
object_offset alb_push_anchor(lua_State *L, object_offset at);

/* Pushes the object's anchor table. Returns false, with nothing pushed, if it has none and `make`
   is false, or if it can have none. */
bool alb_push_anchor_table(lua_State *L, int index, bool make);

/* The object whose end also ends this one, or NULL if it has ended already. */
object *alb_outermost_owner(object *o);

void alb_pin(lua_State *L, int index);
void alb_unpin(lua_State *L, int index);

/* Unpins an object that has ended, and drops its anchor table. It is safe at any moment. */
void alb_drop_anchor(object *o);

/* ---- pointee.c: what a pointer from a script points into ---- */

/* A Lua function as C can call it. This userdata lives as long as that function. */
typedef struct callback {
  struct alb_closure *closure; /* NULL once it is released */
  const alb_field *dropped;    /* a `void *` parameter that the function does not get */
} callback;

void *alb_callback_code(lua_State *L, int index);

/* The pointer for the value that alb_push_pointee or alb_push_elements pushed. It allocates
 * nothing, so call it last. */
void *alb_pointer_to(lua_State *L, int pointee, const error_path *where);

/* ---- link_route.c ---- */

/* Pushes the outermost object that holds the place, through members, lists and maps alike, and
   gives the route from it. It sets the hops only as far as `route->room`, and allocates nothing. */
object *alb_push_outermost(lua_State *L, object_offset at, alb_route *route);

/* C may hand a script an element of a list as a plain pointer, and move it later. If the reference
   on top is such an element of a root or of an argument of a call in progress, this replaces it
   with the struct that has the list, and starts the route there. The route must have no hops. */
void alb_find_list_around(lua_State *L, alb_route *route);

/* ---- link.c ---- */

typedef struct link_holder {
  alb_holder holder;
  object *anchor;
} link_holder;

typedef struct pointer_link {
  alb_link link;
  const alb_type *type; /* of the pointer */
  alb_hop hops[];
} pointer_link;

static inline object *anchor_of(const alb_link *link) {
  return ((const link_holder *)link->holder)->anchor;
}

void alb_open_links(lua_State *L, context *ctx);
void alb_close_links(context *ctx);

/* Stores the pointer for which alb_push_pointee pushed `pointee`. */
void alb_store_link(lua_State *L, object_offset at, int pointee, const error_path *where);

/* The two halves of alb_store_link, for several pointers at once. Preparing may raise. It pushes a
   link, or false if `pointee` needs none. Committing cannot fail. It pops that, and writes `value`
   in `slot`, which is the address of `at`. */
void alb_prepare_link(lua_State *L, object_offset at, int pointee, const alb_type *type,
                      const alb_field *field);
void alb_commit_link(lua_State *L, object_offset at, char *slot, void *value);

/* These go before and after a script removes elements from a list or a map. `first` is NULL unless
   they lie side by side. Only the second may raise. */
void alb_expect_removal(lua_State *L, int list, const char *first, size_t count);
void alb_drop_links(lua_State *L, int list, const char *first, size_t count);

/* Pushes what a script stored here, if the pointer is still that one. A NULL type matches any. */
bool alb_push_linked(lua_State *L, object_offset at, const void *pointer, const alb_type *type);

/* ---- hold.c: what C retains ---- */

typedef struct hold {
  alb_watch pointee;
  context *ctx;         /* NULL once it holds nothing */
  object *anchor;       /* NULL if the state holds it */
  const alb_type *type; /* of the struct at `offset` that retains it */
  size_t offset;
  void *value;
} hold;

void alb_open_holds(lua_State *L, context *ctx);
void alb_close_holds(context *ctx);
void alb_end_hold(hold *held);

/* Keeps the pointee alive as long as the object at `holder`, or as the state for 0. With a key, it
   takes the place of what was held under that key. */
void alb_hold(lua_State *L, context *ctx, int holder, int pointee, const void *key);

/* ---- union_guard.c: a number that a script wrote over a pointer is never followed ---- */

void alb_note_masked_write(lua_State *L, object_offset at, size_t size);
_Noreturn void alb_raise_overwritten(lua_State *L, const error_path *where);

/* Raises if a script overwrote a pointer in this union member. Call it before C or a copy gets
   it. */
void alb_require_intact(lua_State *L, int index, const error_path *where);

void alb_note_overwritten(lua_State *L, object_offset at, const void *pointer);

/* Whether a script wrote the pointer here, other than as a `type`, which may be NULL. */
bool alb_is_overwritten(lua_State *L, object_offset at, const alb_type *type);

#endif
