/* The C side of `albedo repl`: two modules that are private to its scripts. */
#ifndef ALBEDO_CLI_REPL_H
#define ALBEDO_CLI_REPL_H

#include <lua.h>

int repl_open_registry(lua_State *L);
int repl_open_terminal(lua_State *L);

#endif
