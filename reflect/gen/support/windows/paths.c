/* The program's manifest makes UTF-8 its code page, so the system takes and gives paths as they
   are. */
#include "reflect/gen/support/platform.h"
#include "reflect/gen/support/text.h"

/* These come last, since <windows.h> makes macros of words such as `far`. */
#define WIN32_LEAN_AND_MEAN 1
#include <direct.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <psapi.h> /* after windows.h */

enum { PATH_ROOM = 4096, MAX_TRIES = 1000 };

bool is_separator(char c) { return c == '/' || c == '\\'; }
bool is_absolute(const char *path) { return is_separator(*path) || (*path && path[1] == ':'); }

/* The system gives \\?\C:\folder, or \\?\UNC\server\folder. */
static const char *plain_path(char *path) {
  for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
  if (starts_with(path, "//?/UNC/")) return format("/%s", path + strlen("//?/UNC"));
  return format("%s", starts_with(path, "//?/") ? path + strlen("//?/") : path);
}

const char *real_path(const char *path) {
  HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  errno = ENOENT;
  if (file == INVALID_HANDLE_VALUE) return NULL;
  char found[PATH_ROOM];
  DWORD length = GetFinalPathNameByHandleA(file, found, sizeof found, VOLUME_NAME_DOS);
  CloseHandle(file);
  return length && length < sizeof found ? plain_path(found) : NULL;
}

bool is_file(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static const char *path_of_module(HMODULE module) {
  char path[PATH_ROOM];
  DWORD length = GetModuleFileNameA(module, path, sizeof path);
  return length && length < sizeof path ? real_path(path) : NULL;
}

const char *own_executable(void) { return path_of_module(NULL); }

const char *temporary_folder(void) {
  char path[PATH_ROOM];
  const char *found = GetTempPathA(sizeof path, path) ? real_path(path) : NULL;
  return found ? found : ".";
}

const char *library_with(const char *symbol) {
  HMODULE modules[1024];
  DWORD size = 0;
  EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
  for (size_t i = 0; i < size / sizeof *modules && i < COUNT_OF(modules); i++)
    if (GetProcAddress(modules[i], symbol)) return path_of_module(modules[i]);
  return NULL;
}

/* The system matches only the last part of a pattern, so this takes one part at a time. */
static void add_matches(List *paths, const char *folder, const char *pattern) {
  size_t length = strcspn(pattern, "/");
  const char *part = slice(pattern, length), *rest = pattern + length + (pattern[length] == '/');
  if (!length) {
    if (real_path(folder)) list_add(paths, real_path(folder));
  } else if (!strpbrk(part, "*?")) {
    add_matches(paths, format("%s/%s", folder, part), rest);
  } else {
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(format("%s/%s", folder, part), &entry);
    if (search == INVALID_HANDLE_VALUE) return;
    do {
      if (*entry.cFileName != '.')
        add_matches(paths, format("%s/%s", folder, entry.cFileName), rest);
    } while (FindNextFileA(search, &entry));
    FindClose(search);
  }
}

List matching_paths(const char *folder, const char *pattern) {
  List paths = {0};
  add_matches(&paths, folder, pattern);
  return paths;
}

_Noreturn static void die_of_writing(const char *path) {
  die(EXIT_FAILURE, "cannot write %s: Windows error %lu", path, GetLastError());
}

/* Most users may not make a symbolic link, but any may make a hard one on the same drive. */
void make_link(const char *target, const char *path) {
  remove_file(path);
  if (!CreateSymbolicLinkA(path, target, SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE) &&
      !CreateHardLinkA(path, target, NULL))
    die_of_writing(path);
}

void move_file(const char *from, const char *to) {
  if (!MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) die_of_writing(to);
}

bool make_folder(const char *path) { return _mkdir(path) == 0; }

const char *make_unique_folder(const char *start) {
  for (int i = 0; i < MAX_TRIES; i++) {
    const char *path = format("%s%lu-%d", start, GetCurrentProcessId(), i);
    if (make_folder(path)) return path;
    if (errno != EEXIST) break;
  }
  return NULL;
}

void remove_file(const char *path) { DeleteFileA(path); }
void remove_folder(const char *path) { RemoveDirectoryA(path); }

/* tmpfile wants to write in the drive's root. The mode D deletes the file when it is closed. */
FILE *temporary_file(void) {
  char path[MAX_PATH];
  return GetTempFileNameA(temporary_folder(), "alb", 0, path) ? fopen(path, "w+bD") : NULL;
}
