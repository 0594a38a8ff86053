#include "bind/call/format.h"

#include <string.h>

static const char undefined[] = "is not a conversion of standard printf";

/* What each length makes of `%d`, of `%u` and of `%f`. ALB_T_VOID means that it does not apply. */
static const struct length {
  const char *text;
  alb_type_ref integer, natural, real;
} lengths[] = {
    {"hh", ALB_T_SCHAR, ALB_T_UCHAR, ALB_T_VOID},  {"h", ALB_T_SHORT, ALB_T_USHORT, ALB_T_VOID},
    {"ll", ALB_T_LLONG, ALB_T_ULLONG, ALB_T_VOID}, {"l", ALB_T_LONG, ALB_T_ULONG, ALB_T_DOUBLE},
    {"j", ALB_T_INT64, ALB_T_UINT64, ALB_T_VOID},  {"z", ALB_T_PTRDIFF, ALB_T_SIZE, ALB_T_VOID},
    {"t", ALB_T_PTRDIFF, ALB_T_SIZE, ALB_T_VOID},  {"L", ALB_T_VOID, ALB_T_VOID, ALB_T_LDOUBLE},
    {"", ALB_T_INT, ALB_T_UINT, ALB_T_DOUBLE}};

_Static_assert(sizeof(intmax_t) == sizeof(int64_t), "%jd is passed as an int64_t");

static bool take(const char **at, char wanted) {
  if (**at != wanted) return false;
  ++*at;
  return true;
}

/* Tells whether the number is within the limit. It may have no digits. */
static bool take_number(const char **at) {
  int value = 0;
  for (; **at >= '0' && **at <= '9'; ++*at)
    if (value <= MAX_FORMAT_WIDTH) value = 10 * value + (**at - '0');
  return value <= MAX_FORMAT_WIDTH;
}

static const struct length *take_length(const char **at) {
  const struct length *length = lengths;
  while (strncmp(*at, length->text, strlen(length->text)) != 0) length++;
  *at += strlen(length->text);
  return length;
}

static const char *find_type(conversion *out, const struct length *length) {
  char letter = out->letter;
  if (!letter) return "is incomplete";
  if (letter == 'n') return "would write to memory";
  if (strchr("di", letter)) out->type = length->integer;
  if (strchr("ouxX", letter)) out->type = length->natural;
  if (strchr("aAeEfFgG", letter)) out->type = length->real;
  if (!strchr("csp", letter)) return out->type ? NULL : undefined;
  if (letter == 'c') out->type = ALB_T_INT;
  if (!*length->text) return NULL;
  return letter != 'p' && strcmp(length->text, "l") == 0 ? "takes wide text, which scripts lack"
                                                         : undefined;
}

bool alb_next_conversion(const char **at, conversion *out) {
  const char *next = strchr(*at, '%');
  while (next && next[1] == '%') next = strchr(next + 2, '%');
  if (!next) return false;
  *out = (conversion){.text = next++};
  next += strspn(next, "-+ #0'");
  out->takes_width = take(&next, '*');
  bool fits = out->takes_width || take_number(&next), has_precision = take(&next, '.');
  out->takes_precision = has_precision && take(&next, '*');
  bool is_precise = out->takes_precision || take_number(&next);
  const struct length *length = take_length(&next);
  out->letter = *next;
  out->problem = find_type(out, length);
  if (!out->problem && !(fits && (is_precise || out->letter == 's')))
    out->problem = "has a width or a precision over 4096";
  *at = next + (*next != '\0');
  out->length = *at - out->text < 40 ? (int)(*at - out->text) : 40;
  return true;
}
