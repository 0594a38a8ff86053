/* Lists the pointers and containers in a region, each with its offset in the next layout. */
#include "reflect/reload/transaction.h"

/* One value, and what the field that holds it says. */
typedef struct cursor {
  char *from;
  size_t to;
  const alb_field *field;
  alb_tagging tagging;
  size_t count, room, room_hint;
  bool counted, owned;
  bool unsure; /* in a union with no tag */
} cursor;

typedef struct scanner {
  alb_reload *reload;
  alb_region *region;
} scanner;

static bool scan(const scanner *self, const alb_pair *pair, cursor at);

bool alb_add_slot(alb_reload *reload, const alb_slot *slot) {
  if (!slot->value) return true;
  alb_slot *kept = alb_reload_allocate(reload, 1, sizeof *kept);
  if (kept) *kept = *slot;
  return alb_reload_push(reload, &reload->slots, kept);
}

static bool scan_pointer(const scanner *self, const alb_pair *pair, cursor at) {
  alb_slot slot = {self->region, at.to, alb_load_pointer(at.from), .field = at.field};
  if (!at.unsure) {
    slot.target = alb_completed(pair->old->target);
    slot.next_target = pair->next->target;
    slot.count = at.counted ? at.count : 1;
    slot.room = at.room;
    slot.room_hint = at.room_hint;
    slot.counted = at.counted;
    slot.side_block = alb_watch_find(self->reload->registry->side_blocks, (uintptr_t)at.from, 0,
                                     (uintptr_t)slot.value);
    slot.owned = at.owned || slot.side_block;
  }
  return alb_add_slot(self->reload, &slot);
}

/* In bytes that are not described, any aligned word may be a pointer. */
static bool scan_words(const scanner *self, cursor at, size_t size) {
  for (size_t i = -(uintptr_t)at.from % sizeof(void *); i + sizeof(void *) <= size;
       i += sizeof(void *)) {
    alb_slot slot = {self->region, at.to + i, alb_load_pointer(at.from + i), .field = at.field};
    if (!alb_add_slot(self->reload, &slot)) return false;
  }
  return true;
}

static bool scan_elements(const scanner *self, const alb_pair *element, cursor at, size_t count) {
  at.counted = false;
  at.room = at.room_hint = 0;
  for (size_t i = 0; element->has_pointers && i < count; i++) {
    if (!scan(self, element, at)) return false;
    at.from += element->old->size;
    at.to += element->next->size;
  }
  return true;
}

static bool scan_array(const scanner *self, const alb_pair *pair, cursor at) {
  size_t count = pair->old->count;
  if (at.counted && (at.count < count || !count)) count = at.count;
  if (pair->next->count && count > pair->next->count) count = pair->next->count;
  return scan_elements(self, pair->element, at, count);
}

/* A key that a container keeps may be a string of the old library's. */
static bool scan_key(const scanner *self, const alb_field *field, char *at, size_t index) {
  if (!field->key || field->key->kind != ALB_KIND_POINTER) return true;
  const void *key = field->container->key(at, field->element->size, index);
  alb_slot slot = {
      NULL,          (uintptr_t)key, alb_load_pointer(key), field->key->target, field->key->target,
      .field = field};
  return !alb_in_image(self->reload->old_image, (uintptr_t)slot.value) ||
         alb_add_slot(self->reload, &slot);
}

static bool scan_container(const scanner *self, const alb_pair *owner, const alb_move *move,
                           cursor at) {
  alb_reload *reload = self->reload;
  const alb_field *old = move->old, *next = move->next;
  alb_rebuild plan = {self->region, owner, move, .old_owner = at.from - old->offset,
                      .to = at.to - next->offset};
  plan.element = alb_pair_of(reload, old->element, next->element ? next->element : old->element);
  plan.key = old->key ? alb_pair_of(reload, old->key, next->key ? next->key : old->key) : NULL;
  if (reload->failed) return false;
  bool stays = plan.element->same && (!plan.key || plan.key->same);
  if (self->region->kind == REGION_SCRATCH) {
    if (!stays) memset(self->region->to + at.to, 0, next->type->size);
    return true;
  }
  alb_region element = {.kind = stays ? REGION_FIXED : REGION_ELEMENT,
                        .type = old->element,
                        .pair = plan.element,
                        .count = 1,
                        .via = old};
  size_t size = old->element->size;
  bool is_plain =
      stays && !plan.element->has_pointers && !plan.element->has_new_checks && !old->key;
  for (size_t i = 0, count = is_plain ? 0 : old->container->count(at.from, size); i < count; i++)
    if (!alb_add_region(reload, element, (uintptr_t)old->container->get(at.from, size, i), size) ||
        (stays && !scan_key(self, old, at.from, i)))
      return false;
  at.unsure = true; /* nothing says what a container's own pointers lead to */
  if (stays) return scan(self, move->pair, at);
  alb_rebuild *kept = alb_reload_allocate(reload, 1, sizeof *kept);
  if (kept) *kept = plan;
  return alb_reload_push(reload, &reload->rebuilds, kept);
}

