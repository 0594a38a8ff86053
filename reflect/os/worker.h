/* What the watchdog needs from the operating system. Times are in nanoseconds. */
#ifndef ALBEDO_REFLECT_OS_WORKER_H
#define ALBEDO_REFLECT_OS_WORKER_H

#include <stdint.h>

#include "reflect/base/memory.h"

/* A thread with a lock. It takes no signals. */
typedef struct alb_worker alb_worker;

/* `body` runs with the lock held, once `*started` is set. */
alb_status alb_worker_start(const alb_memory *memory, void (*body)(void *), void *argument,
                            alb_worker **started, alb_error *error);
void alb_worker_join(const alb_memory *memory, alb_worker *worker);
void alb_worker_lock(alb_worker *worker);
void alb_worker_unlock(alb_worker *worker);
void alb_worker_wake(alb_worker *worker);

/* Lets go of the lock until woken, or for that long if it is not 0. */
void alb_worker_wait(alb_worker *worker, int64_t duration);

/* Acts as a full fence in every thread, so that the others need only restrain the compiler. */
void alb_fence_all_threads(void);

/* The clock of the calling thread's CPU time. Getting it takes no system call. */
intptr_t alb_own_cpu_clock(void);

/* Any thread may read it. Negative if it cannot be read. */
int64_t alb_read_cpu_clock(intptr_t clock);

/* As memmem, in time linear in the sizes. */
const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length);

#endif
