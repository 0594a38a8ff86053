/* What the executable offers to the gameplay library, beside the functions of Albedo and of the
   sandbox. None of it is reflected. */
#ifndef ARENA_ENGINE_H
#define ARENA_ENGINE_H

#include <albedo/reflect.h>

#include "sandbox.h"

#pragma GCC visibility push(default)

alb_registry *engine_registry(void);

/* A world to work out one step in. It outlasts reloads, and is no part of a saved game. */
World *engine_world(void);

/* Tells the mods of an event. They get `object`, whose type has the name `type`. Unless the
   factory made it, they cannot keep it. */
void engine_emit(const char *event, const char *type, void *object);

/* These add to the present frame of the replay. */
void engine_draw(uint64_t id, const Body *body, const float color[3]);
void engine_plot(const char *name, double value);

#pragma GCC visibility pop

#endif
