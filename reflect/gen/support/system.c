#include "reflect/gen/support/system.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/support/platform.h"
#include "reflect/gen/support/text.h"

static const char *scratch_folder;
static List scratch_files;

_Noreturn void die_of(const char *action, const char *path) {
  die(EXIT_FAILURE, "cannot %s %s: %s", action, path, strerror(errno));
}

const char *folder_of(const char *path) {
  const char *slash = NULL;
  for (const char *at = path; *at; at++)
    if (is_separator(*at)) slash = at;
  if (!slash) return ".";
  return slash == path ? "/" : slice(path, (size_t)(slash - path));
}

const char *path_within(const char *folder, const char *path) {
  size_t length = equal(folder, "/") ? 0 : strlen(folder);
  return starts_with(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

/* No relative path leads to another drive. */
const char *path_from(const char *folder, const char *path) {
  Text up = {0};
  for (; !path_within(folder, path); folder = folder_of(folder)) {
    if (!strchr(folder, '/')) return path;
    text_add(&up, "../");
  }
  return format("%s%s", text_string(&up), path_within(folder, path));
}

const char *installed(const char *path) {
  const char *self = own_executable();
  if (!self) die_of("find", "the generator's own folder");
  return format("%s/%s", folder_of(folder_of(folder_of(self))), path);
}

void make_folders(const char *path) {
  if (real_path(path)) return;
  if (!equal(folder_of(path), path)) make_folders(folder_of(path));
  if (!make_folder(path) && errno != EEXIST) die_of("create", path);
}

/* NOLINTBEGIN(bugprone-signal-handler): each is one system call, which a handler may make. */
void remove_scratch(void) {
  for (size_t i = 0; i < scratch_files.count; i++) remove_file(scratch_files.items[i]);
  if (scratch_folder) remove_folder(scratch_folder);
  scratch_folder = NULL;
  scratch_files.count = 0;
}
/* NOLINTEND(bugprone-signal-handler) */

static void remove_scratch_and_stop(int number) {
  remove_scratch();
  signal(number, SIG_DFL);
  raise(number);
}

const char *scratch_path(const char *folder, const char *name) {
  if (!scratch_folder) {
    scratch_folder = make_unique_folder(format("%s/.albedo-", folder));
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

const char *read_to_end(FILE *file) {
  Text text = {0};
  char buffer[4096];
  for (size_t length; (length = fread(buffer, 1, sizeof buffer, file));)
    text_add_bytes(&text, buffer, length);
  fclose(file);
  return text_string(&text);
}

const char *read_text(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) die_of("read", path);
  const char *text = read_to_end(file);
  return starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

bool run(const List *command, const char **output, const char **errors) {
  return run_from(command, NULL, output, errors);
}

bool run_on(const List *command, const char *input, const char **messages) {
  FILE *file = temporary_file();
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
      if (*at == '\\' && !is_separator(*at) && quote != '\'' && at[1]) at++;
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
