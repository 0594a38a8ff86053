/* Gives libclang what the user's compiler gets: its flags, target, folders and macros. */
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/flags.h"
#include "reflect/gen/parse/parser.h"
#include "reflect/gen/support/system.h"

/* Here a warning means that a probe failed, so the user's flags about warnings are left out. */
static const char own_flags[] =
    "-ferror-limit=0 -fno-spell-checking -fdouble-square-bracket-attributes -Wsystem-headers "
    "-Wno-error=implicit-int -Wno-error=implicit-function-declaration "
    "-Wno-error=int-conversion -Wno-error=incompatible-function-pointer-types "
    "-Wno-unknown-warning-option -Wno-deprecated-declarations -Wno-multichar "
    "-Wno-ignored-attributes";

/* Headers that saw these would use the built-in types and functions of another compiler. */
static const char identity_macros[] =
    "__GNUC __GXX __GCC __clang __llvm __apple_build __VERSION__ __STDC _STDC __FLT16 __FLT32 "
    "__FLT64 "
    "__FLT128 __FLT_EVAL __BFLT __DEC __BITINT __SIZEOF_FLOAT80 __HAVE_ __SEG_ __seg_ __cp";

/* clang may define these where the compiler, with the same flags, does not. */
static const char default_macros[] =
    "-U__OPTIMIZE__ -U__NO_INLINE__ -U__PIC__ -U__pic__ -U__PIE__ -U__pie__";

/* The folder with libclang's own <stddef.h>, or NULL. Only some builds of libclang know it. */
static const char *resource_folder(void) {
  const char *library = library_with("clang_createIndex");
  const char *version = strstr(take(clang_getClangVersion()), "version ");
  if (!library || !version) return NULL;
  long major = strtol(version + strlen("version "), NULL, 10);
  List places = split("clang ../clang ../lib/clang", ' ');
  foreach (const char, place, places) {
    List found = matching_paths(folder_of(library), format("%s/%ld*/include", place, major));
    foreach (const char, folder, found)
      if (is_file(format("%s/stddef.h", folder)) && ends_with(folder, "/include"))
        return folder_of(folder);
  }
  return NULL;
}

/* Compilers differ in the C++ that they take by default. Older clang has only the name 2b. */
static void add_standard(List *arguments, const char *version) {
  long year = strtol(version, NULL, 10) / 100;
  const char *name = year > 2020   ? "2b"
                     : year > 2017 ? "20"
                     : year > 2014 ? "17"
                     : year > 2011 ? "14"
                                   : "11";
  list_add(arguments, format("-std=gnu++%s", name));
}

static void add_compiler_setup(List *arguments, const Compiler *compiler) {
  if (compiler->target) list_add(arguments, format("--target=%s", compiler->target));
  list_add_words(arguments, default_macros);
  foreach (const char, macro, compiler->macros) {
    if (starts_with(macro, "__cplusplus=")) add_standard(arguments, strchr(macro, '=') + 1);
    if (!starts_with_any(macro, identity_macros)) list_add(arguments, format("-D%s", macro));
  }
}

/* Only the compiler that made a precompiled header can read it. Its source is read instead, in a
   way that keeps clang from looking for one. */
static void add_forced_header(List *arguments, const char *option, const char *path) {
  if (equal(option, "-include-pch")) {
    const char *suffix = strrchr(path, '.');
    path = suffix ? slice(path, (size_t)(suffix - path)) : "";
    if (!is_file(path)) return;
  }
  list_add_words(arguments, "-Xclang -include -Xclang");
  list_add(arguments, path);
}

static bool is_for_parser(const char *flag) {
  return affects_meaning(flag) && !starts_with_any(flag, "-fsanitize -fplugin");
}

static void add_user_flags(List *arguments, const List *all) {
  List flags = select_flags(all, is_for_parser);
  foreach (const char, flag, flags) {
    const char *next = list_at(&flags, flag_index + 1);
    if (equal(flag, "-Xclang") && next && is_one_of(next, "-include -include-pch")) {
      const char *path = list_at(&flags, flag_index += 3);
      if (path && equal(next, "-include")) add_forced_header(arguments, next, path);
    } else if (starts_with(flag, "-include")) {
      const char *option = path_option(flag);
      const char *path = takes_value(flag) ? list_at(&flags, ++flag_index) : flag + strlen(option);
      if (path) add_forced_header(arguments, option, path);
    } else if (starts_with_any(flag, "-std=c++2 -std=gnu++2")) {
      continue; /* add_standard has a name that this clang knows. */
    } else if (is_one_of(flag,
                         "-std=c23 -std=gnu23")) { /* Older clang has only the draft's name. */
      list_add(arguments, format("%.*s2x", (int)strlen(flag) - 2, flag));
    } else {
      list_add(arguments, flag);
      if (takes_value(flag) && next) list_add(arguments, flags.items[++flag_index]);
    }
  }
}

List parser_arguments(const Compiler *compiler) {
  List arguments = split(own_flags, ' ');
  const char *resources = resource_folder();
  if (compiler->is_cxx)
    list_add_words(&arguments, "-Wno-system-headers -Wno-auto-type -fsized-deallocation");
  if (resources) list_add(&arguments, format("-resource-dir=%s", resources));
  if (compiler->answers) add_compiler_setup(&arguments, compiler);
  add_user_flags(&arguments, &compiler->program);
  add_user_flags(&arguments, &compiler->flags);
  list_add(&arguments, format("-I%s", installed("include")));
  if (!compiler->answers) return arguments;
  list_add_words(&arguments, compiler->is_cxx ? "-nostdlibinc -nostdinc++" : "-nostdlibinc");
  foreach (const char, folder, compiler->folders)
    /* The library of C++ has its own <stddef.h>, which must be found before clang's. */
    list_add(&arguments, format(strstr(folder, "/c++/") ? "-isystem%s" : "-idirafter%s", folder));
  return arguments;
}

static bool parser_takes(const char *flag) {
  if (!starts_with_any(flag, "-f -m -O -g -std --") || equal(flag, "--sysroot")) return true;
  struct CXUnsavedFile file = {strstr(flag, "++") ? "empty.cpp" : "empty.c", "", 0};
  CXIndex index = clang_createIndex(0, 0);
  CXTranslationUnit unit = clang_parseTranslationUnit(index, file.Filename, &flag, 1, &file, 1, 0);
  bool takes = unit != NULL;
  for (unsigned i = 0; takes && i < clang_getNumDiagnostics(unit); i++)
    takes = clang_getDiagnosticSeverity(clang_getDiagnostic(unit, i)) < CXDiagnostic_Error;
  if (unit) clang_disposeTranslationUnit(unit);
  clang_disposeIndex(index);
  return takes;
}

List without_refused_flags(const List *arguments) { return select_flags(arguments, parser_takes); }
