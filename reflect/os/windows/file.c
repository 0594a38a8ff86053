#include "reflect/os/file.h"

#include <wchar.h>

#include "reflect/os/windows/win32.h"

enum { LONGEST_READ = 1 << 30, MAX_TRIES = 1000 };
enum { MOVE_TRIES = 20, TRIES_IN_ONE_STEP = 4, MOVE_PAUSE = 25 /* milliseconds */ };
enum { NANOSECONDS = 1000000000, CLOCK_TICK = NANOSECONDS / 50 };

static alb_status failure(const char *verb, const char *path, int code, alb_error *error) {
  const char *reason = code == EINVAL   ? "it is not a regular file"
                       : code == EBUSY  ? "another program has it open"
                       : code == EILSEQ ? "its name is not UTF-8"
                                        : strerror(code);
  return alb_fail(error, ALB_ERROR_FILE, "cannot %s %s: %s", verb, path, reason);
}

/* ---- Reading ---- */

static int read_piece(HANDLE file, char *at, size_t room, size_t *length) {
  DWORD got = 0;
  int code = ReadFile(file, at, room < LONGEST_READ ? (DWORD)room : LONGEST_READ, &got, NULL)
                 ? 0
                 : alb_last_errno();
  *length = got;
  return code;
}

/* A file may grow meanwhile. */
static int read_all(HANDLE file, alb_text *out) {
  BY_HANDLE_FILE_INFORMATION info;
  if (!GetFileInformationByHandle(file, &info)) return EINVAL;
  if (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return EISDIR;
  uint64_t size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow;
  size_t expected = size < SIZE_MAX ? (size_t)size : SIZE_MAX, length = 0;
  char spare[4096], *at = expected ? alb_text_extend(out, expected) : NULL;
  int code = at ? read_piece(file, at, expected, &length) : 0;
  if (at) out->length -= expected - length;
  while (!code && !out->failed && !(code = read_piece(file, spare, sizeof spare, &length)) &&
         length)
    alb_text_add(out, spare, length);
  return code;
}

alb_status alb_slurp_file(const char *path, alb_text *out, alb_error *error) {
  HANDLE file;
  int code = alb_open_shared(path, GENERIC_READ, &file);
  if (code) return failure("read", path, code, error);
  code = read_all(file, out);
  CloseHandle(file);
  return code ? failure("read", path, code, error) : alb_check_slurped(path, out, error);
}

/* The path with every link and junction followed. */
static int final_path(HANDLE file, alb_wide_path *out) {
  DWORD length = GetFinalPathNameByHandleW(file, out->text, ALB_PATH_ROOM, VOLUME_NAME_DOS);
  return !length ? alb_last_errno() : length >= ALB_PATH_ROOM ? ENAMETOOLONG : 0;
}

static int follow_links(const char *path, alb_wide_path *out) {
  HANDLE file;
  int code = alb_open_shared(path, 0, &file);
  if (code) return code;
  code = final_path(file, out);
  CloseHandle(file);
  return code;
}

static int check_within(const char *folder, HANDLE file) {
  alb_wide_path root, place;
  int code = follow_links(folder, &root);
  if (code || (code = final_path(file, &place))) return code;
  size_t length = wcslen(root.text);
  length -= root.text[length - 1] == L'\\';
  return wcsncmp(place.text, root.text, length) == 0 && place.text[length] == L'\\' ? 0 : EXDEV;
}

int alb_read_within(const char *folder, const char *path, alb_text *out) {
  HANDLE file;
  int code = alb_open_shared(path, GENERIC_READ, &file);
  if (code) return code;
  code = check_within(folder, file);
  if (!code) code = read_all(file, out);
  CloseHandle(file);
  return code == EISDIR ? EINVAL : code ? code : out->too_long ? EFBIG : out->failed ? ENOMEM : 0;
}

/* ---- Replacing ---- */

static bool name_beside(const alb_wide_path *target, int number, const wchar_t *ending,
                        alb_wide_path *out) {
  int length = swprintf(out->text, ALB_PATH_ROOM, L"%ls.%d.%ls", target->text, number, ending);
  return length > 0 && length < ALB_PATH_ROOM;
}

/* A name that is taken belongs to another writer, or to one that crashed. */
static int create_beside(const alb_wide_path *target, alb_wide_path *temporary, HANDLE *file) {
  int code = EEXIST;
  for (int i = 0; i < MAX_TRIES && code == EEXIST; i++) {
    if (!name_beside(target, i, L"tmp", temporary)) return ENAMETOOLONG;
    *file = CreateFileW(temporary->text, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    code = *file == INVALID_HANDLE_VALUE ? alb_last_errno() : 0;
  }
  return code;
}

static int move(const alb_wide_path *from, const alb_wide_path *to) {
  return MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)
             ? 0
             : alb_last_errno();
}

/* A file that is mapped can be renamed, but neither replaced nor deleted. It then stays under its
   new name until a later save finds it unused. */
static int move_in_two_steps(const alb_wide_path *temporary, const alb_wide_path *target) {
  alb_wide_path aside;
  int code = EACCES;
  for (int i = 0; i < MAX_TRIES && code == EACCES; i++) {
    if (!name_beside(target, i, L"old", &aside)) return ENAMETOOLONG;
    code = move(target, &aside);
  }
  if (code) return code;
  code = move(temporary, target);
  if (code)
    move(&aside, target);
  else
    DeleteFileW(aside.text);
  return code;
}

/* A file cannot be replaced while it is open, and virus scanners and indexers open each new one
   for a moment. */
static int move_into_place(const alb_wide_path *temporary, const alb_wide_path *target) {
  for (int i = 0; i < MOVE_TRIES; i++) {
    if (i) Sleep(MOVE_PAUSE);
    int code = move(temporary, target);
    if (code == EACCES && i >= TRIES_IN_ONE_STEP) code = move_in_two_steps(temporary, target);
    if (code != EACCES && code != EBUSY) return code;
  }
  return EBUSY;
}

/* A link stays a link. */
static int find_target(const char *path, alb_wide_path *target) {
  int code = alb_widen_path(path, target);
  DWORD attributes = code ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(target->text);
  if (attributes == INVALID_FILE_ATTRIBUTES) return code;
  if (attributes & FILE_ATTRIBUTE_DIRECTORY) return EINVAL;
  if (attributes & FILE_ATTRIBUTE_READONLY) return EACCES;
  return attributes & FILE_ATTRIBUTE_REPARSE_POINT ? follow_links(path, target) : 0;
}

alb_status alb_replace_file(const char *path, const char *bytes, size_t size, alb_error *error) {
  alb_wide_path target, temporary;
  HANDLE file = NULL;
  int code = find_target(path, &target);
  if (code || (code = create_beside(&target, &temporary, &file)))
    return failure("write", path, code, error);
  code = alb_write_handle(file, bytes, size);
  if (!code && !FlushFileBuffers(file)) code = alb_last_errno();
  CloseHandle(file);
  if (!code) code = move_into_place(&temporary, &target);
  if (code) DeleteFileW(temporary.text);
  return code ? failure("write", path, code, error) : ALB_OK;
}

/* ---- Folders and paths ---- */

static int attributes_of(const char *path, DWORD *attributes) {
  alb_wide_path wide;
  int code = alb_widen_path(path, &wide);
  if (code) return code;
  *attributes = GetFileAttributesW(wide.text);
  return *attributes == INVALID_FILE_ATTRIBUTES ? alb_last_errno() : 0;
}

bool alb_may_exist(const char *path) {
  DWORD attributes;
  int code = attributes_of(path, &attributes);
  return !code || code == EACCES || code == EBUSY;
}

bool alb_is_folder(const char *path) {
  DWORD attributes;
  return !attributes_of(path, &attributes) && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

static int list_matches(const alb_wide_path *pattern, alb_text *out) {
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileW(pattern->text, &entry);
  if (search == INVALID_HANDLE_VALUE) /* the root of an empty drive lists nothing, not even "." */
    return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : alb_last_errno();
  do {
    char name[3 * MAX_PATH];
    if (entry.cFileName[0] != L'.' && !alb_narrow_text(entry.cFileName, name, sizeof name))
      alb_text_add(out, name, strlen(name) + 1);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return out->failed ? ENOMEM : 0;
}

int alb_list_folder(const char *path, alb_text *out) {
  DWORD attributes;
  char pattern[ALB_PATH_ROOM];
  alb_wide_path wide;
  int code = attributes_of(path, &attributes);
  if (code) return code;
  if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) return ENOTDIR;
  if (snprintf(pattern, sizeof pattern, "%s\\*", path) >= ALB_PATH_ROOM) return ENAMETOOLONG;
  code = alb_widen_path(pattern, &wide);
  return code ? code : list_matches(&wide, out);
}

bool alb_absolute_path(const char *path, char out[ALB_PATH_ROOM]) {
  alb_wide_path wide;
  return !alb_widen_path(*path ? path : ".", &wide) &&
         !alb_narrow_text(wide.text, out, ALB_PATH_ROOM);
}

/* ---- Versions ---- */

/* The system counts tenths of microseconds from 1601, which in nanoseconds would overflow. */
static int64_t nanoseconds(int64_t time) {
  return (int64_t)((uint64_t)(time - INT64_C(116444736000000000)) * 100);
}

/* FAT has no time of change. */
alb_file_version alb_file_version_of(const char *path) {
  HANDLE file;
  if (alb_open_shared(path, FILE_READ_ATTRIBUTES, &file)) return (alb_file_version){0};
  BY_HANDLE_FILE_INFORMATION info;
  FILE_BASIC_INFO times;
  bool known = GetFileInformationByHandle(file, &info) &&
               GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
  CloseHandle(file);
  if (!known) return (alb_file_version){0};
  int64_t written = times.LastWriteTime.QuadPart, changed = times.ChangeTime.QuadPart;
  return (alb_file_version){info.dwVolumeSerialNumber,
                            (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                            (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                            nanoseconds(written), nanoseconds(changed ? changed : written)};
}

/* File times advance by the system's tick, and on some file systems by two seconds. */
bool alb_is_too_recent(const alb_file_version *version) {
  FILETIME time;
  GetSystemTimeAsFileTime(&time);
  int64_t now = nanoseconds((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
  int64_t step = version->changed % NANOSECONDS ? CLOCK_TICK : INT64_C(2) * NANOSECONDS;
  return version->changed >= now - step && version->changed <= now + step;
}
