#include "reflect/gen/support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void text_add_bytes(Text *text, const char *bytes, size_t length) {
  text->memory = &lasting_memory;
  alb_text_add(text, bytes, length);
}

enum { SHORT_TEXT = 512 };

/* Most text is short. It is formatted once, into `buffer`, and needs no block that could grow. */
PRINTF(2, 0)
static const char *format_into(char buffer[SHORT_TEXT], const char *pattern, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(buffer, SHORT_TEXT, pattern, again);
  va_end(again);
  if (length >= 0 && length < SHORT_TEXT) return buffer;
  Text text = {.memory = &lasting_memory};
  alb_text_vformat(&text, pattern, arguments);
  return text_string(&text);
}

void text_add(Text *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char buffer[SHORT_TEXT];
  const char *string = format_into(buffer, pattern, arguments);
  va_end(arguments);
  text_add_bytes(text, string, strlen(string));
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

const char *format_list(const char *pattern, va_list arguments) {
  char buffer[SHORT_TEXT];
  const char *string = format_into(buffer, pattern, arguments);
  return slice(string, strlen(string));
}

const char *format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *string = format_list(pattern, arguments);
  va_end(arguments);
  return string;
}

char *slice(const char *start, size_t length) {
  return memcpy(allocate(length + 1), start, length);
}

const char *trimmed(const char *start, size_t length) {
  for (; length && isspace((unsigned char)*start); length--) start++;
  while (length && isspace((unsigned char)start[length - 1])) length--;
  return slice(start, length);
}

const char *join(const List *strings, const char *separator) {
  Text text = {0};
  foreach (const char, string, *strings)
    text_add(&text, "%s%s", string_index ? separator : "", string);
  return text_string(&text);
}

List split(const char *string, char separator) {
  List parts = {0};
  for (const char *end; (end = strchr(string, separator)) != NULL; string = end + 1)
    list_add(&parts, slice(string, (size_t)(end - string)));
  list_add(&parts, string);
  return parts;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool starts_with_any(const char *string, const char *spaced_prefixes) {
  for (const char *at = spaced_prefixes; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    if (strncmp(string, at, length) == 0) return true;
    at += length;
  }
  return false;
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), tail = strlen(suffix);
  return length >= tail && equal(string + length - tail, suffix);
}

bool is_one_of(const char *word, const char *spaced_words) {
  size_t wanted = strlen(word);
  for (const char *at = spaced_words; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    if (length == wanted && strncmp(at, word, length) == 0) return true;
    at += length;
  }
  return false;
}

size_t identifier_length(const char *string) {
  const unsigned char *bytes = (const unsigned char *)string;
  size_t length = 0;
  if (isdigit(bytes[0])) return 0;
  while (isalnum(bytes[length]) || bytes[length] == '_') length++;
  return length;
}

bool is_identifier(const char *string) { return *string && !string[identifier_length(string)]; }

/* Whether `budget` insertions, deletions, replacements or swaps turn `a` into `b`. */
static bool is_within(const char *a, const char *b, int budget) {
  for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++) b++;
  if (!*a && !*b) return true;
  if (budget-- == 0) return false;
  if (*a && is_within(a + 1, b, budget)) return true;
  if (*b && is_within(a, b + 1, budget)) return true;
  if (!*a || !*b) return false;
  return is_within(a + 1, b + 1, budget) ||
         (a[0] == b[1] && a[1] == b[0] && is_within(a + 2, b + 2, budget));
}

const char *suggestion(const char *name, const List *candidates) {
  int most = strlen(name) > 4 ? 2 : 1;
  for (int budget = 0; budget <= most; budget++)
    foreach (const char, candidate, *candidates)
      if (is_within(name, candidate, budget)) return format(" (did you mean '%s'?)", candidate);
  return "";
}

const char *as_utf8(const char *bytes) {
  Text text = {0};
  for (const unsigned char *at = (const unsigned char *)bytes; *at;) {
    size_t length = alb_utf8_length((const char *)at, SIZE_MAX);
    if (length)
      text_add_bytes(&text, (const char *)at, length);
    else
      text_add(&text, "%c%c", 0xC0 | *at >> 6, 0x80 | (*at & 0x3F));
    at += length ? length : 1;
  }
  return text_string(&text);
}

static const char *quote(const char *string, bool is_c) {
  Text text = {0};
  text_add(&text, "\"");
  for (const char *at = string; *at; at++) {
    unsigned char byte = (unsigned char)*at;
    bool may_be_trigraph = is_c && byte == '?' && at > string && at[-1] == '?';
    if (byte == '"' || byte == '\\' || may_be_trigraph)
      text_add(&text, "\\%c", byte);
    else if (byte == '\n')
      text_add(&text, "\\n");
    else if (byte < ' ' || (is_c && byte > '~'))
      text_add(&text, is_c ? "\\%03o" : "\\u%04x", byte);
    else
      text_add_bytes(&text, at, 1);
  }
  text_add(&text, "\"");
  return text_string(&text);
}

const char *quote_c(const char *string) { return quote(string, true); }

const char *quote_json(const char *string) { return quote(as_utf8(string), false); }
