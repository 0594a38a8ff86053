/* Objects of C++ classes: their constructors, their bases and their dynamic types. */
#ifndef ALBEDO_BIND_CONVERT_CLASSES_H
#define ALBEDO_BIND_CONVERT_CLASSES_H

#include "bind/object/link.h"

/* A vector or a matrix: it holds no pointer, and has no destructor and no virtual method. */
static inline bool alb_is_simple_value(const alb_type *type) {
  unsigned delicate =
      ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_HANDLE | ALB_TRAIT_RESOURCE;
  return alb_is_record(type) && !(type->traits & delicate) && !type->derived_size &&
         !alb_why_unclonable(type);
}

/* ---- constructors.c ---- */

/* NULL if the type lists no constructor. */
struct overload_set *alb_constructors_of(lua_State *L, klass *class);
bool alb_has_constructors(lua_State *L, context *ctx, const alb_type *type);

/* As alb_construct, for a class that has constructors. */
object *alb_construct_class(lua_State *L, context *ctx, int first, int count,
                            const error_path *where);

/* Whether a table could make a struct or a class. It is judged only by its keys, or by how its list
   fits the constructors. */
bool alb_table_makes(lua_State *L, context *ctx, int table, const alb_type *type);

/* ---- bases.c ---- */

/* Pushes the object at `index`, or else a view of its `base` if that lies further in. */
object *alb_push_as_base(lua_State *L, int index, const alb_type *base);

/* Pushes a view of the virtual base that has a field of this name, if there is one. */
bool alb_push_virtual_base(lua_State *L, int index, const char *field);

/* As alb_dynamic_type, but a mod gets only a class that it sees. */
alb_value alb_shown_dynamic_type(const context *ctx, const alb_type *type, void *address);

/* Pushes the object that Lua owns and that has this base here, if the pointer may stand for it. */
bool alb_push_owned_whole(lua_State *L, context *ctx, const alb_type *base, const void *address,
                          unsigned flags);

#endif
