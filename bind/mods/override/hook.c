/* Puts hooks into fields, and takes them out. */
#include "bind/mods/override/hook.h"

enum { RANK_GAP = 1 << 20 }; /* room for the layers that go in between */

/* The link by which a hook is in its field. The host keeps those that are not in use. */
typedef struct hook_link {
  alb_author author;
  alb_holder holder;
  alb_link link;
  hook *hook;
  struct hook_link *next_unused;
} hook_link;

hook *alb_hook_with_code(const alb_mods *host, const void *code) {
  alb_watch *found = alb_watch_find(host->hooks, (uintptr_t)code, 0, 0);
  return found ? ALB_OUTER(hook, by_code, found) : NULL;
}

void *alb_original(const alb_mods *host, const void *pointer) {
  const hook *found = alb_hook_with_code(host, pointer);
  return found ? alb_fallback_of(found) : (void *)pointer;
}

const layer *alb_live_layer(const hook *self, uint64_t rank) {
  const layer *found = self->layers;
  while (found && (found->rank > rank || !found->registration.owner->live)) found = found->below;
  return found;
}

static alb_values find_record(const alb_holder *holder) {
  const hook *self = ALB_OUTER(hook_link, holder, holder)->hook;
  char *record = self->loose ? NULL : alb_watched_address(&self->object);
  return (alb_values){self->record, record, 1, SIZE_MAX};
}

/* A Lua state's own callback may lie under the hook, and go first. */
static void fall_back_on_beneath(alb_link *link) {
  void *beneath = alb_beneath(link);
  ALB_OUTER(hook_link, link, link)->hook->closure->fallback = ALB_LOAD(alb_address, &beneath);
}

static void link_hook(hook *self, char *record) {
  hook_link *its = self->link;
  self->host->unused_links = its->next_unused;
  *its = (hook_link){.author.registry = self->host->registry, .hook = self};
  its->holder =
      (alb_holder){.author = &its->author, .find = find_record, .moves = self->object.has_id};
  its->link = (alb_link){.holder = &its->holder,
                         .value = self->closure->code,
                         .field = self->field,
                         .route.offset = self->field->offset,
                         .on_new_beneath = fall_back_on_beneath,
                         .is_temporary = true};
  char *slot = record + self->field->offset;
  alb_store_pointer(slot, alb_fallback_of(self));
  alb_add_link_at(&its->link, slot, NULL);
  alb_store_pointer(slot, self->closure->code);
}

/* If the game has written the field since, that stands. */
static void unlink_hook(hook *self, bool puts_back) {
  hook_link *its = self->link;
  if (!its) return;
  if (puts_back) alb_undo_link(&its->link);
  alb_forget_link(&its->link);
  its->next_unused = self->host->unused_links;
  self->host->unused_links = its;
  self->link = NULL;
}

/* A hook is found by its struct and its field. One that has no layers is found by its fallback too,
   and waits for the next override there. */
static uintptr_t key_for(const alb_mods *host, const alb_field *field, const void *fallback,
                         bool is_idle) {
  uintptr_t key = (uintptr_t)&host->hooks ^ (uintptr_t)alb_field_id(field);
  return is_idle ? ~key ^ (uintptr_t)fallback : key;
}

static void list_under_struct(hook *self) {
  alb_watch **tree = &self->host->registry->watches;
  alb_watch_remove(tree, &self->object);
  if (!self->field) return;
  self->object.key = key_for(self->host, self->field, alb_fallback_of(self), !self->link);
  alb_watch_insert(tree, &self->object);
}

