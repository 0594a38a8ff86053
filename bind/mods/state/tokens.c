#include "bind/mods/state/tokens.h"

#include <string.h>

static const char digits[] = "0123456789abcdef";

static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/* Whether the byte needs no escape. What JSON would escape is escaped here too. */
static bool is_bare(unsigned char c) {
  return c > ' ' && c < 0x7F && c != '%' && c != '"' && c != '\\';
}

void alb_put_integer_token(alb_text *out, int64_t value) {
  alb_text_format(out, " i%lld", (long long)value);
}

void alb_put_real_token(alb_text *out, double value) {
  uint64_t bits = UINT64_C(0x7FF8000000000000); /* machines differ in their NaNs */
  if (value == value) memcpy(&bits, &value, sizeof bits);
  alb_text_format(out, " f%016llx", (unsigned long long)bits);
}

void alb_put_string_token(alb_text *out, const char *bytes, size_t length) {
  alb_text_put(out, " '");
  for (size_t at = 0; at < length && !out->failed;) {
    size_t start = at;
    while (at < length && is_bare((unsigned char)bytes[at])) at++;
    alb_text_add(out, bytes + start, at - start);
    if (at == length) break;
    unsigned char c = (unsigned char)bytes[at++];
    alb_text_add(out, (char[]){'%', digits[c >> 4], digits[c & 15]}, 3);
  }
}

void alb_next_token(token_reader *in) {
  in->token += in->length;
  while (in->token < in->end && is_space(*in->token)) in->token++;
  for (in->length = 0; in->token + in->length < in->end && !is_space(in->token[in->length]);)
    in->length++;
}

token_reader alb_read_tokens(const char *text, size_t length) {
  token_reader in = {text, text + length, 0};
  alb_next_token(&in);
  return in;
}

static bool moved_on(token_reader *in) {
  alb_next_token(in);
  return true;
}

bool alb_take_word(token_reader *in, const char *word) {
  return alb_spells(in->token, in->length, word) && moved_on(in);
}

static bool read_digits(const char *text, size_t count, unsigned base, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < count; i++) {
    const char *digit = memchr(digits, text[i], base);
    if (!digit || *value > (UINT64_MAX - (uint64_t)(digit - digits)) / base) return false;
    *value = *value * base + (uint64_t)(digit - digits);
  }
  return count;
}

bool alb_take_integer(token_reader *in, char mark, int64_t *value) {
  if (in->length < 2 || *in->token != mark) return false;
  size_t negative = in->token[1] == '-';
  uint64_t size = 0;
  if (!read_digits(in->token + 1 + negative, in->length - 1 - negative, 10, &size) ||
      size > (uint64_t)INT64_MAX + negative)
    return false;
  *value = (int64_t)(negative ? 0 - size : size);
  return moved_on(in);
}

bool alb_take_real(token_reader *in, double *value) {
  uint64_t bits = 0;
  if (in->length != 17 || *in->token != 'f' || !read_digits(in->token + 1, 16, 16, &bits))
    return false;
  memcpy(value, &bits, sizeof bits);
  return moved_on(in);
}

bool alb_take_string(token_reader *in, char *bytes, size_t *length) {
  if (!in->length || *in->token != '\'') return false;
  *length = 0;
  for (size_t at = 1; at < in->length; at++, ++*length) {
    uint64_t c = (unsigned char)in->token[at];
    if (c == '%') {
      if (in->length - at < 3 || !read_digits(in->token + at + 1, 2, 16, &c)) return false;
      at += 2;
    }
    if (bytes) bytes[*length] = (char)c;
  }
  return moved_on(in);
}

typedef struct skipper {
  token_reader *in;
  size_t objects;
  int64_t tables;
} skipper;

static bool skip_value(skipper *s, int depth);

static bool skip_contents(skipper *s, int depth) {
  if (depth > MAX_BRACES || !alb_take_word(s->in, "{")) return false;
  for (size_t count = 0; count % 2 || !alb_take_word(s->in, "}"); count++)
    if (!skip_value(s, depth + 1)) return false;
  return true;
}

static bool skip_value(skipper *s, int depth) {
  token_reader *in = s->in;
  int64_t integer = 0;
  double real = 0;
  size_t length = 0;
  if (alb_take_integer(in, '*', &integer)) {
    if (integer == s->tables + 1) s->tables++;
    return integer > 0 && integer <= s->tables;
  }
  if (alb_take_word(in, "@")) return ++s->objects;
  if (alb_take_word(in, "#")) return alb_take_string(in, NULL, &length) && skip_contents(s, depth);
  return alb_take_integer(in, 'i', &integer) || alb_take_string(in, NULL, &length) ||
         alb_take_real(in, &real) || alb_take_word(in, "-") || alb_take_word(in, "T") ||
         alb_take_word(in, "F") || skip_contents(s, depth);
}

bool alb_skip_values(token_reader *in, size_t *values, size_t *objects) {
  skipper s = {.in = in};
  for (*values = 0; !alb_take_word(in, ";"); ++*values)
    if (!skip_value(&s, 0)) return false;
  for (int64_t done = 0; done < s.tables; done++)
    if (!skip_contents(&s, 0)) return false;
  *objects = s.objects;
  return in->length == 1 && *in->token == '.';
}
