/* A growing buffer of bytes. After a failure it ignores all that is added, so a writer need look
   only once, at its end. */
#ifndef ALBEDO_REFLECT_BASE_TEXT_H
#define ALBEDO_REFLECT_BASE_TEXT_H

#include "reflect/base/error.h"
#include "reflect/base/memory.h"

typedef struct alb_text {
  const alb_memory *memory;
  size_t limit; /* of `length`; 0 for none */
  char *bytes;  /* NULL until something is added; there is always room for one byte more */
  size_t length, capacity;
  bool failed, too_long; /* it is out of memory unless it is too long */
} alb_text;

/* Adds bytes for the caller to set, or gives NULL. */
char *alb_text_extend(alb_text *text, size_t size);
void alb_text_add(alb_text *text, const void *bytes, size_t size);
void alb_text_put(alb_text *text, const char *string);
void alb_text_format(alb_text *text, const char *format, ...) ALB_PRINTF(2);
void alb_text_vformat(alb_text *text, const char *format, va_list args);
void alb_text_free(alb_text *text); /* it can then be used again */

/* The length of the UTF-8 character that starts the text, or 0 if it is not well formed. */
size_t alb_utf8_length(const char *text, size_t left);

/* Whether these bytes are that C string. */
static inline bool alb_spells(const char *bytes, size_t length, const char *string) {
  size_t same = 0;
  while (same < length && string[same] && string[same] == bytes[same]) same++;
  return same == length && !string[same];
}

/* It also serves as an array of structs. */
#define ALB_ITEMS(type, text) ((type *)(void *)(text).bytes)
#define ALB_COUNT(type, text) ((text).length / sizeof(type))
#define ALB_PUSH(type, text) ((type *)(void *)alb_text_extend(&(text), sizeof(type)))

#endif
