#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FRAMES = 3600 };

static const char help[] =
    "usage: arena [OPTION...]\n"
    "\n"
    "A hero plays by itself against waves of monsters, at 60 frames to a second of game time.\n"
    "The same options give the same game.\n"
    "\n"
    "  --frames N        play N frames (default: 3600, or no end with --inspect)\n"
    "  --seed N          start a new game from this seed (default: 1)\n"
    "  --mods DIR        load every mod in this folder\n"
    "  --load FILE       go on with a saved game\n"
    "  --save FILE       save the game at the end; as JSON if the name ends in .json\n"
    "  --replay FILE     write the game as an HTML page\n"
    "  --inspect         run in real time, print the inspector's address, and reload the mods\n"
    "                    and the gameplay library when they change\n"
    "  --port N          the inspector's port (default: any that is free)\n"
    "  --fast            with --inspect, do not wait for real time\n"
    "  --library FILE    take the gameplay from this library\n"
    "  --tuning FILE     merge this JSON into the game, and with --inspect again when it changes\n"
    "  --help            show this\n";

static const struct option known[] = {{"frames", required_argument, NULL, 'n'},
                                      {"seed", required_argument, NULL, 's'},
                                      {"mods", required_argument, NULL, 'm'},
                                      {"load", required_argument, NULL, 'l'},
                                      {"save", required_argument, NULL, 'w'},
                                      {"replay", required_argument, NULL, 'r'},
                                      {"inspect", no_argument, NULL, 'i'},
                                      {"port", required_argument, NULL, 'p'},
                                      {"fast", no_argument, NULL, 'f'},
                                      {"library", required_argument, NULL, 'g'},
                                      {"tuning", required_argument, NULL, 't'},
                                      {"help", no_argument, NULL, 'h'},
                                      {NULL, 0, NULL, 0}};

static _Noreturn void refuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("arena: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputs("\nTry 'arena --help'.\n", stderr);
  exit(EXIT_USAGE);
}

static uint64_t number(const char *option, uint64_t most) {
  errno = 0;
  uint64_t value = strtoull(optarg, NULL, 10);
  bool is_digits = *optarg && !optarg[strspn(optarg, "0123456789")];
  if (!is_digits || errno || value > most)
    refuse("--%s takes a whole number from 0 to %" PRIu64 ", not '%s'", option, most, optarg);
  return value;
}

static const char *path(const char *option) {
  if (!*optarg) refuse("--%s takes a path, but it is empty", option);
  return optarg;
}

static void take(Options *options, const struct option *option) {
  const char *name = option->name;
  switch (option->val) {
  case 'n': options->frames = number(name, UINT64_MAX); break;
  case 's': options->seed = number(name, UINT64_MAX); break;
  case 'p': options->port = number(name, UINT16_MAX); break;
  case 'm': options->mods = path(name); break;
  case 'l': options->load = path(name); break;
  case 'w': options->save = path(name); break;
  case 'r': options->replay = path(name); break;
  case 'g': options->library = path(name); break;
  case 't': options->tuning = path(name); break;
  case 'i': options->inspect = true; break;
  case 'f': options->fast = true; break;
  default: fputs(help, stdout); exit(EXIT_SUCCESS);
  }
}

Options options_parse(int argc, char **argv) {
  Options options = {.seed = 1};
  bool given[128] = {false};
  while (optind < argc) {
    const char *word = argv[optind];
    int index = 0, code = getopt_long(argc, argv, "+:", known, &index);
    if (code == -1 && optind == argc) break; /* a last "--" */
    if (code == -1) refuse("unexpected argument '%s'", argv[optind]);
    if (code == '?') refuse("unknown option '%s'", word);
    if (code == ':') refuse("%s needs a value", word);
    if (given[code]) refuse("--%s is given twice", known[index].name);
    given[code] = true;
    take(&options, &known[index]);
  }
  if (given['s'] && options.load) refuse("--seed starts a new game, so it cannot go with --load");
  if (given['p'] && !options.inspect) refuse("--port needs --inspect");
  if (options.fast && !options.inspect) refuse("--fast needs --inspect");
  if (!given['n']) options.frames = options.inspect ? UINT64_MAX : DEFAULT_FRAMES;
  return options;
}
