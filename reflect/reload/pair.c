/* Works out, once for each old type and the type that it becomes, which field goes where. */
#include "reflect/object/match.h"
#include "reflect/registry/standard.h"
#include "reflect/reload/transaction.h"

static size_t count_fields(const alb_type *type, bool flat) {
  return flat && type->base ? count_fields(type->base, true) + type->count - 1 : type->count;
}

static const alb_field *field_at(const alb_type *type, bool flat, size_t index) {
  return flat ? alb_flat_field(type, index) : &type->fields[index];
}

/* Fields may pass between a struct and its base, unless a member only gains or loses `base`. */
static bool is_flat(const alb_type *old, const alb_type *next) {
  if (!old->base == !next->base || !old->count || !next->count) return true;
  return strcmp(old->fields[0].name, next->fields[0].name) != 0;
}

bool alb_can_convert(const alb_pair *pair) {
  const alb_type *old = pair->old, *next = pair->next;
  if (alb_is_scalar(old) || alb_is_scalar(next)) return alb_is_scalar(old) && alb_is_scalar(next);
  if (old->standard || next->standard)
    return pair->same || (old->standard == next->standard && alb_is_std_list(old) &&
                          old->standard != ALB_STD_SPAN);
  if (old->kind != next->kind) return alb_is_record(old) && alb_is_record(next);
  return !pair->element || alb_can_convert(pair->element);
}

static bool is_taken(const alb_pair *pair, const alb_field *next) {
  for (size_t i = 0; i < pair->move_count; i++)
    if (pair->moves[i].next == next) return true;
  return false;
}

/* A field that has the name takes priority over one that only `was` it. */
static void match_fields(alb_pair *pair, bool by_earlier_name) {
  for (alb_field_pair *move = pair->moves; move < pair->moves + pair->move_count; move++) {
    const char *name = move->old->name;
    const alb_field *next = move->next ? NULL : alb_match_field(pair->next, name, strlen(name));
    if (next && (by_earlier_name ? !is_taken(pair, next) : strcmp(next->name, name) == 0))
      move->next = next;
  }
}

static void inherit(alb_pair *pair, const alb_pair *part) {
  pair->same &= part->same;
  pair->has_pointers |= part->has_pointers;
  pair->has_added |= part->has_added;
  pair->has_hooks |= part->has_hooks;
  pair->has_new_checks |= part->has_new_checks;
}

static bool is_read_by_hook(const alb_pair *pair, const alb_field *old) {
  for (; pair; pair = pair->base) {
    const alb_type *read = pair->migrates ? alb_hook_struct(pair->next->migrate) : NULL;
    if (read && alb_match_field(read, old->name, strlen(old->name))) return true;
  }
  return false;
}

static bool plan_move(alb_reload *reload, alb_pair *pair, alb_field_pair *move) {
  const alb_field *old = move->old, *next = move->next;
  move->read_by_hook = is_read_by_hook(pair, old);
  move->pair = next ? alb_pair_of(reload, old->type, next->type) : NULL;
  if (next && !move->pair) return false;
  if (next && move->read_by_hook && !alb_can_convert(move->pair)) next = move->next = NULL;
  pair->has_pointers |= old->element || alb_has(old, ALB_WORD_OWNED);
  pair->same &= next && old->offset == next->offset && old->bit_offset == next->bit_offset &&
                old->bit_width == next->bit_width && old->bits_signed == next->bits_signed;
  pair->has_new_checks |= next && alb_has_new_checks(old, next);
  if (next) inherit(pair, move->pair);
  return true;
}

static bool plan_hooks(alb_reload *reload, alb_pair *pair) {
  const alb_type *old = pair->old, *next = pair->next;
  bool is_own = alb_corresponds(reload, old, next);
  pair->same &= !is_own || alb_type_version(old) == alb_type_version(next);
  pair->migrates = is_own && next->migrate && alb_type_version(old) < alb_type_version(next);
  pair->has_hooks = pair->migrates;
  if (!old->base || !next->base) return true;
  pair->base = alb_pair_of(reload, old->base, next->base);
  if (pair->base) inherit(pair, pair->base);
  return pair->base;
}