static void retire(hook *self) {
  unlink_hook(self, true);
  if (self->object.linked) list_under_struct(self);
  self->closure->idle = true; /* so that a native reload may remove its fallback */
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

static void object_ended(alb_watch *watch) {
  hook *self = ALB_OUTER(hook, object, watch);
  strip(self);
  alb_make_spare(self);
}

static const alb_watcher hook_watcher = {.ended = object_ended};

static hook *hook_under(const alb_mods *host, const char *record, const alb_field *field,
                        uintptr_t key) {
  alb_watch wanted = alb_watch_game_object(host, field->owner, record, &hook_watcher);
  alb_watch *found = alb_watch_find(host->registry->watches, wanted.address, wanted.id, key);
  return found && found->watcher == &hook_watcher ? ALB_OUTER(hook, object, found) : NULL;
}

static hook *hook_of(const alb_mods *host, const char *record, const alb_field *field) {
  return hook_under(host, record, field, key_for(host, field, NULL, false));
}

hook *alb_hook_in(const alb_mods *host, char *record, const alb_field *field) {
  hook *found = hook_of(host, record, field);
  return found && alb_load_pointer(record + field->offset) == found->closure->code ? found : NULL;
}

static hook *new_hook(alb_mods *host, const alb_field *field, void *fallback, alb_error *error) {
  field_calls *calls = NULL;
  hook *made =
      alb_find_field_calls(host, field, &calls) ? alb_allocate(host->memory, sizeof *made) : NULL;
  if (!made) alb_out_of_memory(error);
  alb_closure *closure = made ? alb_closure_acquire(field->type->target, error) : NULL;
  if (!closure) {
    if (made) alb_free(host->memory, made, sizeof *made);
    return NULL;
  }
  closure->handler = alb_enter_hook;
  closure->context = made;
  closure->fallback = ALB_LOAD(alb_address, &fallback);
  *made = (hook){
      .host = host, .closure = closure, .record = field->owner, .field = field, .calls = calls};
  made->by_code.address = (uintptr_t)closure->code;
  alb_watch_insert(&host->hooks, &made->by_code);
  return made;
}

static hook *idle_hook(alb_mods *host, char *record, const alb_field *field, void *fallback,
                       alb_error *error) {
  hook *found = hook_under(host, record, field, key_for(host, field, fallback, true));
  if (found && found->field == field && alb_fallback_of(found) == fallback) return found;
  found = alb_take_spare(host, field, fallback);
  if (!found && !(found = new_hook(host, field, fallback, error))) return NULL;
  found->object = alb_watch_game_object(host, field->owner, record, &hook_watcher);
  return found;
}

hook *alb_install_hook(alb_mods *host, char *record, const alb_field *field, alb_error *error) {
  hook *self = alb_hook_in(host, record, field);
  if (self) return self;
  if (!host->unused_links && !(host->unused_links = alb_allocate(host->memory, sizeof(hook_link))))
    return alb_out_of_memory(error), NULL;
  void *present = alb_original(host, alb_load_pointer(record + field->offset));
  if (!(self = idle_hook(host, record, field, present, error))) return NULL;
  hook *displaced = hook_of(host, record, field);
  if (displaced) strip(displaced);
  self->closure->idle = self->loose = false;
  self->floor = host->serial * RANK_GAP;
  self->link = host->unused_links;
  list_under_struct(self);
  link_hook(self, record);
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
  bool is_pointer = now && now->type->kind == ALB_KIND_POINTER;
  if (self->link && is_pointer) {
    alb_link *link = &self->link->link;
    link->field = now;
    link->route.offset = now->offset;
    alb_set_previous(link, alb_fallback_of(self));
    alb_relist_link(link, false);
  }
  self->field = fits ? now : NULL;
  if (!fits) unlink_hook(self, is_pointer);
  if (!fits) strip(self);
  if (self->object.linked) list_under_struct(self);
  alb_relist_spare(self);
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
    alb_watch_remove(&host->registry->watches, &self->object);
    self->closure->handler = NULL;
    self->closure->context = NULL;
    alb_closure_release(self->closure);
    alb_free(host->memory, self, sizeof *self);
  }
  for (hook_link *its; (its = host->unused_links);) {
    host->unused_links = its->next_unused;
    alb_free(host->memory, its, sizeof *its);
  }
  alb_free_field_calls(host);
}
