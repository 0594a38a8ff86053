#include "reflect/gen/parse/database.h"

#include <clang-c/CXCompilationDatabase.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/flags.h"
#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

#define FILE_NAME "compile_commands.json"

/* Each reason to choose a source outweighs all those after it. A shared folder counts its length.
 */
enum { IS_NAMED = 1 << 24, IS_IN_LANGUAGE = 1 << 22, HAS_SAME_STEM = 1 << 20 };

static const char *absolute(CXCompileCommand command, const char *path) {
  return is_absolute(path)
             ? path
             : format("%s/%s", take(clang_CompileCommand_getDirectory(command)), path);
}

static const char *source_of_command(CXCompileCommand command) {
  const char *path = absolute(command, take(clang_CompileCommand_getFilename(command)));
  return real_path(path) ? real_path(path) : path;
}

static const char *stem_of(const char *path) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  return slice(name, strcspn(name, "."));
}

static size_t nearness(const char *source, const char *file, bool is_cxx) {
  size_t shared = 0;
  for (size_t i = 0; source[i] && source[i] == file[i]; i++)
    if (source[i] == '/') shared = i;
  return (equal(source, file) ? IS_NAMED : 0) +
         ((is_cxx ? is_cxx_source(source) : ends_with(source, ".c")) ? IS_IN_LANGUAGE : 0) +
         (equal(stem_of(source), stem_of(file)) ? HAS_SAME_STEM : 0) + shared;
}

static CXCompileCommand nearest_command(CXCompileCommands commands, const List *files,
                                        bool is_cxx) {
  CXCompileCommand nearest = clang_CompileCommands_getCommand(commands, 0);
  const char *nearest_source = "";
  size_t best = 0;
  for (unsigned i = 0; i < clang_CompileCommands_getSize(commands); i++) {
    CXCompileCommand command = clang_CompileCommands_getCommand(commands, i);
    const char *source = source_of_command(command);
    foreach (const char, file, *files) {
      size_t score = 1 + nearness(source, real_path(file) ? real_path(file) : file, is_cxx);
      if (score < best || (score == best && strcmp(source, nearest_source) >= 0)) continue;
      best = score;
      nearest = command;
      nearest_source = source;
    }
  }
  return nearest;
}

/* A module is a shared library, whatever the source was built as. */
static bool suits_module(const char *flag) {
  return affects_meaning(flag) && !is_for_linker(flag) &&
         !is_one_of(flag, "-- -fPIE -fpie -fno-pic -fno-PIC -fno-pie -fno-PIE") &&
         !starts_with_any(flag, "--driver-mode -fmodule");
}

static bool suits_c(const char *flag) { return !is_only_for_cxx(flag); }

static void add_flags_of(List *flags, CXCompileCommand command, bool is_cxx) {
  List words = {0};
  for (unsigned i = 1; i < clang_CompileCommand_getNumArgs(command); i++)
    list_add(&words, take(clang_CompileCommand_getArg(command, i)));
  words = select_flags(&words, suits_module);
  if (!is_cxx) words = select_flags(&words, suits_c);
  foreach (const char, word, words) {
    const char *option = path_option(word);
    const char *value = takes_value(word) ? list_at(&words, ++word_index) : NULL;
    if (!option) {
      list_add(flags, word);
      if (value) list_add(flags, value);
      continue;
    }
    const char *path = value ? value : word + strlen(option);
    /* What -include names may also be on the include path. */
    if (real_path(absolute(command, path))) path = real_path(absolute(command, path));
    if (value) list_add(flags, option);
    list_add(flags, value ? path : format("%s%s", option, path));
  }
}

/* libclang takes a folder and looks for the usual name, so it is given a copy under that name. */
static CXCompilationDatabase open_database(const char *path) {
  const char *text = read_text(path);
  const char *copy = scratch_path(temporary_folder(), FILE_NAME);
  write_file(copy, text);
  CXCompilationDatabase_Error error;
  CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(folder_of(copy), &error);
  remove_scratch();
  if (!database) die(EXIT_FAILURE, "%s is not a JSON list of compile commands", path);
  return database;
}

void add_database_flags(List *flags, const char *path, const List *files, bool is_cxx) {
  CXCompilationDatabase database = open_database(path);
  CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
  if (!clang_CompileCommands_getSize(commands)) die(EXIT_FAILURE, "%s lists no command", path);
  add_flags_of(flags, nearest_command(commands, files, is_cxx), is_cxx);
  clang_CompileCommands_dispose(commands);
  clang_CompilationDatabase_dispose(database);
}
