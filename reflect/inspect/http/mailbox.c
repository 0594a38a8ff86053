#include "reflect/inspect/http/mailbox.h"

/* Gives the pointer in the queue that leads to the request. For NULL it gives the queue's end. */
static alb_request **place_of(alb_mailbox *mailbox, const alb_request *request) {
  alb_request **place = &mailbox->first;
  while (*place != request) place = &(*place)->next;
  return place;
}

static void set_place(alb_mailbox *mailbox, alb_request **place, alb_request *request) {
  *place = request;
  atomic_store_explicit(&mailbox->has_mail, mailbox->first != NULL, memory_order_relaxed);
}

bool alb_mailbox_post(alb_mailbox *mailbox, alb_request *request, uint64_t deadline) {
  alb_monitor *monitor = &mailbox->monitor;
  alb_monitor_lock(monitor);
  set_place(mailbox, place_of(mailbox, NULL), request);
  alb_monitor_notify(monitor);
  while (request->state == ALB_REQUEST_WAITING && !mailbox->closed)
    if (!alb_monitor_wait(monitor, deadline)) break;
  while (request->state == ALB_REQUEST_TAKEN)
    alb_monitor_wait(monitor, alb_nanoseconds() + 1000 * ALB_MILLISECOND);
  bool answered = request->state == ALB_REQUEST_ANSWERED;
  if (!answered) set_place(mailbox, place_of(mailbox, request), request->next);
  alb_monitor_unlock(monitor);
  return answered;
}

alb_request *alb_mailbox_take(alb_mailbox *mailbox) {
  alb_monitor_lock(&mailbox->monitor);
  alb_request *request = mailbox->first;
  if (request) {
    request->state = ALB_REQUEST_TAKEN;
    set_place(mailbox, &mailbox->first, request->next);
  }
  alb_monitor_unlock(&mailbox->monitor);
  return request;
}

void alb_mailbox_answer(alb_mailbox *mailbox, alb_request *request) {
  alb_monitor_lock(&mailbox->monitor);
  request->state = ALB_REQUEST_ANSWERED;
  alb_monitor_unlock(&mailbox->monitor);
  alb_monitor_notify(&mailbox->monitor);
}

void alb_mailbox_await(alb_mailbox *mailbox, uint64_t deadline) {
  alb_monitor_lock(&mailbox->monitor);
  while (!mailbox->first)
    if (!alb_monitor_wait(&mailbox->monitor, deadline)) break;
  alb_monitor_unlock(&mailbox->monitor);
}

void alb_mailbox_close(alb_mailbox *mailbox) {
  alb_monitor_lock(&mailbox->monitor);
  mailbox->closed = true;
  alb_monitor_unlock(&mailbox->monitor);
  alb_monitor_notify(&mailbox->monitor);
}
