/* The sizes and places that debug information gives, and what follows from them. */
#ifndef GEN_DWARF_LAYOUT_H
#define GEN_DWARF_LAYOUT_H

#include "albedo/descriptor.h"
#include "reflect/gen/dwarf/writer.h"

enum {
  PLAIN_CLASS = ALB_CLASS_TRIVIAL_CONSTRUCT | ALB_CLASS_TRIVIAL_DESTROY | ALB_CLASS_TRIVIAL_COPY
};

enum { MAX_IN_REGISTERS = 16 }; /* bytes of a struct that has gaps, on any processor */

typedef struct Facts {
  int64_t size, alignment;
  unsigned flags; /* those of PLAIN_CLASS that hold for it */
  bool holds_real;
  bool is_natural; /* a record that is laid out as C lays out its members, with no packing */
} Facts;

Facts facts_of(Writer *writer, Entry *type);

bool is_field(Entry *child); /* and not a static member */
int64_t first_bit_of(Entry *member);
int64_t end_bit_of(Writer *writer, Entry *member);
int64_t count_of(Entry *range); /* negative if it is not a constant */

const char *aligned_to(int64_t alignment); /* an attribute, after a space */

#endif
