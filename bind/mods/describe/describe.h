/* Tells modders what the game gives them: its events, and stubs and a reference of what mods see.
 */
#ifndef ALBEDO_BIND_MODS_DESCRIBE_DESCRIBE_H
#define ALBEDO_BIND_MODS_DESCRIBE_DESCRIBE_H

#include "bind/mods/host.h"

/* ---- declared.c ---- */

typedef struct declared_event {
  const char *name, *doc;
  size_t count;
  struct {
    const char *type, *name;
  } params[MAX_BORROWED];
} declared_event;

/* Raises if the game has declared its events, and this is none of them. */
void alb_require_event(lua_State *L, const char *event);

/* ---- types.c: each adds a type as lua-language-server writes it ---- */

/* `field` has the annotations, or is NULL. `is_input` is for what a mod gives the game. */
/* Writes the first `length` bytes of a C++ name as a name of LuaLS, with dots for `::`. */
void alb_put_dotted(alb_text *out, const char *name, size_t length);
void alb_put_script_type(alb_text *out, const alb_type *type, const alb_field *field,
                         bool is_input);
void alb_put_function_type(alb_text *out, const alb_type *signature, bool is_callback);

bool alb_is_lua_name(const char *name);

#endif
