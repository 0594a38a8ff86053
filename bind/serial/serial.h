/* Saving and loading for scripts. */
#ifndef ALBEDO_BIND_SERIAL_SERIAL_H
#define ALBEDO_BIND_SERIAL_SERIAL_H

#include "bind/api/api.h"

/* Adds encode, decode, save, load, map and unmap to the `albedo` table on top. */
void alb_add_saving(lua_State *L, context *ctx);

#endif
