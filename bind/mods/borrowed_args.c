/* Watches the objects that the game has given to mods for one call. No mod may destroy them, and
   if the game itself does, no further mod is called with them. */
#include "bind/mods/host.h"

static const alb_watcher loan_watcher = {0};

void alb_begin_mod_loan(alb_mods *host, loan *self) {
  self->outer = host->loan;
  self->count = 0;
  host->loan = self;
}

/* NULL for what is no object. */
const alb_watch *alb_lend_to_mods(alb_mods *host, const alb_type *type, const void *object) {
  loan *self = host->loan;
  if (!object || !alb_is_object(type) || self->count == MAX_LENT) return NULL;
  self->addresses[self->count] = object;
  alb_watch *watch = &self->watches[self->count++];
  *watch = alb_watch_game_object(host, alb_completed(type), object, &loan_watcher);
  alb_watch_insert(&host->registry->watches, watch);
  return watch;
}

void alb_lend_arguments(alb_mods *host, loan *self, const alb_type *signature, void *const *args) {
  alb_begin_mod_loan(host, self);
  for (size_t i = 0; i < signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    if (param->type->kind == ALB_KIND_POINTER && !alb_has(param, ALB_WORD_DESTROYS) &&
        !alb_has(param, ALB_WORD_LEN))
      alb_lend_to_mods(host, param->type->target, alb_load_pointer(args[i]));
  }
}

bool alb_loan_is_whole(const loan *self) {
  for (size_t i = 0; i < self->count; i++)
    if (!alb_watched_address(&self->watches[i])) return false;
  return true;
}

bool alb_loan_is_in_place(const loan *self) {
  for (size_t i = 0; i < self->count; i++)
    if (alb_watched_address(&self->watches[i]) != self->addresses[i]) return false;
  return true;
}

void alb_end_mod_loan(alb_mods *host) {
  loan *self = host->loan;
  for (size_t i = 0; i < self->count; i++)
    alb_watch_remove(&host->registry->watches, &self->watches[i]);
  host->loan = self->outer;
}

bool alb_mods_use(const alb_mods *host, const void *start, size_t size) {
  for (const loan *lent = host->loan; lent; lent = lent->outer)
    for (const alb_watch *watch = lent->watches; watch < lent->watches + lent->count; watch++) {
      uintptr_t address = (uintptr_t)alb_watched_address(watch);
      if (address && alb_depends_on(host->registry, address, (uintptr_t)start, size ? size : 1))
        return true;
    }
  for (const visit *call = host->visit; call; call = call->outer)
    if (alb_frames_use(host->registry, alb_frame(call->guest->ctx), start, size)) return true;
  return false;
}
