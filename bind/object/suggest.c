/* "Did you mean": the nearest name by edits, where a swap is one edit and case is free. */
#include <stdio.h>

#include "bind/object/policy.h"
#include "reflect/base/ascii.h"

enum { LONGEST_NAME = 80 };

static bool same_letter(char a, char b) { return alb_to_lower(a) == alb_to_lower(b); }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t rows[3][LONGEST_NAME + 1] = {{0}};
  for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a_length; i++) {
    size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b_length; j++) {
      row[j] =
          least(least(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        row[j] = least(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a_length % 3][b_length];
}

void alb_consider(suggestion *search, const char *name) {
  size_t wanted_length = strlen(search->wanted), length = strlen(name);
  if (wanted_length > LONGEST_NAME || length > LONGEST_NAME) return;
  size_t distance = edit_distance(search->wanted, wanted_length, name, length);
  size_t allowed = wanted_length < 2 ? 0 : least(3, (wanted_length + 2) / 4 + (wanted_length == 5));
  if (distance > allowed) return;
  /* Ties go by name, so that the hint does not depend on the order of a hash table. */
  if (search->best && (distance > search->distance ||
                       (distance == search->distance && strcmp(name, search->best) > 0)))
    return;
  search->best = name;
  search->distance = distance;
}

void alb_consider_fields(suggestion *search, const alb_type *type) {
  for (; type; type = type->base)
    for (size_t i = 0; type->fields && i < type->count; i++)
      if (!search->viewer || alb_shows_field(search->viewer, &type->fields[i]))
        alb_consider(search, type->fields[i].name);
}

static bool is_shown(const context *viewer, const alb_module *module, alb_symbol symbol) {
  if (!viewer || !viewer->policy) return true;
  const void *item = alb_symbol_item(module, symbol, NULL);
  return item && alb_shows(viewer, symbol.kind, item);
}

void alb_consider_symbols(suggestion *search, const alb_symbols *symbols) {
  for (size_t i = 0; i < symbols->capacity; i++)
    if (symbols->slots[i].kind && is_shown(search->viewer, symbols->module, symbols->slots[i]))
      alb_consider(search, alb_symbol_name(symbols->module, symbols->slots[i]));
}

const char *alb_hint(const suggestion *search, char buffer[HINT_SIZE]) {
  buffer[0] = '\0';
  if (search->best) (void)snprintf(buffer, HINT_SIZE, " (did you mean '%s'?)", search->best);
  return buffer;
}
