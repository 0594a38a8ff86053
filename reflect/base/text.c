#include "reflect/base/text.h"

#include <string.h>

/* One large addition gets a little slack, and not as much again. */
static bool grow(alb_text *text, size_t needed) {
  size_t capacity = needed + needed / 16 + 256;
  if (capacity < text->capacity + text->capacity / 2)
    capacity = text->capacity + text->capacity / 2;
  char *bytes =
      text->memory->allocator(text->memory->context, text->bytes, text->capacity, capacity);
  if (!bytes) return false;
  text->bytes = bytes;
  text->capacity = capacity;
  return true;
}

char *alb_text_extend(alb_text *text, size_t size) {
  if (text->failed) return NULL;
  text->too_long = size > (text->limit ? text->limit : SIZE_MAX / 4) - text->length;
  size_t end = text->length + size;
  text->failed = text->too_long || (end >= text->capacity && !grow(text, end + 1));
  if (text->failed) return NULL;
  text->length = end;
  text->bytes[end] = '\0';
  return text->bytes + end - size;
}

void alb_text_add(alb_text *text, const void *bytes, size_t size) {
  char *at = alb_text_extend(text, size);
  if (at && size) memcpy(at, bytes, size);
}

void alb_text_put(alb_text *text, const char *string) {
  alb_text_add(text, string, strlen(string));
}

void alb_text_vformat(alb_text *text, const char *format, va_list args) {
  va_list again;
  va_copy(again, args);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  char *at = length < 0 ? NULL : alb_text_extend(text, (size_t)length);
  if (at) (void)vsnprintf(at, (size_t)length + 1, format, args);
}

void alb_text_format(alb_text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  alb_text_vformat(text, format, args);
  va_end(args);
}

void alb_text_free(alb_text *text) {
  alb_free(text->memory, text->bytes, text->capacity);
  *text = (alb_text){.memory = text->memory, .limit = text->limit};
}

size_t alb_utf8_length(const char *text, size_t left) {
  const unsigned char *at = (const unsigned char *)text;
  if (at[0] < 0x80) return 1;
  size_t length = at[0] < 0xC2 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : at[0] < 0xF5 ? 4 : 0;
  if (!length || length > left) return 0;
  for (size_t i = 1; i < length; i++)
    if ((at[i] & 0xC0) != 0x80) return 0;
  bool overlong = (at[0] == 0xE0 && at[1] < 0xA0) || (at[0] == 0xF0 && at[1] < 0x90);
  bool outside = (at[0] == 0xED && at[1] >= 0xA0) || (at[0] == 0xF4 && at[1] >= 0x90);
  return overlong || outside ? 0 : length;
}
