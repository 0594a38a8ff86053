/* The HTTP server. Each connection has a thread of libmicrohttpd's, which reads the request, checks
   and parses it, posts it to the mailbox, and sends the reply. Those threads use only malloc. */
#ifndef ALBEDO_REFLECT_INSPECT_HTTP_SERVER_H
#define ALBEDO_REFLECT_INSPECT_HTTP_SERVER_H

#include "reflect/base/text.h"
#include "reflect/inspect/files.h"
#include "reflect/inspect/http/mailbox.h"
#include "reflect/inspect/routes.h"

enum { ALB_MAX_BODY = 1 << 20, ALB_MAX_DISCARDED = 16 << 20, ALB_MAX_TOKEN = 128 };

/* What the server's threads know. Only `port` changes, and only as they start. */
typedef struct alb_site {
  alb_mailbox *mailbox;
  atomic_uint port;
  unsigned timeout; /* in seconds: for a silent client, and for the program to poll */
  char token[ALB_MAX_TOKEN + 1];
  alb_page_file widgets;
} alb_site;

/* ---- server.c ---- */

typedef struct alb_server alb_server;

/* The site must outlast the server. A port of 0 is replaced with the one that is used. */
alb_server *alb_server_start(const alb_memory *memory, alb_site *site, alb_error *error);
void alb_server_stop(const alb_memory *memory, alb_server *server);

/* ---- exchange.c: one request and its reply, with no word of the HTTP library ---- */

/* A header that is missing is NULL. */
typedef struct alb_request_head {
  const char *method, *url, *host, *origin, *authorization, *length;
} alb_request_head;

typedef struct alb_reply {
  unsigned status; /* 0 until there is a reply */
  const char *content_type, *allow;
  const void *bytes;
  size_t size;
  bool is_allocated; /* by malloc, for whoever sends it to free */
} alb_reply;

typedef struct alb_exchange {
  alb_memory memory;
  const alb_route *route;
  bool has_token;
  alb_text body;
  size_t received;
  alb_reply reply;
} alb_exchange;

/* NULL if out of memory. A request that is refused has its reply at once. */
alb_exchange *alb_exchange_start(const alb_site *site, const alb_request_head *head);

/* False once the body is so far over its limit that the client is not worth an answer. */
bool alb_exchange_receive(alb_exchange *exchange, const char *bytes, size_t size);

/* Makes the reply to a request that was not refused. It may wait for the program. */
void alb_exchange_finish(const alb_site *site, alb_exchange *exchange);
void alb_exchange_free(alb_exchange *exchange);

#endif
