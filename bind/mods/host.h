/* The mod host. A *mod* is a folder or a zip. An *instance* is one run of it, in a jail of its own.
   Each handler, timer, override and data table of an instance is a *registration*, which is undone
   when the instance stops. */
#ifndef ALBEDO_BIND_MODS_HOST_H
#define ALBEDO_BIND_MODS_HOST_H

#include "albedo/mods.h"
#include "bind/api/api.h"
#include "bind/mods/catalog/manifest.h"
#include "bind/mods/expose/exposure.h"
#include "bind/mods/jail/jail.h"
#include "bind/mods/meter.h"

/* What order.c keeps for each mod. */
typedef struct mod_sorting {
  alb_watch by_name;   /* in the tree of those that wait for no other */
  dependency *waiters; /* the dependencies that name this mod */
  size_t awaited;      /* how many of its own have not been placed */
  size_t seen_by;      /* the last search that came to it */
  struct mod *via, *next_found;
  bool may_be_in_cycle;
} mod_sorting;

typedef struct mod {
  alb_mods *host;
  const struct origin *origin;
  char *folder; /* or zip */
  bool is_zip;
  const char *folder_name; /* the end of `folder` */
  manifest *manifest;      /* the last one that could be read */
  struct source *sources;  /* the files whose change reloads it */
  struct instance *running;
  size_t order;
  mod_sorting sorting;
  bool changed; /* its manifest is to be read again */
  bool pending; /* it is to be started as soon as nothing blocks it */
  bool quiet;   /* the game is not told of that start */
  alb_mod_info info;
  char reason[1024], file[256], traceback[2048];
} mod;

typedef struct instance {
  alb_mods *host;
  mod *mod; /* only until it stops */
  alb_jail *jail;
  context *ctx;
  bool live; /* false once it has stopped, or while its next version loads */
  bool loading;
  bool holds_layers; /* it has read an overridden field, and so may call any layer of it */
  size_t printed_lines, printed_bytes; /* in this call */
  meter meter;
  struct registration *registrations;
  alb_watch *timers;
  struct timer *task;                  /* the one that is running */
  struct override_call *override_call; /* the override that is running */
  struct instance *next_stopped;
  char name[MOD_NAME_SIZE], version[MOD_VERSION_SIZE];
} instance;

struct alb_mods {
  alb_registry *registry;
  const alb_memory *memory;
  alb_mods_options options;
  alb_listener listener;
  alb_guard *guard;
  atomic_uintptr_t thread;
  exposure exposure;
  alb_list folders; /* each is an origin; see catalog/files.h */
  alb_list mods;    /* in their order */
  struct open_zip *zip;
  alb_list by_folder;
  alb_list by_name; /* as of the last ordering */
  size_t searches;  /* for order.c */
  alb_list events;  /* see describe/describe.h */
  alb_arena event_arena;
  alb_list chosen;   /* see settings/store.h */
  alb_list kept;     /* see state/snapshot.h */
  instance *stopped; /* waiting to be closed */
  alb_watch *handlers, *hooks, *spare_hooks;
  uint64_t event_bits; /* an event whose bit is clear has never had a handler */
  /* For api/patch.c: */
  alb_watch *patches, *marked_patches;
  const instance *starting; /* the one whose init.lua is running */
  size_t patchers;          /* no mod from this place on has a patch */
  unsigned lifts;           /* saves and loads in progress */
  bool settles_patches;
  alb_watch *field_calls;         /* see override/reuse.c */
  struct hook_link *unused_links; /* see override/hook.c */
  struct mod_call *mod_call;      /* the innermost call into a mod */
  struct borrowed_args *borrowed_args;
  uint64_t serial; /* of the latest registration */
  size_t hooks_retired, frames;
  unsigned busy; /* calls in progress, in which mods may not come or go */
  double time;
  alb_text saved, saved_settings, answer; /* what the game was last given */
};

/* ---- host.c ---- */

/* These bracket work that is allowed only while no mod is running. */
alb_status alb_begin_host_work(alb_mods *host, const char *function, alb_error *error);
void alb_end_host_work(alb_mods *host);

void alb_take_thread(alb_mods *host);

/* If two mods have the name, it returns the one that is running. */
mod *alb_find_mod(const alb_mods *host, const char *name, alb_error *error);

/* ---- instance.c ---- */

typedef struct mod_call {
  instance *callee;
  struct mod_call *outer;
  timing timing;
} mod_call;

static inline instance *instance_of(lua_State *L) { return alb_jail_owner(alb_jail_of(L)); }

/* Starts the mod, in place of its running instance if that goes well. */
void alb_start_mod(mod *m);

/* Undoes all that the instance did. Its state is closed later: the game may be using its values. */
void alb_stop_instance(instance *self);
void alb_close_stopped(alb_mods *host);

/* Runs `body` in the jail, under the budget, with `request` as a light userdata at index 1. An
   error disables the mod. False if it failed, or could not run. */
bool alb_call_mod(instance *self, lua_CFunction body, void *request);

/* Disables the mod if its jail has failed, unless its code is still on the stack. */
void alb_check_instance(instance *self);

/* ---- moving.c ---- */

/* A watch with no key, not yet linked: on the object's id if it has one, else on its address. */
alb_watch alb_watch_game_object(const alb_mods *host, const alb_type *type, const void *address,
                                const alb_watcher *watcher);
void *alb_watched_address(const alb_watch *watch); /* where it is now, or NULL */
bool alb_has_id(const alb_mods *host, object *o);

/* False, with nothing pushed, if the object has no id. */
bool alb_push_by_id(lua_State *L, context *ctx, const alb_type *type, const void *address,
                    unsigned flags);

/* ---- registration.c ---- */

/* The first member of a userdata, which lives at least until it is undone. */
typedef struct registration {
  instance *owner;
  void (*undo)(struct registration *self);
  struct registration *next, **link; /* `link` is NULL unless it is in force */
  uint64_t serial;
} registration;

/* Pushes a zeroed registration, whose first user value is the value at `first`. Add it, which puts
   it in force, only after all else that can fail. */
void *alb_new_registration(lua_State *L, size_t size, int user_values, int first);
void alb_add_registration(registration *self, void (*undo)(registration *));

void alb_undo_registration(registration *self); /* if it is in force; allocates nothing */
bool alb_push_registration(lua_State *L,
                           const registration *self); /* false, and nil, once it is undone */
void alb_open_registrations(lua_State *L);
/* Checks for a function, and wraps a C function so that its errors have a file and a line. */
void alb_check_handler(lua_State *L, int index);

/* ---- borrowed_args.c: the objects that the game gives to mods for one call ---- */

enum { MAX_BORROWED = 16 };

typedef struct borrowed_args {
  struct borrowed_args *outer;
  size_t count;
  alb_watch watches[MAX_BORROWED];
  const void *addresses[MAX_BORROWED]; /* at the start of the call */
} borrowed_args;

void alb_begin_borrowing(alb_mods *host, borrowed_args *self);
const alb_watch *alb_borrow_object(alb_mods *host, const alb_type *type, const void *object);
void alb_borrow_arguments(alb_mods *host, borrowed_args *self, const alb_type *signature,
                          void *const *args);
bool alb_borrowed_are_alive(const borrowed_args *self);    /* false once an object has ended */
bool alb_borrowed_are_in_place(const borrowed_args *self); /* false once one has ended or moved */
void alb_end_borrowing(alb_mods *host);
bool alb_mods_use(const alb_mods *host, const void *start, size_t size);

#endif
