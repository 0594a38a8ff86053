/* The program's manifest makes UTF-8 its code page, so the system takes and gives paths as they
   are. */
#include "../platform.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <windows.h>

Path platform_own_file(const char *relative) {
  Path self = {""}, file;
  GetModuleFileNameA(NULL, self.text, sizeof self.text - 1);
  for (int up = 0; up < 2 && strrchr(self.text, '\\'); up++) *strrchr(self.text, '\\') = '\0';
  if (snprintf(file.text, sizeof file.text, "%s/%s", self.text, relative) < 0) file = (Path){""};
  return file;
}

static volatile LONG interrupted;

static BOOL WINAPI note_interrupt(DWORD event) {
  interrupted = true;
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

void platform_catch_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool platform_interrupted(void) { return interrupted != 0; }

/* Windows has no buffering by lines, and buffers errors too when they go to a file. */
void platform_print_at_once(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  setvbuf(stderr, NULL, _IONBF, 0);
}

double platform_now(void) {
  LARGE_INTEGER count, frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  return (double)count.QuadPart / (double)frequency.QuadPart;
}

void platform_sleep(double seconds) { Sleep((DWORD)(seconds * 1000)); }

/* The arguments are words and files' paths, which hold no quote. The child gets a process group of
   its own, so that Ctrl-C leaves it to finish its work. */
static HANDLE spawn(const char *const argv[], HANDLE input) {
  char line[4 * sizeof(Path)];
  size_t length = 0;
  for (const char *const *word = argv; *word && length < sizeof line; word++)
    length += (size_t)snprintf(line + length, sizeof line - length, "\"%s\" ", *word);
  STARTUPINFOA setup = {.cb = sizeof setup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = input,
                        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                        .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  if (length >= sizeof line ||
      !SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
      !CreateProcessA(argv[0], line, NULL, NULL, TRUE, CREATE_NEW_PROCESS_GROUP, NULL, NULL, &setup,
                      &child))
    return NULL;
  CloseHandle(child.hThread);
  return child.hProcess;
}

bool platform_start(Child *child, const char *const argv[]) {
  int ends[2];
  if (_pipe(ends, 0, _O_BINARY | _O_NOINHERIT) != 0) return false;
  FILE *input = _fdopen(ends[1], "wb");
  HANDLE process = input ? spawn(argv, (HANDLE)_get_osfhandle(ends[0])) : NULL;
  int problem = process ? 0 : GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : ENOEXEC;
  _close(ends[0]);
  if (problem) input ? fclose(input) : _close(ends[1]);
  *child = (Child){problem ? NULL : input, (intptr_t)process};
  errno = problem;
  return !problem;
}

bool platform_finish(Child *child) {
  DWORD status = 1;
  bool delivered = fclose(child->input) == 0;
  child->input = NULL;
  WaitForSingleObject((HANDLE)child->id, INFINITE);
  GetExitCodeProcess((HANDLE)child->id, &status);
  CloseHandle((HANDLE)child->id);
  return status == 0 && delivered;
}
