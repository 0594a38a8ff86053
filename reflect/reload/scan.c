/* Lists the pointers and containers in a region, each with its offset in the next layout. */
#include "reflect/reload/transaction.h"

/* What the field that holds a value says of the pointers in it. */
typedef struct notes {
  size_t room, room_hint;
  bool owned;
  bool unsure; /* it is in a union with no tag */
} notes;

typedef struct scanner {
  alb_reload *reload;
  alb_region *region;
} scanner;

static bool scan(const scanner *self, alb_pair_cursor at, notes of);

bool alb_add_slot(alb_reload *reload, const alb_slot *slot) {
  return !slot->value || alb_reload_keep(reload, &reload->slots, slot, sizeof *slot);
}

static bool scan_pointer(const scanner *self, const alb_pair_cursor *at, notes of) {
  alb_slot slot = {self->region, at->to, alb_load_pointer(at->from), .field = at->old};
  if (!of.unsure) {
    slot.target = alb_completed(at->pair->old->target);
    slot.next_target = at->pair->next->target;
    slot.counted = at->count != ALB_UNCOUNTED;
    slot.count = slot.counted ? at->count : 1;
    slot.room = of.room;
    slot.room_hint = of.room_hint;
    slot.side_block = alb_watch_find(self->reload->registry->side_blocks, (uintptr_t)at->from, 0,
                                     (uintptr_t)slot.value);
    slot.owned = of.owned || slot.side_block;
  }
  return alb_add_slot(self->reload, &slot);
}

/* In bytes that are not described, any aligned word may be a pointer. */
static bool scan_words(const scanner *self, const char *from, size_t to, size_t size) {
  for (size_t i = -(uintptr_t)from % sizeof(void *); i + sizeof(void *) <= size;
       i += sizeof(void *)) {
    alb_slot slot = {self->region, to + i, .value = alb_load_pointer(from + i)};
    if (!alb_add_slot(self->reload, &slot)) return false;
  }
  return true;
}

static bool scan_elements(const scanner *self, alb_pair_cursor at, size_t count, notes of) {
  of.room = of.room_hint = 0;
  for (; at.pair->has_pointers && count--; alb_next_element(&at))
    if (!scan(self, at, of)) return false;
  return true;
}

/* A key that a container keeps may be a string of the old library's. */
static bool scan_key(const scanner *self, const alb_cursor *map, size_t index) {
  const alb_type *type = map->field->key;
  if (!type || type->kind != ALB_KIND_POINTER) return true;
  const void *key = alb_key_at(map, index);
  alb_slot slot = {NULL,         (uintptr_t)key, alb_load_pointer(key),
                   type->target, type->target,   .field = map->field};
  return !alb_in_image(self->reload->old_image, (uintptr_t)slot.value) ||
         alb_add_slot(self->reload, &slot);
}

static bool scan_container(const scanner *self, const alb_pair_cursor *record,
                           const alb_field_pair *move, alb_pair_cursor at) {
  alb_reload *reload = self->reload;
  const alb_pair *owner = record->pair;
  const alb_field *old = move->old, *next = move->next;
  alb_rebuild plan = {self->region,
                      owner,
                      move,
                      record->old,
                      .old_owner = at.from - old->offset,
                      .to = at.to - next->offset};
  plan.element = alb_pair_of(reload, old->element, next->element ? next->element : old->element);
  plan.key = old->key ? alb_pair_of(reload, old->key, next->key ? next->key : old->key) : NULL;
  if (alb_failed(reload)) return false;
  bool stays =
      plan.element->same && (!plan.key || plan.key->same) && (owner->same || !owner->old->standard);
  bool is_borrowed = owner->old->standard == ALB_STD_SPAN;
  if (self->region->kind == REGION_SCRATCH) {
    if (!stays) memset(self->region->to + at.to, 0, next->type->size);
    return true;
  }
  alb_region element = {.kind = stays || is_borrowed ? REGION_FIXED : REGION_ELEMENT,
                        .type = old->element,
                        .pair = plan.element,
                        .count = 1,
                        .via = owner->old->standard ? record->old : old};
  alb_cursor list = {old->type, at.from, .field = old};
  bool is_plain =
      stays && !plan.element->has_pointers && !plan.element->has_new_checks && !old->key;
  for (size_t i = 0, count = is_plain ? 0 : alb_element_count(&list); i < count; i++)
    if (!alb_add_region(reload, element, (uintptr_t)alb_element_at(&list, i), old->element->size) ||
        (stays && !scan_key(self, &list, i)))
      return false;
  if (stays || is_borrowed)
    return scan(self, at, (notes){.unsure = true}); /* its own pointers are not described */
  return alb_reload_keep(reload, &reload->rebuilds, &plan, sizeof plan);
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
  alb_dropped note = {.region = self->region, .field = field, .owner = owner};
  return alb_reload_keep(self->reload, &self->reload->dropped, &note, sizeof note);
}

