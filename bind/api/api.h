/* What scripts and hosts call: the `albedo` table, modules, types, and the opening of a state. */
#ifndef ALBEDO_BIND_API_API_H
#define ALBEDO_BIND_API_API_H

#include "bind/meta/meta.h"

/* ---- open.c and host.c ---- */

/* The optional features of a state. The opener names them, so that a host links only those. */
typedef struct state_features {
  void (*add_functions)(lua_State *L, context *ctx); /* to the `albedo` table on top; or NULL */
  const struct alb_participant *participant;         /* NULL refuses every native reload */
} state_features;

/* Makes the context and pushes the `albedo` table. A NULL registry means a new one. */
void alb_open_context(lua_State *L, alb_registry *registry, const state_features *features);

/* As alb_lua_open, with these features. */
alb_status alb_open_state(lua_State *L, alb_registry *registry, const state_features *features,
                          alb_error *error);

/* ---- The parts of the API ---- */

void alb_open_types(lua_State *L, context *ctx);
void alb_open_modules(lua_State *L, context *ctx);
void alb_push_library(lua_State *L, context *ctx);

/* library.c: the first argument, a type or its name as C would write it. */
const alb_type *alb_check_type(lua_State *L, const char *function);

/* module.c: false, with nothing pushed, if there is no such module. */
bool alb_push_module(lua_State *L, context *ctx, const char *name);

/* Pushing gives false if the value may change, and so must not be cached. Assigning takes the name
   and the value at indices 2 and 3, and `scope` is for its message. */
bool alb_push_symbol(lua_State *L, context *ctx, const alb_module *module, alb_symbol symbol);
void alb_assign_symbol(lua_State *L, context *ctx, const alb_module *module, alb_symbol symbol,
                       const char *scope);
void alb_require_symbol_shown(lua_State *L, const context *ctx, const alb_module *module,
                              alb_symbol symbol);
bool alb_is_constructor(const alb_module *module, alb_symbol symbol);

/* statics.c: the name is at index 2, and a value at 3. False if the class has no such member. */
bool alb_push_static(lua_State *L, context *ctx, const alb_type *type);
bool alb_assign_static(lua_State *L, context *ctx, const alb_type *type);

int alb_subclass(lua_State *L); /* subclass.c */

/* type.c */
void alb_push_type(lua_State *L, context *ctx, const alb_type *type);
int alb_new_of_type(lua_State *L, context *ctx, const alb_type *type, int first);

/* fields.c: pushes the list that albedo.fields gives. */
void alb_push_fields(lua_State *L, context *ctx, const alb_type *type);
void alb_push_attributes(lua_State *L, const alb_attributes *attributes);

/* ---- bulk.c ---- */

int alb_gather(lua_State *L);
int alb_scatter(lua_State *L);

#endif
