/* An HTTP client for an inspector that the test has started. It polls the inspector while it waits,
   so a test needs no thread. In all JSON here, ' stands for ". */
#ifndef TESTS_UNIT_SUPPORT_CLIENT_H
#define TESTS_UNIT_SUPPORT_CLIENT_H

#include "harness.h"

#include <albedo/inspect.h>

typedef struct client {
  alb_inspector *inspector; /* NULL to wait without polling */
  unsigned port;
  char token[129];
  /* The latest reply: */
  int status; /* 0 if the server hung up with none */
  char *head, *body;
} client;

extern client web;

void attach_client(alb_inspector *inspector);
void stop_client(void); /* and its inspector */

int dial(void);
void send_bytes(int socket, const char *bytes, size_t size);
void send_text(int socket, const char *format, ...) __attribute__((format(printf, 2, 3)));
void send_request(int socket, const char *route, const char *body); /* a GET if `body` is NULL */
int read_reply(int socket);                                         /* and closes it */

/* A whole exchange. Gives the status. */
int ask(const char *route, const char *body);

/* The text of the string that follows `key` in the latest reply. It lasts as text_of's does. */
const char *string_after(const char *key);

void check_reply(int got, int status, const char *part, const char *file, int line);

#define assert_reply(route, body, status, part) \
  check_reply(ask(route, body), status, part, __FILE__, __LINE__)
#define assert_answers(route, body, part) assert_reply(route, body, 200, part)
#define assert_refuses(route, body, part) assert_reply(route, body, 422, part)
#define assert_has(part) check_reply(web.status, web.status, part, __FILE__, __LINE__)
#define assert_lacks(part) assert_null(strstr(web.body, part))

#endif
