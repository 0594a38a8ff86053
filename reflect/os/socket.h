/* What a server needs beside its HTTP library. */
#ifndef ALBEDO_REFLECT_OS_SOCKET_H
#define ALBEDO_REFLECT_OS_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

/* Room for a `struct sockaddr`. */
typedef union alb_socket_address {
  max_align_t alignment;
  char bytes[32];
} alb_socket_address;

alb_socket_address alb_loopback_address(unsigned port);
void alb_hang_up(int socket);                    /* it stays open, for its owner to close */
bool alb_random_bytes(void *bytes, size_t size); /* fit for a secret */

#endif
