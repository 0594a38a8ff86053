/* The system's header, and conversions between its ways and the library's: UTF-8 and errno. */
#ifndef ALBEDO_REFLECT_OS_WINDOWS_WIN32_H
#define ALBEDO_REFLECT_OS_WINDOWS_WIN32_H

/* The library's headers come first, since <windows.h> makes macros of words such as `far`. */
#include "reflect/os/file.h"

#define WIN32_LEAN_AND_MEAN 1
#include <errno.h>
#include <windows.h>

typedef struct alb_wide_path {
  wchar_t text[ALB_PATH_ROOM];
} alb_wide_path;

int alb_last_errno(void); /* the nearest to GetLastError */

/* Words GetLastError as the system does, on one line. */
alb_status alb_fail_as_system(alb_error *error, alb_status status);

/* ---- These return 0 or an errno value ---- */

/* The path is made absolute, in a form that may be longer than MAX_PATH. The name of a device,
   such as "mods/con", gives EINVAL. */
int alb_widen_path(const char *path, alb_wide_path *out);
int alb_narrow_text(const wchar_t *text, char *out, size_t room);

/* Opens a file or a folder that exists, and leaves others free to write, rename or delete it. */
int alb_open_shared(const char *path, DWORD access, HANDLE *file);

int alb_write_handle(HANDLE file, const char *bytes, size_t size);

#endif
