/* What posix_calls.h declares. That header cannot be read beside Winsock's. */
#include <direct.h>
#include <errno.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <winsock2.h>

#include "tests/unit/support/harness.h"

/* Sockets are numbered after all files, so that `close` can tell them apart. */
enum { FIRST_SOCKET = 1 << 16 };

static const char *const left_out[] = {
    /* Windows ignores the case of names, and lays bit-fields out in its own way. */
    "a_misplaced_init_is_reported",
    "opens_and_writes_format_1",
    /* It cannot remove its folder, since a file there is still its standard input. */
    "the_sample_debugger_stops_at_a_breakpoint",
    /* These need `fork`, signals, symbolic links, /proc or POSIX's locales. */
    "a_full_disk_or_a_kill_keeps_the_old_file",
    "a_mod_may_be_a_link_and_folders_may_be_several",
    "json_is_the_same_in_any_locale",
    "require_stays_in_the_folder",
    "saving_keeps_the_mode_and_follows_links",
    "there_is_one_thread_when_needed_and_it_takes_no_signal",
};

TEST(skipped) { skip(); }

int __real__cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown);

/* To skip them only at such a call would leave objects behind, and fail the tests that follow. */
int __wrap__cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown) {
  struct CMUnitTest chosen[count];
  for (size_t i = 0; i < count; i++) {
    chosen[i] = tests[i];
    for (size_t j = 0; j < COUNT(left_out); j++)
      if (strcmp(tests[i].name, left_out[j]) == 0)
        chosen[i] = (struct CMUnitTest){.name = tests[i].name, .test_func = skipped};
  }
  return __real__cmocka_run_group_tests(group, chosen, count, setup, teardown);
}

int skip_test(int unused, ...) {
  skip();
  return unused;
}

int __wrap_remove(const char *path) { return _unlink(path) == 0 ? 0 : _rmdir(path); }

char *mkdtemp(char *pattern) {
  static unsigned count;
  for (char *digits = pattern + strlen(pattern) - 6;;) {
    (void)snprintf(digits, 7, "%06lu", (GetTickCount() + count++) % 1000000U);
    if (_mkdir(pattern) == 0) return pattern;
    if (errno != EEXIST) return NULL;
  }
}

int posix_rename(const char *from, const char *to) {
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}

ssize_t readlink(const char *path, char *out, size_t room) {
  assert_string_equal(path, "/proc/self/exe");
  DWORD length = GetModuleFileNameA(NULL, out, (DWORD)room);
  for (char *at = out; (at = strchr(at, '\\'));) *at = '/';
  return length;
}

/* One such stream is open at a time. It is a temporary file, which is read when it is closed. */
static struct {
  FILE *file;
  char **text;
  size_t *size;
} in_memory;

FILE *open_memstream(char **text, size_t *size) {
  char *path = _tempnam(NULL, "stream");
  in_memory.file = fopen(path, "w+bD");
  in_memory.text = text;
  in_memory.size = size;
  free(path);
  return in_memory.file;
}

int posix_fclose(FILE *file) {
  if (file == in_memory.file) {
    size_t size = (size_t)ftell(file);
    rewind(file);
    *in_memory.text = calloc(size + 1, 1);
    *in_memory.size = fread(*in_memory.text, 1, size, file);
    in_memory.file = NULL;
  }
  return fclose(file);
}

static SOCKET handle_of(int socket) { return (SOCKET)(socket - FIRST_SOCKET); }

int posix_socket(int family, int kind, int protocol) {
  return (int)socket(family, kind, protocol) + FIRST_SOCKET;
}

int posix_connect(int socket, const struct sockaddr *address, size_t size) {
  return connect(handle_of(socket), address, (int)size);
}

ssize_t posix_send(int socket, const void *bytes, size_t size, int flags) {
  return send(handle_of(socket), bytes, (int)size, flags);
}

ssize_t posix_recv(int socket, void *bytes, size_t size, int flags) {
  return recv(handle_of(socket), bytes, (int)size, flags);
}

int posix_poll(const int *socket, size_t count, int milliseconds) {
  assert_int_equal(count, 1);
  return WSAPoll(&(WSAPOLLFD){handle_of(*socket), POLLRDNORM, 0}, 1, milliseconds);
}

int posix_close(int descriptor) {
  return descriptor < FIRST_SOCKET ? _close(descriptor) : closesocket(handle_of(descriptor));
}
