#include "reflect/gen/compiler.h"

#include <string.h>

#include "reflect/gen/flags.h"
#include "reflect/gen/support/system.h"
#include "reflect/gen/support/text.h"

/* Going through `env` makes a missing compiler only a failed command. */
static bool run_with(const Compiler *compiler, const char *environment, const List *flags,
                     const char *mode, const char *code, const char **messages) {
  List command = split(environment, ' ');
  list_extend(&command, &compiler->program);
  list_extend(&command, flags);
  list_add_words(&command, format("%s -x%s -", mode, compiler->language));
  return run_on(&command, code, messages);
}

bool run_compiler(const Compiler *compiler, const char *mode, const char *code,
                  const char **messages) {
  List flags = {0};
  list_extend(&flags, &compiler->flags);
  list_add(&flags, format("-I%s", installed("include")));
  return run_with(compiler, "env", &flags, mode, code, messages);
}

bool compiler_accepts(const Compiler *compiler, const char *code, const char **messages) {
  const char *plain = compiler->is_clang
                          ? "-ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking"
                          : "-fno-diagnostics-show-caret -ftrack-macro-expansion=0";
  return run_compiler(
      compiler,
      format("-fsyntax-only -fdiagnostics-color=never %s%s", plain, compiler->is_cxx ? " -w" : ""),
      code, messages);
}

/* The others would mix the project's own macros and folders into the answer. */
static bool is_about_target(const char *flag) {
  return !starts_with_any(flag, "-I -D -U -isystem -iquote -idirafter -include -imacros -X -Wp,");
}

static void add_folder(Compiler *compiler, const char *folder) {
  if (!folder) return;
  bool is_own = is_file(format("%s/stddef.h", folder)) && is_file(format("%s/float.h", folder)) &&
                !is_file(format("%s/stdio.h", folder));
  if (is_own)
    compiler->own_folder = folder;
  else
    list_add(&compiler->folders, folder);
}

static void add_macro(Compiler *compiler, const char *definition) {
  size_t length = identifier_length(definition);
  if (definition[length] == '(') return;
  const char *value = definition + length + (definition[length] == ' ');
  list_add(&compiler->macros, format("%.*s=%s", (int)length, definition, value));
  compiler->is_for_windows |= starts_with(definition, "_WIN32 ");
  compiler->is_clang |= starts_with(definition, "__clang__ ");
}

static void read_answer(Compiler *compiler, const char *answer) {
  List lines = split(answer, '\n');
  bool lists_folders = false;
  foreach (const char, line, lines) {
    if (starts_with(line, "#define ")) add_macro(compiler, line + strlen("#define "));
    if (starts_with(line, "Target: ")) compiler->target = line + strlen("Target: ");
    if (lists_folders && *line == ' ') add_folder(compiler, real_path(line + 1));
    if (*line != ' ') lists_folders = starts_with(line, "#include <...>");
  }
}

static void add_usual_folders(Compiler *compiler) {
  List patterns = split("local/include include/*-linux-* include", ' ');
  foreach (const char, pattern, patterns) {
    List found = matching_paths("/usr", pattern);
    list_extend(&compiler->folders, &found);
  }
}

Compiler *ask_compiler(const List *flags, bool is_cxx) {
  Compiler *compiler = NEW(Compiler);
  compiler->is_cxx = is_cxx;
  compiler->language = is_cxx ? "c++" : "c";
  compiler->program = is_cxx ? command_from("CXX", "c++") : command_from("CC", "cc");
  compiler->flags = select_flags(flags, affects_meaning);
  List asked = select_flags(&compiler->flags, is_about_target);
  const char *answer;
  /* The folders of CPATH are listed with the system's, but are searched as the project's. */
  if (run_with(compiler, "env -u CPATH", &asked, "-E -dM -v", "", &answer))
    read_answer(compiler, answer);
  compiler->answers = compiler->macros.count > 0;
  if (!compiler->answers) add_usual_folders(compiler);
  return compiler;
}
