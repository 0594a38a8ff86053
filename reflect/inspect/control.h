/* What the Lua layer and the tests need of the inspector, beyond <albedo/inspect.h>. */
#ifndef ALBEDO_REFLECT_INSPECT_CONTROL_H
#define ALBEDO_REFLECT_INSPECT_CONTROL_H

#include "albedo/inspect.h"
#include "reflect/os/thread.h"

/* With another time limit than the usual, in seconds. */
alb_inspector *alb_inspector_start_with(alb_registry *registry,
                                        const alb_inspector_options *options, unsigned timeout,
                                        alb_error *error);

/* As alb_inspector_poll, for a further call in the same frame: it takes no sample for plots. */
size_t alb_inspector_answer(alb_inspector *inspector);

/* Sleeps until a request is waiting, or until alb_nanoseconds reaches the deadline. */
void alb_inspector_await(alb_inspector *inspector, uint64_t deadline);

#endif
