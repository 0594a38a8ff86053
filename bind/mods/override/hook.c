/* Puts hooks into fields, and takes them out. */
#include "bind/mods/override/hook.h"

/* This many other hooks retire before one is reused. LONG_REST applies if no whole frame has
   passed. */
enum { REST = 256, LONG_REST = 16384 };
enum { RANK_GAP = 1 << 20 }; /* room for the layers that go in between */

static void *fallback_of(const hook *self) { return alb_load_pointer(&self->closure->fallback); }

hook *alb_hook_with_code(const alb_mods *host, const void *code) {
  alb_watch *found = alb_watch_find(host->hooks, (uintptr_t)code, 0, 0);
  return found ? ALB_OUTER(hook, by_code, found) : NULL;
}

void *alb_original(const alb_mods *host, const void *pointer) {
  const hook *found = alb_hook_with_code(host, pointer);
  return found ? fallback_of(found) : (void *)pointer;
}

const layer *alb_live_layer(const hook *self, uint64_t rank) {
  const layer *found = self->layers;
  while (found && (found->rank > rank || !found->registration.owner->live)) found = found->below;
  return found;
}

static uint64_t field_id(const alb_field *field) {
  return alb_hash(field->name, strlen(field->name)) ^ alb_type_id(field->owner);
}

static void list_as_spare(hook *self, size_t since) {
  alb_watch_remove(&self->host->spare_hooks, &self->spare);
  if (!self->field) return;
  self->spare = (alb_watch){
      .address = (uintptr_t)fallback_of(self), .id = field_id(self->field), .key = since};
  alb_watch_insert(&self->host->spare_hooks, &self->spare);
}

/* If the game has written the field since, that stands. */
static void put_back(hook *self) {
  char *record = alb_watched_address(&self->object);
  if (!record) return;
  char *slot = record + self->field->offset;
  if (alb_load_pointer(slot) == self->closure->code) alb_store_pointer(slot, fallback_of(self));
}

static void start_rest(hook *self) {
  atomic_store_explicit(&self->was_called, false, memory_order_relaxed);
  self->retired_in = self->host->frames;
  list_as_spare(self, self->host->hooks_retired++);
}

static void retire(hook *self) {
  if (self->field && !self->loose) put_back(self);
  alb_watch_remove(&self->host->registry->watches, &self->object);
  self->closure->idle = true; /* so that a native reload may remove its fallback */
  start_rest(self);
}

static void remove_layer(registration *undone) {
  layer *self = (layer *)undone, **link = &self->hook->layers;
  while (*link != self) link = &(*link)->below;
  *link = self->below;
  if (!self->hook->layers) retire(self->hook);
}

/* A mod that loads goes under the mods that come after it, as it would in a new game. But it must
   not go under a function that it may call, nor under one that would not call it. */
static layer *layer_to_go_under(const hook *self, const layer *added) {
  const instance *owner = added->registration.owner;
  layer *found = NULL;
  if (!owner->loading || !added->wraps || owner->holds_layers) return NULL;
  for (layer *each = self->layers; each; each = each->below) {
    if (!each->registration.owner->live) continue;
    if (!each->wraps || each->registration.owner->mod->order <= owner->mod->order) break;
    found = each;
  }
  return found;
}

void alb_add_layer(hook *self, layer *added) {
  alb_add_registration(&added->registration, remove_layer);
  added->hook = self;
  added->rank = added->registration.serial * RANK_GAP;
  layer **link = &self->layers, *above = layer_to_go_under(self, added);
  const layer *below = above ? alb_live_layer(self, above->rank - 1) : NULL;
  uint64_t room = above ? above->rank - (below ? below->rank : self->floor) : 0;
  if (room > 1) {
    added->rank = above->rank - room / 2;
    link = &above->below;
  }
  added->below = *link;
  *link = added;
}

static void strip(hook *self) {
  while (self->layers) alb_undo_registration(&self->layers->registration);
}

static void object_ended(alb_watch *watch) { strip(ALB_OUTER(hook, object, watch)); }

static const alb_watcher hook_watcher = {.ended = object_ended};

static alb_watch watch_for(const alb_mods *host, const char *record, const alb_field *field) {
  alb_watch watch = alb_watch_game_object(host, field->owner, record, &hook_watcher);
  watch.key = (uintptr_t)&host->hooks ^ (uintptr_t)field_id(field);
  return watch;
}

