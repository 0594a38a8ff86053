#include "reflect/gen/support/platform.h"
#include "reflect/gen/support/text.h"

/* These come last, since <windows.h> makes macros of words such as `far`. */
#define WIN32_LEAN_AND_MEAN 1
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* A program splits its own command line, in which backslashes escape only before a quote. */
static void add_argument(Text *line, const char *word) {
  text_add(line, "%s\"", line->length ? " " : "");
  for (const char *at = word; *at;) {
    int run = (int)strspn(at, "\\");
    text_add(line, "%.*s%.*s", run, at, !at[run] || at[run] == '"' ? run : 0, at);
    at += run;
    if (*at) text_add(line, *at == '"' ? "\\%c" : "%c", *at), at++;
  }
  text_add(line, "\"");
}

/* Windows has no `env`, so its two uses are understood here: `env -u NAME` runs a program without
   that variable, and with `env` a missing program is only a failed command. */
typedef struct Launch {
  char *line;
  const char *program, *unset;
  bool may_be_missing;
} Launch;

static Launch plan(const List *command) {
  Launch launch = {.may_be_missing = equal(command->items[0], "env")};
  size_t first = launch.may_be_missing;
  if (first && equal(command->items[1], "-u")) launch.unset = command->items[2], first = 3;
  Text line = {0};
  for (size_t i = first; i < command->count; i++) add_argument(&line, command->items[i]);
  launch.line = line.bytes;
  launch.program = command->items[first];
  return launch;
}

/* Gives the process, or NULL. */
static HANDLE start(const Launch *launch, HANDLE input, HANDLE output, HANDLE errors) {
  STARTUPINFOA setup = {.cb = sizeof setup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = input ? input : GetStdHandle(STD_INPUT_HANDLE),
                        .hStdOutput = output ? output : GetStdHandle(STD_OUTPUT_HANDLE),
                        .hStdError = errors ? errors : GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  SetEnvironmentVariableA("LC_ALL", "C"); /* the linker's messages get read */
  if (launch->unset) SetEnvironmentVariableA(launch->unset, NULL);
  bool started =
      CreateProcessA(NULL, launch->line, NULL, NULL, TRUE, 0, NULL, NULL, &setup, &child);
  DWORD code = GetLastError();
  if (launch->unset) SetEnvironmentVariableA(launch->unset, getenv(launch->unset));
  if (!started && !launch->may_be_missing)
    die(EXIT_FAILURE, "cannot run %s: %s", launch->program,
        code == ERROR_FILE_NOT_FOUND ? "there is no such program"
                                     : format("Windows error %lu", code));
  if (started) CloseHandle(child.hThread);
  return started ? child.hProcess : NULL;
}

static HANDLE inherited(int descriptor) {
  HANDLE handle = (HANDLE)_get_osfhandle(descriptor);
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

/* The pipe is read as text, so lines end as they do elsewhere. */
bool run_from(const List *command, FILE *input, const char **output, const char **errors) {
  Launch launch = plan(command);
  int ends[2];
  FILE *stream = _pipe(ends, 0, _O_TEXT | _O_NOINHERIT) == 0 ? _fdopen(ends[0], "rt") : NULL;
  if (!stream) die_of("run", launch.program);
  HANDLE child = start(&launch, input ? inherited(_fileno(input)) : NULL,
                       output ? inherited(ends[1]) : NULL, errors ? inherited(ends[1]) : NULL);
  _close(ends[1]);
  const char *text = read_to_end(stream);
  if (output || errors) *(output ? output : errors) = text;
  if (!child) return false;
  DWORD status = EXIT_FAILURE;
  WaitForSingleObject(child, INFINITE);
  GetExitCodeProcess(child, &status);
  CloseHandle(child);
  return status == 0;
}
