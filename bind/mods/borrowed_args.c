/* Watches the objects that the game has given to mods for one call. No mod may destroy them, and
   if the game itself does, no further mod is called with them. */
#include "bind/mods/host.h"

static const alb_watcher borrowed_watcher = {0};

void alb_begin_borrowing(alb_mods *host, borrowed_args *self) {
  self->outer = host->borrowed_args;
  self->count = 0;
  host->borrowed_args = self;
}

/* NULL for what is no object. */
const alb_watch *alb_borrow_object(alb_mods *host, const alb_type *type, const void *object) {
  borrowed_args *self = host->borrowed_args;
  if (!object || !alb_is_object(type) || self->count == MAX_BORROWED) return NULL;
  const alb_master *master = type->is_handle ? alb_issue_id(host->registry, type, object) : NULL;
  if (master) object = master->bytes;
  self->addresses[self->count] = object;
  alb_watch *watch = &self->watches[self->count++];
  *watch = alb_watch_game_object(host, alb_completed(type), object, &borrowed_watcher);
  alb_watch_insert(&host->registry->watches, watch);
  return watch;
}

void alb_borrow_arguments(alb_mods *host, borrowed_args *self, const alb_type *signature,
                          void *const *args) {
  alb_begin_borrowing(host, self);
  for (size_t i = 0; i < signature->count; i++) {
    const alb_field *param = &signature->fields[i];
    const alb_type *type = param->type;
    if (alb_has(param, ALB_WORD_DESTROYS) || alb_has(param, ALB_WORD_LEN)) continue;
    if (type->is_handle)
      alb_borrow_object(host, type, args[i]);
    else if (type->kind != ALB_KIND_POINTER || !type->target->is_handle)
      alb_borrow_object(host, type->kind == ALB_KIND_POINTER ? type->target : type,
                        alb_object_passed(host->registry, type, args[i]));
  }
}

bool alb_borrowed_are_alive(const borrowed_args *self) {
  for (size_t i = 0; i < self->count; i++)
    if (!alb_watched_address(&self->watches[i])) return false;
  return true;
}

bool alb_borrowed_are_in_place(const borrowed_args *self) {
  for (size_t i = 0; i < self->count; i++)
    if (alb_watched_address(&self->watches[i]) != self->addresses[i]) return false;
  return true;
}

void alb_end_borrowing(alb_mods *host) {
  borrowed_args *self = host->borrowed_args;
  for (size_t i = 0; i < self->count; i++)
    alb_watch_remove(&host->registry->watches, &self->watches[i]);
  host->borrowed_args = self->outer;
}

bool alb_mods_use(const alb_mods *host, const void *start, size_t size) {
  for (const borrowed_args *borrowed = host->borrowed_args; borrowed; borrowed = borrowed->outer)
    for (const alb_watch *watch = borrowed->watches; watch < borrowed->watches + borrowed->count;
         watch++) {
      uintptr_t address = (uintptr_t)alb_watched_address(watch);
      if (address && alb_depends_on(host->registry, address, (uintptr_t)start, size ? size : 1))
        return true;
    }
  for (const mod_call *call = host->mod_call; call; call = call->outer)
    if (alb_frames_use(host->registry, alb_frame(call->callee->ctx), start, size)) return true;
  return false;
}
