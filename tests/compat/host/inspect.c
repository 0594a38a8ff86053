/* Uses <albedo/inspect.h>, as its own client. */
#include <albedo/inspect.h>
#include <albedo/serial.h>
#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include "host.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

/* Prints the reply's status and body on one line. */
static void ask(alb_inspector *inspector, const char *route, const char *body) {
  static char text[1 << 17];
  unsigned port = (unsigned)strtoul(strrchr(alb_inspector_url(inspector), ':') + 1, NULL, 10);
  struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
  struct pollfd client = {socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0};
  CHECK(client.fd >= 0 && connect(client.fd, (struct sockaddr *)&address, sizeof address) == 0);
  ssize_t size = snprintf(text, sizeof text,
                          "%s HTTP/1.0\r\nHost: 127.0.0.1:%u\r\nAuthorization: Bearer " TOKEN
                          "\r\nContent-Length: %zu\r\n\r\n%s",
                          route, port, strlen(body), body);
  CHECK(write(client.fd, text, (size_t)size) == size);

  size_t used = 0;
  do {
    while (poll(&client, 1, 1) == 0) alb_inspector_poll(inspector);
    size = read(client.fd, text + used, sizeof text - 1 - used);
    CHECK(size >= 0);
    used += (size_t)size;
  } while (size > 0);
  text[used] = '\0';
  close(client.fd);
  const char *reply = strstr(text, "\r\n\r\n");
  CHECK(reply);
  printf("%.3s %.*s\n", text + strlen("HTTP/1.1 "), (int)strcspn(reply + 4, "\n"), reply + 4);
}

/* Argument: a file with a method, a route and a body on each line. */
void use_inspector(char **args) {
  Fleet *fleet = make_fleet();
  OK(alb_set_root(registry, "fleet", NULL, fleet, &error));
  alb_inspector *inspector =
      alb_inspector_start(registry, &(alb_inspector_options){.token = TOKEN}, &error);
  CHECK(inspector && strstr(alb_inspector_url(inspector), "/#token=" TOKEN));
  OK(alb_inspector_expose(inspector, "ship_scan", &error));
  size_t size;
  char *requests = read_file(args[0], &size);
  for (char *line = strtok(requests, "\n"); line; line = strtok(NULL, "\n")) {
    char *body = strchr(strchr(line, '/'), ' ');
    if (body) *body++ = '\0';
    ask(inspector, line, body ? body : "");
  }
  free(requests);
  alb_inspector_stop(inspector);
  alb_release(registry, NULL, fleet);
}
