/* Reuses the hook of a struct that has ended for another struct, so that spawning takes bounded
   memory. Until then the hook is a *spare*.

   The game may still have a copy of the old pointer, which must never run the new struct's
   override. So a hook is reused only if calls pass its struct as their first argument. It then runs
   its layers for that struct alone. */
#include "bind/mods/override/hook.h"

/* This many other hooks retire before one is reused. LONG_DELAY applies if no whole frame has
   passed. */
enum { DELAY = 256, LONG_DELAY = 16384 };

/* What the first argument has been in the calls of one field. */
struct field_calls {
  alb_watch by_field;
  bool was_own;          /* the hook's own struct */
  bool was_other;        /* another struct, so this field's hooks are not reused */
  bool was_surely_other; /* the same, in a call that no stale copy can have made */
};

uint64_t alb_field_id(const alb_field *field) {
  return alb_hash(field->name, strlen(field->name)) ^ alb_type_id(field->owner);
}

static bool embeds(const alb_type *type, const alb_type *part) {
  if (alb_same_type(type, part)) return true;
  for (size_t i = 0; alb_is_record(type) && i < type->count; i++)
    if (embeds(type->fields[i].type, part)) return true;
  return false;
}

static const alb_type *first_pointee(const alb_type *signature) {
  const alb_type *first = signature->count ? signature->fields[0].type : NULL;
  return first && first->kind == ALB_KIND_POINTER ? alb_completed(first->target) : NULL;
}

bool alb_find_field_calls(alb_mods *host, const alb_field *field, field_calls **out) {
  const alb_type *first = first_pointee(field->type->target);
  if (!first || !(embeds(first, field->owner) || alb_derives_from(field->owner, first)))
    return true;
  *out = (field_calls *)alb_watch_find(host->field_calls, 0, alb_field_id(field), 0);
  if (*out) return true;
  if (!(*out = alb_allocate(host->memory, sizeof **out))) return false;
  (*out)->by_field.id = alb_field_id(field);
  alb_watch_insert(&host->field_calls, &(*out)->by_field);
  return true;
}

void alb_free_field_calls(alb_mods *host) {
  for (alb_watch *each; (each = host->field_calls);) {
    alb_watch_remove(&host->field_calls, each);
    alb_free(host->memory, each, sizeof(field_calls));
  }
}

/* A field such as `collide(Enemy *other)` only seems to pass its struct. */
bool alb_accepts_call(const hook *self, void *const *args) {
  field_calls *calls = self->calls;
  if (!calls) return true;
  uintptr_t offset =
      (uintptr_t)alb_watched_address(&self->object) - (uintptr_t)alb_load_pointer(args[0]);
  if (offset < first_pointee(self->closure->signature)->size) return calls->was_own = true;
  calls->was_other = true;
  calls->was_surely_other |= !self->is_reused;
  return !self->is_reused || (calls->was_surely_other && !calls->was_own);
}

static void list_as_spare(hook *self, size_t since) {
  alb_watch_remove(&self->host->spare_hooks, &self->spare);
  if (!self->field || !self->calls) return;
  self->spare = (alb_watch){
      .address = (uintptr_t)alb_fallback_of(self), .id = alb_field_id(self->field), .key = since};
  alb_watch_insert(&self->host->spare_hooks, &self->spare);
}

void alb_make_spare(hook *self) {
  atomic_store_explicit(&self->was_called, false, memory_order_relaxed);
  self->retired_in = self->host->frames;
  list_as_spare(self, self->host->hooks_retired++);
}

void alb_relist_spare(hook *self) {
  if (self->spare.linked) list_as_spare(self, self->spare.key);
}

static hook *ready_spare(const alb_mods *host, const alb_field *field, const void *fallback) {
  alb_watch *oldest = alb_watch_from(host->spare_hooks, (uintptr_t)fallback, alb_field_id(field));
  hook *found = oldest ? ALB_OUTER(hook, spare, oldest) : NULL;
  if (!found || found->field != field || alb_fallback_of(found) != fallback) return NULL;
  size_t delay = host->frames - found->retired_in > 1 ? DELAY : LONG_DELAY;
  return found->calls->was_other || host->hooks_retired - oldest->key < delay ? NULL : found;
}

hook *alb_take_spare(alb_mods *host, const alb_field *field, const void *fallback) {
  hook *found;
  while ((found = ready_spare(host, field, fallback)) && atomic_load(&found->was_called))
    alb_make_spare(found);
  if (!found) return NULL;
  alb_watch_remove(&host->spare_hooks, &found->spare);
  found->is_reused = true;
  return found;
}
