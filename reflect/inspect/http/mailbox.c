#include "reflect/inspect/http/mailbox.h"

/* Where the queue points to the letter, or with NULL, its end. */
static alb_letter **place_of(alb_mailbox *mailbox, const alb_letter *letter) {
  alb_letter **place = &mailbox->first;
  while (*place != letter) place = &(*place)->next;
  return place;
}

static void set_place(alb_mailbox *mailbox, alb_letter **place, alb_letter *letter) {
  *place = letter;
  atomic_store_explicit(&mailbox->has_mail, mailbox->first != NULL, memory_order_relaxed);
}

bool alb_mailbox_post(alb_mailbox *mailbox, alb_letter *letter, uint64_t deadline) {
  alb_monitor *monitor = &mailbox->monitor;
  alb_monitor_lock(monitor);
  set_place(mailbox, place_of(mailbox, NULL), letter);
  alb_monitor_notify(monitor);
  while (letter->state == ALB_LETTER_WAITING && !mailbox->closed)
    if (!alb_monitor_wait(monitor, deadline)) break;
  while (letter->state == ALB_LETTER_TAKEN)
    alb_monitor_wait(monitor, alb_nanoseconds() + 1000 * ALB_MILLISECOND);
  bool answered = letter->state == ALB_LETTER_ANSWERED;
  if (!answered) set_place(mailbox, place_of(mailbox, letter), letter->next);
  alb_monitor_unlock(monitor);
  return answered;
}

alb_letter *alb_mailbox_take(alb_mailbox *mailbox) {
  alb_monitor_lock(&mailbox->monitor);
  alb_letter *letter = mailbox->first;
  if (letter) {
    letter->state = ALB_LETTER_TAKEN;
    set_place(mailbox, &mailbox->first, letter->next);
  }
  alb_monitor_unlock(&mailbox->monitor);
  return letter;
}

void alb_mailbox_answer(alb_mailbox *mailbox, alb_letter *letter) {
  alb_monitor_lock(&mailbox->monitor);
  letter->state = ALB_LETTER_ANSWERED;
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
