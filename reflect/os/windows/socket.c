#include "reflect/os/socket.h"

#include "reflect/os/windows/win32.h"

#include <bcrypt.h>
#include <winsock2.h>

/* Without SO_EXCLUSIVEADDRUSE, another program could take the port over. */
static bool start_listening(SOCKET made, unsigned *port, int backlog) {
  BOOL yes = TRUE;
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((u_short)*port)};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  int size = sizeof address;
  if (setsockopt(made, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&yes, sizeof yes) ||
      bind(made, (struct sockaddr *)&address, size) || listen(made, backlog) ||
      getsockname(made, (struct sockaddr *)&address, &size))
    return false;
  *port = ntohs(address.sin_port);
  return true;
}

/* Winsock stays started, since the socket's next owner closes it. */
alb_status alb_listen_on_loopback(unsigned *port, int backlog, alb_socket *out, alb_error *error) {
  WSADATA version;
  SOCKET made = WSAStartup(MAKEWORD(2, 2), &version)
                    ? INVALID_SOCKET
                    : WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0,
                                 WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
  *out = (alb_socket)made;
  if (made != INVALID_SOCKET && start_listening(made, port, backlog)) return ALB_OK;
  if (WSAGetLastError() == WSAEADDRINUSE)
    alb_fail(error, ALB_ERROR_UNAVAILABLE, "Address already in use");
  else
    alb_fail_as_system(error, ALB_ERROR_UNAVAILABLE);
  if (made != INVALID_SOCKET) closesocket(made);
  return ALB_ERROR_UNAVAILABLE;
}

void alb_hang_up(alb_socket socket) { shutdown((SOCKET)socket, SD_BOTH); }

bool alb_random_bytes(void *bytes, size_t size) {
  return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}
