#include "reflect/gen/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reflect/gen/debug_info.h"
#include "reflect/gen/flags.h"
#include "reflect/gen/parse/database.h"
#include "reflect/gen/support/system.h"
#include "reflect/gen/support/text.h"

static const char gen_help[] = "Usage: albedo gen NAME HEADER... [OPTION...] [-- FLAGS]\n"
                               "\n"
                               "Reflects C or C++ headers as the module NAME, and writes:\n";

static const char build_help[] =
    "Usage: albedo build NAME FILE... [OPTION...] [-- FLAGS]\n"
    "\n"
    "Reflects the headers as the module NAME, compiles the C and C++ sources in, and writes:\n"
    "  NAME.so           the module, for require \"NAME\"\n";

static const char common_help[] =
    "  NAME_reflect.c    the descriptor NAME_reflect, for alb_register; .cpp for C++\n"
    "  NAME_reflect.h    its declaration\n"
    "  NAME.d.lua        stubs for lua-language-server\n"
    "  NAME.report.json  what was skipped or is unchecked, and why\n"
    "\n"
    "NAME is a C identifier. A header is a path, or a name on the include path such as\n"
    "ode/ode.h. The headers that it includes from its own folder tree are reflected too.\n"
    "\n"
    "Options:\n"
    "  --rules FILE   annotate and rename by the patterns in a Lua file; may be repeated\n"
    "  --suggest FILE also draft a new rules file, from what the headers say and from convention\n"
    "  --lang LANG    c or c++ (default: c++ for a .cpp, or for a .hpp that is not valid C)\n"
    "  --pkg PACKAGE  add the flags that pkg-config gives for PACKAGE; may be repeated\n"
    "  --compile-commands FILE\n"
    "                 add the flags that this compile_commands.json has for the nearest source\n"
    "  --debug-info LIBRARY\n"
    "                 reflect a shared library that was built with -g, in place of headers\n"
    "  --allow-undefined\n"
    "                 let a host link although the headers declare what nothing defines\n"
    "  --markdown     also write NAME.md, a reference for those who write scripts\n"
    "  -o DIR         write into DIR, which is created if need be (default: .)\n"
    "  --depfile FILE also write the files that were read, as a rule for make or Ninja\n"
    "  -- FLAGS       pass the rest, such as -I, -D and -l, to the compiler and the linker\n"
    "  -h, --help     show this help\n"
    "\n"
    "Environment:\n"
    "  CC             the compiler that confirms types, and that albedo build runs (default: cc)\n"
    "  CXX            the same for C++ (default: c++)\n"
    "  PKG_CONFIG     the pkg-config program (default: pkg-config)\n"
    "\n"
    "Exit status: 0 success, 1 a header or source failed, 2 wrong usage.\n";

_Noreturn static void wrong_usage(const Options *options, const char *message) {
  die(EXIT_USAGE, "%s\nTry 'albedo %s --help'.", message, options->builds ? "build" : "gen");
}

static bool is_for_compiler(const char *flag) { return !is_for_linker(flag); }

static void add_package(Options *options, const char *package) {
  List command = command_from("PKG_CONFIG", "pkg-config");
  list_add(&command, "--cflags");
  list_add(&command, "--libs");
  list_add(&command, "--");
  list_add(&command, package);
  const char *output;
  if (!run(&command, &output, NULL))
    die(EXIT_FAILURE, "pkg-config has no flags for the package '%s'", package);
  List flags = split_command(output);
  list_extend(&options->link_flags, &flags);
}

static List include_folders(const Options *options) {
  const List *flags = &options->compile_flags;
  List folders = {0};
  foreach (const char, flag, *flags) {
    const char *option = starts_with(flag, "-I") ? "-I" : "-isystem";
    if (!starts_with(flag, option)) continue;
    const char *folder =
        flag[strlen(option)] ? flag + strlen(option) : list_at(flags, ++flag_index);
    if (folder && real_path(folder)) list_add(&folders, real_path(folder));
  }
  list_extend(&folders, &options->compiler->folders);
  return folders;
}

static const char *search(const List *folders, const char *name) {
  foreach (const char, folder, *folders) {
    const char *path = format("%s/%s", folder, name);
    if (is_file(path)) return real_path(path);
  }
  return NULL;
}

/* A header of the project is reached by its path, so that the output needs no flag to find it. A
   library's header is reached by name, so that the output is the same on another machine. */
static const char *searched_name(const List *folders, const char *path) {
  const char *here = real_path(".");
  if (here && !equal(here, "/") && path_within(here, path)) return NULL;
  foreach (const char, folder, *folders) {
    const char *name = path_within(folder, path);
    const char *found = name ? search(folders, name) : NULL;
    if (found && equal(found, path)) return name;
  }
  return NULL;
}

static Header *find_header(const List *folders, const char *given) {
  Header *header = NEW(Header);
  header->given = given;
  if (is_file(given)) {
    header->path = real_path(given);
    header->searched = searched_name(folders, header->path);
  } else {
    header->path = search(folders, given);
    header->searched = given;
  }
  if (!header->path) die(EXIT_FAILURE, "%s: no such header, here or on the include path", given);
  return header;
}

static const char *include_line(const Header *header, const char *folder) {
  if (folder && header->output) return format("#include \"%s\"\n", header->output);
  const char *path = folder ? path_from(folder, header->path) : header->given;
  const char *name = header->searched ? header->searched : path;
  if (strpbrk(name, header->searched ? ">\r\n" : "\"\r\n"))
    die(EXIT_FAILURE, "%s: an #include cannot name a path with a quote or a line break", name);
  return format(header->searched ? "#include <%s>\n" : "#include \"%s\"\n", name);
}

const char *include_lines(const Options *options, const char *folder) {
  Text text = {0};
  foreach (Header, header, options->headers) text_add(&text, "%s", include_line(header, folder));
  return text_string(&text);
}

/* A second `albedo build game *.h *.c` names the files that the first one wrote. */
static bool is_own_output(const Options *options, const char *file) {
  const char *path = format("/%s", file), *stem = format("/%s_reflect", options->name);
  return ends_with(path, format("%s.c", stem)) || ends_with(path, format("%s.cpp", stem)) ||
         ends_with(path, format("%s.h", stem));
}

static void add_files(Options *options, const List *files) {
  List headers = {0};
  foreach (const char, file, *files) {
    if (is_own_output(options, file)) continue;
    bool is_source = ends_with(file, ".c") || is_cxx_source(file);
    if (options->builds && is_source)
      list_add(&options->sources, file);
    else if (is_source)
      wrong_usage(options, format("%s is not a header; albedo build takes sources", file));
    else if (options->builds && !ends_with(file, ".h") && !is_cxx_header(file))
      wrong_usage(options,
                  format("%s is neither a header nor a source; libraries go after --", file));
    else
      list_add(&headers, file);
  }
  if (options->library && headers.count)
    wrong_usage(options, "--debug-info stands in place of headers, so name none");
  if (options->library) recover_header(options);
  if (!options->library && !headers.count) wrong_usage(options, "no header is named");
  List folders = include_folders(options);
  foreach (const char, header, headers) list_add(&options->headers, find_header(&folders, header));
  foreach (const char, source, options->sources)
    if (!is_file(source)) die(EXIT_FAILURE, "%s: no such file", source);
}

/* `language` is that of --lang, or NULL. */
static bool is_cxx(const Options *options, const char *language, const List *files) {
  if (language && !is_one_of(language, "c c++"))
    wrong_usage(options, format("--lang takes c or c++, not '%s'", language));
  if (options->library) return false; /* Its declarations are C, whatever its sources were. */
  if (language) return equal(language, "c++");
  foreach (const char, file, *files)
    if (is_cxx_header(file) || (is_cxx_source(file) && !is_own_output(options, file))) return true;
  return false;
}

