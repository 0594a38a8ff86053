/* The userdata that stand for C objects, and how each finds its address. */
#ifndef ALBEDO_BIND_OBJECT_OBJECT_H
#define ALBEDO_BIND_OBJECT_OBJECT_H

#include "bind/object/errors.h"
#include "reflect/object/field.h"
#include "reflect/object/value.h"

typedef enum object_kind {
  KIND_VALUE,     /* Lua owns its bytes, which follow the header */
  KIND_REFERENCE, /* at a fixed address, with a watch that says when it ends */
  KIND_HANDLE,    /* found by id through a resolver; it has a watch too */
  KIND_CONTAINED, /* a reference into a container; usable until that moves */
  /* Views, which find their address from their parent's: */
  KIND_MEMBER,   /* at an offset */
  KIND_VARIANT,  /* at an offset, while a union's tag says so */
  KIND_SEQUENCE, /* a field with `len` or `container`; its address is the field's own */
  KIND_ELEMENT,  /* in a sequence, by index */
  KIND_ENTRY     /* in a map, by the key that follows the header */
} object_kind;

enum {
  FLAG_READONLY = 1 << 0,
  FLAG_DEEP = 1 << 1,        /* what it points to is read-only too, as with C's `const` */
  FLAG_CHECKED = 1 << 2,     /* a field that holds it has `range` or `finite` */
  FLAG_MASKED = 1 << 3,      /* it lies in an untagged union, over a pointer */
  FLAG_MOVES = 1 << 4,       /* its address can change, so C must not keep a pointer to it */
  FLAG_UNSEEN = 1 << 5,      /* Lua owns it, and C may not have seen its address yet */
  FLAG_HOSTED = 1 << 6,      /* C owns it at a fixed address; its structs are references */
  FLAG_INNER = 1 << 7,       /* a reference that was reached only as a member of its parent */
  FLAG_FINALIZABLE = 1 << 8, /* Lua must still finalize or free it */
  FLAG_DEAD = 1 << 9,        /* it has ended, and stays so */
  FLAG_PINNED = 1 << 10,     /* kept alive, because it holds links */
  FLAG_EXTENDED = 1 << 11,   /* its header is an `extended` */
  FLAG_MISALIGNED = 1 << 12,
  FLAG_UNSIZED = 1 << 13,       /* a bare `T *`, shown as an array of one */
  FLAG_SINGLE = 1 << 14,        /* a global or a map's entry, held as an array of one */
  FLAG_HOT = 1 << 15,           /* it has a metatable of its own; see hot.c */
  FLAG_SCRIPTED = FLAG_UNSIZED, /* on what is no array: albedo.subclass made it */
  FLAGS_CONST = FLAG_READONLY | FLAG_DEEP,
  FLAGS_INHERITED = FLAGS_CONST | FLAG_CHECKED | FLAG_MASKED | FLAG_MOVES | FLAG_UNSEEN
};

/* An object's user values. A small value that needs none has none. */
enum {
  USER_ROOM,         /* the bytes of a value that a native reload has moved out of its userdata */
  USER_PARENT,       /* for a value, its block instead; see exposed.c */
  USER_ANCHOR_TABLE, /* its links and pinned children; see link.h */
  USER_VIEWS,        /* from here on: cached views of its fields, and then a table for any more */
  USER_ELEMENTS = USER_VIEWS, /* an array has only that table */
  MAX_USER_VIEWS = 16
};

typedef struct object {
  struct klass *class;
  char *address; /* NULL if it must be resolved at each use */
  uint32_t tag;  /* tells our userdata from others' */
  uint16_t flags;
  uint8_t kind;
  uint8_t heat; /* uses of views and methods since a number was read; but see hot.c */
} object;

/* The header of everything but a plain struct value. */
typedef struct extended {
  object base;
  object *parent;       /* what holds or owns it; USER_PARENT keeps that alive */
  const alb_field *via; /* the field that it was reached through */
  union {
    const alb_type *element;      /* of an array */
    struct extended *next_member; /* a reference's first light member, or such a member's next */
    alb_watch *watch;             /* of a member that was promoted */
  };
  union {
    size_t offset;            /* in the parent; an element's is its index times its size */
    size_t size;              /* of a value */
    const alb_field *release; /* the `owned` result that it came from; NULL if it was loaded */
  };
  uint32_t count; /* of an array that is no sequence */
  union {
    uint16_t depth;    /* of views within views */
    uint16_t is_spare; /* of a value: no script has had it; see call/tables.c */
    uint16_t kept_at;  /* a reference's or a handle's place in TABLE_KEPT, or 0 */
  };
  uint8_t used_in;      /* the collector's cycle in which a script last got it; see keep.c */
  bool is_kept : 1;     /* it is in one of the lists of keep.c */
  bool is_light : 1;    /* a live member of a reference that has no watch; see member.c */
  bool is_promoted : 1; /* it was light, and is now a reference with a watch outside it */
  bool is_parent : 1;   /* it is or has been another object's parent, or has had an anchor table */
  bool has_source : 1;  /* it keeps what Lua owns alive, with no parent; see alb_keep_source */
  bool is_borrowed : 1; /* a struct that was returned by value, and ends with its lender */
  bool is_argument : 1; /* a struct that C passed to a callback by value */
  bool is_live : 1;     /* the result of a `live` property; see convert/live.c */
} extended;

/* A reference or a handle, unless it was promoted. */
typedef struct watched {
  extended base;
  alb_watch watch;
  object *top; /* a cache for alb_outermost_owner */
  size_t top_epoch;
} watched;

/* How a member is read or written. The numbers come first, so that one switch serves them all. */
typedef enum access {
  ACCESS_UNKNOWN,
  ACCESS_FLOAT,
  ACCESS_DOUBLE,
  ACCESS_LONG_DOUBLE,
  ACCESS_INT8,
  ACCESS_UINT8,
  ACCESS_INT16,
  ACCESS_UINT16,
  ACCESS_INT32,
  ACCESS_UINT32,
  ACCESS_INT64,
  ACCESS_BITS,
  ACCESS_BOOL,
  ACCESS_BOOL_BIT,
  ACCESS_TEXT,     /* an array of characters, which is read as a string */
  ACCESS_STD_TEXT, /* a C++ string */
  ACCESS_POINTER,  /* to an object */
  ACCESS_VIEW,
  ACCESS_COPY, /* a struct that is assigned by its bytes */
  ACCESS_METHOD,
  ACCESS_PROPERTY, /* its getter is at `index`, and its setter after that */
  ACCESS_FIELD,    /* through convert/read.c or store.c */
  ACCESS_NONE
} access;

typedef union bound {
  int64_t integer;
  double real;
} bound;

/* What a field's name means for one type. */
typedef struct slot {
  const void *key; /* the interned Lua string */
  const alb_field *field;
  bound min, max; /* every number between these fits the field, and passes its own checks */
  uint32_t offset;
  uint32_t index; /* a view's user value, or a function's place among the class's members */
  uint8_t get, set;
  bool has_gaps; /* it is an enum that refuses some numbers between the bounds */
  bool is_live;  /* its getter has `live` */
} slot;

/* A class holds what a state knows of one type. There is one for each struct, union and opaque
   type, one for `void`, and one for all arrays. */
typedef struct klass {
  slot *slots; /* a cache, open-addressed by the key's address */
  uintptr_t mask;
  context *ctx;
  const alb_type *type; /* NULL for arrays */
  int metatables[2];    /* references: without __gc, and with */
  int members;          /* a reference: names and functions that slots depend on */
  int added;            /* a reference: the methods added from Lua */
  int user_values, cache_value;
  size_t value_size; /* of a plain value's userdata */
  uint32_t slot_count, member_count;
  const slot *listed; /* a cache: its first fields, as far as they are numbers; or NULL */
  size_t listed_count;
  bool has_been_light;      /* some object of it has been a light member */
  unsigned operators_epoch; /* the registry's, when `has_operators` was found */
  bool has_operators;
  struct overload_set *constructors; /* see alb_constructors_of */
  unsigned constructors_epoch;
  const struct klass *base;
  struct klass *next;
  uint8_t view_values[]; /* for each field, bases' first: its user value, or 0 */
} klass;

/* What an object holds: one struct, or `count` elements. */
typedef struct shape {
  const alb_type *type;
  size_t count;
  bool is_array;
} shape;

/* The elements of an array as they are now. */
typedef struct span {
  char *start; /* for a user's container, its field */
  size_t count;
} span;

