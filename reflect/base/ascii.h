/* Tests of ASCII text. The functions of <ctype.h> would follow the locale. */
#ifndef ALBEDO_REFLECT_BASE_ASCII_H
#define ALBEDO_REFLECT_BASE_ASCII_H

#include <stdbool.h>
#include <string.h>

static inline bool alb_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool alb_is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool alb_is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline char alb_to_lower(char c) { return (char)(alb_is_upper(c) ? c - 'A' + 'a' : c); }

static inline bool alb_starts_with(const char *bytes, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

static inline bool alb_ends_with(const char *string, const char *end) {
  size_t length = strlen(string);
  return length >= strlen(end) && strcmp(string + length - strlen(end), end) == 0;
}

/* Compares that many characters without regard to case. It reads none past the first difference. */
static inline bool alb_same_letters(const char *a, const char *b, size_t length) {
  while (length && alb_to_lower(*a) == alb_to_lower(*b)) a++, b++, length--;
  return !length;
}

#endif
