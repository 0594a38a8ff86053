/* Windows locks a DLL's file while it is loaded, so a copy is loaded and the linker stays free. */
#include "reflect/os/windows/pe.h"

enum { MAX_TRIES = 10000, FRAMES_AT_ONCE = 62 };

/* The bytes end in a zero, so an empty file has some too. */
static alb_status copy_file(alb_image *image, HANDLE source, alb_error *error) {
  BY_HANDLE_FILE_INFORMATION info;
  if (!GetFileInformationByHandle(source, &info) || info.nFileSizeHigh ||
      info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "it is not a regular file");
  DWORD size = 0;
  image->bytes =
      VirtualAlloc(NULL, (size_t)info.nFileSizeLow + 1, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (!image->bytes) return alb_out_of_memory(error);
  if (ReadFile(source, image->bytes, info.nFileSizeLow, &size, NULL)) {
    image->size = size;
    return ALB_OK;
  }
  alb_fail_as_system(error, ALB_ERROR_UNAVAILABLE);
  alb_close_image(image);
  return ALB_ERROR_UNAVAILABLE;
}

/* To open a file without sharing it with writers fails while there is one. */
alb_status alb_copy_image(alb_image *image, const char *path, bool *busy, alb_error *error) {
  alb_wide_path wide;
  int code = alb_widen_path(path, &wide);
  if (code) return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", strerror(code));
  HANDLE source = CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (source == INVALID_HANDLE_VALUE) {
    code = alb_last_errno();
    *busy = code == EBUSY;
    return *busy ? ALB_OK : alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", strerror(code));
  }
  alb_status status = copy_file(image, source, error);
  CloseHandle(source);
  return status;
}

/* A copy that is loaded cannot be overwritten. One that a crash left behind is, so few pile up. */
static int create_copy(const char *path, alb_wide_path *copy, HANDLE *file) {
  int code = EBUSY;
  for (int i = 0; i < MAX_TRIES && code == EBUSY; i++) {
    char name[ALB_PATH_ROOM + 32];
    (void)snprintf(name, sizeof name, "%s.%d.loaded", path, i);
    if ((code = alb_widen_path(name, copy))) break;
    *file = CreateFileW(copy->text, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    code = *file == INVALID_HANDLE_VALUE ? alb_last_errno() : 0;
    if (code == EACCES && GetFileAttributesW(copy->text) != INVALID_FILE_ATTRIBUTES) code = EBUSY;
  }
  return code;
}

/* The error mode keeps the system from showing a dialog when an import is missing. */
static alb_status open_code(alb_image *image, const alb_wide_path *copy, alb_error *error) {
  DWORD mode;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
  image->handle = LoadLibraryExW(copy->text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
  DWORD code = image->handle ? 0 : GetLastError();
  if (code == ERROR_MOD_NOT_FOUND)
    alb_fail(error, ALB_ERROR_UNAVAILABLE, "a DLL that it needs is missing");
  else if (code == ERROR_PROC_NOT_FOUND)
    alb_fail(error, ALB_ERROR_UNAVAILABLE, "it imports a symbol that the program or a DLL lacks");
  else if (code)
    alb_fail_as_system(error, ALB_ERROR_UNAVAILABLE);
  SetThreadErrorMode(mode, NULL);
  return image->handle ? ALB_OK : ALB_ERROR_UNAVAILABLE;
}

/* The copy lies beside the file, where the DLLs that it needs are found. */
alb_status alb_load_image(alb_image *image, const char *path, alb_error *error) {
  alb_wide_path copy;
  HANDLE file = INVALID_HANDLE_VALUE;
  int code = create_copy(path, &copy, &file);
  if (!code) code = alb_write_handle(file, image->bytes, image->size);
  bool is_made = file != INVALID_HANDLE_VALUE;
  if (is_made) CloseHandle(file);
  alb_status status = code ? alb_fail(error, ALB_ERROR_UNAVAILABLE,
                                      "no copy can be made in its folder: %s", strerror(code))
                           : open_code(image, &copy, error);
  if (status && is_made) DeleteFileW(copy.text);
  if (status) return status;
  image->start = image->base = (uintptr_t)image->handle;
  image->end = image->start + alb_pe_header(image)->OptionalHeader.SizeOfImage;
  return alb_index_pe_symbols(image) ? ALB_OK : alb_out_of_memory(error);
}

void alb_close_image(alb_image *image) {
  if (image->handle) {
    alb_wide_path copy;
    DWORD length = GetModuleFileNameW(image->handle, copy.text, ALB_PATH_ROOM);
    FreeLibrary(image->handle);
    if (length && length < ALB_PATH_ROOM) DeleteFileW(copy.text);
  }
  if (image->symbols) VirtualFree(image->symbols, 0, MEM_RELEASE);
  if (image->bytes) VirtualFree(image->bytes, 0, MEM_RELEASE);
  *image = (alb_image){0};
}

bool alb_is_on_stack(const alb_image *image) {
  void *frames[FRAMES_AT_ONCE];
  for (DWORD skipped = 0, count = FRAMES_AT_ONCE; count == FRAMES_AT_ONCE; skipped += count) {
    count = CaptureStackBackTrace(skipped, FRAMES_AT_ONCE, frames, NULL);
    for (DWORD i = 0; i < count; i++)
      if (alb_in_image(image, (uintptr_t)frames[i])) return true;
  }
  return false;
}
