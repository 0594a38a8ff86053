/* Mods: Lua scripts that players add to a game. The game needs no Lua call or header of its own.

     alb_mods *mods = alb_mods_create(registry, &(alb_mods_options){.report = show}, &error);
     alb_mods_expose(mods, "Enemy Vec3 enemy_*", &error);
     alb_mods_load(mods, "mods", &error);
     while (playing) alb_mods_tick(mods, dt);

   A mod that fails is disabled and reported; that is never an error of these functions. Any of
   them may be called from a function that a mod has called, except those marked "between calls",
   which then give ALB_ERROR_UNAVAILABLE or do nothing. */
#ifndef ALBEDO_MODS_H
#define ALBEDO_MODS_H

#include "reflect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct alb_mods alb_mods;

typedef enum alb_mod_state {
  ALB_MOD_RUNNING = 1,
  ALB_MOD_OUTDATED, /* its files changed and failed to load, so the earlier version runs on */
  ALB_MOD_DISABLED
} alb_mod_state;

/* No text is NULL. Members may be added at the end. */
typedef struct alb_mod_info {
  const char *name, *version, *folder;
  alb_mod_state state;
  /* Unless it is running, the failure. `reason` has the place too, if that is known. */
  const char *reason, *file, *traceback;
  int line;
  const char *warnings; /* lines that `print` was given, such as for an unknown key */
  /* The time spent in its calls so far, over all its versions, without the mods that they call. It
     is an estimate from samples while the calls are very short. */
  double seconds;
  size_t memory; /* bytes that it holds now, with garbage that is not yet collected */
} alb_mod_info;

/* Zero means default. */
typedef struct alb_mods_options {
  void *context; /* for each function here */

  /* One line that a mod printed, with no line end. */
  void (*print)(void *context, const char *mod, const char *text);

  /* A mod was disabled, failed to reload, or is running anew after a change to its files. */
  void (*report)(void *context, const alb_mod_info *mod);

  /* For mod.spawn. `object` comes from alb_create, with the mod's values in it. Return it, and it
     is yours to alb_destroy; or return an object of your own, such as a copy in a pool; or refuse
     with NULL and a message. */
  void *(*spawn)(void *context, const alb_type *type, void *object, alb_error *error);

  /* With these two, what mods keep of game objects is saved. An id is nonzero, and means the same
     object once the game is loaded again. They give 0 and NULL for all else. */
  uint64_t (*object_id)(void *context, const alb_type *type, const void *object);
  void *(*find_object)(void *context, const alb_type *type, uint64_t id);

  /* For objects that move, as in an entity system: gives the resolver and sets the id by which
     mods are to hold this one. NULL for an object that stays where it is. */
  const alb_resolver *(*identify)(void *context, const alb_type *type, const void *object,
                                  uint64_t *id);

  size_t memory_limit; /* bytes for each mod; 64 MB */
  double time_limit;   /* CPU seconds for each call into a mod; 1, and negative for none */
  /* For each call, the same on every machine. Time is then only a backstop. */
  uint64_t instruction_limit;
  uint64_t seed; /* with its name, seeds each mod's math.random */
  /* Version 0.1.0 gave mods some functions that the report now lists as unchecked. They still get
     those, and `print` gets a warning in the name "albedo". Set this to hide them too. */
  uintptr_t hide_unchecked;
  /* For modders, never for players: mods get the `debug` library, and calls have no budget. */
  uintptr_t develop;
  void *reserved[6];
} alb_mods_options;

/* `options` may be NULL. It keeps the registry until it is destroyed. */
ALB_API alb_mods *alb_mods_create(alb_registry *registry, const alb_mods_options *options,
                                  alb_error *error);

/* Unloads every mod. Between calls. `mods` may be NULL. */
ALB_API void alb_mods_destroy(alb_mods *mods);

/* Says what mods may see, before any is loaded. `names` has spaces between them; the last that
   fits decides. A failure exposes none of them.

     Enemy  game.Vec3  enemy_hurt  MAX_HP  world   a type, function, global, constant or root
     enemy_*                                       all that fit, but for unchecked functions
     -enemy_debug*  -Enemy.secret                  hides them again
     Enemy.target                                  mods may write this pointer, and NULL to it */
ALB_API alb_status alb_mods_expose(alb_mods *mods, const char *names, alb_error *error);

/* Starts every mod in the folder: each subfolder that has an init.lua, and each zip. It may be
   called for several folders. Between calls. */
ALB_API alb_status alb_mods_load(alb_mods *mods, const char *folder, alb_error *error);

/* Takes bytes from a reader, and gives 0 if the reader may stop. */
typedef int (*alb_mod_sink)(void *out, const void *bytes, size_t size);

/* The game's own files, such as a pak. A path is the folder, then "/" and names. */
typedef struct alb_mod_reader {
  void *context;
  /* Calls `add(out, name, length)` for each file and folder that is directly in the folder. */
  alb_status (*list)(void *context, const char *folder, alb_mod_sink add, void *out,
                     alb_error *error);
  /* Gives the file to `add`, in any number of pieces; or returns ALB_ERROR_NOT_FOUND. */
  alb_status (*read)(void *context, const char *path, alb_mod_sink add, void *out,
                     alb_error *error);
  /* A number that changes when the file changes, comes or goes. NULL if none ever does. */
  uint64_t (*version)(void *context, const char *path);
} alb_mod_reader;

