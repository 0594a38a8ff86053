/* What a server needs beside its HTTP library. */
#ifndef ALBEDO_REFLECT_OS_SOCKET_H
#define ALBEDO_REFLECT_OS_SOCKET_H

#include <stdint.h>

#include "reflect/base/error.h"

typedef intptr_t alb_socket;

/* Listens on 127.0.0.1. A `port` of 0 is set to a free one. The error has only the cause. */
alb_status alb_listen_on_loopback(unsigned *port, int backlog, alb_socket *out, alb_error *error);

void alb_hang_up(alb_socket socket);             /* it stays open, for its owner to close */
bool alb_random_bytes(void *bytes, size_t size); /* fit for a secret */

#endif