static hook *hook_of(const alb_mods *host, const char *record, const alb_field *field) {
  alb_watch wanted = watch_for(host, record, field);
  alb_watch *found = alb_watch_find(host->registry->watches, wanted.address, wanted.id, wanted.key);
  return found ? ALB_OUTER(hook, object, found) : NULL;
}

hook *alb_hook_in(const alb_mods *host, char *record, const alb_field *field) {
  hook *found = hook_of(host, record, field);
  return found && alb_load_pointer(record + field->offset) == found->closure->code ? found : NULL;
}

static hook *rested_spare(const alb_mods *host, const alb_field *field, const void *fallback) {
  alb_watch *oldest = alb_watch_from(host->spare_hooks, (uintptr_t)fallback, field_id(field));
  hook *found = oldest ? ALB_OUTER(hook, spare, oldest) : NULL;
  if (!found || found->field != field || fallback_of(found) != fallback) return NULL;
  size_t rest = host->frames - found->retired_in > 1 ? REST : LONG_REST;
  return host->hooks_retired - oldest->key < rest ? NULL : found;
}

static hook *take_spare(alb_mods *host, const alb_field *field, const void *fallback) {
  hook *found;
  while ((found = rested_spare(host, field, fallback)) && atomic_load(&found->was_called))
    start_rest(found);
  if (!found) return NULL;
  alb_watch_remove(&host->spare_hooks, &found->spare);
  found->closure->idle = false;
  return found;
}

static hook *new_hook(alb_mods *host, const alb_field *field, void *fallback, alb_error *error) {
  hook *made = alb_allocate(host->memory, sizeof *made);
  if (!made) alb_out_of_memory(error);
  alb_closure *closure = made ? alb_closure_acquire(field->type->target, error) : NULL;
  if (!closure) {
    if (made) alb_free(host->memory, made, sizeof *made);
    return NULL;
  }
  closure->handler = alb_enter_hook;
  closure->context = made;
  closure->fallback = ALB_LOAD(alb_address, &fallback);
  *made = (hook){.host = host, .closure = closure, .record = field->owner, .field = field};
  made->by_code.address = (uintptr_t)closure->code;
  alb_watch_insert(&host->hooks, &made->by_code);
  return made;
}

hook *alb_install_hook(alb_mods *host, char *record, const alb_field *field, alb_error *error) {
  hook *self = alb_hook_in(host, record, field);
  if (self) return self;
  void *present = alb_original(host, alb_load_pointer(record + field->offset));
  self = take_spare(host, field, present);
  if (!self && !(self = new_hook(host, field, present, error))) return NULL;
  hook *displaced = hook_of(host, record, field);
  if (displaced) strip(displaced);
  self->floor = host->serial * RANK_GAP;
  self->object = watch_for(host, record, field);
  alb_watch_insert(&host->registry->watches, &self->object);
  alb_store_pointer(record + field->offset, self->closure->code);
  return self;
}

static bool passes_struct(const alb_type *signature) {
  for (size_t i = 0; i <= signature->count; i++)
    if (alb_is_record(signature->fields[i].type)) return true;
  return false;
}

/* A closure cannot change its signature, so a field whose signature has changed goes back to the
   game. A reload keeps the layout of a struct that a closure passes only while the closure is in
   use. */
static void refresh(hook *self) {
  const alb_field *now = alb_find_field(self->record, self->field->name);
  bool fits = now && alb_points_to(now->type, ALB_KIND_FUNCTION) &&
              alb_same_type(now->type->target, self->closure->signature) &&
              (self->layers || !passes_struct(self->closure->signature));
  self->field = now;
  if (!fits && now && now->type->kind == ALB_KIND_POINTER) put_back(self);
  if (!fits) {
    self->field = NULL;
    strip(self);
  }
  if (self->spare.linked) list_as_spare(self, self->spare.key);
}

void alb_refresh_hooks(alb_mods *host) {
  for (alb_watch *watch = alb_watch_from(host->hooks, 0, 0); watch;
       watch = alb_watch_after(host->hooks, watch)) {
    hook *self = ALB_OUTER(hook, by_code, watch);
    if (self->field) refresh(self);
  }
}

/* The closures go on calling their fallbacks. */
void alb_free_hooks(alb_mods *host) {
  while (host->hooks) {
    hook *self = ALB_OUTER(hook, by_code, host->hooks);
    alb_watch_remove(&host->hooks, &self->by_code);
    self->closure->handler = NULL;
    self->closure->context = NULL;
    alb_closure_release(self->closure);
    alb_free(host->memory, self, sizeof *self);
  }
}
