/* The command line. */
#ifndef ARENA_OPTIONS_H
#define ARENA_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_USAGE = 2 };

/* A file that was not named is NULL. */
typedef struct Options {
  uint64_t frames, seed, port;
  const char *mods, *load, *save, *replay, *library, *tuning;
  bool inspect, fast;
} Options;

/* Exits after --help, and on wrong usage. */
Options options_parse(int argc, char **argv);

#endif
