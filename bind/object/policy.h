/* What an untrusted state, which is a mod's, may see and do. Other states have no policy. The fast
   paths never ask it, because they use only what the general paths have allowed and cached. */
#ifndef ALBEDO_BIND_OBJECT_POLICY_H
#define ALBEDO_BIND_OBJECT_POLICY_H

#include "bind/object/link.h"
#include "reflect/object/ffi.h"

typedef struct policy {
  bool (*shows)(const context *ctx, alb_symbol_kind kind, const void *item);
  bool (*shows_field)(const context *ctx, const alb_field *field);

  /* Raises an error that says why the item is not shown. */
  void (*refuse)(lua_State *L, const context *ctx, alb_symbol_kind kind, const void *item);
  void (*refuse_field)(lua_State *L, const context *ctx, const alb_field *field);

  /* The type to give an object that is declared as `base`. */
  const alb_type *(*type_at)(const context *ctx, const alb_type *base, const void *address);

  /* The first raises unless the script may make, copy or replace a whole value of the path's type.
     The second raises unless C may keep the value at `index`. */
  void (*require_plain)(lua_State *L, const context *ctx, const error_path *where);
  void (*require_keepable)(lua_State *L, const context *ctx, int index, const error_path *where);

  /* Each may raise. It returns false to leave the work to its caller. */
  bool (*store_pointer)(lua_State *L, context *ctx, target to, int value, const error_path *where);
  bool (*push_function)(lua_State *L, context *ctx, const alb_type *signature, const void *pointer,
                        int holder);
  bool (*push_object)(lua_State *L, context *ctx, const alb_type *type, const void *address,
                      unsigned flags);

  /* As alb_push_kept_object, but for an object that has an id it pushes the handle. */
  object *(*push_kept)(lua_State *L, context *ctx, const alb_type *type, const void *address,
                       unsigned flags);

  /* As alb_in_use, for calls that this state did not make. */
  bool (*in_use)(const context *ctx, const void *start, size_t size);

  alb_closure_handler run_callback;

  /* The state's limits. Each is the function of bind/mods/jail/jail.h that has the same name. */
  void (*charge)(lua_State *L, size_t work);
  void (*claim_growth)(lua_State *L, size_t old_size, size_t new_size);
  bool (*exempt)(lua_State *L, bool is_exempt);
  const char *(*tostring)(lua_State *L, int index, size_t *length);
  bool (*hides_addresses)(lua_State *L);
} policy;

static inline bool alb_shows(const context *ctx, alb_symbol_kind kind, const void *item) {
  return !ctx->policy || ctx->policy->shows(ctx, kind, item);
}

static inline void alb_require_shown(lua_State *L, const context *ctx, alb_symbol_kind kind,
                                     const void *item) {
  if (!alb_shows(ctx, kind, item)) ctx->policy->refuse(L, ctx, kind, item);
}

static inline bool alb_shows_field(const context *ctx, const alb_field *field) {
  return !ctx->policy || ctx->policy->shows_field(ctx, field);
}

static inline void alb_require_field(lua_State *L, const context *ctx, const alb_field *field) {
  if (!alb_shows_field(ctx, field)) ctx->policy->refuse_field(L, ctx, field);
}

static inline void alb_require_plain(lua_State *L, const context *ctx, const error_path *where) {
  if (ctx->policy) ctx->policy->require_plain(L, ctx, where);
}

enum { VALUE_WORK = 16 }; /* the instructions that converting one value counts as */

/* Call it in each loop whose length a script decides. It raises if the script is over budget. */
static inline void alb_charge(lua_State *L, const context *ctx, size_t work) {
  if (ctx->policy) ctx->policy->charge(L, work);
}

/* Call it before a container grows for a script. It raises if that is over the memory cap. */
static inline void alb_claim_growth(lua_State *L, const context *ctx, size_t old_size,
                                    size_t new_size) {
  if (ctx->policy) ctx->policy->claim_growth(L, old_size, new_size);
}

#endif