static bool scan_field(const scanner *self, const alb_pair_cursor *record,
                       const alb_field_pair *move, bool unsure) {
  const alb_field *old = move->old, *next = move->next;
  if (next && !move->pair->has_pointers && !old->element) return true;
  alb_use_state state = alb_member_state(record, old);
  if (state == MEMBER_UNUSED) return true;
  notes of = {.unsure = unsure || state == MEMBER_UNSURE};
  if (!next) return of.unsure || note_dropped(self, old, record->from);
  alb_pair_cursor at = alb_enter_field(record, move);
  if (of.unsure || old->container) at.count = ALB_UNCOUNTED; /* a `len` says nothing of these */
  if (of.unsure) return scan(self, at, of);
  if (old->container) return scan_container(self, record, move, at);
  of.owned = alb_has(old, ALB_WORD_OWNED) || alb_has(next, ALB_WORD_OWNED);
  of.room = old->capacity ? alb_integer_member(old->capacity, record->from) : 0;
  of.room_hint = of.owned ? hinted_room(old, record->from) : 0;
  return scan(self, at, of);
}

static bool scan_record(const scanner *self, const alb_pair_cursor *at, bool unsure) {
  const alb_pair *pair = at->pair;
  alb_hidden_bytes hidden;
  if ((pair->old->standard || pair->next->standard) && !alb_can_convert(pair)) return true;
  if (pair->old->callable && !unsure && !alb_check_std_function(self->reload, at)) return false;
  for (size_t i = 0; i < pair->move_count; i++)
    if (!scan_field(self, at, &pair->moves[i], unsure)) return false;
  for (size_t i = 0; pair->partial && i <= pair->move_count; i++)
    if (alb_hidden_before(pair, i, &hidden) && hidden.kept &&
        !scan_words(self, at->from + hidden.first, at->to + hidden.to + hidden.first - hidden.start,
                    hidden.last - hidden.first))
      return false;
  return true;
}

static bool scan(const scanner *self, alb_pair_cursor at, notes of) {
  if (!at.pair->has_pointers) return true;
  if (at.pair->old->kind == ALB_KIND_POINTER) return scan_pointer(self, &at, of);
  if (!at.pair->element) return scan_record(self, &at, of.unsure);
  size_t count = alb_enter_array(&at);
  return scan_elements(self, at, count, of);
}

bool alb_scan_region(alb_reload *reload, alb_region *region) {
  if (!region->pair || region->absorbed || region->kind == REGION_CONSTANT) return true;
  const alb_field *via = region->via, *next = via ? alb_next_field(reload, NULL, via) : NULL;
  notes of = {.owned =
                  (via && alb_has(via, ALB_WORD_OWNED)) || (next && alb_has(next, ALB_WORD_OWNED))};
  return scan_elements(&(scanner){reload, region}, alb_region_cursor(region, NULL), region->count,
                       of);
}