static inline bool is_array(const object *o) { return !o->class->type; }
static inline bool is_scripted(const object *o) {
  return (o->flags & FLAG_SCRIPTED) && !is_array(o);
}
static inline bool is_view(const object *o) { return o->kind >= KIND_MEMBER; }
static inline bool is_watched(const object *o) { return o->kind != KIND_VALUE && !is_view(o); }

static inline extended *extension(const object *o) {
  ALB_ASSERT(o->flags & FLAG_EXTENDED);
  return (extended *)o;
}

static inline bool has_own_watch(const object *o) {
  return is_watched(o) && !extension(o)->is_promoted;
}

static inline bool is_light(const object *o) {
  return o->kind == KIND_MEMBER && extension(o)->is_light;
}

static inline alb_watch *watch_of(const object *o) {
  ALB_ASSERT(is_watched(o));
  return extension(o)->is_promoted ? extension(o)->watch : &((watched *)o)->watch;
}

static inline object *parent_of(const object *o) {
  return o->flags & FLAG_EXTENDED ? extension(o)->parent : NULL;
}

static inline const alb_field *via_of(const object *o) {
  return o->flags & FLAG_EXTENDED ? extension(o)->via : NULL;
}

static inline bool is_map(const object *o) { return o->kind == KIND_SEQUENCE && via_of(o)->key; }

static inline bool holds_owned_pointers(const object *array) {
  return via_of(array) && alb_owning(via_of(array)) &&
         extension(array)->element->kind == ALB_KIND_POINTER;
}

static inline bool is_sequence_field(const alb_field *field) {
  return field->attributes.words &
         (ALB_BIT(ALB_WORD_LEN) | ALB_BIT(ALB_WORD_CONTAINER) | ALB_BIT(ALB_WORD_TERMINATED));
}

/* A handle has no views. Like a number it is read and written whole. */
static inline bool has_views(const alb_type *type) {
  return (alb_is_record(type) && !type->is_handle) || type->kind == ALB_KIND_ARRAY;
}

/* Scripts get no view of a standard type either: see convert/standard.h. */
static inline bool is_aggregate(const alb_type *type) { return has_views(type) && !type->standard; }

/* Whether an object that a script reads from a place of this type is a part, and no pointee. */
static inline bool is_held_by_value(const alb_type *type) {
  while (type->standard == ALB_STD_OPTIONAL) type = type->fields->element;
  return has_views(type) && !alb_is_smart_pointer(type);
}

static inline bool is_number(const alb_type *type) {
  return alb_is_scalar(type) && !type->is_handle;
}

static inline bool is_handle(const object *o) { return !is_array(o) && o->class->type->is_handle; }

/* A pointer to one of these shows as an array of one. */
static inline bool is_bare_pointee(const alb_type *type) {
  return alb_is_scalar(type) || type->is_handle || type->kind == ALB_KIND_POINTER;
}

static inline shape shape_of(const alb_type *type) {
  return type->kind == ALB_KIND_ARRAY ? (shape){type->target, type->count, true}
                                      : (shape){type, 1, false};
}

static inline bool is_bytes(const alb_type *type) {
  return type->kind == ALB_KIND_VOID || (alb_is_integer(type) && type->size == 1);
}

/* With `len`, a `void *` counts bytes. */
static inline const alb_type *element_of(const alb_type *type) {
  return type->target->kind == ALB_KIND_VOID ? alb_builtin(ALB_T_UINT8) : type->target;
}

static inline unsigned const_flags(bool is_const) { return is_const ? FLAGS_CONST : 0; }

static inline uint32_t tag_for(const object *o) { return (uint32_t)(uintptr_t)o ^ 0xA1BED0C5U; }

/* The object at `index`, or NULL. A light userdata has length 0. */
static inline object *alb_to_object(lua_State *L, int index) {
  object *o = lua_touserdata(L, index);
  return o && lua_rawlen(L, index) >= sizeof *o && o->tag == tag_for(o) && o->class->ctx ? o : NULL;
}

/* ---- object.c ---- */

/* Pushes a userdata with an extended header and `extra` more bytes, which are zeroed. It has no
   address yet, and an array has no elements. */
