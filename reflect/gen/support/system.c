#undef _GNU_SOURCE
#define _GNU_SOURCE /* for dladdr */

#include "reflect/gen/support/system.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reflect/gen/support/text.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

static const char *scratch_folder;
static List scratch_files;

_Noreturn static void die_of(const char *action, const char *path) {
  die(EXIT_FAILURE, "cannot %s %s: %s", action, path, strerror(errno));
}

const char *real_path(const char *path) {
  char buffer[PATH_MAX];
  return realpath(path, buffer) ? format("%s", buffer) : NULL;
}

bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return ".";
  return slash == path ? "/" : slice(path, (size_t)(slash - path));
}

const char *path_within(const char *folder, const char *path) {
  size_t length = equal(folder, "/") ? 0 : strlen(folder);
  return starts_with(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_from(const char *folder, const char *path) {
  Text up = {0};
  for (; !path_within(folder, path); folder = folder_of(folder)) text_add(&up, "../");
  return format("%s%s", text_string(&up), path_within(folder, path));
}

const char *installed(const char *path) {
  const char *self = real_path("/proc/self/exe");
  if (!self) die_of("find", "the generator's own folder");
  return format("%s/%s", folder_of(folder_of(folder_of(self))), path);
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

void make_folders(const char *path) {
  if (real_path(path)) return;
  if (!equal(folder_of(path), path)) make_folders(folder_of(path));
  if (mkdir(path, 0777) != 0 && errno != EEXIST) die_of("create", path);
}

void remove_scratch(void) {
  for (size_t i = 0; i < scratch_files.count; i++) unlink(scratch_files.items[i]);
  if (scratch_folder) rmdir(scratch_folder);
  scratch_folder = NULL;
  scratch_files.count = 0;
}

static void remove_scratch_and_stop(int number) {
  remove_scratch();
  signal(number, SIG_DFL);
  raise(number);
}

const char *scratch_path(const char *folder, const char *name) {
  if (!scratch_folder) {
    scratch_folder = mkdtemp((char *)format("%s/.albedo-XXXXXX", folder));
    if (!scratch_folder) die_of("write in", folder);
    atexit(remove_scratch);
    signal(SIGINT, remove_scratch_and_stop);
    signal(SIGTERM, remove_scratch_and_stop);
  }
  const char *path = format("%s/%s", scratch_folder, name);
  list_add(&scratch_files, path);
  return path;
}

void write_file(const char *path, const char *content) {
  FILE *file = fopen(path, "wb");
  if (!file) die_of("write", path);
  bool written = fputs(content, file) >= 0;
  if (fclose(file) != 0 || !written) die_of("write", path);
}

void move_file(const char *from, const char *to) {
  if (rename(from, to) != 0) die_of("write", to);
}

static const char *read_to_end(int descriptor) {
  Text text = {0};
  char buffer[4096];
  for (ssize_t length; (length = read(descriptor, buffer, sizeof buffer)) > 0;)
    text_add_bytes(&text, buffer, (size_t)length);
  return text_string(&text);
}

const char *read_text(const char *path) {
  int descriptor = open(path, O_RDONLY);
  if (descriptor < 0) die_of("read", path);
  const char *text = read_to_end(descriptor);
  close(descriptor);
  return starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

static bool run_from(const List *command, FILE *input, const char **output, const char **errors) {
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
  if (captured) *captured = read_to_end(ends[0]);
  close(ends[0]);
  int status;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool run(const List *command, const char **output, const char **errors) {
  return run_from(command, NULL, output, errors);
}

bool run_on(const List *command, const char *input, const char **messages) {
  FILE *file = tmpfile();
  if (!file || fputs(input, file) < 0 || fseek(file, 0, SEEK_SET) != 0)
    die_of("write", "a temporary file");
  bool succeeded = run_from(command, file, messages, messages);
  fclose(file);
  return succeeded;
}

List split_command(const char *line) {
  List words = {0};
  Text word = {0};
  char quote = 0;
  for (const char *at = line; *at; at++) {
    if (!quote && isspace((unsigned char)*at)) {
      if (word.length) list_add(&words, word.bytes);
      word = (Text){0};
    } else if (*at == quote) {
      quote = 0;
    } else if (!quote && (*at == '"' || *at == '\'')) {
      quote = *at;
    } else {
      if (*at == '\\' && quote != '\'' && at[1]) at++;
      text_add_bytes(&word, at, 1);
    }
  }
  if (word.length) list_add(&words, word.bytes);
  return words;
}

List command_from(const char *variable, const char *fallback) {
  const char *line = getenv(variable);
  List command = split_command(line ? line : "");
  if (!command.count) list_add(&command, fallback);
  return command;
}
