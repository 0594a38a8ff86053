#define _DEFAULT_SOURCE 1
#include "reflect/os/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

/* With SO_REUSEADDR, a program that restarts gets its port again at once. */
static bool start_listening(int made, unsigned *port, int backlog) {
  int yes = 1;
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)*port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (fcntl(made, F_SETFD, FD_CLOEXEC) ||
      setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) ||
      bind(made, (struct sockaddr *)&address, size) || listen(made, backlog) ||
      getsockname(made, (struct sockaddr *)&address, &size))
    return false;
  *port = ntohs(address.sin_port);
  return true;
}

alb_status alb_listen_on_loopback(unsigned *port, int backlog, alb_socket *out, alb_error *error) {
  int made = socket(AF_INET, SOCK_STREAM, 0);
  *out = made;
  if (made >= 0 && start_listening(made, port, backlog)) return ALB_OK;
  alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s", strerror(errno));
  if (made >= 0) close(made);
  return ALB_ERROR_UNAVAILABLE;
}

void alb_hang_up(alb_socket socket) { shutdown((int)socket, SHUT_RDWR); }

bool alb_random_bytes(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }
