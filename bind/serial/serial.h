/* Saving and loading for scripts. */
#ifndef ALBEDO_BIND_SERIAL_SERIAL_H
#define ALBEDO_BIND_SERIAL_SERIAL_H

#include "bind/object/context.h"

int alb_library_encode(lua_State *L);
int alb_library_decode(lua_State *L);
int alb_library_save(lua_State *L);
int alb_library_load(lua_State *L);

/* library.c: the first argument, a type or its name as C would write it. */
const alb_type *alb_check_type(lua_State *L, const char *function);

#endif
