/* The subcommands that the `albedo` command runs itself. */
#ifndef ALBEDO_CLI_HOST_H
#define ALBEDO_CLI_HOST_H

#include "bind/object/stack.h"
#include "platform.h"

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef struct Invocation {
  int argc;
  char **argv; /* argv[1] is the subcommand */
  char executable[PLATFORM_PATH_MAX];
  char prefix[PLATFORM_PATH_MAX]; /* the folder that holds bin/, lib/ and share/ */
} Invocation;

/* Each returns the exit status. */

/* Runs the file argv[2], or standard input for "-", with the arguments that follow. */
int host_run_script(const Invocation *invocation);

/* Calls `require("albedo.SUBCOMMAND").main(arguments)`. */
int host_run_tool(const Invocation *invocation);

/* Shows a binary file as JSON. A path of "-" is standard input. */
int dump_file(const char *path);

/* The C side of `albedo repl`: two modules that are private to its scripts. */
int repl_open_registry(lua_State *L);
int repl_open_terminal(lua_State *L);

#endif
