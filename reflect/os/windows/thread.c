#include "reflect/os/thread.h"

#include <process.h>

#include "reflect/os/windows/win32.h"

enum { BILLION = 1000000000 };

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
               "an alb_monitor holds them as pointers");

uint64_t alb_nanoseconds(void) {
  LARGE_INTEGER count, frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  uint64_t ticks = (uint64_t)count.QuadPart, per_second = (uint64_t)frequency.QuadPart;
  return ticks / per_second * BILLION + ticks % per_second * BILLION / per_second;
}

intptr_t alb_own_cpu_clock(void) { return (intptr_t)GetCurrentThreadId(); }

static int64_t nanoseconds(FILETIME time) {
  return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

int64_t alb_read_clock(intptr_t clock) {
  HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)clock);
  if (!thread) return -1;
  FILETIME start, end, kernel, user;
  bool known = GetThreadTimes(thread, &start, &end, &kernel, &user);
  CloseHandle(thread);
  return known ? nanoseconds(kernel) + nanoseconds(user) : -1;
}

static SRWLOCK *lock_of(alb_monitor *monitor) { return (SRWLOCK *)&monitor->mutex; }

static CONDITION_VARIABLE *condition_of(alb_monitor *monitor) {
  return (CONDITION_VARIABLE *)&monitor->changed;
}

bool alb_monitor_start(alb_monitor *monitor) {
  InitializeSRWLock(lock_of(monitor));
  InitializeConditionVariable(condition_of(monitor));
  return true;
}

void alb_monitor_end(alb_monitor *monitor) { (void)monitor; }
void alb_monitor_lock(alb_monitor *monitor) { AcquireSRWLockExclusive(lock_of(monitor)); }
void alb_monitor_unlock(alb_monitor *monitor) { ReleaseSRWLockExclusive(lock_of(monitor)); }
void alb_monitor_notify(alb_monitor *monitor) { WakeAllConditionVariable(condition_of(monitor)); }

static DWORD milliseconds_until(uint64_t deadline) {
  if (deadline == ALB_NEVER) return INFINITE;
  uint64_t now = alb_nanoseconds(), left = deadline > now ? deadline - now : 0;
  left = (left + ALB_MILLISECOND - 1) / ALB_MILLISECOND;
  return left < INFINITE ? (DWORD)left : INFINITE - 1;
}

/* The system's timer can end a wait a little early. */
bool alb_monitor_wait(alb_monitor *monitor, uint64_t deadline) {
  return SleepConditionVariableSRW(condition_of(monitor), lock_of(monitor),
                                   milliseconds_until(deadline), 0) ||
         alb_nanoseconds() < deadline;
}

void alb_without_signals(void (*body)(void *context), void *context) { body(context); }

static unsigned __stdcall run_thread(void *self) {
  alb_thread *thread = self;
  thread->body(thread->argument);
  return 0;
}

int alb_thread_start(alb_thread *thread, void (*body)(void *argument), void *argument) {
  *thread = (alb_thread){.body = body, .argument = argument};
  thread->handle = (void *)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
  return thread->failure = thread->handle ? 0 : errno;
}

void alb_thread_join(alb_thread *thread) {
  WaitForSingleObject(thread->handle, INFINITE);
  CloseHandle(thread->handle);
}

void alb_fence_all_threads(void) { FlushProcessWriteBuffers(); }
