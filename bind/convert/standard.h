/* The types of C++'s standard library, as scripts see them.

   A script never holds the userdata for such a value, which is its *wrapper*. It gets what that
   stands for: a string, a sequence, an optional's value, a smart pointer's object or a function. */
#ifndef ALBEDO_BIND_CONVERT_STANDARD_H
#define ALBEDO_BIND_CONVERT_STANDARD_H

#include "bind/convert/convert.h"
#include "reflect/object/standard.h"

static inline bool is_wrapper(const object *o) {
  return o && !is_array(o) && o->class->type->standard;
}

/* ---- standard.c ---- */

/* Pushes the wrapper for a place. */
void alb_push_wrapper(lua_State *L, target to, const error_path *where);
void alb_push_std_text(lua_State *L, const alb_type *type, const void *at);
void alb_store_standard(lua_State *L, target to, int value, const error_path *where);

/* Pushes a value that a table or another value fills. No script sees it, so a mod may make it. */
object *alb_stage_standard(lua_State *L, context *ctx, int value, const error_path *where);

/* Whether the path leads to an argument, or into the standard types in one, that C++ does not keep.
 */
bool alb_is_passed_only(const error_path *where);

/* How well the Lua value suits a parameter of this type: 0 is best, and -1 not at all. */
int alb_rank_standard(lua_State *L, int value, const alb_type *type);

/* ---- std_list.c ---- */

void alb_store_std_list(lua_State *L, target to, int value, const error_path *where);

/* The wrapper of the sequence or map at `index`, if it has this type; else NULL. */
object *alb_wrapper_of(lua_State *L, int index, const alb_type *type);

/* Replaces what a table holds with the elements of the wrapper at `list`. */
void alb_copy_to_table(lua_State *L, int table, int list);

/* ---- smart_pointer.c ---- */

/* Replaces the wrapper on top with its object, or with nil. */
void alb_unwrap_pointer(lua_State *L);

/* Pushes a wrapper of the path's type that owns the object at `value`. A unique one may be the
   wrapper that owned it before. The script still has the object afterwards, unless it was a value.
 */
object *alb_push_owner(lua_State *L, context *ctx, int value, const error_path *where);

void alb_store_smart_pointer(lua_State *L, target to, int value, const error_path *where);

/* Call it before a wrapper that alb_push_owner gave may lose the object at `value`. */
void alb_check_handover(lua_State *L, int value, const error_path *where);

/* Ends an object for scripts, once C++ has taken it from them. It raises nothing. */
void alb_end_handed_over(context *ctx, alb_value object);

/* ---- replace.c ---- */

/* As alb_construct_from, but it always gives a value, which alb_end_moved_value can end. */
object *alb_stage_for_move(lua_State *L, context *ctx, int index, const error_path *where);

/* ---- bind/call/std_function.c ---- */

void alb_unwrap_function(lua_State *L); /* replaces the wrapper on top */
void alb_store_function(lua_State *L, target to, int value, const error_path *where);

#endif
