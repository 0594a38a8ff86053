/* The `albedo` command: picks the subcommand and hands over to it. */
#include <albedo/reflect.h>
#include <errno.h>
#include <string.h>

#include "host.h"

static const char help[] =
    "usage: albedo COMMAND [ARG...]\n"
    "\n"
    "  new KIND FOLDER       write a small project to start from\n"
    "  gen NAME HEADER...    write the bindings of C headers\n"
    "  build NAME FILE...    also compile them, with any .c files, into the Lua module NAME\n"
    "  run SCRIPT [ARG...]   run a Lua script; - reads it from standard input\n"
    "  repl                  run Lua line by line\n"
    "  test PATH...          run physics scenes\n"
    "  compare ADAPTER...    grade physics engines by a built-in suite\n"
    "  dump FILE             show a file that was saved in binary as JSON\n"
    "\n"
    "  -h, --help            show this, or after a command, that command's options\n"
    "  --version             show the version\n"
    "\n"
    "Exit status: 0 success, 1 your script, test or header failed, 2 wrong usage.\n";

static const char run_help[] =
    "usage: albedo run SCRIPT [ARG...]\n"
    "\n"
    "Runs a " LUA_VERSION " script with `albedo` at hand. A SCRIPT of - is standard input.\n"
    "The script gets each ARG in `arg` and `...`. LUA_PATH and LUA_CPATH work as in stock Lua.\n"
    "\n"
    "  -h, --help   show this\n"
    "\n"
    "Exit status: 0 success, 1 the script failed, 2 wrong usage, or what it gives os.exit.\n";

static const char dump_help[] =
    "usage: albedo dump FILE\n"
    "\n"
    "Writes a file that was saved in the binary format to standard output as JSON, which loads\n"
    "as the file does. It needs no module. A FILE of - is standard input.\n"
    "\n"
    "  -h, --help   show this\n"
    "\n"
    "Exit status: 0 success, 1 the file is missing or damaged, 2 wrong usage.\n";

static bool is(const char *word, const char *wanted) { return strcmp(word, wanted) == 0; }

static bool asks_for_help(const char *word) { return is(word, "--help") || is(word, "-h"); }

static int show(const char *text) {
  fputs(text, stdout);
  return STATUS_OK;
}

static int unknown(const char *word, const char *usage) {
  fprintf(stderr, "albedo: unknown %s '%s'\n%s", word[0] == '-' ? "option" : "command", word,
          usage);
  return STATUS_USAGE;
}

static int missing(const char *what, const char *usage) {
  fprintf(stderr, "albedo: no %s given\n%s", what, usage);
  return STATUS_USAGE;
}

/* The generator is a program of its own, so that nothing else loads LLVM. */
static int run_generator(const Invocation *invocation) {
  char program[PLATFORM_PATH_MAX + 32];
  snprintf(program, sizeof program, "%s/libexec/albedo/albedo-gen" PLATFORM_PROGRAM,
           invocation->prefix);
  platform_replace_process(program, invocation->argv);
  fprintf(stderr, "albedo: cannot start %s: %s\n", program, strerror(errno));
  return STATUS_FAILED;
}

static int run_script(const Invocation *invocation) {
  if (invocation->argc < 3) return missing("script", run_help);
  const char *script = invocation->argv[2];
  if (asks_for_help(script)) return show(run_help);
  if (script[0] == '-' && script[1]) return unknown(script, run_help);
  return host_run_script(invocation);
}

static int run_dump(int argc, char **argv) {
  if (argc < 3) return missing("file", dump_help);
  if (asks_for_help(argv[2])) return show(dump_help);
  if (argv[2][0] == '-' && argv[2][1]) return unknown(argv[2], dump_help);
  if (argc == 3) return dump_file(argv[2]);
  fprintf(stderr, "albedo: dump takes one file\n%s", dump_help);
  return STATUS_USAGE;
}

static void cut_last_component(char *path) {
  char *slash = strrchr(path, '/');
  if (slash) *slash = '\0';
}

static int start(int (*subcommand)(const Invocation *), int argc, char **argv) {
  Invocation invocation = {.argc = argc, .argv = argv};
  if (!platform_executable(invocation.executable)) {
    fprintf(stderr, "albedo: cannot find its own executable: %s\n", strerror(errno));
    return STATUS_FAILED;
  }
  memcpy(invocation.prefix, invocation.executable, sizeof invocation.prefix);
  cut_last_component(invocation.prefix);
  cut_last_component(invocation.prefix);
  return subcommand(&invocation);
}

int main(int argc, char **argv) {
  platform_start();
  if (argc < 2) return missing("command", help);
  const char *command = argv[1];
  if (asks_for_help(command)) return show(help);
  if (is(command, "--version")) return show("albedo " ALB_VERSION " (" LUA_RELEASE ")\n");
  if (is(command, "gen") || is(command, "build")) return start(run_generator, argc, argv);
  if (is(command, "dump")) return run_dump(argc, argv);
  if (is(command, "run")) return start(run_script, argc, argv);
  if (is(command, "repl") || is(command, "test") || is(command, "compare") || is(command, "new"))
    return start(host_run_tool, argc, argv);
  return unknown(command, help);
}
