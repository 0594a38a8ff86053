#include "reflect/os/windows/win32.h"

#include <wchar.h>

enum { LONGEST_PLAIN_PATH = MAX_PATH - 12 }; /* leaves room for the ending of a temporary file */
enum { LONGEST_WRITE = 1 << 30 };

int alb_last_errno(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_PATHNAME:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
  case ERROR_DELETE_PENDING: return ENOENT;
  case ERROR_DIRECTORY: return ENOTDIR;
  case ERROR_ACCESS_DENIED: return EACCES;
  case ERROR_SHARING_VIOLATION:
  case ERROR_LOCK_VIOLATION:
  case ERROR_USER_MAPPED_FILE: return EBUSY;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS: return EEXIST;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL: return ENOSPC;
  case ERROR_WRITE_PROTECT: return EROFS;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY:
  case ERROR_COMMITMENT_LIMIT: return ENOMEM;
  case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
  case ERROR_INSUFFICIENT_BUFFER:
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
  default: return EIO;
  }
}

alb_status alb_fail_as_system(alb_error *error, alb_status status) {
  DWORD code = GetLastError();
  wchar_t wide[256];
  char text[3 * ARRAYSIZE(wide)];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                    FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                NULL, code, 0, wide, ARRAYSIZE(wide), NULL);
  while (length && wcschr(L". \r\n", wide[length - 1])) wide[--length] = 0;
  if (!length || alb_narrow_text(wide, text, sizeof text)) *text = '\0';
  return alb_fail(error, status, "%s (Windows error %lu)", *text ? text : "it failed", code);
}

/* With this prefix the system takes a path of any length, but no longer tidies it. */
static void lift_length_limit(wchar_t *path) {
  bool is_remote = path[0] == L'\\';
  const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
  wmemmove(path + wcslen(prefix), path + is_remote, wcslen(path + is_remote) + 1);
  wmemcpy(path, prefix, wcslen(prefix));
}

int alb_widen_path(const char *path, alb_wide_path *out) {
  alb_wide_path given;
  if (!*path) return ENOENT;
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, ALB_PATH_ROOM))
    return alb_last_errno();
  DWORD room = ALB_PATH_ROOM - sizeof "\\\\?\\UNC";
  DWORD length = GetFullPathNameW(given.text, room, out->text, NULL);
  if (!length) return alb_last_errno();
  if (length >= room) return ENAMETOOLONG;
  if (wcsncmp(out->text, L"\\\\.\\", 4) == 0) return EINVAL;
  if (length >= LONGEST_PLAIN_PATH && wcsncmp(out->text, L"\\\\?\\", 4) != 0)
    lift_length_limit(out->text);
  return 0;
}

int alb_narrow_text(const wchar_t *text, char *out, size_t room) {
  return WideCharToMultiByte(CP_UTF8, 0, text, -1, out, (int)room, NULL, NULL) ? 0
                                                                               : alb_last_errno();
}

int alb_open_shared(const char *path, DWORD access, HANDLE *file) {
  alb_wide_path wide;
  int code = alb_widen_path(path, &wide);
  if (code) return code;
  *file = CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                      NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return *file == INVALID_HANDLE_VALUE ? alb_last_errno() : 0;
}

int alb_write_handle(HANDLE file, const char *bytes, size_t size) {
  for (DWORD written; size; bytes += written, size -= written)
    if (!WriteFile(file, bytes, size < LONGEST_WRITE ? (DWORD)size : LONGEST_WRITE, &written, NULL))
      return alb_last_errno();
  return 0;
}
