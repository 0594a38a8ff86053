/* Clocks, locks and threads. Times are in nanoseconds. */
#ifndef ALBEDO_REFLECT_OS_THREAD_H
#define ALBEDO_REFLECT_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32 /* each is a pointer's size, so this header need not bring in <windows.h> */
typedef void *alb_system_mutex, *alb_system_condition, *alb_system_thread;
#else
#include <pthread.h>
typedef pthread_mutex_t alb_system_mutex;
typedef pthread_cond_t alb_system_condition;
typedef pthread_t alb_system_thread;
#endif

#if defined __EMSCRIPTEN__ && !defined __EMSCRIPTEN_PTHREADS__
#define ALB_HAS_THREADS 0
#else
#define ALB_HAS_THREADS 1
#endif

#define ALB_MILLISECOND UINT64_C(1000000)
#define ALB_NEVER UINT64_MAX /* as a deadline */

uint64_t alb_nanoseconds(void); /* never goes back */

/* By how much two readings of a CPU clock may overstate the time between them. */
#ifdef _WIN32
#define ALB_CPU_CLOCK_STEP INT64_C(20000000)
#else
#define ALB_CPU_CLOCK_STEP 0
#endif

/* The clock of the calling thread's CPU time. Getting it takes no system call. */
intptr_t alb_own_cpu_clock(void);
int64_t alb_read_clock(intptr_t clock); /* from any thread; negative if it cannot be read */

/* A lock, and a way to wait for a change in what it guards. */
typedef struct alb_monitor {
  alb_system_mutex mutex;
  alb_system_condition changed;
} alb_monitor;

bool alb_monitor_start(alb_monitor *monitor);
void alb_monitor_end(alb_monitor *monitor);
void alb_monitor_lock(alb_monitor *monitor);
void alb_monitor_unlock(alb_monitor *monitor);
void alb_monitor_notify(alb_monitor *monitor);
bool alb_monitor_wait(alb_monitor *monitor, uint64_t deadline); /* false once that has passed */

/* Threads that `body` starts are given none of the program's signals, nor SIGPIPE. */
void alb_without_signals(void (*body)(void *context), void *context);

typedef struct alb_thread {
  alb_system_thread handle;
  void (*body)(void *argument);
  void *argument;
  int failure;
} alb_thread;

/* Starts a thread that takes no signals. Returns 0 or an errno value. */
int alb_thread_start(alb_thread *thread, void (*body)(void *argument), void *argument);
void alb_thread_join(alb_thread *thread);

/* Acts as a full fence in every thread, so that the others need only restrain the compiler. */
void alb_fence_all_threads(void);

#endif
