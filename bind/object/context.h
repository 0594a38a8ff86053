/* What Albedo keeps for one Lua state. */
#ifndef ALBEDO_BIND_OBJECT_CONTEXT_H
#define ALBEDO_BIND_OBJECT_CONTEXT_H

#include <stdatomic.h>

#include "albedo/bind.h"
#include "bind/object/stack.h"
#include "reflect/object/links.h"
#include "reflect/registry/class.h"
#include "reflect/registry/scalar.h"

typedef enum context_table {
  TABLE_OBJECTS,    /* weak: a header's address, or a callback's code -> its userdata */
  TABLE_NEWEST,     /* weak: the latest `owned` results; see alb_add_newest */
  TABLE_HOT,        /* weak: the hot objects, each in its place; see hot.c */
  TABLE_KEPT,       /* a list of the objects that the state keeps; see keep.c */
  TABLE_KEPT_BY,    /* weak: an object that Lua owns -> a list of those that it keeps */
  TABLE_THINNED,    /* weak: the arrays whose elements have lately been let go */
  TABLE_PROMOTED,   /* weak: a promoted member -> its watch */
  TABLE_CALLBACKS,  /* weak: Lua function -> its callbacks */
  TABLE_CALLED,     /* weak: a closure's number -> its callback, or a plain one's Lua function */
  TABLE_BLOCKS,     /* weak: a value that has no user values -> its block */
  TABLE_BATCHED,    /* weak: a list of the values whose blocks are in batches; see exposed.c */
  TABLE_OUTGROWN,   /* weak: an object -> the user values that it has no room for */
  TABLE_TRACKED,    /* weak: see alb_track */
  TABLE_COPIES,     /* weak: an anchor -> the resources that were copied into it */
  TABLE_PINS,       /* values that must live until C ends them */
  TABLE_HELD_FOR_C, /* see alb_hold_for_c */
  TABLE_CLASSES,    /* type -> class */
  TABLE_TYPES,      /* type -> the userdata that scripts see */
  TABLE_FUNCTIONS,  /* function -> closure */
  TABLE_MODULES,    /* name -> module table */
  TABLE_LOADED,     /* the modules that this state registered */
  TABLE_CACHES,     /* the tables that are emptied when a module comes or goes */
  TABLE_POINTERS,   /* a cache: signature -> (weak: address -> closure) */
  TABLE_OPERATORS,  /* a cache: operator -> its functions */
  TABLE_STATICS,    /* a cache: class -> (name -> static member) */
  TABLE_NAMES,      /* a cache: class -> the set of its functions' names */
  TABLE_SPELLED,    /* a cache: C text -> type */
  TABLE_WEAK_VALUES,
  TABLE_BLOCK_META,
  TABLE_BATCH_META,
  TABLE_PROMOTED_META,
  TABLE_LINK_META,
  TABLE_COPY_META,
  TABLE_HOLD_META,
  TABLE_CALLBACK_META,
  TABLE_CALLEE_META,
  TABLE_DERIVED_META,
  TABLE_TYPE_META,
  TABLE_TRANSFER_META,
  TABLE_COUNT
} context_table;

enum { RECENT_CLASSES = 64, MAX_NEWEST = 4, MAX_WARM = 4, MAX_KEPT = UINT16_MAX };

/* An open-addressed table of watches. See index.c. */
typedef struct reference_index {
  alb_watch **watches;
  size_t mask;
  size_t count;   /* of the userdata that may come to be in it */
  size_t changes; /* counts the references and light members that have come */
  unsigned shift;
  bool is_stale; /* it must be filled again from the tree */
} reference_index;

/* See keep.c. */
typedef struct keeping {
  size_t length;       /* of TABLE_KEPT */
  size_t count, limit; /* of all that is kept */
  size_t highest_limit;
  uintptr_t sample;     /* tells one object that was refused for want of room */
  size_t refused;       /* how many have been since, or 0 if there is no sample */
  size_t earlier_count; /* at the end of the last cycle */
  size_t longest;       /* that TABLE_KEPT has been */
  int cycles_full;      /* it counts down from the last refusal */
  int patience;         /* nothing is let go for its age until this has run out */
  uint8_t cycle;        /* it wraps, and is never 0 */
  bool has_strays;      /* a list may hold an object that has ended, or has another owner */
} keeping;

/* See hot.c. The objects here are only compared, and may have been freed. */
typedef struct hot_objects {
  const struct object *warm[MAX_WARM], *sample;
  unsigned since_sample, left_in_loop;
  unsigned next_warm, next_running, next_in_loop;
} hot_objects;

