#include "reflect/reload/symbols.h"

typedef struct search {
  const alb_image_symbol *like;
  bool by_source;
  uintptr_t address;
  size_t count;
  alb_image_symbol found;
} search;

/* A static variable in a function gets a number, which the next build may change. */
static size_t stem_length(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && !dot[1 + strspn(dot + 1, "0123456789")] ? (size_t)(dot - name) : strlen(name);
}

static void note_if_like(const alb_image_symbol *each, void *context) {
  search *self = context;
  const alb_image_symbol *like = self->like;
  if (each->is_function != like->is_function || *each->name != *like->name) return;
  size_t length = stem_length(like->name);
  if (strncmp(each->name, like->name, length) != 0 || stem_length(each->name) != length) return;
  bool same_source = each->source && like->source ? strcmp(each->source, like->source) == 0
                                                  : each->source == like->source;
  if (self->by_source && !same_source) return;
  self->found = *each;
  self->count++;
}

static size_t count_like(const alb_image *image, const alb_image_symbol *like, bool by_source,
                         alb_image_symbol *out) {
  search self = {.like = like, .by_source = by_source};
  alb_visit_image_symbols(image, note_if_like, &self);
  *out = self.found;
  return self.count;
}

/* GCC names its own aliases and pieces of a function "name.something". */
static void note_if_around(const alb_image_symbol *each, void *context) {
  search *self = context;
  if (self->address - each->address >= each->size) return;
  if (!self->count++ || strchr(self->found.name, '.')) self->found = *each;
}

bool alb_symbol_around(const alb_image *image, uintptr_t address, alb_image_symbol *out) {
  search self = {.address = address};
  alb_visit_image_symbols(image, note_if_around, &self);
  if (!self.count) return false;
  self.found.has_namesake = count_like(image, &self.found, false, out) > 1;
  *out = self.found;
  return true;
}

bool alb_symbol_like(const alb_image *image, const alb_image_symbol *like, alb_image_symbol *out) {
  return count_like(image, like, true, out) == 1 ||
         (!like->has_namesake && count_like(image, like, false, out) == 1);
}
