/* Hands requests from the threads that serve clients to the program's thread, and replies back. */
#ifndef ALBEDO_REFLECT_INSPECT_HTTP_MAILBOX_H
#define ALBEDO_REFLECT_INSPECT_HTTP_MAILBOX_H

#include <stdatomic.h>

#include "reflect/os/thread.h"

/* A request and its reply. The thread that posts it owns it. */
typedef struct alb_request {
  struct alb_request *next;
  enum { ALB_REQUEST_WAITING, ALB_REQUEST_TAKEN, ALB_REQUEST_ANSWERED } state;
  const struct alb_route *route;
  const struct alb_json *body;
  unsigned status;
  char *reply; /* from malloc; NULL if memory ran out */
  size_t reply_size;
} alb_request;

typedef struct alb_mailbox {
  atomic_bool has_mail; /* all that an idle poll reads */
  bool closed;
  alb_request *first;
  alb_monitor monitor;
} alb_mailbox;

/* Waits for the answer. It gives false if the request was not taken by the deadline, and so never
   will be. */
bool alb_mailbox_post(alb_mailbox *mailbox, alb_request *request, uint64_t deadline);

/* For the program's thread. A request that is taken must be answered, and then not touched. */
alb_request *alb_mailbox_take(alb_mailbox *mailbox);
void alb_mailbox_answer(alb_mailbox *mailbox, alb_request *request);
void alb_mailbox_await(alb_mailbox *mailbox, uint64_t deadline);
void alb_mailbox_close(alb_mailbox *mailbox);

#endif
