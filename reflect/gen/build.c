#include "reflect/gen/build.h"

#include <lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/confirm.h"
#include "reflect/gen/emit/conditions.h"
#include "reflect/gen/emit/emit.h"
#include "reflect/gen/flags.h"
#include "reflect/gen/inlines.h"
#include "reflect/gen/needs.h"
#include "reflect/gen/support/system.h"

enum { MAX_NAMES_SHOWN = 8, LARGE_MODULE = 1000 /* functions */ };

typedef struct Build {
  const Options *options;
  Module *module;
  bool links_cxx;
  List objects;      /* of the user's sources */
  List absent;       /* the names of the functions and globals that nothing supplies */
  List uncompilable; /* those of inline functions */
} Build;

static const char *scratch(const Build *build, const char *name) {
  return scratch_path(build->options->folder, name);
}

/* A name that starts with - or @ would be taken for an option. */
static const char *as_operand(const char *path) {
  return strchr("-@", *path) ? format("./%s", path) : path;
}

static List compiler(bool is_cxx, const char *output) {
  List command = is_cxx ? command_from("CXX", "c++") : command_from("CC", "cc");
  list_add(&command, "-o");
  list_add(&command, as_operand(output));
  return command;
}

/* Gives the object file, or NULL. The messages are shown unless `messages` takes them. */
static const char *try_compile(const Build *build, const char *source, const List *more_flags,
                               const char **messages) {
  static unsigned count;
  const char *object = scratch(build, format("%u.o", count++));
  bool is_cxx = is_cxx_source(source);
  List command = compiler(is_cxx, object), flags = build->options->compile_flags;
  if (build->links_cxx && !is_cxx) flags = select_flags(&flags, suits_c_beside_cxx);
  list_add(&command, "-c");
  list_add(&command, as_operand(source));
  list_extend(&command, &flags);
  list_add(&command, format("-I%s", installed("include")));
  if (more_flags) list_extend(&command, more_flags);
  return run(&command, NULL, messages) ? as_operand(object) : NULL;
}

static const char *compile(const Build *build, const char *source, const List *more_flags) {
  const char *object = try_compile(build, source, more_flags, NULL);
  if (!object) die(EXIT_FAILURE, "the C%s compiler failed", is_cxx_source(source) ? "++" : "");
  return object;
}

/* The name in a message of GNU ld, gold, lld or mold about an undefined symbol, or NULL. */
static const char *undefined_symbol(const char *line) {
  static const char *const marks[] = {"undefined reference to ", "undefined symbol: "};
  for (size_t i = 0; i < COUNT_OF(marks); i++) {
    const char *name = strstr(line, marks[i]);
    if (!name) continue;
    name += strlen(marks[i]);
    name += strspn(name, "`'");
    return slice(name, strcspn(name, "'@ "));
  }
  return NULL;
}

/* Lua's and Albedo's functions are the host's, and so is a sanitizer's run-time library. */
static bool is_the_hosts(const char *symbol) {
  static const char *const prefixes[] = {"lua_",    "luaL_",    "luaopen_", "alb_",
                                         "__asan_", "__ubsan_", "__tsan_",  "__sanitizer_"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(symbol, prefixes[i])) return true;
  return false;
}

static bool is_about_symbols(const char *line) {
  return !*line || starts_with(line, ">>>") || strstr(line, "undefined ") ||
         strstr(line, ": in function `");
}

/* Links, and gives the symbols that nothing defines. A DLL may leave none to its host, and is not
   written if any is missing. */
static List link_module(const Build *build, const List *objects, const char *output,
                        bool shows_warnings) {
  List command = compiler(build->links_cxx, output);
  bool is_dll = build->options->compiler->is_for_windows;
  list_add(&command, "-shared");
  if (!is_dll) list_add_words(&command, "-Wl,-Bsymbolic -Wl,-z,defs -Wl,--warn-unresolved-symbols");
  if (build->links_cxx) list_add(&command, "-Wl,--no-demangle");
  /* The linker keeps the first copy of an inline function, and the user's is the best optimised. */
  list_extend(&command, &build->objects);
  list_extend(&command, objects);
  list_extend(&command, &build->options->link_flags);
  list_add(&command, "-lm");
  const char *messages;
  bool succeeded = run(&command, NULL, &messages);

  Map seen = {0};
  List missing = {0}, lines = split(messages, '\n');
  foreach (const char, line, lines) {
    const char *symbol = undefined_symbol(line);
    if (symbol && (is_dll || !is_the_hosts(symbol)) && map_add(&seen, symbol))
      list_add(&missing, symbol);
  }
  succeeded |= is_dll && missing.count;
  foreach (const char, line, lines)
    if (*line && (!succeeded || (shows_warnings && !is_about_symbols(line))))
      fprintf(stderr, "%s\n", line);
  if (!succeeded) die(EXIT_FAILURE, "the linker failed");
  return missing;
}

static List module_externals(const Module *module) {
  List decls = {0};
  list_extend(&decls, &module->functions);
  list_extend(&decls, &module->variables);
  return reachable_externals(module, &decls);
}

/* Weakening every symbol would lose libraries that are static or linked as needed, so a trial
   link of a file that only mentions them finds which are missing. */
static Map missing_symbols(const Build *build, const List *externals) {
  Text source = {0};
  text_add(&source, "typedef int alb_never_empty;\n");
  foreach (External, external, *externals)
    if (external->symbol)
      text_add(&source,
               "extern char alb_symbol_%zu[] __asm__(%s);\nchar *alb_use_%zu = alb_symbol_%zu;\n",
               external_index, quote_c(external->symbol), external_index, external_index);
  const char *path = scratch(build, "trial.c");
  write_file(path, text_string(&source));
  List flags = split("-w -fno-lto -fPIC", ' '), objects = {0};
  list_add(&objects, compile(build, path, &flags));
  List symbols = link_module(build, &objects, scratch(build, "trial.so"), false);
  Map missing = {0};
  foreach (const char, symbol, symbols) map_add(&missing, symbol);
  return missing;
}

static const char *list_some(const List *names) {
  List shown = *names;
  if (names->count <= MAX_NAMES_SHOWN) return join(names, ", ");
  shown.count = MAX_NAMES_SHOWN;
  return format("%s and %zu more", join(&shown, ", "), names->count - shown.count);
}

static bool uses_any(const External *external, const Map *names) {
  foreach (const char, name, external->uses)
    if (map_get(names, name)) return true;
  return false;
}

/* An inline function that calls a missing one would crash, so it counts as missing too. */
static void spread_absence(const List *externals, Map *absent) {
  for (size_t known = 0; known < absent->count;) {
    known = absent->count;
    foreach (External, external, *externals)
      if (uses_any(external, absent) && map_add(absent, external->name)) external->is_broken = true;
  }
}

/* Writes a copy of NAME_reflect.c that makes up for missing symbols, and gives its path. */
static const char *write_descriptor(Build *build) {
  List externals = module_externals(build->module);
  Map missing = missing_symbols(build, &externals), absent = {0};
  Text before = {0}, after = {0};
  foreach (External, external, externals) {
    if (!external->symbol || !map_get(&missing, external->symbol)) continue;
    if (build->module->is_cxx && external->name == external->symbol) continue; /* of find_needs */
    if (build->module->is_cxx) {
      external->is_broken = true;
      if (!external->lacks) external->lacks = external->name;
    } else if (external->is_defined) { /* C99's `inline` needs one file to ask for the code */
      text_add(&after, "extern __typeof__(%s) %s;\n", external->name, external->name);
    } else {
      if (!external->is_weak) text_add(&before, "%s", weak_pragmas(external));
      map_add(&absent, external->name);
    }
  }
  spread_absence(&externals, &absent);
  build->absent = (List){0};
  foreach (External, external, externals) {
    const char *name = external->lacks ? external->lacks : external->name;
    if (external->lacks ? map_add(&absent, name) : map_get(&absent, name) != NULL)
      list_add(&build->absent, name);
  }

  const char *name = build->module->name, *suffix = source_suffix(build->module);
  const char *path = scratch(build, format("%s%s", name, suffix));
  const char *includes = include_lines(build->options, real_path(folder_of(path)));
  const char *original = format("%s/%s%s", build->options->folder, name, suffix);
  write_file(scratch(build, format("%s_reflect.h", name)), emit_header(build->module));
  write_file(path, format("%s#line 1 %s\n%s%s", text_string(&before), quote_c(original),
                          emit_source(build->module, includes), text_string(&after)));
  return path;
}

/* gcc would spend a seventh of a large module's time on copies of the headers' inline functions.
   The first -O flag is Albedo's own, so a second one is the user's choice. */
static bool limits_inlining(const Build *build) {
  size_t levels = 0;
  foreach (const char, flag, build->options->compile_flags) levels += starts_with(flag, "-O");
  return build->module->is_cxx && build->module->functions.count > LARGE_MODULE && levels == 1 &&
         !build->options->compiler->is_clang;
}

static List descriptor_flags(const Build *build) {
  List flags = {0};
  /* Exporting the inline functions that thunks call would add a fifth to the module. */
  if (build->module->is_cxx) list_add(&flags, "-fvisibility-inlines-hidden");
  /* The second keeps short functions inlined, such as those of vector arithmetic. */
  if (limits_inlining(build))
    list_add_words(&flags, "--param=inline-unit-growth=0 --param=early-inlining-insns=30");
  return flags;
}

static const char *compile_descriptor(Build *build) {
  List flags = descriptor_flags(build);
  const char *messages, *object = try_compile(build, write_descriptor(build), &flags, &messages);
  if (!object && !build->module->is_cxx)
    build->uncompilable = find_uncompilable(build->options, build->module);
  if (!object && build->uncompilable.count) return compile(build, write_descriptor(build), NULL);
  fputs(messages, stderr);
  if (!object) die(EXIT_FAILURE, "the C%s compiler failed", build->module->is_cxx ? "++" : "");
  return object;
}

/* GNU's `extern inline` has a body that never becomes code, which shows only in the link. Tells
   whether any of the symbols is such a function. */
static bool forget_bodies(const Module *module, const List *symbols) {
  bool found = false;
  foreach (const char, symbol, *symbols) {
    External *external = map_get(&module->externals, symbol);
    if (!external || !external->is_defined) continue;
    external->is_defined = false;
    external->is_broken = true;
    found = true;
  }
  return found;
}

/* Compiles a use of each declaration of C++, and gives the path of the assembly. */
static const char *assemble_uses(const Build *build, const List *decls) {
  const char *path = scratch(build, "uses.s"), *messages;
  if (!run_compiler(build->options->compiler, "-S -O0 -g0 -w -fPIC -fno-lto -o -",
                    check_file(build->options, build->module, decls), &messages))
    die(EXIT_FAILURE, "the C++ compiler failed:\n%s", messages);
  write_file(path, messages);
  return path;
}

/* Does without whatever reaches one of the symbols, and tells whether anything does. */
static bool forget_users(const Build *build, const List *symbols) {
  List decls = open_declarations(build->module);
  find_needs(build->module, &decls, read_text(assemble_uses(build, &decls)), symbols);
  Map names = {0};
  foreach (const char, symbol, *symbols) map_set(&names, symbol, demangled(symbol));
  bool found = false;
  foreach (Decl, decl, decls) {
    External *external = (External *)decl->external;
    if (!external || !external->uses.count) continue;
    external->is_broken = found = true;
    external->lacks = map_get(&names, external->uses.items[0]);
    if (decl->role == ROLE_BASE || decl->role == ROLE_OPERATION) decl->problem = external->lacks;
    if (decl->role == ROLE_SUBCLASS) decl->problem = format("nothing defines %s", external->lacks);
  }
  return found;
}

