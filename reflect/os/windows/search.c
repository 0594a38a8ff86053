/* Windows has no memmem. This is Crochemore and Perrin's two-way search, which takes linear time
   and no memory. */
#include <string.h>

#include "reflect/os/library.h"

typedef struct suffix {
  size_t start, period;
} suffix;

/* The suffix that sorts last, or with `reversed`, last by the opposite order of bytes. */
static suffix greatest_suffix(const unsigned char *word, size_t length, bool reversed) {
  suffix best = {0, 1};
  for (size_t rival = 1, matched = 0; rival + matched < length;) {
    unsigned char ours = word[best.start + matched], theirs = word[rival + matched];
    if (ours == theirs) {
      if (++matched < best.period) continue;
      rival += best.period;
    } else if ((theirs < ours) != reversed) {
      rival += matched + 1;
      best.period = rival - best.start;
    } else {
      best = (suffix){rival++, 1};
    }
    matched = 0;
  }
  return best;
}

/* The part of `wanted` right of the cut is compared first, and then the part left of it. */
const char *alb_find_bytes(const char *text, size_t size, const char *wanted, size_t length) {
  if (length > size) return NULL;
  if (length <= 1) return length ? memchr(text, *wanted, size) : text;
  suffix one = greatest_suffix((const unsigned char *)wanted, length, false);
  suffix other = greatest_suffix((const unsigned char *)wanted, length, true);
  size_t cut = one.start > other.start ? one.start : other.start;
  size_t period = one.start > other.start ? one.period : other.period;
  bool is_periodic = memcmp(wanted, wanted + period, cut) == 0;
  if (!is_periodic) period = (cut > length - cut ? cut : length - cut) + 1;
  for (size_t at = 0, known = 0; at <= size - length;) { /* `known` bytes match already */
    size_t right = cut > known ? cut : known;
    while (right < length && wanted[right] == text[at + right]) right++;
    if (right == length &&
        (known >= cut || memcmp(wanted + known, text + at + known, cut - known) == 0))
      return text + at;
    at += right < length ? right - cut + 1 : period;
    known = right == length && is_periodic ? length - period : 0;
  }
  return NULL;
}
