/* Numbers and enums. */
#include <string.h>

#include "reflect/gen/dwarf/writer.h"

static const char *spell_integer(int size, bool is_signed, const char *name) {
  const char *width = size == 1   ? "char"
                      : size == 2 ? "short"
                      : size == 4 ? "int"
                      : size == 8 ? "long long"
                                  : NULL;
  if (size == 16) width = "__int128";
  if (!width) return NULL;
  if (size != 16 && strstr(name, "long") && !strstr(name, "long long")) width = "long";
  return format("%s%s", !is_signed ? "unsigned " : size == 1 ? "signed " : "", width);
}

static const char *spell_real(int size, const char *name) {
  if (strstr(name, "long double") || strstr(name, "_Float64x")) return "long double";
  return size == 4 ? "float" : size == 8 ? "double" : NULL;
}

static const char *spell_number(int encoding, int size, const char *name) {
  if (equal(name, "char")) return name;
  if (encoding == DW_ATE_boolean && size == 1) return "_Bool";
  if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
    return spell_integer(size, true, name);
  if (encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char || encoding == DW_ATE_UTF)
    return spell_integer(size, false, name);
  if (encoding == DW_ATE_float) return spell_real(size, name);
  const char *part = encoding == DW_ATE_complex_float ? spell_real(size / 2, name) : NULL;
  return part ? format("_Complex %s", part) : NULL;
}

const char *spell_scalar(Writer *writer, Entry *type) {
  const char *name = name_of(type) ? name_of(type) : "its type";
  const char *spelling =
      spell_number((int)number_of(type, DW_AT_encoding, 0), dwarf_bytesize(type), name);
  return spelling ? spelling : fail(writer, format("%s is not supported", name));
}

static bool is_signed_enum(Entry *type) {
  Entry *integer = peeled(type_of(type));
  int64_t encoding = number_of(integer ? integer : type, DW_AT_encoding, DW_ATE_signed);
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

static const char *literal(int64_t value, bool is_signed) {
  if (!is_signed && value < 0) return format("%lluU", (unsigned long long)value);
  return value == INT64_MIN ? "-9223372036854775807 - 1" : format("%lld", (long long)value);
}

static const char *enumerators(Writer *writer, Entry *type) {
  const char *name = qualified_name(&writer->index, type);
  const char *scope = name && has_flag(type, DW_AT_enum_class) ? format("%s::", name)
                                                               : scope_of(&writer->index, type);
  Text text = {0};
  foreach_child(child, type) {
    if (tag_of(child) != DW_TAG_enumerator || !name_of(child)) continue;
    const char *full = format("%s%s", scope, name_of(child));
    const char *c_name = free_name(&writer->names, full);
    text_add(&text, "  %s%s = %s,\n", c_name, name_note(full, c_name),
             literal(number_of(child, DW_AT_const_value, 0), is_signed_enum(type)));
  }
  return text_string(&text);
}

/* A packed enum is as wide as its widest value, so a filler gives it the size and the sign. */
static const char *define_enum(Writer *writer, Entry *type, const char *integer) {
  const char *members = enumerators(writer, type);
  if (!*members) return integer;
  const char *name = qualified_name(&writer->index, type);
  const char *tag = name ? free_name(&writer->tags, name) : invented_name(writer, NO_TAG);
  uint64_t half = UINT64_C(1) << (8 * dwarf_bytesize(type) - 1);
  bool is_signed = is_signed_enum(type);
  write_at(writer, type,
           format("enum __attribute__((packed))%s %s {\n%s  %s = %s\n};",
                  name ? name_note(name, tag) : "", tag, members, invented_name(writer, FILLER),
                  literal((int64_t)(is_signed ? 0 - half : half), is_signed)));
  return format("enum %s", tag);
}

const char *spell_enum(Writer *writer, Entry *type) {
  const char *spelling = entry_get(&writer->by_entry, type);
  if (spelling) return spelling;
  int size = dwarf_bytesize(type);
  const char *integer = size <= 8 ? spell_integer(size, is_signed_enum(type), "") : NULL;
  if (!integer) return fail(writer, "the size of its enum is unknown, or over 64 bits");
  const char *identity = format("enum %s", identity_of(&writer->index, type));
  spelling = map_get(&writer->by_identity, identity);
  if (!spelling)
    map_set(&writer->by_identity, identity, spelling = define_enum(writer, type, integer));
  entry_set(&writer->by_entry, type, spelling);
  return spelling;
}
