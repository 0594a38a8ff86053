/* Links: the pointers that scripts store in objects.

   A link keeps the pointer's target alive. It sets the pointer to NULL if the target is destroyed
   anyway, and restores a host object's field when the state closes.

   A link lives in the table of its *anchor*: the outermost object of which the pointer is a fixed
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

/* Pushes the anchor, and returns the same place as an offset in the anchor. */
object_offset alb_push_anchor(lua_State *L, object_offset at);

/* Pushes the object's anchor table. Returns false, with nothing pushed, if it has none and `make`
   is false, or if it can have none. */
bool alb_push_anchor_table(lua_State *L, int index, bool make);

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

/* ---- link.c ---- */

typedef struct pointer_link {
  alb_watch pointee, earlier;
  context *ctx;
  object *anchor;       /* NULL if the state holds it */
  const alb_type *type; /* of the pointer; NULL for a link from alb_hold */
  const alb_field *field;
  const alb_type *holder_type; /* for alb_hold: the struct at `offset` that retains it */
  size_t offset;
  void *value, *previous;
  bool active, points_to_lua;
} pointer_link;

void alb_open_links(lua_State *L, context *ctx);
void alb_close_links(context *ctx);
void alb_deactivate_link(pointer_link *pointer);

/* Stores the pointer for which alb_push_pointee pushed `pointee`. */
void alb_store_link(lua_State *L, object_offset at, int pointee, const error_path *where);

/* The two halves of alb_store_link, for several pointers at once. `at` is an offset in an anchor.
   Preparing may raise. It pushes a link, or false if `pointee` needs none. Committing cannot fail.
   It pops that, and goes just before the caller writes `value`. */
void alb_prepare_link(lua_State *L, object_offset at, int pointee, const alb_type *type,
                      const alb_field *field);
void alb_commit_link(lua_State *L, object_offset at, void *value);

/* Drops the links of the pointers in these bytes, which no longer exist. */
void alb_drop_links(lua_State *L, object_offset at, size_t size);

/* Pushes what a script stored here, if the pointer is still that one. A NULL type matches any. */
bool alb_push_linked(lua_State *L, object_offset at, const void *pointer, const alb_type *type);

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
