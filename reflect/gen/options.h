/* The command line of `albedo gen` and `albedo build`. */
#ifndef GEN_OPTIONS_H
#define GEN_OPTIONS_H

#include "reflect/gen/compiler.h"

typedef struct Header {
  const char *given;    /* as on the command line */
  const char *path;     /* real */
  const char *searched; /* its name on the include path, or NULL to reach it by its path */
  const char *output;   /* its name among the outputs, if the generator writes it; or NULL */
} Header;

#define RECOVERED_SUFFIX "_library.h" /* of the header that --debug-info writes */

typedef struct Options {
  bool builds;
  bool writes_markdown;
  bool allows_undefined;
  const char *database; /* of compile commands, or NULL */
  const char *library;  /* of --debug-info, or NULL */
  const char *build_id; /* of that: "" if it has none */
  const char *name;
  const char *folder;
  const char *depfile; /* or NULL */
  const char *suggest; /* the rules file to draft, or NULL */
  List headers;        /* of Header */
  List rules;          /* the paths of rules files */
  List sources;        /* C and C++ files */
  List compile_flags;  /* the flags, less those that only a linker takes */
  List link_flags;     /* all the flags */
  const Compiler *compiler;
} Options;

/* Exits after --help, and on wrong usage. */
Options read_options(int argc, char **argv);

/* The lines that include the headers from a file in `folder`: a real path, or NULL for here. */
const char *include_lines(const Options *options, const char *folder);

#endif
