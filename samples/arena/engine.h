/* What the executable offers to the gameplay library, beside the functions of Albedo and of the
   sandbox. None of it is reflected. */
#ifndef ARENA_ENGINE_H
#define ARENA_ENGINE_H

#include <albedo/mods.h>

#include "sandbox.h"

#pragma GCC visibility push(default)

alb_registry *engine_registry(void);

/* A world to work out one step in. It outlasts reloads, and is no part of a saved game. */
World *engine_world(void);

/* Tells the mods of an event: EMIT("wave", {.type = "int", .object = &number}). */
#define EMIT(event, ...)                             \
  engine_emit(event, (alb_event_arg[]){__VA_ARGS__}, \
              sizeof((alb_event_arg[]){__VA_ARGS__}) / sizeof(alb_event_arg))
void engine_emit(const char *event, const alb_event_arg *args, size_t count);

/* These add to the present frame of the replay. */
void engine_draw(uint64_t id, const Body *body, const float color[3]);
void engine_plot(const char *name, double value);

#pragma GCC visibility pop

#endif
