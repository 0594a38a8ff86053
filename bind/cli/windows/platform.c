/* The program's manifest makes UTF-8 its code page, for arguments and for Lua's own files. */
#include "bind/cli/platform.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>

#include "reflect/os/windows/win32.h"

static UINT console_page;

static void restore_console(void) { SetConsoleOutputCP(console_page); }

void platform_start(void) {
  console_page = GetConsoleOutputCP();
  if (console_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

void platform_read_bytes(FILE *file) { _setmode(_fileno(file), _O_BINARY); }

bool platform_executable(char path[PLATFORM_PATH_MAX]) {
  alb_wide_path wide;
  DWORD length = GetModuleFileNameW(NULL, wide.text, ALB_PATH_ROOM);
  errno = length && length < ALB_PATH_ROOM ? alb_narrow_text(wide.text, path, PLATFORM_PATH_MAX)
                                           : ENAMETOOLONG;
  if (errno) return false;
  for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
  return true;
}

/* Windows cannot replace a process, so this one waits for the other, and leaves Ctrl-C to it. The
   command line is passed on whole, with the user's quoting. */
void platform_replace_process(const char *program, char *const argv[]) {
  (void)argv;
  alb_wide_path wide;
  STARTUPINFOW setup = {.cb = sizeof setup};
  PROCESS_INFORMATION child;
  if ((errno = alb_widen_path(program, &wide))) return;
  if (!CreateProcessW(wide.text, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &setup,
                      &child)) {
    errno = alb_last_errno();
    return;
  }
  SetConsoleCtrlHandler(NULL, TRUE);
  DWORD status = EXIT_FAILURE;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  exit((int)status);
}

/* _isatty is also true of NUL. */
bool platform_is_terminal(FILE *file) {
  DWORD mode;
  return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(file)), &mode);
}

void platform_on_interrupt(void (*handler)(int)) { signal(SIGINT, handler ? handler : SIG_DFL); }

/* Only libedit needs this, and Windows has none. */
void platform_interrupt_read_soon(bool wanted) { (void)wanted; }
