/* The executable's side of the game. It never includes game.h, whose structs may change while it
   runs: it finds the game as a root, and calls the library's functions by name.

   A failure here is fatal. It is reported on standard error, and the exit status is 1. */
#ifndef ARENA_HOST_H
#define ARENA_HOST_H

#include <albedo/reflect.h>

#include "options.h"

/* ---- host.c ---- */

/* Loads the library, starts or loads a game, and starts the mods and the inspector. */
void host_open(const Options *options);
void host_close(void);

/* Answers the inspector, and plays one frame unless that has paused the game. Tells if it did. */
bool host_frame(void);

/* Takes up changes to the library, the mods and the tuning file. */
void host_reload(void);

/* Of all that a saved game holds, but for the mods' own state. */
uint64_t host_hash(void);
void host_save(const char *path);

/* Calls one of the library's functions with the game, and with `argument` unless it is all zero. */
void host_call(const char *function, alb_value argument, alb_value result);

/* An argument or a result: host_value("double", &seconds). */
alb_value host_value(const char *type, void *address);

/* Where a field of an object is. It must have the type that C spells as `spelling`. */
void *host_field(alb_value object, const char *name, const char *spelling);

/* Ends the process with the message of `problem`, unless `ok`. */
void host_check(bool ok, const alb_error *problem);

#define NO_VALUE ((alb_value){NULL, NULL})

/* ---- modding.c ---- */

/* A mod host that is set up for this game, and has loaded nothing yet. */
struct alb_mods *modding_create(uint64_t seed);

#endif
