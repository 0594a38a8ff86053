/* Winsock under the names of POSIX. */
#ifndef TESTS_PORTS_WINDOWS_SYS_SOCKET_H
#define TESTS_PORTS_WINDOWS_SYS_SOCKET_H

struct sockaddr;
struct sockaddr_in {
  int16_t sin_family;
  uint16_t sin_port;
  struct {
    uint32_t s_addr;
  } sin_addr;
  char padding[8];
};

struct pollfd {
  int fd;
  short events, revents;
};

enum { AF_INET = 2, SOCK_STREAM = 1, SOCK_CLOEXEC = 0, MSG_NOSIGNAL = 0, POLLIN = 1 };
enum { INADDR_LOOPBACK = 0x7F000001 };

int posix_socket(int family, int kind, int protocol);
int posix_connect(int socket, const struct sockaddr *address, size_t size);
ssize_t posix_send(int socket, const void *bytes, size_t size, int flags);
ssize_t posix_recv(int socket, void *bytes, size_t size, int flags);
int posix_poll(struct pollfd *socket, size_t count, int milliseconds); /* one socket, for input */

#define htons __builtin_bswap16
#define htonl __builtin_bswap32
#define socket(...) posix_socket(__VA_ARGS__)
#define connect(...) posix_connect(__VA_ARGS__)
#define send(...) posix_send(__VA_ARGS__)
#define recv(...) posix_recv(__VA_ARGS__)
#define poll(...) posix_poll(__VA_ARGS__)

#endif