static void warn_of(const char *cause, const List *names) {
  if (names->count)
    fprintf(stderr, "albedo: warning: %s %s; a script's use of %s is an error\n", cause,
            list_some(names), names->count > 1 ? "them" : "it");
}

static List lua_flags(void) {
  List packages =
      split(LUA_VERSION_NUM == 504 ? "lua5.4 lua-5.4 lua54 lua" : "lua5.5 lua-5.5 lua55 lua", ' ');
  foreach (const char, package, packages) {
    List command = command_from("PKG_CONFIG", "pkg-config");
    list_add_words(&command, "--silence-errors --cflags");
    list_add(&command, package);
    const char *output;
    if (run(&command, &output, NULL)) return split_command(output);
  }
  return (List){0};
}

static const char *compile_entry(const Build *build) {
  List flags = lua_flags();
  list_add(&flags, format("-DALB_ENTRY_OPEN=luaopen_%s", build->module->name));
  list_add(&flags, format("-DALB_ENTRY_DESCRIPTOR=%s_reflect", build->module->name));
  list_add(&flags, format("-DALB_ENTRY_LIBRARY=%s", quote_c(installed("lib/albedo.so"))));
  if (build->links_cxx) list_add(&flags, "-w"); /* Some of the user's warnings are not for C. */
  return compile(build, installed("share/albedo/module_entry.c"), &flags);
}

static Build start_build(const Options *options, Module *module) {
  Build build = {.options = options, .module = module, .links_cxx = module->is_cxx};
  foreach (const char, source, options->sources) build.links_cxx |= is_cxx_source(source);
  return build;
}

static void weaken_cxx(const Build *build) {
  List decls = open_declarations(build->module), objects = {0};
  const char *assembly = assemble_uses(build, &decls);
  List flags = split("-w -g0", ' ');
  list_add(&objects, compile(build, assembly, &flags));
  List symbols = link_module(build, &objects, scratch(build, "trial.so"), false);
  find_needs(build->module, &decls, read_text(assembly), &symbols);
  foreach (const char, symbol, symbols)
    list_add(&build->module->weak, map_get(&build->module->externals, symbol));
}

void weaken_undefined(const Options *options, Module *module) {
  make_folders(options->folder);
  Build build = start_build(options, module);
  if (module->is_cxx) {
    weaken_cxx(&build);
    return;
  }
  List externals = module_externals(module);
  Map missing = missing_symbols(&build, &externals);
  foreach (External, external, externals) {
    external->is_weak = external->symbol && map_get(&missing, external->symbol) &&
                        !(options->builds && external->is_defined);
    if (external->is_weak) list_add(&module->weak, external);
  }
}

void build_module(const Options *options, Module *module) {
  Build build = start_build(options, module);
  foreach (const char, source, options->sources)
    list_add(&build.objects, compile(&build, source, NULL));
  List objects = {0};
  list_add(&objects, compile_descriptor(&build));
  list_add(&objects, compile_entry(&build));

  const char *name = format("%s%s", module->name, module_suffix(options->compiler));
  const char *linked = scratch(&build, name);
  List undefined = link_module(&build, &objects, linked, true);
  if (module->is_cxx ? undefined.count && forget_users(&build, &undefined)
                     : forget_bodies(module, &undefined)) {
    objects.items[0] = (void *)compile_descriptor(&build);
    undefined = link_module(&build, &objects, linked, false);
  }
  List names = {0};
  foreach (const char, symbol, undefined) list_add(&names, demangled(symbol));
  if (names.count)
    die(EXIT_FAILURE,
        "%s needs %s, which nothing defines\nAdd a .c file, a --pkg, or a -l flag after --.", name,
        list_some(&names));
  move_file(linked, format("%s/%s", options->folder, name));
  warn_of("no source or library supplies", &build.absent);
  warn_of("with these flags, the C compiler cannot make code for", &build.uncompilable);
  if (limits_inlining(&build))
    fputs("albedo: to save time, only the headers' short functions were inlined; for more, give "
          "-O2 after --\n",
          stderr);
}
