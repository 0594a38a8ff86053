#include "reflect/os/mapping.h"

#include "reflect/os/windows/win32.h"

/* Gives an errno, or 0. The view keeps the file open by itself. */
static int map_open_file(HANDLE file, char **start, size_t *size) {
  BY_HANDLE_FILE_INFORMATION status;
  if (GetFileType(file) != FILE_TYPE_DISK) return ENODEV;
  if (!GetFileInformationByHandle(file, &status)) return alb_last_errno();
  if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return ENODEV;
  uint64_t length = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
  if (length > SIZE_MAX / 2) return EFBIG;
  *size = (size_t)length;
  *start = NULL;
  if (!length) return 0;
  HANDLE section = CreateFileMappingW(file, NULL, PAGE_WRITECOPY, 0, 0, NULL);
  if (!section) return alb_last_errno();
  *start = MapViewOfFile(section, FILE_MAP_COPY, 0, 0, *size);
  int code = *start ? 0 : alb_last_errno();
  CloseHandle(section);
  return code;
}

alb_status alb_map_file(const char *path, char **start, size_t *size, alb_error *error) {
  HANDLE file;
  int code = alb_open_shared(path, GENERIC_READ, &file);
  if (!code) {
    code = map_open_file(file, start, size);
    CloseHandle(file);
  }
  if (!code) return ALB_OK;
  return alb_fail(error, ALB_ERROR_FILE, "cannot map %s: %s", path,
                  code == ENODEV ? "it is not a regular file" : strerror(code));
}

void alb_unmap_file(char *start, size_t size) { (void)size, UnmapViewOfFile(start); }