static bool plan_record(alb_reload *reload, alb_pair *pair) {
  const alb_type *old = pair->old, *next = pair->next;
  bool flat = is_flat(old, next);
  size_t count = count_fields(old, flat), next_count = count_fields(next, flat);
  pair->moves = alb_reload_allocate(reload, count, sizeof *pair->moves);
  pair->added = alb_reload_allocate(reload, next_count, sizeof(alb_field *));
  if (!pair->moves || !pair->added || !plan_hooks(reload, pair)) return false;
  pair->move_count = count;
  pair->same &= count == next_count && !old->base == !next->base;
  for (const alb_type *type = old; type; type = type->base) pair->partial |= type->partial;
  pair->has_pointers |= pair->partial;
  for (size_t i = 0; i < count; i++) pair->moves[i].old = field_at(old, flat, i);
  match_fields(pair, false);
  match_fields(pair, true);
  for (size_t i = 0; i < count; i++)
    if (!plan_move(reload, pair, &pair->moves[i])) return false;
  for (size_t i = 0; i < next_count; i++)
    if (!is_taken(pair, field_at(next, flat, i)))
      pair->added[pair->added_count++] = field_at(next, flat, i);
  pair->has_added |= pair->added_count > 0;
  return true;
}

static bool has_same_template(const alb_type *old, const alb_type *next) {
  return old->standard == next->standard &&
         strncmp(old->name, next->name, strcspn(old->name, "<") + 1) == 0;
}

/* The bytes that no field covers may point to a virtual table. A string's are only its text. */
static bool plan_class(alb_reload *reload, alb_pair *pair) {
  const alb_type *old = pair->old, *next = pair->next;
  pair->same &= alb_hidden_layout(old) == alb_hidden_layout(next);
  if (old->standard || next->standard) pair->same &= has_same_template(old, next);
  if (pair->same && old->callable)
    pair->same = alb_corresponds(reload, old->callable, next->callable);
  if (pair->same && alb_holds_elements_within(old))
    pair->same = alb_keeps_layout(reload, old->fields->element, next->fields->element);
  if (pair->same && alb_has_class(pair))
    pair->partial = pair->has_pointers = old->standard != ALB_STD_STRING;
  return !alb_failed(reload);
}

static bool keeps_numbers(const alb_type *old, const alb_type *next) {
  for (size_t i = 0; i < old->count; i++) {
    const alb_field *before = &old->fields[i];
    const alb_field *after = alb_match_field(next, before->name, strlen(before->name));
    if (!after || after->value != before->value) return false;
  }
  return true;
}

static bool plan_pair(alb_reload *reload, alb_pair *pair) {
  const alb_type *old = pair->old, *next = pair->next;
  pair->same = old->kind == next->kind && old->size == next->size && old->align == next->align;
  if (alb_is_record(old) && alb_is_record(next))
    return plan_record(reload, pair) && plan_class(reload, pair);
  if (old->kind != next->kind) return true;
  if (old->kind == ALB_KIND_ENUM) pair->same = pair->same && keeps_numbers(old, next);
  pair->has_pointers = old->kind == ALB_KIND_POINTER;
  if (old->kind != ALB_KIND_ARRAY) return true;
  pair->element = alb_pair_of(reload, old->target, next->target);
  if (!pair->element) return false;
  inherit(pair, pair->element);
  pair->has_added |= next->count > old->count;
  return true;
}

/* The recursion ends, since types nest to a limited depth by value, and pointers are not
   followed. */
alb_pair *alb_pair_of(alb_reload *reload, const alb_type *old, const alb_type *next) {
  const alb_type *later = alb_next_type(reload, next);
  if (later) next = later;
  alb_pair *pair = alb_map_find(&reload->pairs, old, (uintptr_t)next);
  if (pair) return pair;
  pair = alb_reload_allocate(reload, 1, sizeof *pair);
  if (!pair) return NULL;
  *pair = (alb_pair){.old = old, .next = next};
  return plan_pair(reload, pair) && alb_reload_put(reload, &reload->pairs, old, next, pair) ? pair
                                                                                            : NULL;
}

bool alb_keeps_layout(alb_reload *reload, const alb_type *old, const alb_type *next) {
  const alb_pair *pair = next ? alb_pair_of(reload, old, next) : NULL;
  return pair && pair->same;
}
