#define _GNU_SOURCE

#include "../platform.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

Path platform_own_file(const char *relative) {
  Path self = {""}, file;
  if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) < 0) self.text[0] = '\0';
  snprintf(file.text, sizeof file.text, "%s/%s", dirname(dirname(self.text)), relative);
  return file;
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) { interrupted = number; }

void platform_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

bool platform_interrupted(void) { return interrupted != 0; }

void platform_print_at_once(void) { setvbuf(stdout, NULL, _IOLBF, BUFSIZ); }

double platform_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void platform_sleep(double seconds) {
  time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

/* The child gets a process group of its own, so that Ctrl-C leaves it to finish its work. */
static int spawn(pid_t *id, const char *const argv[], int input) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  int problem = posix_spawn(id, argv[0], &actions, &attributes, (char *const *)argv, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return problem;
}

bool platform_start(Child *child, const char *const argv[]) {
  int ends[2];
  pid_t id = 0;
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  signal(SIGPIPE, SIG_IGN); /* platform_finish tells of a child that ended early */
  FILE *input = fdopen(ends[1], "wb");
  int problem = input ? spawn(&id, argv, ends[0]) : errno;
  close(ends[0]);
  if (problem) input ? fclose(input) : close(ends[1]);
  *child = (Child){problem ? NULL : input, id};
  errno = problem;
  return !problem;
}

bool platform_finish(Child *child) {
  int status = 0;
  bool delivered = fclose(child->input) == 0;
  child->input = NULL;
  return waitpid((pid_t)child->id, &status, 0) > 0 && status == 0 && delivered;
}