/* As alb_mods_load, through a reader. That is copied, and must work until `mods` is destroyed. */
ALB_API alb_status alb_mods_load_from(alb_mods *mods, const char *folder,
                                      const alb_mod_reader *reader, alb_error *error);

/* Reloads the mods whose files have changed, starts new ones and unloads those that are gone.
   Between calls. */
ALB_API alb_status alb_mods_poll(alb_mods *mods, alb_error *error);

/* Reloads a mod, or starts a disabled one, though its files have not changed. Between calls. */
ALB_API alb_status alb_mods_reload(alb_mods *mods, const char *name, alb_error *error);

/* Disables a mod until its files change, as if it had failed for this reason. */
ALB_API alb_status alb_mods_disable(alb_mods *mods, const char *name, const char *reason,
                                    alb_error *error);

/* The mods in their order; NULL past the end. Valid until mods next run, load or are restored. */
ALB_API const alb_mod_info *alb_mod_at(const alb_mods *mods, size_t index);

/* Runs Lua code in a running mod, under its budget, and gives the values as text that is valid
   until the next such call. An error gives NULL, and leaves the mod running. Between calls. */
ALB_API const char *alb_mods_eval(alb_mods *mods, const char *name, const char *line,
                                  alb_error *error);

/* ---- Settings ---- */

typedef enum alb_setting_type {
  ALB_SETTING_BOOLEAN = 1,
  ALB_SETTING_INTEGER,
  ALB_SETTING_NUMBER,
  ALB_SETTING_STRING,
  ALB_SETTING_CHOICE
} alb_setting_type;

/* No pointer is NULL. Members may be added at the end. */
typedef struct alb_mod_setting {
  const char *name, *description;
  alb_setting_type type;
  double min, max;                   /* infinite if it has no range */
  const char *const *choices;        /* ends at NULL */
  const char *value, *default_value; /* such as "true", "12", "0.5" or "hard" */
} alb_mod_setting;

/* The settings that a mod declares, in their order; NULL past the end. Valid as alb_mod_at's. */
ALB_API const alb_mod_setting *alb_mod_setting_at(const alb_mods *mods, const char *name,
                                                  size_t index);

/* NULL means the default. A new value reloads the mod, if it is running. Between calls. */
ALB_API alb_status alb_mods_set_setting(alb_mods *mods, const char *name, const char *setting,
                                        const char *value, alb_error *error);

/* The values that were set, as text that a player can edit, or NULL. Valid until the next such
   call. */
ALB_API const char *alb_mods_save_settings(alb_mods *mods, alb_error *error);

/* Replaces those values from such a text. Call it before alb_mods_load, or else the mods whose
   values change are reloaded. A failure changes nothing. Between calls. */
ALB_API alb_status alb_mods_restore_settings(alb_mods *mods, const char *text, alb_error *error);

/* ---- Events ---- */

/* Once a frame, between calls: adds `dt` seconds to the game time, runs the timers and coroutines
   that are due, and sends "tick" with `dt`. */
ALB_API void alb_mods_tick(alb_mods *mods, double dt);

enum {
  ALB_EVENT_CONST = 1, /* mods can only read the object */
  ALB_EVENT_SCOPED = 2 /* it ends with the event: for a local variable */
};

/* Numbers, enums and bools arrive as values, "char" as a string, a struct as the object itself, and
   NULL as nil. `type` may be NULL for an object of the factory's. */
typedef struct alb_event_arg {
  const char *type;
  const void *object;
  unsigned flags;
} alb_event_arg;

/* Calls every handler of the event. If there is none, it costs one look-up and checks nothing;
   else a type that is unknown or not exposed is an error. Names with a colon are the mods' own. */
ALB_API alb_status alb_mods_emit(alb_mods *mods, const char *event, const alb_event_arg *args,
                                 size_t count, alb_error *error);

/* Names an event that the game sends, after alb_mods_expose and before any load. Once there is one,
   mod.on refuses all others. `parameters` is as "Enemy victim, int damage", with the types of
   alb_event_arg. It and `doc` may be NULL. */
ALB_API alb_status alb_mods_declare_event(alb_mods *mods, const char *name, const char *parameters,
                                          const char *doc, alb_error *error);

/* Describes exactly what mods see, in a folder that exists: MODULE.d.lua and mod-host.d.lua for
   lua-language-server, and reference.md. */
ALB_API alb_status alb_mods_write_stubs(alb_mods *mods, const char *folder, alb_error *error);

/* ---- Saving ---- */

/* The game time and each mod's state, as ASCII text, or NULL. The same state gives the same text,
   which is valid until the next save. Between calls. */
ALB_API const char *alb_mods_save(alb_mods *mods, alb_error *error);

/* Starts every mod anew from such a text; NULL or "" means a new game. Call it once the game's own
   objects are loaded, before or after alb_mods_load. A failure changes nothing. Between calls. */
ALB_API alb_status alb_mods_restore(alb_mods *mods, const char *text, alb_error *error);

#ifdef __cplusplus
}
#endif

#endif
