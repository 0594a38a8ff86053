#define _DEFAULT_SOURCE
#include "reflect/os/thread.h"

#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>

enum { BILLION = 1000000000 };

uint64_t alb_nanoseconds(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * BILLION + (uint64_t)now.tv_nsec;
}

bool alb_random_bytes(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }

static bool start_condition(pthread_cond_t *condition) {
  pthread_condattr_t attributes;
  if (pthread_condattr_init(&attributes)) return false;
  bool started = !pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) &&
                 !pthread_cond_init(condition, &attributes);
  pthread_condattr_destroy(&attributes);
  return started;
}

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
  struct timespec until = {.tv_sec = (time_t)(deadline / BILLION),
                           .tv_nsec = (long)(deadline % BILLION)};
  return pthread_cond_timedwait(&monitor->changed, &monitor->mutex, &until) == 0;
}

void alb_without_signals(void (*body)(void *context), void *context) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  body(context);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

alb_socket_address alb_loopback_address(unsigned port) {
  struct sockaddr_in loopback = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)port),
                                 .sin_addr = {htonl(INADDR_LOOPBACK)}};
  alb_socket_address address = {.bytes = {0}};
  memcpy(&address, &loopback, sizeof loopback);
  return address;
}

void alb_hang_up(int socket) { shutdown(socket, SHUT_RDWR); }
