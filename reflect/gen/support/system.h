/* Paths, files and processes: the generator's platform calls. */
#ifndef GEN_SYSTEM_H
#define GEN_SYSTEM_H

#include "reflect/gen/support/base.h"

/* NULL if there is no such file. On every system, it has `/` between folders. */
const char *real_path(const char *path);

bool is_absolute(const char *path);
bool is_file(const char *path);
const char *folder_of(const char *path);

/* These take real paths. The first gives NULL for a path that is outside the folder. */
const char *path_within(const char *folder, const char *path);
const char *path_from(const char *folder, const char *path);

/* A path under the prefix that holds libexec/albedo/albedo-gen. */
const char *installed(const char *path);

const char *temporary_folder(void);

/* The real path of the loaded library that defines the symbol, or NULL. */
const char *library_with(const char *symbol);

/* The real paths that a shell's pattern matches from a folder. */
List matching_paths(const char *folder, const char *pattern);

void make_link(const char *target, const char *path); /* a symbolic one, in place of any old one */
void make_folders(const char *path);

/* A path in a new hidden folder inside `folder`, both of which go when the process ends. A file
   that is finished there can be renamed into `folder` in one step. */
const char *scratch_path(const char *folder, const char *name);
void remove_scratch(void); /* early, so that the next path can be in another folder */

const char *read_text(const char *path); /* less any byte order mark */
void write_file(const char *path, const char *content);
void move_file(const char *from, const char *to);

/* Runs a program with no shell, and tells whether it succeeded. Each of `output` and `errors`,
   unless NULL, receives a stream; if both are given, `output` receives the two. */
bool run(const List *command, const char **output, const char **errors);

/* The same, with text on its standard input. `messages` receives both streams. */
bool run_on(const List *command, const char *input, const char **messages);

/* Splits at white space, honouring quotes and backslashes as a shell does, but expands nothing.
   On Windows a backslash is an ordinary character. */
List split_command(const char *line);

/* The words of the command in an environment variable, such as CC="ccache gcc". */
List command_from(const char *variable, const char *fallback);

#endif
