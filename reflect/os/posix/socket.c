#define _DEFAULT_SOURCE
#include "reflect/os/socket.h"

#include <netinet/in.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>

alb_socket_address alb_loopback_address(unsigned port) {
  struct sockaddr_in loopback = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)port),
                                 .sin_addr = {htonl(INADDR_LOOPBACK)}};
  alb_socket_address address = {.bytes = {0}};
  memcpy(&address, &loopback, sizeof loopback);
  return address;
}

void alb_hang_up(int socket) { shutdown(socket, SHUT_RDWR); }

bool alb_random_bytes(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }
