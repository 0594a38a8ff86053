/* Strings, and text that is built piece by piece. */
#ifndef GEN_TEXT_H
#define GEN_TEXT_H

#include "reflect/base/text.h"
#include "reflect/gen/support/base.h"

typedef alb_text Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *pattern, ...) PRINTF(2, 3);
const char *text_string(const Text *text);

const char *format(const char *pattern, ...) PRINTF(1, 2);
const char *format_list(const char *pattern, va_list arguments) PRINTF(1, 0);
char *slice(const char *start, size_t length);
const char *trimmed(const char *start, size_t length);
const char *join(const List *strings, const char *separator);
List split(const char *string, char separator);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool starts_with_any(const char *string, const char *spaced_prefixes);
bool ends_with(const char *string, const char *suffix);
bool is_one_of(const char *word, const char *spaced_words);
size_t identifier_length(const char *string); /* 0 if it does not start with one */
bool is_identifier(const char *string);

/* " (did you mean 'x'?)" with the closest candidate, or "" if none is close. */
const char *suggestion(const char *name, const List *candidates);

/* Reads bytes that are not UTF-8 as Latin-1. */
const char *as_utf8(const char *bytes);

/* String literals, quotes included. A C literal also serves for Lua if the string is ASCII. */
const char *quote_c(const char *string);
const char *quote_json(const char *string);

#endif