/* Guesses a list's capacity from a field just after it whose name has "cap". Only a custom
   allocator's blocks need this; see blocks.c. */
static size_t hinted_room(const alb_field *field, const char *owner) {
  size_t room = 0;
  for (size_t i = 0; field->length && i < field->owner->count; i++) {
    const alb_field *other = &field->owner->fields[i];
    bool is_hint = alb_is_integer(other->type) && (other == field + 1 || other == field + 2) &&
                   (strstr(other->name, "cap") || strstr(other->name, "Cap"));
    if (is_hint) room = alb_integer_member(other, owner);
  }
  return room;
}

static bool note_dropped(const scanner *self, const alb_field *field, char *owner) {
  if (!alb_has(field, ALB_WORD_OWNED) || self->region->kind == REGION_SCRATCH) return true;
  alb_dropped *note = alb_reload_allocate(self->reload, 1, sizeof *note);
  if (note) *note = (alb_dropped){.region = self->region, .field = field, .owner = owner};
  return alb_reload_push(self->reload, &self->reload->dropped, note);
}

static bool scan_field(const scanner *self, const alb_pair *pair, const alb_move *move,
                       cursor owner) {
  const alb_field *old = move->old, *next = move->next;
  if (next && !move->pair->has_pointers && !old->element) return true;
  alb_use_state state = alb_member_state(old, owner.from, owner.tagging);
  if (state == MEMBER_UNUSED) return true;
  cursor at = {owner.from + old->offset, 0, old, .tagging = alb_tagging_of(old, owner.from)};
  at.unsure = owner.unsure || state == MEMBER_UNSURE;
  if (!next) return at.unsure || note_dropped(self, old, owner.from);
  at.to = owner.to + next->offset;
  if (at.unsure) return scan(self, move->pair, at);
  if (old->container) return scan_container(self, pair, move, at);
  at.counted = alb_member_count(pair, move, owner.from, &at.count);
  at.owned = alb_has(old, ALB_WORD_OWNED) || alb_has(next, ALB_WORD_OWNED);
  at.room = old->capacity ? alb_integer_member(old->capacity, owner.from) : 0;
  at.room_hint = at.owned ? hinted_room(old, owner.from) : 0;
  return scan(self, move->pair, at);
}

static bool scan_record(const scanner *self, const alb_pair *pair, cursor at) {
  alb_hidden_bytes hidden;
  for (size_t i = 0; i < pair->move_count; i++)
    if (!scan_field(self, pair, &pair->moves[i], at)) return false;
  for (size_t i = 0; pair->partial && i <= pair->move_count; i++) {
    if (!alb_hidden_before(pair, i, &hidden) || !hidden.kept) continue;
    cursor words = {.from = at.from + hidden.first,
                    .to = at.to + hidden.to + hidden.first - hidden.start};
    if (!scan_words(self, words, hidden.last - hidden.first)) return false;
  }
  return true;
}

static bool scan(const scanner *self, const alb_pair *pair, cursor at) {
  if (!pair->has_pointers) return true;
  if (pair->old->kind == ALB_KIND_POINTER) return scan_pointer(self, pair, at);
  return pair->element ? scan_array(self, pair, at) : scan_record(self, pair, at);
}

bool alb_scan_region(alb_reload *reload, alb_region *region) {
  if (!region->pair || region->absorbed || region->kind == REGION_CONSTANT) return true;
  cursor at = {.from = alb_region_start(region), .field = region->via};
  const alb_field *via = region->via, *next = via ? alb_next_field(reload, NULL, via) : NULL;
  at.owned = (via && alb_has(via, ALB_WORD_OWNED)) || (next && alb_has(next, ALB_WORD_OWNED));
  return scan_elements(&(scanner){reload, region}, region->pair, at, region->count);
}
