/* Links: the pointers that scripts store in objects.

   A link keeps what the pointer points to alive, sets the pointer to NULL if that is destroyed
   anyway, and puts a host object's field back when the state closes. It lives in the *extras*
   table of its *anchor*: the outermost object of which the pointer is a fixed part. So the
   collector sees through pointers, and cycles through them are collected. An anchor that Lua does
   not own is *pinned*: held by its owner, or by the state, until it ends. */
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

/* A place to write. A fresh one is in a value that no script has seen, which is filled in where
   it stands. Any other changes whole or not at all. */
typedef struct target {
  object_offset at;
  bool fresh;
} target;

/* ---- walk.c ---- */

typedef struct found_pointer {
  const alb_type *type;
  const alb_field *field; /* NULL for an element */
  size_t offset;
  bool masked; /* in an untagged union */
} found_pointer;

/* The first member of whatever `visit` needs. Inactive members of tagged unions are left out. */
typedef struct pointer_walk {
  void (*visit)(const struct pointer_walk *how, const found_pointer *found);
  const char *bytes;
} pointer_walk;

void alb_walk_pointers(const pointer_walk *how, shape of);

/* ---- keeper.c ---- */

char *alb_require_address(lua_State *L, object_offset at);

/* Pushes the anchor, and gives the same place in its terms. */
object_offset alb_push_anchor(lua_State *L, object_offset at);

/* Pushes the object's extras. False, with nothing pushed, if it has none and `make` is false, or
   if it can have none. */
bool alb_push_anchor_table(lua_State *L, int index, bool make);

void alb_pin(lua_State *L, int index);
void alb_unpin(lua_State *L, int index);

/* For an object that has ended: unpins it and drops its extras. Safe at any moment. */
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
  const alb_type *type; /* of the pointer; NULL if it only holds */
  const alb_field *field;
  const alb_type *holder_type; /* if it only holds: the struct at `offset` that retains it */
  size_t offset;
  void *value, *previous;
  bool active, points_to_lua;
} pointer_link;

void alb_open_links(lua_State *L, context *ctx);
void alb_close_links(context *ctx);
void alb_deactivate_link(pointer_link *pointer);

/* Stores the pointer for which alb_push_pointee pushed `pointee`. */
void alb_store_link(lua_State *L, object_offset at, int pointee, const error_path *where);

/* The two halves of that, for several pointers at once. `at` is in an anchor's terms. The first
   may fail: it pushes a link, or false if `pointee` needs none. The second cannot: it pops that,
   just before the caller writes `value`. */
void alb_prepare_link(lua_State *L, object_offset at, int pointee, const alb_type *type,
                      const alb_field *field);
void alb_commit_link(lua_State *L, object_offset at, void *value);

/* Lets go of what the pointers in these bytes, which are gone, kept alive. */
void alb_drop_links(lua_State *L, object_offset at, size_t size);

/* Pushes what a script stored here, if the pointer is still that one. A NULL type matches any. */
bool alb_push_linked(lua_State *L, object_offset at, const void *pointer, const alb_type *type);

/* Keeps the pointee alive as long as the object at `holder`, or as the state for 0. With a key, it
   takes the place of what was held under that key. */
void alb_hold(lua_State *L, context *ctx, int holder, int pointee, const void *key);

/* ---- forgery.c: in an untagged union, what a script wrote as a number is no pointer ---- */

void alb_note_masked_write(lua_State *L, object_offset at, size_t size);
_Noreturn void alb_raise_overwritten(lua_State *L, const error_path *where);

/* For a member of such a union that is about to leave it, for C or for a copy. */
void alb_require_intact(lua_State *L, int index, const error_path *where);

void alb_note_overwritten(lua_State *L, object_offset at, const void *pointer);

/* Whether a script wrote the pointer here, other than as a `type`, which may be NULL. */
bool alb_is_overwritten(lua_State *L, object_offset at, const alb_type *type);

#endif
