/* The columns of annotations.def, and what the registry reads from them. */
#ifndef ALBEDO_REFLECT_REGISTRY_ANNOTATIONS_H
#define ALBEDO_REFLECT_REGISTRY_ANNOTATIONS_H

#include "albedo/descriptor.h"

/* Where an annotation may stand. */
enum {
  ON_RECORD = 1 << 0,
  ON_ENUM = 1 << 1,
  ON_FIELD = 1 << 2,
  ON_PARAMETER = 1 << 3,
  ON_CALLBACK_PARAMETER = 1 << 4,
  ON_FUNCTION = 1 << 5,
  ON_CALLBACK = 1 << 6,
  ON_GLOBAL = 1 << 7,
  ON_OTHER = 1 << 8,
  ON_OPAQUE = 1 << 9,
  ON_INTEGER = 1 << 10, /* a typedef of one */
  ON_PARAMETERS = ON_PARAMETER | ON_CALLBACK_PARAMETER,
  ON_RESULTS = ON_FUNCTION | ON_CALLBACK,
  ON_VALUES = ON_FIELD | ON_PARAMETERS | ON_GLOBAL,
  ON_ANYTHING = ON_RECORD | ON_ENUM | ON_VALUES | ON_FUNCTION | ON_OPAQUE | ON_OTHER
};

/* The types that it can describe. FOR_OBJECT is a pointer to data, a struct or a handle. All from
   FOR_POINTER on are pointers. */
enum { FOR_ANY, FOR_NUMBERS, FOR_OBJECT, FOR_POINTER, FOR_DATA_POINTER, FOR_VOID_POINTER };

const char *alb_word_name(alb_word word); /* NULL if there is no such word */
bool alb_word_needs_text(alb_word word);
bool alb_word_needs_pointer(alb_word word);
bool alb_word_needs_object(alb_word word);
int alb_word_numbers(alb_word word); /* how many it has when it has no text */

#endif
