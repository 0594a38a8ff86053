/* What a call does only for C++. */
#ifndef ALBEDO_BIND_CALL_CXX_H
#define ALBEDO_BIND_CALL_CXX_H

#include "bind/call/call.h"

static inline bool has_flag(const call_plan *how, unsigned flag) {
  return how->function && (how->function->flags & flag);
}

/* Such a method seldom keeps an argument, so it holds one only until its next call. */
static inline bool alb_is_const_method(const call_plan *how) {
  return has_flag(how, ALB_FUNCTION_METHOD) && how->signature->fields->type->target_const;
}

/* ---- cxx.c ---- */

/* Sets the `thunk` and the `address` of a plan whose function has ALB_FUNCTION_THUNK. */
void alb_aim_at_thunk(call_plan *how);

/* Makes the innermost call raise this message when C++ returns. It raises nothing itself. */
void alb_fail_running_call(context *ctx, const char *function, const char *message);

/* The object flags that rule out the hot path for a pointer, given those that do so in C. */
unsigned alb_refused_by_cxx(const alb_field *param, unsigned refused);

/* C++ headers do not say which pointers are kept. A constructor is taken to keep each pointer that
   it gets, and any function to keep an object of a script's subclass. */
bool alb_constructor_keeps(const call_plan *how, const alb_field *param);
bool alb_is_kept_by_cxx(call *c, const alb_field *param);

/* Makes the reference on top keep alive whatever Lua owns of the method's object, at `self`. */
void alb_keep_source(lua_State *L, int self);

/* Whether the result is like an iterator, and so may point into the first argument's memory. */
bool alb_gives_iterator(const call_plan *how);

/* As alb_keep_source, for a value on top that is like an iterator. */
void alb_keep_source_of_iterator(lua_State *L, int self);

/* Replaces the reference on top, which an `owned` result gave, with one of its dynamic type. */
void alb_own_as_dynamic_type(lua_State *L);

/* ---- subclass.c ---- */

/* Makes an object of the first argument, which is a class from albedo.subclass. */
int alb_construct_derived(lua_State *L, context *ctx, const alb_function *constructor);

/* Pushes the table of the script's own fields and that of its methods, or gives false. */
bool alb_push_script_tables(lua_State *L, int index);

/* Call it when a script has set a field of such an object, which may override a method. */
void alb_note_override(lua_State *L, int index, const char *name);

/* Call it when C++ takes over an object that Lua owned. One of a subclass then stays usable until
   C++ deletes it. Gives false for any other, which the caller must end. */
bool alb_give_derived_to_cxx(lua_State *L, int index);

#endif
