#define _GNU_SOURCE
#include "reflect/os/worker.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#ifdef __linux__
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#include "reflect/base/error.h"

enum { SECOND = 1000000000, DRAIN_TIME = 1000000 };

struct alb_worker {
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t woken;
  void (*body)(void *);
  void *argument;
};

static void *run_worker(void *self) {
  alb_worker *worker = self;
  alb_worker_lock(worker);
  worker->body(worker->argument);
  alb_worker_unlock(worker);
  return NULL;
}

static void free_worker(const alb_memory *memory, alb_worker *worker) {
  pthread_cond_destroy(&worker->woken);
  pthread_mutex_destroy(&worker->lock);
  alb_free(memory, worker, sizeof *worker);
}

/* A thread inherits its mask, so this leaves no moment at which it could take a signal. */
static int spawn_deaf(alb_worker *worker) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int failure = pthread_create(&worker->thread, NULL, run_worker, worker);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return failure;
}

alb_status alb_worker_start(const alb_memory *memory, void (*body)(void *), void *argument,
                            alb_worker **started, alb_error *error) {
  alb_worker *worker = alb_allocate(memory, sizeof *worker);
  if (!worker) return alb_out_of_memory(error);
  worker->body = body;
  worker->argument = argument;
  pthread_condattr_t steady;
  pthread_condattr_init(&steady);
  pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
  pthread_cond_init(&worker->woken, &steady);
  pthread_condattr_destroy(&steady);
  pthread_mutex_init(&worker->lock, NULL);
  *started = worker;
  int failure = spawn_deaf(worker);
  if (!failure) return ALB_OK;
  *started = NULL;
  free_worker(memory, worker);
  return alb_fail(error, ALB_ERROR_UNAVAILABLE, "cannot start the watchdog's thread: %s",
                  strerror(failure));
}

void alb_worker_join(const alb_memory *memory, alb_worker *worker) {
  pthread_join(worker->thread, NULL);
  free_worker(memory, worker);
}

void alb_worker_lock(alb_worker *worker) { pthread_mutex_lock(&worker->lock); }
void alb_worker_unlock(alb_worker *worker) { pthread_mutex_unlock(&worker->lock); }
void alb_worker_wake(alb_worker *worker) { pthread_cond_signal(&worker->woken); }

void alb_worker_wait(alb_worker *worker, int64_t duration) {
  if (!duration) {
    pthread_cond_wait(&worker->woken, &worker->lock);
    return;
  }
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  duration += until.tv_nsec;
  until.tv_sec += duration / SECOND;
  until.tv_nsec = duration % SECOND;
  pthread_cond_timedwait(&worker->woken, &worker->lock, &until);
}

void alb_fence_all_threads(void) {
#ifdef __linux__
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
      syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
    return;
#endif
  /* No processor holds a store back for this long. */
  nanosleep(&(struct timespec){.tv_nsec = DRAIN_TIME}, NULL);
}

intptr_t alb_own_cpu_clock(void) {
  clockid_t clock;
  return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? clock : CLOCK_PROCESS_CPUTIME_ID;
}

int64_t alb_read_cpu_clock(intptr_t clock) {
  struct timespec now;
  if (clock_gettime((clockid_t)clock, &now) != 0) return -1;
  return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length) {
  return memmem(text, size, wanted, length);
}
