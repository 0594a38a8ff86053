/* The POSIX calls that the unit suites make, on Windows. It comes before each suite's first line.
   A test that makes a call which Windows has nothing like is skipped there. */
#ifndef TESTS_PORTS_WINDOWS_POSIX_CALLS_H
#define TESTS_PORTS_WINDOWS_POSIX_CALLS_H

/* mingw declares some of the same names, so its headers come first. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- What is missing ---- */

int skip_test(int unused, ...);

#define fork() skip_test(0)
#define waitpid(...) skip_test(0, __VA_ARGS__)
#define kill(...) skip_test(0, __VA_ARGS__)
#define setrlimit(...) skip_test(0)
#define symlink(...) skip_test(0, __VA_ARGS__)
#define mkfifo(...) skip_test(0, __VA_ARGS__)
#define utimensat(...) skip_test(0)
#define system(command) skip_test(0, command)
#define setenv(...) skip_test(0, __VA_ARGS__)
#define unsetenv(name) skip_test(0, name)
#define getsockopt(...) skip_test(0, __VA_ARGS__)
#define getsockname(...) skip_test(0, __VA_ARGS__)
#define sigemptyset(set) skip_test(0, set)
#define sigaddset(...) skip_test(0, __VA_ARGS__)
#define sigwait(...) skip_test(0, __VA_ARGS__)
#define sigwaitinfo(...) skip_test(0, __VA_ARGS__)
#undef pthread_sigmask
#define pthread_sigmask(how, ...) skip_test(0, __VA_ARGS__)
#define lstat stat
#define sigset_t int
#define S_ISLNK(mode) 0
#define WIFSIGNALED(status) (status)
#define WTERMSIG(status) 0
enum { SIGKILL = 9, SIGUSR1 = 10, SIGXFSZ = 25 };
enum { FD_CLOEXEC, SOL_SOCKET, SO_ACCEPTCONN };
typedef int socklen_t;
#ifndef SIGPIPE
enum { SIGPIPE = 13 };
#endif

/* ---- Files ---- */

char *mkdtemp(char *pattern);
int posix_rename(const char *from, const char *to);
ssize_t readlink(const char *path, char *out, size_t room); /* always gives the program's path */
FILE *open_memstream(char **text, size_t *size);
int posix_fclose(FILE *file);

/* Windows always tells of a file's writer, as a refused lease does. */
#define fcntl(file, command, ...) \
  ((command) == F_SETLEASE ? (errno = EAGAIN, -1) : skip_test(0, file))
enum { F_GETFD, F_SETLEASE };

#define fclose posix_fclose
#define mkdir(path, mode) mkdir(path)
#define rename posix_rename

/* ---- Sockets, of which sys/socket.h has the rest ---- */

int posix_close(int descriptor);
#define close(descriptor) posix_close(descriptor)

#endif
