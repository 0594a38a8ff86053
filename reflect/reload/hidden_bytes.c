/* Members that are not reflected show only as hidden bytes: gaps between the fields that are. Such
   bytes are kept if the next layout has a gap beside the same field, which differs at most in
   padding. */
#include "reflect/reload/transaction.h"

typedef struct range {
  size_t start, end;
} range;

static size_t end_of(const alb_field *field) { return field->offset + alb_field_extent(field); }

/* Narrows `gap` to the bytes around `offset` that belong to no field of the type. */
static void narrow(const alb_type *type, size_t offset, range *gap) {
  if (type->base) narrow(type->base, offset, gap);
  for (size_t i = type->base != NULL; i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (field->offset <= offset && end_of(field) > gap->start) gap->start = end_of(field);
    if (field->offset > offset && field->offset < gap->end) gap->end = field->offset;
  }
}

static range gap_around(const alb_type *type, size_t offset) {
  range gap = {0, type->size};
  narrow(type, offset, &gap);
  return gap.start <= offset && offset < gap.end ? gap : (range){0};
}

static range whole_words(range gap) {
  return (range){alb_round_up(gap.start, sizeof(void *)), gap.end & ~(sizeof(void *) - 1)};
}

static bool fit(alb_hidden_bytes *gap, range next) {
  range old = {gap->start, gap->end}, words = whole_words(old), next_words = whole_words(next);
  size_t size = old.end - old.start;
  if (words.start < words.end) {
    if (next_words.end - next_words.start != words.end - words.start) return false;
    gap->to = next_words.start - (words.start - old.start);
  } else {
    size_t align = size >= 4 ? 4 : size >= 2 ? 2 : 1;
    gap->to = next.start;
    if (next.end - next.start < size || (next.start - old.start) % align) return false;
  }
  size_t cut = next.start - gap->to, room = next.end - gap->to; /* `to` may have wrapped */
  gap->first = old.start + (cut < size ? cut : 0);
  gap->last = old.start + (room < size ? room : size);
  return true;
}

static bool fit_beside(const alb_pair *pair, size_t index, alb_hidden_bytes *gap) {
  const alb_field *before = index ? pair->moves[index - 1].next : NULL;
  const alb_field *after = index < pair->move_count ? pair->moves[index].next : NULL;
  if ((before || !index) && fit(gap, gap_around(pair->next, before ? end_of(before) : 0)))
    return true;
  size_t end = after ? after->offset : index == pair->move_count ? pair->next->size : 0;
  return end && fit(gap, gap_around(pair->next, end - 1));
}

bool alb_hidden_before(const alb_pair *pair, size_t index, alb_hidden_bytes *out) {
  size_t end = index < pair->move_count ? pair->moves[index].old->offset : pair->old->size;
  range old = end ? gap_around(pair->old, end - 1) : (range){0};
  if (old.start == old.end) return false;
  *out = (alb_hidden_bytes){old.start, old.end, old.start, old.start, old.end, true};
  if (!pair->same) out->kept = fit_beside(pair, index, out);
  return true;
}

/* Bytes that alignment alone would explain may be padding, which holds anything. */
static bool may_be_padding(const alb_pair *pair, size_t index, const alb_hidden_bytes *gap) {
  const alb_type *after = index < pair->move_count ? pair->moves[index].old->type : pair->old;
  return gap->end - gap->start < after->align;
}

bool alb_carry_hidden(alb_reload *reload, const alb_pair *pair, const char *from, char *to) {
  alb_hidden_bytes gap;
  for (size_t i = 0; i <= pair->move_count; i++) {
    if (!alb_hidden_before(pair, i, &gap)) continue;
    if (gap.kept)
      memcpy(to + (gap.to + gap.first - gap.start), from + gap.first, gap.last - gap.first);
    else
      gap.first = gap.last = gap.end;
    if (alb_is_zero(from + gap.start, gap.first - gap.start) &&
        alb_is_zero(from + gap.last, gap.end - gap.last))
      continue;
    if (!gap.kept && !may_be_padding(pair, i, &gap))
      return alb_refuse(reload,
                        "%s has members that are not reflected, at offset %zu, and its new layout "
                        "has no such place for them",
                        pair->old->name, gap.start);
    if (!alb_reload_warn(reload,
                         "%s: padding or members that are not reflected, at offset %zu, are lost",
                         pair->old->name, gap.start))
      return false;
  }
  return true;
}
