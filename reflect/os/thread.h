/* What the inspector needs from the operating system. */
#ifndef ALBEDO_REFLECT_OS_THREAD_H
#define ALBEDO_REFLECT_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALB_MILLISECOND UINT64_C(1000000)

uint64_t alb_nanoseconds(void); /* never goes back */
bool alb_random_bytes(void *bytes, size_t size);

/* A lock, and a way to wait for a change in what it guards. */
typedef struct alb_monitor {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
} alb_monitor;

bool alb_monitor_start(alb_monitor *monitor);
void alb_monitor_end(alb_monitor *monitor);
void alb_monitor_lock(alb_monitor *monitor);
void alb_monitor_unlock(alb_monitor *monitor);
void alb_monitor_notify(alb_monitor *monitor);
bool alb_monitor_wait(alb_monitor *monitor, uint64_t deadline); /* false once that has passed */

/* Threads that `body` starts are given none of the program's signals, nor SIGPIPE. */
void alb_without_signals(void (*body)(void *context), void *context);

/* Room for a `struct sockaddr`. */
typedef union alb_socket_address {
  max_align_t alignment;
  char bytes[32];
} alb_socket_address;

alb_socket_address alb_loopback_address(unsigned port);
void alb_hang_up(int socket); /* it stays open, for its owner to close */

#endif
