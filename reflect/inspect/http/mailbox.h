/* Hands requests from the threads that serve clients to the program's thread, and replies back. */
#ifndef ALBEDO_REFLECT_INSPECT_HTTP_MAILBOX_H
#define ALBEDO_REFLECT_INSPECT_HTTP_MAILBOX_H

#include <stdatomic.h>

#include "reflect/os/thread.h"

/* It belongs to the thread that posts it. */
typedef struct alb_letter {
  struct alb_letter *next;
  enum { ALB_LETTER_WAITING, ALB_LETTER_TAKEN, ALB_LETTER_ANSWERED } state;
  const struct alb_route *route;
  const struct alb_json *body;
  unsigned status;
  char *reply; /* from malloc; NULL if memory ran out */
  size_t reply_size;
} alb_letter;

typedef struct alb_mailbox {
  atomic_bool has_mail; /* all that an idle poll reads */
  bool closed;
  alb_letter *first;
  alb_monitor monitor;
} alb_mailbox;

/* Waits for the answer. False if the letter was not taken by the deadline, and so never will be. */
bool alb_mailbox_post(alb_mailbox *mailbox, alb_letter *letter, uint64_t deadline);

/* For the program's thread. A letter that is taken must be answered, and then not touched. */
alb_letter *alb_mailbox_take(alb_mailbox *mailbox);
void alb_mailbox_answer(alb_mailbox *mailbox, alb_letter *letter);
void alb_mailbox_await(alb_mailbox *mailbox, uint64_t deadline);
void alb_mailbox_close(alb_mailbox *mailbox);

#endif