typedef struct context {
  alb_registry *registry;
  _Atomic(struct frame *) frame; /* the innermost call into C, or callback out of it */
  atomic_uint alarm;             /* raised by callbacks on other threads */
  int last_errno;                /* as the script's last call of C left it */
  intptr_t errno_offset;         /* see reflect/os/error_number.h */
  atomic_uintptr_t thread;
  lua_State *main;
  /* A thread that runs no script. Its stack always has room for work that C starts, and holds a
     callback's error until C returns. */
  lua_State *spare;
  int tables[TABLE_COUNT]; /* references in Lua's registry */
  struct klass *classes, *array_class;
  struct call_plan *plans; /* of the registry's functions */
  struct choice *choices;  /* a cache in TABLE_OPERATORS, or NULL; see meta/operator.c */
  size_t held_for_c;       /* how many values have been put in TABLE_HELD_FOR_C */
  ptrdiff_t unpaid;        /* see alb_pace_collector */
  /* bind/api/open.c sets these two, because the metamethods are in a higher layer. */
  void (*set_metamethods)(lua_State *L, const struct klass *class); /* in the table on top */
  lua_CFunction index_hot;
  alb_listener listener;
  alb_author author;           /* of its links */
  size_t owners_epoch;         /* see alb_forget_owner */
  struct following *following; /* NULL but during a native reload */
  alb_lua_error_handler on_error;
  void *on_error_context;
  const struct policy *policy; /* NULL unless the state is a mod's */
  void *policy_owner;
  size_t derived_count; /* of live objects that albedo.subclass made */
  char exception[768];  /* the message for a frame that has FAILURE_THROWN */
  reference_index index;
  keeping keeping;
  struct {
    int runs, free; /* of places in TABLE_BATCHED: how many there are, and the first free one */
  } batches;
  const void *newest[MAX_NEWEST]; /* the keys of TABLE_NEWEST, which may have been freed */
  unsigned next_newest;
  hot_objects hot_objects;
  struct klass *recent_classes[RECENT_CLASSES]; /* a cache of TABLE_CLASSES */
} context;

/* NULL if the state has none. Needs one free stack slot. */
context *alb_context(lua_State *L);

/* Makes a context that has its tables and no registry. `close` is its finalizer. */
context *alb_new_context(lua_State *L, lua_CFunction close);

static inline void alb_push_table(lua_State *L, const context *ctx, context_table table) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, ctx->tables[table]);
}

/* Pushes table[key], and returns its type. */
int alb_table_get(lua_State *L, const context *ctx, context_table table, const void *key);

/* Pushes table[key] unless it is nil. */
static inline bool alb_table_find(lua_State *L, const context *ctx, context_table table,
                                  const void *key) {
  if (alb_table_get(L, ctx, table, key) != LUA_TNIL) return true;
  lua_pop(L, 1);
  return false;
}

/* Sets table[key] to the value on top, which stays there. */
void alb_table_set(lua_State *L, const context *ctx, context_table table, const void *key);

void alb_list_oldest(lua_State *L, const context *ctx, int place); /* TABLE_NEWEST is on top */

/* Has the effect of putting the object on top in TABLE_OBJECTS. It waits in a short list first,
   since many `owned` results are destroyed at once, and then never cost an entry there. */
static inline void alb_add_newest(lua_State *L, context *ctx, const void *key) {
  int place = (int)(ctx->next_newest++ % MAX_NEWEST);
  alb_push_table(L, ctx, TABLE_NEWEST);
  if (ctx->newest[place]) alb_list_oldest(L, ctx, place);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, place + 1);
  lua_pop(L, 1);
  ctx->newest[place] = key;
}

/* Call it when the object has ended. It spares the next one a look at its place. */
static inline void alb_drop_newest(context *ctx, const void *key) {
  const void **latest = &ctx->newest[(ctx->next_newest - 1) % MAX_NEWEST];
  if (*latest == key) *latest = NULL;
}

void alb_new_weak_table(lua_State *L, const context *ctx);
/* Lua never shrinks a table that only loses entries. This replaces the one on top with a copy. */
void alb_shrink_table(lua_State *L);
void alb_replace_table(lua_State *L, const context *ctx, context_table table); /* pops the next */
void alb_empty_table(lua_State *L); /* the one on top; it allocates nothing */

/* The overhead stands for an object's entries in tables, and for what it owns in C. */
enum { PACE_OVERHEAD = 256, PACE_STEP = 8192 };

void alb_pay_collector(lua_State *L, context *ctx);

/* Call it before making a userdata of this size that has a finalizer. It may run finalizers.

   Lua counts what awaits its finalizer as live when it plans the next cycle, so a stream of such
   objects makes each cycle longer than the last. Charging for them again keeps memory flat. */
static inline void alb_pace_collector(lua_State *L, context *ctx, size_t size) {
  ctx->unpaid += (ptrdiff_t)size + PACE_OVERHEAD;
  if (ctx->unpaid >= PACE_STEP) alb_pay_collector(L, ctx);
}

/* alb_set_collector gives a metatable its __gc, with the context as an upvalue. alb_new_collected
   pushes a zeroed userdata with that metatable. */
void alb_set_collector(lua_State *L, context *ctx, context_table metatable, lua_CFunction collect);
void *alb_new_collected(lua_State *L, context *ctx, size_t size, int user_values,
                        context_table metatable);

/* Sets C functions in the table on top, each with the context as its first upvalue. */
void alb_set_functions(lua_State *L, context *ctx, const luaL_Reg *functions);

context *alb_own_context(lua_State *L);
void alb_require_open(lua_State *L, const context *ctx);

/* Offers each watch to `end`, which either takes it out of the tree or returns false. */
void alb_sweep(context *ctx, alb_watch **tree, bool (*end)(context *, alb_watch *));

const alb_type *alb_to_type(lua_State *L, const context *ctx, int index); /* or NULL */

#endif
