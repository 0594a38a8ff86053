#include "reflect/registry/annotations.h"

#include <string.h>

#include "reflect/registry/model.h"

static const struct row {
  const char *name, *arguments;
  int subject;
} rows[] = {
#define ANNOTATION(name, id, places, arguments, subject, usage) [id] = {#name, arguments, subject},
#include "reflect/registry/annotations.def"
};

enum { ROW_COUNT = sizeof rows / sizeof *rows };
_Static_assert(ALB_BIT_INDEX(ROW_COUNT - 1) < 64, "ALB_BIT has no room for the last word");

const char *alb_word_name(alb_word word) {
  return (size_t)word < ROW_COUNT ? rows[word].name : NULL;
}

bool alb_word_needs_text(alb_word word) {
  const char *arguments = rows[word].arguments;
  return strspn(arguments, "sit") && arguments[1] != '?';
}

bool alb_word_needs_pointer(alb_word word) { return rows[word].subject >= FOR_POINTER; }

bool alb_word_needs_object(alb_word word) { return rows[word].subject == FOR_OBJECT; }

int alb_word_numbers(alb_word word) {
  int count = 0;
  for (const char *at = rows[word].arguments; *at; at++) count += strchr("nvx", *at) != NULL;
  return count;
}
