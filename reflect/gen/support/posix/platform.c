#undef _GNU_SOURCE
#define _GNU_SOURCE 1 /* for dladdr */

#include "reflect/gen/support/platform.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "reflect/gen/support/text.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

bool is_separator(char c) { return c == '/'; }
bool is_absolute(const char *path) { return *path == '/'; }

const char *real_path(const char *path) {
  char buffer[PATH_MAX];
  return realpath(path, buffer) ? format("%s", buffer) : NULL;
}

bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *own_executable(void) {
#ifdef __APPLE__
  char given[PATH_MAX];
  return _NSGetExecutablePath(given, &(uint32_t){sizeof given}) ? NULL : real_path(given);
#else
  return real_path("/proc/self/exe");
#endif
}

const char *temporary_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

const char *library_with(const char *symbol) {
  Dl_info found;
  void *address = dlsym(RTLD_DEFAULT, symbol);
  return address && dladdr(address, &found) ? real_path(found.dli_fname) : NULL;
}

List matching_paths(const char *folder, const char *pattern) {
  Text whole = {0};
  for (const char *at = folder; *at; at++)
    text_add(&whole, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
  List paths = {0};
  glob_t found;
  if (glob(format("%s/%s", text_string(&whole), pattern), 0, NULL, &found) != 0) return paths;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *path = real_path(found.gl_pathv[i]);
    if (path) list_add(&paths, path);
  }
  globfree(&found);
  return paths;
}

void make_link(const char *target, const char *path) {
  unlink(path);
  if (symlink(target, path) != 0) die_of("write", path);
}

void move_file(const char *from, const char *to) {
  if (rename(from, to) != 0) die_of("write", to);
}

bool make_folder(const char *path) { return mkdir(path, 0777) == 0; }

const char *make_unique_folder(const char *start) {
  return mkdtemp((char *)format("%sXXXXXX", start));
}

void remove_file(const char *path) { unlink(path); }
void remove_folder(const char *path) { rmdir(path); }
FILE *temporary_file(void) { return tmpfile(); }

bool run_from(const List *command, FILE *input, const char **output, const char **errors) {
  char **argv = allocate((command->count + 1) * sizeof(char *));
  for (size_t i = 0; i < command->count; i++) argv[i] = command->items[i];
  const char **captured = output ? output : errors;
  int ends[2];
  if (pipe(ends) != 0) die_of("run", argv[0]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input) posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  if (output) posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (errors) posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addclose(&actions, ends[1]);
  setenv("LC_ALL", "C", 1); /* the linker's messages get read */
  pid_t child;
  int failure = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure) die(EXIT_FAILURE, "cannot run %s: %s", argv[0], strerror(failure));

  close(ends[1]);
  FILE *stream = fdopen(ends[0], "r");
  if (!stream) die_of("run", argv[0]);
  if (captured)
    *captured = read_to_end(stream);
  else
    fclose(stream);
  int status;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
