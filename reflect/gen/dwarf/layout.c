#include "reflect/gen/dwarf/layout.h"

#include <string.h>

/* A damaged file may hold any number, and these keep the arithmetic in range. */
static const int64_t max_size = INT64_C(1) << 40, max_alignment = 1 << 28;

static int64_t bounded(int64_t number, int64_t most) {
  return number < 0 || number > most ? most : number;
}

bool is_field(Entry *child) { return tag_of(child) == DW_TAG_member && !is_declaration(child); }

/* DWARF 4 may count from the most significant bit of the unit that holds a bit-field. */
int64_t first_bit_of(Entry *member) {
  int64_t bit = 8 * bounded(number_of(member, DW_AT_data_member_location, 0), max_size);
  if (!dwarf_hasattr(member, DW_AT_bit_offset))
    return bounded(number_of(member, DW_AT_data_bit_offset, bit), 8 * max_size);
  int64_t unit = 8 * bounded(number_of(member, DW_AT_byte_size, 0), 16);
  return bit + unit - (int32_t)number_of(member, DW_AT_bit_offset, 0) -
         bounded(number_of(member, DW_AT_bit_size, 0), 128);
}

int64_t end_bit_of(Writer *writer, Entry *member) {
  int64_t bits = bounded(number_of(member, DW_AT_bit_size, 0), 128);
  return first_bit_of(member) + (bits ? bits : 8 * facts_of(writer, type_of(member)).size);
}

int64_t count_of(Entry *range) {
  int64_t last = number_of(range, DW_AT_upper_bound, -2);
  int64_t count = number_of(range, DW_AT_count, last < max_size ? last + 1 : max_size);
  return count < max_size ? count : max_size;
}

const char *aligned_to(int64_t alignment) {
  return format(" __attribute__((aligned(%lld)))", (long long)alignment);
}

static int64_t round_up(int64_t number, int64_t step) { return (number + step - 1) / step * step; }

static int64_t stated_alignment(Entry *entry, int64_t otherwise) {
  int64_t stated = number_of(entry, DW_AT_alignment, 0);
  return stated > 0 && stated <= max_alignment && !(stated & (stated - 1)) ? stated : otherwise;
}

/* ---- What a class's own code does ---- */

static bool takes_own_class(Entry *method, const char *class_name) {
  foreach_child(parameter, method) {
    if (tag_of(parameter) != DW_TAG_formal_parameter || has_flag(parameter, DW_AT_artificial))
      continue;
    Entry *type = peeled(type_of(parameter));
    if (tag_of(type) == DW_TAG_reference_type || tag_of(type) == DW_TAG_rvalue_reference_type)
      type = peeled(type_of(type));
    return type && name_of(type) && equal(name_of(type), class_name);
  }
  return false;
}

/* The flags of PLAIN_CLASS that a class keeps in spite of this method. */
static unsigned flags_despite(Entry *method, const char *class_name) {
  const char *name = name_of(method);
  if (!name || number_of(method, DW_AT_defaulted, 0) == DW_DEFAULTED_in_class) return PLAIN_CLASS;
  size_t length = strcspn(class_name, "<");
  bool constructs = strcspn(name, "<") == length && strncmp(name, class_name, length) == 0;
  if (*name == '~') return 0;
  if ((constructs || equal(name, "operator=")) && takes_own_class(method, class_name))
    return ALB_CLASS_TRIVIAL_DESTROY;
  return constructs ? PLAIN_CLASS & ~ALB_CLASS_TRIVIAL_CONSTRUCT : PLAIN_CLASS;
}

/* ---- Records ---- */

/* Where C would put a member after `end` bits of others. */
static int64_t natural_bit(Entry *member, Facts facts, int64_t end) {
  int64_t bits = bounded(number_of(member, DW_AT_bit_size, 0), 128);
  int64_t unit = 8 * facts.alignment;
  return bits && end % unit + bits <= 8 * facts.size ? end : round_up(end, unit);
}

static Facts part_facts(Writer *writer, Entry *part) {
  Facts facts = facts_of(writer, type_of(part));
  facts.alignment = stated_alignment(part, facts.alignment);
  /* Only a constructor can set the pointer to a table of virtual methods or bases. */
  if (has_flag(part, DW_AT_artificial) || number_of(part, DW_AT_virtuality, 0)) facts.flags = 0;
  return facts;
}

/* Debug information does not say that a struct is packed. Its alignment is taken to be the
   greatest that its size and its members' places allow, unless some member asks for more. */
static int64_t packed_alignment(Writer *writer, Entry *record, Facts facts) {
  int64_t alignment = facts.alignment, least = stated_alignment(record, 1);
  while (facts.size % alignment) alignment /= 2;
  foreach_child(member, record) {
    if (!is_field(member) || dwarf_hasattr(member, DW_AT_bit_size)) continue;
    int64_t offset = first_bit_of(member) / 8, stated = stated_alignment(member, 1);
    if (offset % stated == 0 && facts.size % stated == 0 && stated > least) least = stated;
    if (offset % part_facts(writer, member).alignment)
      while (offset % alignment) alignment /= 2;
  }
  return alignment > least || facts.size % least ? alignment : least;
}

static Facts record_facts(Writer *writer, Entry *record) {
  if (is_declaration(record)) return (Facts){.alignment = 1};
  Facts facts = {bounded(number_of(record, DW_AT_byte_size, 0), max_size), 1, PLAIN_CLASS,
                 .is_natural = true};
  bool is_union = tag_of(record) == DW_TAG_union_type;
  int64_t end = 0;
  foreach_child(child, record) {
    if (tag_of(child) == DW_TAG_subprogram && name_of(record))
      facts.flags &= flags_despite(child, name_of(record));
    if (!is_field(child) && tag_of(child) != DW_TAG_inheritance) continue;
    Facts part = part_facts(writer, child);
    facts.flags &= part.flags;
    facts.holds_real |= part.holds_real;
    if (part.alignment > facts.alignment) facts.alignment = part.alignment;
    facts.is_natural &= first_bit_of(child) == natural_bit(child, part, is_union ? 0 : end);
    if (end_bit_of(writer, child) > end) end = end_bit_of(writer, child);
  }
  int64_t stated = stated_alignment(record, facts.alignment);
  facts.is_natural &= stated >= facts.alignment && round_up(end, 8 * stated) == 8 * facts.size;
  facts.alignment = stated;
  if (!facts.is_natural) facts.alignment = packed_alignment(writer, record, facts);
  return facts;
}

/* ---- Any type ---- */

static Facts array_facts(Writer *writer, Entry *array) {
  Facts facts = facts_of(writer, type_of(array));
  foreach_child(range, array) {
    if (tag_of(range) != DW_TAG_subrange_type) continue;
    int64_t count = count_of(range) > 0 ? count_of(range) : 0;
    facts.size = count && facts.size > max_size / count ? max_size : facts.size * count;
  }
  if (has_flag(array, DW_AT_GNU_vector) && facts.size) facts.alignment = facts.size & -facts.size;
  return facts;
}

static Facts scalar_facts(Entry *type) {
  Entry unit;
  uint8_t pointer_size = 1;
  dwarf_diecu(type, &unit, &pointer_size, NULL);
  int64_t size = bounded(number_of(type, DW_AT_byte_size, pointer_size), max_alignment);
  int64_t encoding = number_of(type, DW_AT_encoding, 0);
  int64_t part = encoding == DW_ATE_complex_float ? size / 2 : size;
  return (Facts){size, part ? part & -part : 1, PLAIN_CLASS,
                 encoding == DW_ATE_float || encoding == DW_ATE_complex_float, false};
}

static Facts find_facts(Writer *writer, Entry *type) {
  if (is_record(type)) return record_facts(writer, definition_of(&writer->index, type));
  if (tag_of(type) == DW_TAG_array_type) return array_facts(writer, type);
  Facts facts = peeled(type) == type ? scalar_facts(type) : facts_of(writer, type_of(type));
  facts.alignment = stated_alignment(type, facts.alignment);
  return facts;
}

Facts facts_of(Writer *writer, Entry *type) {
  Facts *known = type ? entry_get(&writer->facts, type) : NULL;
  if (known) return *known;
  known = NEW(Facts);
  known->alignment = 1;
  if (!type || writer->depth >= MAX_DEPTH) return *known;
  entry_set(&writer->facts, type, known); /* first, for a type that seems to hold itself */
  writer->depth++;
  *known = find_facts(writer, type);
  writer->depth--;
  return *known;
}
