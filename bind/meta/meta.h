/* The metamethods of objects. */
#ifndef ALBEDO_BIND_META_META_H
#define ALBEDO_BIND_META_META_H

#include "bind/call/call.h"

/* Each adds its metamethods to the table on top. */
void alb_set_record_metamethods(lua_State *L, const klass *class);
void alb_set_array_metamethods(lua_State *L);
void alb_set_operator_metamethods(lua_State *L, context *ctx, bool for_arrays);

/* record.c: does the work of __newindex, if its object is from a `live` property. */
bool alb_newindex_live(lua_State *L);

int alb_tuple_length(lua_State *L); /* record.c: __len of a pair or a tuple */
int alb_index_hot(lua_State *L);    /* record.c: for what a hot object's cache lacks */

/* ---- cxx_operator.c ---- */

void alb_set_class_metamethods(lua_State *L, context *ctx);

/* These do the work of __index and __newindex for a key that is no member of a C++ class: a field
   of a virtual base, or operator[]. They give false if it is neither. */
bool alb_index_class(lua_State *L);
bool alb_newindex_class(lua_State *L);

/* ---- map.c: the metamethods of an array that is a map ---- */

int alb_index_map(lua_State *L);
int alb_newindex_map(lua_State *L);
int alb_pairs_map(lua_State *L);

/* ---- format.c and compare.c ---- */

int alb_object_tostring(lua_State *L);
void alb_push_totable(lua_State *L, int index);
bool alb_same_contents(lua_State *L, int a, int b);
bool alb_same_object(object *a, object *b);

#endif
