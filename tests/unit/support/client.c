#define _DEFAULT_SOURCE
#include "client.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096, PATIENCE_SECONDS = 60 };

client web;

void attach_client(alb_inspector *inspector) {
  if (!inspector) fail_msg("%s", the.error.message);
  const char *url = alb_inspector_url(inspector);
  web.inspector = inspector;
  web.port = (unsigned)strtoul(strrchr(url, ':') + 1, NULL, 10);
  snprintf(web.token, sizeof web.token, "%s", strchr(url, '=') + 1);
}

void stop_client(void) {
  alb_inspector_stop(web.inspector);
  free(web.head);
  web = (client){0};
}

int dial(void) {
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)web.port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  assert_int_equal(connect(made, (struct sockaddr *)&address, sizeof address), 0);
  return made;
}

/* The server may hang up first: the reply then tells. */
void send_bytes(int socket, const char *bytes, size_t size) {
  for (ssize_t sent; size && (sent = send(socket, bytes, size, MSG_NOSIGNAL)) > 0; size -= sent)
    bytes += sent;
}

void send_text(int socket, const char *format, ...) {
  char text[TEXT_SIZE];
  va_list args;
  va_start(args, format);
  assert_in_range(vsnprintf(text, sizeof text, format, args), 0, sizeof text - 1);
  va_end(args);
  send_bytes(socket, text, strlen(text));
}

static char *with_quotes(const char *text) {
  char *copy = strdup(text);
  for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
  return copy;
}

void send_request(int socket, const char *route, const char *body) {
  char *json = with_quotes(body ? body : "");
  send_text(socket,
            "%s /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nAuthorization: Bearer %s\r\n"
            "Connection: close\r\nContent-Length: %zu\r\n\r\n",
            body ? "POST" : "GET", route, web.port, web.token, strlen(json));
  send_bytes(socket, json, strlen(json));
  free(json);
}

static char *read_all(int socket) {
  size_t length = 0, capacity = TEXT_SIZE;
  char *text = malloc(capacity);
  for (time_t deadline = time(NULL) + PATIENCE_SECONDS;;) {
    assert_true(time(NULL) < deadline);
    alb_inspector_poll(web.inspector);
    if (poll(&(struct pollfd){socket, POLLIN, 0}, 1, 1) < 1) continue;
    ssize_t count = recv(socket, text + length, capacity - length - 1, 0);
    if (count <= 0) break;
    length += (size_t)count;
    if (2 * length < capacity) continue;
    char *larger = realloc(text, capacity *= 4);
    assert_non_null(larger);
    text = larger;
  }
  text[length] = '\0';
  return text;
}

int read_reply(int socket) {
  free(web.head);
  web.head = NULL;
  web.head = read_all(socket);
  close(socket);
  char *end = strstr(web.head, "\r\n\r\n");
  web.status = end ? (int)strtol(web.head + strlen("HTTP/1.1 "), NULL, 10) : 0;
  web.body = end ? end + 4 : web.head;
  if (end) end[2] = '\0';
  return web.status;
}

int ask(const char *route, const char *body) {
  int socket = dial();
  send_request(socket, route, body);
  return read_reply(socket);
}

const char *string_after(const char *key) {
  const char *start = strstr(web.body, text_of("\"%s\":\"", key));
  if (!start) fail_msg("no %s in %s", key, web.body);
  start = start ? start + strlen(key) + 4 : "";
  return text_of("%.*s", (int)strcspn(start, "\""), start);
}

/* Messages quote with ' themselves, so the part may match as it is too. */
void check_reply(int got, int status, const char *part, const char *file, int line) {
  char *json = with_quotes(part);
  bool found = strstr(web.body, json) || strstr(web.body, part);
  free(json);
  if (got == status && found) return;
  print_error("expected %d with %s\n     got %d with %.2000s\n", status, part, got, web.body);
  _fail(file, line);
}