static ALB_INLINE extended *alb_new_extended(lua_State *L, klass *class, object_kind kind,
                                             size_t extra) {
  /* A view of numbers hardly ever needs an anchor table, so it has no room for one. */
  int fewest = kind >= KIND_MEMBER && !extra ? USER_PARENT : USER_ANCHOR_TABLE;
  int user_values = class->user_values ? class->user_values : fewest;
  extended *made = lua_newuserdatauv(L, sizeof *made + extra, user_values);
  *made = (extended){.base = {class, NULL, tag_for(&made->base), FLAG_EXTENDED, (uint8_t)kind, 0}};
  if (extra) memset(made + 1, 0, extra);
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->metatables[is_watched(&made->base)]);
  lua_setmetatable(L, -2);
  return made;
}

static inline void alb_set_shape(extended *made, shape of) {
  if (of.is_array) made->element = of.type;
  made->count = (uint32_t)of.count;
}

/* The extra bytes that aligning may need, since Lua aligns a userdata only as a double. */
static inline size_t alb_slack(size_t align) {
  return align > sizeof(double) ? align - sizeof(double) : 0;
}

/* Pushes a value whose bytes the caller will set. The type has no flexible array member. */
static ALB_INLINE object *alb_new_unset_struct(lua_State *L, klass *class) {
  object *value = lua_newuserdatauv(L, class->value_size, class->user_values);
  *value = (object){class,          alb_align_up(value + 1, class->type->align),
                    tag_for(value), FLAG_UNSEEN,
                    KIND_VALUE,     0};
  lua_rawgeti(L, LUA_REGISTRYINDEX, class->metatables[false]);
  lua_setmetatable(L, -2);
  return value;
}

/* Each pushes a zeroed value. `tail` is room for a flexible array member. */
object *alb_new_struct(lua_State *L, klass *class, size_t tail);
object *alb_new_value(lua_State *L, context *ctx, shape of);

/* Pushes a value for any type. A scalar or a pointer gets an array of one. */
object *alb_new_box(lua_State *L, context *ctx, const alb_type *type);

/* Runs the `init` hooks of the value on top, and arranges for its `finalize` hooks. */
void alb_start_value(lua_State *L, object *value);

/* Arranges for the `finalize` hooks of a value that has them. It allocates nothing. */
void alb_make_finalizable(lua_State *L, int index);

static inline shape alb_shape(const object *o) {
  if (!is_array(o)) return (shape){o->class->type, 1, false};
  return (shape){extension(o)->element, extension(o)->count, true};
}

size_t alb_size(const object *o); /* not for a sequence */
void alb_set_parent(lua_State *L, int child, int parent);

/* Call it when an object's parent changes, or when Lua comes to own it. */
void alb_forget_owner(object *o);

void alb_add_tracked(lua_State *L, const context *ctx);

/* Makes sure that a native reload will find the value on top, whatever holds it. */
static inline void alb_track(lua_State *L, const context *ctx) {
  if (ctx->registry && ctx->registry->reloaders) alb_add_tracked(L, ctx);
}

/* ---- user_values.c: as Lua's functions, but a native reload may have added user values ---- */

int alb_get_user_value(lua_State *L, int index, int n);
void alb_set_user_value(lua_State *L, int index, int n);     /* allocates only for a new one */
void alb_copy_to_user_value(lua_State *L, int index, int n); /* the same, but it pops nothing */

/* ---- resolve.c: none of these runs Lua code or allocates ---- */

char *alb_resolve_slowly(object *o);

/* The object's address now, or NULL if it is gone. */
static inline char *alb_resolve(object *o) {
  return o->address ? o->address : alb_resolve_slowly(o);
}

/* As alb_resolve, but raises. Any allocation may run a finalizer, so ask again after one. */
char *alb_require(lua_State *L, object *o);

bool alb_span(object *array, span *out); /* false if it is gone */
span alb_require_span(lua_State *L, object *array);
char *alb_element(const object *array, span elements, size_t index);

/* How many elements of a flexible array member have room; SIZE_MAX unless Lua made the struct. */
size_t alb_flexible_capacity(const extended *sequence);

/* The address of the bytes at `offset` in an object, or NULL if they are gone. A sequence's offsets
   count as if its elements were contiguous. */
char *alb_locate(object *holder, size_t offset);

/* Where the unique pointer lies that owns a KIND_CONTAINED object, or NULL if none does. */
char *alb_owning_slot(const object *o);

/* ---- class.c ---- */

klass *alb_look_up_class(lua_State *L, context *ctx, const alb_type *type);
klass *alb_make_class(lua_State *L, context *ctx, const alb_type *type);

static inline klass **recent_class(context *ctx, const alb_type *type) {
  return &ctx->recent_classes[((uint32_t)(uintptr_t)type * 0x9E3779B1U >> 24) % RECENT_CLASSES];
}

/* NULL if the state has not used the type yet. It allocates nothing. */
static inline klass *alb_known_class(lua_State *L, context *ctx, const alb_type *type) {
  klass *class = *recent_class(ctx, type);
  return class && class->type == type ? class : alb_look_up_class(L, ctx, type);
}

static inline klass *alb_class_of(lua_State *L, context *ctx, const alb_type *type) {
  klass *class = alb_known_class(L, ctx, type);
  return class ? class : alb_make_class(L, ctx, type);
}

static inline klass *alb_class_for(lua_State *L, context *ctx, shape of) {
  return of.is_array ? ctx->array_class : alb_class_of(L, ctx, of.type);
}

void alb_retire_classes(lua_State *L, context *ctx);

/* Pushes a class with room for the fields of `next`, to take the place of the one on top. */
klass *alb_new_successor(lua_State *L, const alb_type *next);
void alb_lay_out_class(klass *class); /* for its type as it is now */

size_t alb_field_position(const alb_field *field); /* its index in `view_values` */

/* ---- hot.c ---- */

void alb_heat(lua_State *L, int index);

/* These give hot objects their class's metatable again, and allocate nothing. `o` may be NULL. */
void alb_set_class_metatable(lua_State *L, int index, bool collected);
void alb_cool(const object *o);
void alb_cool_all(context *ctx);

/* ---- class.c: the cache of members ---- */

static inline const slot *alb_find_slot(const klass *class, const void *key) {
  uintptr_t index = (uintptr_t)key >> 4;
  const slot *found = &class->slots[index & class->mask];
  while (found->key != key && found->key) found = &class->slots[++index & class->mask];
  return found;
}

/* These keep the caches of a class's members. The last empties those of every class. */
void alb_remember_member(lua_State *L, klass *class, const slot *member);
void alb_remember_listed(lua_State *L, klass *class, const slot *members, size_t count);
void alb_forget_members(context *ctx);

/* ---- keep.c: keeps what scripts have used lately from the collector ---- */

void alb_open_keeping(lua_State *L, context *ctx);
void alb_limit_keeping(context *ctx, size_t most);
void alb_start_keeping(lua_State *L, object *o);

/* Call it when a script gets the reference, handle or element on top. It may run finalizers. */
static inline void alb_keep(lua_State *L, object *o) {
  if (extension(o)->used_in != o->class->ctx->keeping.cycle) alb_start_keeping(L, o);
}

/* Neither of these allocates. */
void alb_stop_keeping(object *o);
void alb_stop_keeping_all(context *ctx);

/* ---- member.c: the light members of references ---- */

/* Whether a struct field of a host object can have a light member now. */
bool alb_can_be_light(const object *parent, const klass *class, const alb_field *field,
                      unsigned flags);

/* Call it once the parent's user value holds the member. */
void alb_make_light(object *member);

enum { ANY_CONSTNESS = FLAG_DEAD };

/* Pushes this state's light member at an address, if it has one. A NULL type matches any. */
object *alb_push_light(lua_State *L, context *ctx, const alb_type *type, uintptr_t address,
                       unsigned constness);

void alb_open_members(lua_State *L, context *ctx);
void alb_promote(lua_State *L); /* makes the light member on top a reference */
void alb_end_members(object *reference);
void alb_end_all_members(context *ctx);
void alb_unfix_members(object *reference); /* it may move, so they must be found through it */
void alb_offer_members(alb_watch *watch, alb_member_test ends, void *context);

/* ---- reference.c ---- */

typedef struct promoted_watch {
  alb_watch watch;
  object *member;
} promoted_watch;

/* Whether this state has a reference for the struct. */
bool alb_has_reference(const klass *class, const void *address, unsigned flags);

/* Puts the watch of a member that is being promoted in the tree. */
void alb_watch_promoted(object *o);

/* Takes a reference's or a handle's watch out of the tree, and tells nobody. */
void alb_unwatch(object *o);

/* Pushes the one reference for this object, type and constness. */
object *alb_push_reference(lua_State *L, context *ctx, shape of, const void *address,
                           unsigned flags);

/* The same for a struct, a union or an opaque object, which it also keeps for the next frame. */
object *alb_push_object_at(lua_State *L, context *ctx, const alb_type *type, const void *address,
                           unsigned flags);
void alb_push_handle(lua_State *L, context *ctx, const alb_type *type, const alb_resolver *resolver,
                     uint64_t id, unsigned flags);

/* The same two, but they give NULL if that would need an allocation. So they cannot raise. */
object *alb_push_kept_object(lua_State *L, context *ctx, const alb_type *type, const void *address,
                             unsigned flags);
object *alb_push_kept_handle(lua_State *L, context *ctx, const alb_type *type,
                             const alb_resolver *resolver, uint64_t id, unsigned flags);

/* Two steps make the reference for an `owned` result. Reserving may raise, so it goes before the
   call. Filling cannot fail, and leaves the owning reference in the same stack slot. */
void alb_reserve_owned(lua_State *L, context *ctx, shape of, unsigned flags);
void alb_fill_owned(lua_State *L, int index, void *address, size_t count, const alb_field *from);

/* The same steps for one struct, union or opaque object. Filling takes what reserving gave. */
object *alb_reserve_owned_struct(lua_State *L, klass *class, unsigned flags);
void alb_fill_owned_struct(lua_State *L, int index, object *o, void *address,
                           const alb_field *from);

bool alb_is_within(const object *o, const object *ancestor); /* true of itself too */

/* Makes the reference on top keep the object at `owner` alive, and end with it. An earlier owner
   stays, unless `via` is given, which is an `owned` field. */
void alb_adopt(lua_State *L, int owner, const alb_field *via);

/* Pushes the reference of the most derived type that this state has for the object, if any. */
bool alb_push_derived_reference(lua_State *L, context *ctx, const alb_type *base,
                                const void *address, unsigned flags);

/* The most derived type by which the object is known. */
const alb_type *alb_known_subtype(const context *ctx, const alb_type *type, const void *address);

/* Pushes a reference of this state that starts at the address. A NULL type matches any. */
bool alb_push_reference_at(lua_State *L, context *ctx, uintptr_t address, const alb_type *type);
object *alb_watched_object(const context *ctx, alb_watch *watch); /* NULL unless it is ours */

/* Updates the watch of a live reference or handle whose class, shape or constness has changed. */
void alb_rewatch(object *o);

/* A watch, not yet linked, that ends when the object does. */
alb_watch alb_watch_for(object *o, const alb_watcher *watcher);

/* ---- exposed.c: values whose address C has seen. The bytes of each are a *block*. ---- */

/* Call it before giving C the address of the object at `index`. */
void alb_expose(lua_State *L, int index);

/* Gives an exposed value its own finalizer now, so that what is made later is finalized first. */
void alb_leave_batch(lua_State *L, int index);

/* Changes the count of an exposed array that `is_spare`, within the room that it was made with. */
void alb_resize_spare(object *array, size_t count);
void alb_unexpose(object *value);
void alb_open_blocks(lua_State *L, context *ctx);

/* A script has put memory in the `owned` fields of this exposed object, or of a part of it. If the
   object is a value, all that it owns is now freed when it ends. */
void alb_note_owned_memory(const object *o);
void alb_disown_memory(const object *o); /* takes that back, since C may have freed it */
bool alb_frees_owned_memory(const object *value);

/* The bytes, from `address` to the end of the Lua value that it points into; 0 for any other. */
size_t alb_room_at(const context *ctx, const void *address);

/* Pushes this state's value that the address points into, if there is one. */
object *alb_push_block(lua_State *L, context *ctx, const void *address);

/* ---- finalize.c ---- */

/* Frees or finalizes an object that has FLAG_FINALIZABLE, and ends it. It does so only once. */
void alb_finalize(object *o);
void alb_finalize_now(lua_State *L, object *o);    /* for a script; it may raise */
void alb_doubt_argument(object *o, bool is_freed); /* of a call that may free it, or what it owns */
void alb_end_object(object *o, const void *address);
void alb_end_destroyed(lua_State *L, int index, object *o, const void *address); /* by a script */
void alb_end_moved_value(object *value, bool needs_destructor); /* no `finalize` hook runs */
void alb_collect(object *o);                                    /* once nothing reaches it */
int alb_collect_object(lua_State *L);
int alb_close_object(lua_State *L);
void alb_close_objects(context *ctx); /* ends all that are left when the state closes */

#endif
