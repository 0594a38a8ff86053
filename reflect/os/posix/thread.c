#define _DEFAULT_SOURCE 1
#include "reflect/os/thread.h"

#include <signal.h>
#include <time.h>
#ifdef __linux__
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#elif defined __APPLE__
#include <errno.h>
#include <mach/mach.h>
#endif

enum { BILLION = 1000000000, DRAIN_TIME = 1000000 };

static int64_t time_of(clockid_t clock) {
  struct timespec now;
  if (clock_gettime(clock, &now) != 0) return -1;
  return (int64_t)now.tv_sec * BILLION + now.tv_nsec;
}

static struct timespec as_timespec(uint64_t time) {
  return (struct timespec){.tv_sec = (time_t)(time / BILLION), .tv_nsec = (long)(time % BILLION)};
}

uint64_t alb_nanoseconds(void) { return (uint64_t)time_of(CLOCK_MONOTONIC); }

#ifdef __APPLE__ /* It has no clock for another thread's time, nor a choice of clock for a wait. \
                  */

intptr_t alb_own_cpu_clock(void) { return pthread_mach_thread_np(pthread_self()); }

int64_t alb_read_clock(intptr_t clock) {
  thread_extended_info_data_t info;
  mach_msg_type_number_t count = THREAD_EXTENDED_INFO_COUNT;
  if (thread_info((thread_t)clock, THREAD_EXTENDED_INFO, (thread_info_t)&info, &count)) return -1;
  return (int64_t)(info.pth_user_time + info.pth_system_time);
}

static bool start_condition(pthread_cond_t *condition) {
  return !pthread_cond_init(condition, NULL);
}

static int wait_until(alb_monitor *monitor, uint64_t deadline) {
  uint64_t now = alb_nanoseconds();
  if (now >= deadline) return ETIMEDOUT;
  struct timespec left = as_timespec(deadline - now);
  return pthread_cond_timedwait_relative_np(&monitor->changed, &monitor->mutex, &left);
}

#else

intptr_t alb_own_cpu_clock(void) {
#ifdef __EMSCRIPTEN__ /* It has no clock of CPU time. */
  return CLOCK_MONOTONIC;
#else
  clockid_t clock;
  return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? clock : CLOCK_PROCESS_CPUTIME_ID;
#endif
}

int64_t alb_read_clock(intptr_t clock) { return time_of((clockid_t)clock); }

static bool start_condition(pthread_cond_t *condition) {
  pthread_condattr_t attributes;
  if (pthread_condattr_init(&attributes)) return false;
  bool started = !pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) &&
                 !pthread_cond_init(condition, &attributes);
  pthread_condattr_destroy(&attributes);
  return started;
}

static int wait_until(alb_monitor *monitor, uint64_t deadline) {
  struct timespec until = as_timespec(deadline);
  return pthread_cond_timedwait(&monitor->changed, &monitor->mutex, &until);
}

#endif

bool alb_monitor_start(alb_monitor *monitor) {
  if (pthread_mutex_init(&monitor->mutex, NULL)) return false;
  if (start_condition(&monitor->changed)) return true;
  pthread_mutex_destroy(&monitor->mutex);
  return false;
}

void alb_monitor_end(alb_monitor *monitor) {
  pthread_cond_destroy(&monitor->changed);
  pthread_mutex_destroy(&monitor->mutex);
}

void alb_monitor_lock(alb_monitor *monitor) { pthread_mutex_lock(&monitor->mutex); }
void alb_monitor_unlock(alb_monitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }
void alb_monitor_notify(alb_monitor *monitor) { pthread_cond_broadcast(&monitor->changed); }

bool alb_monitor_wait(alb_monitor *monitor, uint64_t deadline) {
  if (deadline == ALB_NEVER) return pthread_cond_wait(&monitor->changed, &monitor->mutex) == 0;
  return wait_until(monitor, deadline) == 0;
}

void alb_without_signals(void (*body)(void *context), void *context) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  body(context);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void *run_thread(void *self) {
  alb_thread *thread = self;
  thread->body(thread->argument);
  return NULL;
}

static void create_thread(void *self) {
  alb_thread *thread = self;
  thread->failure = pthread_create(&thread->handle, NULL, run_thread, thread);
}

int alb_thread_start(alb_thread *thread, void (*body)(void *argument), void *argument) {
  *thread = (alb_thread){.body = body, .argument = argument};
  alb_without_signals(create_thread, thread);
  return thread->failure;
}

void alb_thread_join(alb_thread *thread) { pthread_join(thread->handle, NULL); }

void alb_fence_all_threads(void) {
#ifdef __linux__
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
      syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0)
    return;
#endif
  /* No processor holds a store back for this long. */
  nanosleep(&(struct timespec){.tv_nsec = DRAIN_TIME}, NULL);
}
