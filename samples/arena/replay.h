/* The HTML replay. What engine_draw and engine_plot are given goes down a pipe to replay.lua,
   which hands it to the writer that scenes use. */
#ifndef ARENA_REPLAY_H
#define ARENA_REPLAY_H

#include <stdbool.h>

/* These two return false after a message on standard error. */
bool replay_start(const char *path);
bool replay_finish(void);

void replay_end_frame(double seconds);

#endif
