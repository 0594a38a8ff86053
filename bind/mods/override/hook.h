/* Overrides. An overridden field holds the closure of a *hook*. The hook runs the highest of its
   *layers*, each of which is one mod's function. Below the lowest is the game's own function, the
   closure's fallback.

   The game may have copied the pointer, so a hook is never freed while the host lives. With no
   layers it only calls its fallback. reuse.c says when it can have layers again. */
#ifndef ALBEDO_BIND_MODS_OVERRIDE_HOOK_H
#define ALBEDO_BIND_MODS_OVERRIDE_HOOK_H

#include "bind/mods/host.h"

typedef struct hook {
  alb_watch object;  /* in the registry: the struct that declares the field */
  alb_watch by_code; /* in `hooks` */
  alb_watch spare;   /* in `spare_hooks`, once its struct has ended */
  alb_mods *host;
  alb_closure *closure;
  const alb_type *record;
  const alb_field *field;    /* NULL if a native reload took it away */
  struct hook_link *link;    /* while it is in its field */
  struct field_calls *calls; /* NULL if no call says which struct it is for */
  struct layer *layers;      /* highest first */
  uint64_t floor;            /* less than every layer's rank */
  size_t retired_in;         /* the frame in which it became a spare */
  atomic_bool was_called;    /* after that, which shows that the game has a copy */
  bool loose;                /* the struct may move unannounced, so its field is not restored */
  bool is_reused;            /* it has been another struct's */
} hook;

typedef struct layer {
  registration registration;
  hook *hook;
  struct layer *below;
  uint64_t rank;
  bool wraps; /* it came from mod.override, not from an assignment */
} layer;

/* ---- hook.c ---- */

hook *alb_hook_with_code(const alb_mods *host, const void *code);

/* The game's function behind a pointer, which may be a hook's. */
void *alb_original(const alb_mods *host, const void *pointer);

/* The highest layer of a live instance, among those up to this rank; or NULL. */
const layer *alb_live_layer(const hook *self, uint64_t rank);

/* The hook that is in the field of the struct at `record`, or NULL. */
hook *alb_hook_in(const alb_mods *host, char *record, const alb_field *field);

/* As alb_hook_in, but installs a hook if there is none. The caller must add a layer at once. */
hook *alb_install_hook(alb_mods *host, char *record, const alb_field *field, alb_error *error);
void alb_add_layer(hook *self, layer *added);

void alb_refresh_hooks(alb_mods *host); /* after a native reload */
void alb_free_hooks(alb_mods *host);

/* ---- reuse.c ---- */

uint64_t alb_field_id(const alb_field *field); /* it stays the same over a native reload */

typedef struct field_calls field_calls;

/* Finds the record for a new hook's `calls`. It leaves `out` alone if the field's function does not
   take its struct first. It gives false if memory runs out. */
bool alb_find_field_calls(alb_mods *host, const alb_field *field, field_calls **out);

/* Whether the hook's layers may take this call. Another struct's stale copy may have made it. */
bool alb_accepts_call(const hook *self, void *const *args);

void alb_make_spare(hook *self);
void alb_relist_spare(hook *self); /* its field or its fallback has changed */
hook *alb_take_spare(alb_mods *host, const alb_field *field, const void *fallback);
void alb_free_field_calls(alb_mods *host);

static inline void *alb_fallback_of(const hook *self) {
  return alb_load_pointer(&self->closure->fallback);
}

/* ---- override.c ---- */

int alb_mod_override(lua_State *L);
void alb_assign_override(lua_State *L, object_offset at, int value, const error_path *where);
bool alb_push_overridden(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                         int holder);

/* ---- dispatch.c: calls down through the layers ---- */

/* A user value, beside a callback's: `earlier` if the layer wraps, else what the mod assigned. */
enum { LAYER_EARLIER = 2, LAYER_ASSIGNED = LAYER_EARLIER };

void alb_enter_hook(alb_closure *closure, void *result, void *const *args);

/* Pushes a function that calls the layers up to this rank. `holder` is the struct, or 0. */
void alb_push_earlier(lua_State *L, hook *self, int holder, uint64_t rank);

#endif
