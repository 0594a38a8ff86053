/* Sets of ranges of bytes. */
#include <stdlib.h>

#include "reflect/inspect/node.h"

typedef struct range {
  uintptr_t start;
  size_t size;
} range;

void alb_add_range(void *ranges, char *start, size_t size) {
  alb_text_add(ranges, &(range){(uintptr_t)start, size ? size : 1}, sizeof(range));
}

static int compare_ranges(const void *a, const void *b) {
  uintptr_t first = ((const range *)a)->start, second = ((const range *)b)->start;
  return (first > second) - (first < second);
}

void alb_order_ranges(alb_text *text) {
  range *ranges = ALB_ITEMS(range, *text);
  size_t count = ALB_COUNT(range, *text), last = 0;
  if (!count) return;
  qsort(ranges, count, sizeof *ranges, compare_ranges);
  for (size_t i = 1; i < count; i++) {
    size_t offset = ranges[i].start - ranges[last].start;
    if (offset > ranges[last].size)
      ranges[++last] = ranges[i];
    else if (offset + ranges[i].size > ranges[last].size)
      ranges[last].size = offset + ranges[i].size;
  }
  text->length = (last + 1) * sizeof *ranges;
}

static int compare_address(const void *address, const void *item) {
  const range *bytes = item;
  if ((uintptr_t)address < bytes->start) return -1;
  return (uintptr_t)address - bytes->start >= bytes->size;
}

bool alb_covers(const alb_text *ranges, const void *address) {
  return address && ranges->length &&
         bsearch(address, ranges->bytes, ALB_COUNT(range, *ranges), sizeof(range), compare_address);
}