/* Whether only the suffix of a header speaks for C++. `albedo build` compiles headers that come
   with no source in either language, so nothing is gained by doubting those. */
static bool may_be_c(const Options *options) {
  foreach (const char, flag, options->link_flags)
    if (is_only_for_cxx(flag) || is_cxx_source(flag)) return false;
  foreach (const char, source, options->sources)
    if (is_cxx_source(source)) return false;
  return !options->database && (!options->builds || options->sources.count);
}

/* Release 0.1.0 read every header as C, and its users expect NAME_reflect.c. */
static void prefer_c(Options *options) {
  const Compiler *c = ask_compiler(&options->compile_flags, false);
  const char *messages;
  if (!compiler_accepts(c, include_lines(options, NULL), &messages)) return;
  options->compiler = c;
  fputs(
      "albedo: the headers are valid C, so they are read as C; --lang c or --lang c++ settles it\n",
      stderr);
}

static void check_name(const Options *options) {
  if (!options->name) wrong_usage(options, "the module's name is missing");
  if (!is_identifier(options->name))
    wrong_usage(options, format("the module's name comes first, and must be a C identifier: "
                                "'%s' is not",
                                options->name));
  if (equal(options->name, "albedo")) wrong_usage(options, "the name 'albedo' is taken");
}

static const char *value_of(const Options *options, char **option) {
  if (!option[1] || !*option[1]) wrong_usage(options, format("%s needs a value", option[0]));
  return option[1];
}

Options read_options(int argc, char **argv) {
  if (argc < 2 || !is_one_of(argv[1], "gen build"))
    die(EXIT_USAGE, "run this program as 'albedo gen' or 'albedo build'");
  Options options = {.builds = equal(argv[1], "build"), .folder = "."};
  List files = {0}, packages = {0}, flags = {0};
  const char *language = NULL;
  char **at = argv + 2;
  for (; *at && !equal(*at, "--"); at++) {
    if (is_one_of(*at, "-h --help")) {
      printf("%s%s", options.builds ? build_help : gen_help, common_help);
      exit(EXIT_SUCCESS);
    }
    if (equal(*at, "-o"))
      options.folder = value_of(&options, at++);
    else if (equal(*at, "--rules"))
      list_add(&options.rules, value_of(&options, at++));
    else if (equal(*at, "--suggest"))
      options.suggest = value_of(&options, at++);
    else if (equal(*at, "--depfile"))
      options.depfile = value_of(&options, at++);
    else if (equal(*at, "--lang"))
      language = value_of(&options, at++);
    else if (equal(*at, "--pkg"))
      list_add(&packages, value_of(&options, at++));
    else if (equal(*at, "--compile-commands"))
      options.database = value_of(&options, at++);
    else if (equal(*at, "--debug-info"))
      options.library = value_of(&options, at++);
    else if (equal(*at, "--allow-undefined"))
      options.allows_undefined = true;
    else if (equal(*at, "--markdown"))
      options.writes_markdown = true;
    else if (**at == '-')
      wrong_usage(&options, format("unknown option '%s'; flags for C go after --", *at));
    else if (!options.name)
      options.name = *at;
    else
      list_add(&files, *at);
  }
  check_name(&options);
  while (*at && *++at) list_add(&flags, *at);
  if (options.builds) list_add_words(&options.link_flags, "-O2 -fPIC -fno-plt");
  if (options.database && real_path(options.database) && !is_file(options.database))
    options.database = format("%s/compile_commands.json", options.database);
  bool cxx = is_cxx(&options, language, &files);
  if (options.database) add_database_flags(&options.link_flags, options.database, &files, cxx);
  flags = expand_flag_files(&flags);
  list_extend(&options.link_flags, &flags);
  foreach (const char, package, packages) add_package(&options, package);
  options.compile_flags = select_flags(&options.link_flags, is_for_compiler);
  options.compiler = ask_compiler(&options.compile_flags, cxx);
  add_files(&options, &files);
  if (cxx && !language && may_be_c(&options)) prefer_c(&options);
  return options;
}
