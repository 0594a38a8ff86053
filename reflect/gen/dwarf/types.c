/* Spells types as C, and writes typedefs. */
#include <string.h>

#include "reflect/gen/dwarf/layout.h"

enum { IS_CONST = 1, IS_VOLATILE = 2, IS_ATOMIC = 4 };

static const char *spell(Writer *writer, Entry *type, unsigned qualifiers, const char *declarator);

static const char *words_of(unsigned qualifiers) {
  return format("%s%s%s", qualifiers & IS_CONST ? "const " : "",
                qualifiers & IS_VOLATILE ? "volatile " : "",
                qualifiers & IS_ATOMIC ? "_Atomic " : "");
}

static const char *before(const char *spelling, unsigned qualifiers, const char *declarator) {
  if (!spelling) return NULL;
  return format("%s%s%s%s", words_of(qualifiers), spelling, *declarator ? " " : "", declarator);
}

static const char *enclosed(const char *declarator) {
  return *declarator == '*' ? format("(%s)", declarator) : declarator;
}

/* ---- Typedefs ---- */

static bool is_builtin_name(const char *name) {
  return is_one_of(name, "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t size_t "
                         "ptrdiff_t intptr_t uintptr_t");
}

/* The generated C includes standard headers, whose names must not get another meaning. */
static bool is_seen_through(Writer *writer, Entry *type, const char *name) {
  if (!name || is_one_of(name, "bool wchar_t max_align_t")) return true;
  if (origin_of(&writer->index, type) != FROM_SYSTEM) return is_builtin_name(name);
  return *name == '_' || strchr(name, ':');
}

static const char *define_typedef(Writer *writer, Entry *type, const char *name) {
  const char *c_name = free_name(&writer->names, name);
  const char *declaration = declare(writer, type_of(type), c_name);
  int64_t alignment = number_of(type, DW_AT_alignment, 0);
  bool is_realigned = alignment && alignment != facts_of(writer, type_of(type)).alignment;
  write_at(writer, type,
           format("typedef %s%s%s;", declaration, is_realigned ? aligned_to(alignment) : "",
                  name_note(name, c_name)));
  return c_name;
}

static const char *spell_typedef(Writer *writer, Entry *type, const char *name) {
  const char *c_name = entry_get(&writer->by_entry, type);
  if (c_name) return c_name;
  const char *identity = declare(writer, type_of(type), format("typedef %s", name));
  if (!identity) return NULL;
  c_name = map_get(&writer->by_identity, identity);
  if (!c_name) map_set(&writer->by_identity, identity, c_name = define_typedef(writer, type, name));
  entry_set(&writer->by_entry, type, c_name);
  return c_name;
}

/* ---- Pointers and arrays ---- */

static const char *spell_pointer(Writer *writer, Entry *type, unsigned qualifiers,
                                 const char *declarator) {
  Entry *target = type_of(type);
  const char *name = peeled(target) ? name_of(peeled(target)) : NULL;
  if (name && strstr(name, "__va_list_tag")) return before("__builtin_va_list", 0, declarator);
  const char *pointer = format("*%s%s", words_of(qualifiers), declarator);
  const char *text = spell(writer, target, 0, pointer);
  /* The parser takes any pointer to such a type for one to `alb_unsupported`. */
  return text ? text : before("_Complex float", 0, pointer);
}

static const char *spell_array(Writer *writer, Entry *type, unsigned qualifiers,
                               const char *declarator) {
  if (has_flag(type, DW_AT_GNU_vector)) return fail(writer, "a SIMD vector is not supported");
  Text text = {0};
  text_add(&text, "%s", enclosed(declarator));
  bool is_first = true;
  foreach_child(range, type) {
    if (tag_of(range) != DW_TAG_subrange_type) continue;
    int64_t count = count_of(range);
    if (count < 0 && !is_first) return fail(writer, "its length is variable");
    text_add(&text, "[%s]", count < 0 ? "" : format("%lld", (long long)count));
    is_first = false;
  }
  if (facts_of(writer, type).size > INT32_MAX)
    return fail(writer, "the array is larger than 2 GiB");
  if (!declare_held(writer, type_of(type), "")) return NULL;
  return spell(writer, type_of(type), qualifiers, text_string(&text));
}

/* ---- Functions ---- */

/* The C twin of a struct must go into the same registers as the struct itself. */
static const char *declare_passed(Writer *writer, Entry *type, const char *declarator) {
  Entry *record = definition_of(&writer->index, peeled(type));
  if (!is_record(record)) return declare(writer, type, declarator);
  Named *named = declare_record(writer, record);
  if (!named->is_started && !define_record(writer, named)) return NULL;
  /* A struct may point to a function that takes it. It is then not defined yet, and may still prove
     inexact. That matters only if its reals could go in registers. */
  Facts facts = facts_of(writer, record);
  bool is_in_doubt = !named->is_defined && facts.holds_real && facts.size <= MAX_IN_REGISTERS;
  if (named->is_inexact || is_in_doubt || !(facts.flags & ALB_CLASS_TRIVIAL_COPY))
    return fail(writer, format("debug information does not show how %s is passed by value",
                               name_of(record) ? name_of(record) : "its struct"));
  return declare(writer, type, declarator);
}

/* An old-style definition receives its `float` as a `double`, and its `char` as an `int`. */
static const char *promoted(Entry *type) {
  type = peeled(type);
  if (tag_of(type) != DW_TAG_base_type) return NULL;
  if (number_of(type, DW_AT_encoding, 0) == DW_ATE_float)
    return dwarf_bytesize(type) == 4 ? "double" : NULL;
  return dwarf_bytesize(type) < 4 ? "int" : NULL;
}

static const char *declare_parameter(Writer *writer, Entry *function, Entry *parameter,
                                     Map *names) {
  const char *name = name_of(parameter) ? free_name(names, name_of(parameter)) : "";
  /* A name that hides a typedef would break the parameters after it. */
  if (map_get(&writer->names, name)) name = free_name(names, format("%s_", name));
  bool is_old = !has_flag(function, DW_AT_prototyped) && !is_cpp(function);
  if (is_old && promoted(type_of(parameter))) return before(promoted(type_of(parameter)), 0, name);
  return declare_passed(writer, type_of(parameter), name);
}

const char *declare_function(Writer *writer, Entry *function, const char *declarator) {
  if (number_of(function, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
    return fail(writer, "its calling convention is not C's");
  /* An optimized copy of a function may lack some parameters, or have them in another order. */
  Entry *original = referred(function, DW_AT_abstract_origin);
  if (original) function = original;
  List parameters = {0};
  Map names = {0};
  foreach_child(child, function) {
    if (tag_of(child) == DW_TAG_unspecified_parameters && parameters.count)
      list_add(&parameters, "...");
    if (tag_of(child) != DW_TAG_formal_parameter) continue;
    const char *parameter = declare_parameter(writer, function, child, &names);
    if (!parameter)
      return fail(writer, format("parameter %zu: %s", parameters.count + 1, writer->problem));
    list_add(&parameters, parameter);
  }
  const char *text = declare_passed(
      writer, type_of(function),
      format("%s(%s)", enclosed(declarator), parameters.count ? join(&parameters, ", ") : "void"));
  return text ? text : fail(writer, format("result: %s", writer->problem));
}

/* ---- Any type ---- */

/* The generated C includes Albedo's own headers, so their types must come from there. */
static const char *spell_albedos(Writer *writer, Entry *type, const char *name) {
  const char *header = file_name(file_of(type));
  const char *line = format("#include <albedo/%s>\n", header);
  if (strpbrk(header, ">\r\n")) return fail(writer, "its header has a strange name");
  if (map_add(&writer->tags, line)) text_add(&writer->text, "%s", line);
  return name;
}

static const char *spell_named(Writer *writer, Entry *type, unsigned qualifiers,
                               const char *declarator) {
  const char *name = qualified_name(&writer->index, type), *spelling;
  if (name && is_identifier(name) && origin_of(&writer->index, type) == FROM_ALBEDO)
    spelling = spell_albedos(writer, type, name);
  else if (is_record(type))
    spelling = declare_record(writer, type)->spelling;
  else if (tag_of(type) == DW_TAG_enumeration_type)
    spelling = spell_enum(writer, type);
  else if (name && is_one_of(name, "va_list __gnuc_va_list __builtin_va_list"))
    spelling = "__builtin_va_list";
  else if (is_seen_through(writer, type, name))
    return spell(writer, type_of(type), qualifiers, declarator);
  else
    spelling = spell_typedef(writer, type, name);
  return before(spelling, qualifiers, declarator);
}

static const char *spell_by_tag(Writer *writer, Entry *type, unsigned qualifiers,
                                const char *declarator) {
  switch (tag_of(type)) {
  case DW_TAG_const_type: return spell(writer, type_of(type), qualifiers | IS_CONST, declarator);
  case DW_TAG_volatile_type:
    return spell(writer, type_of(type), qualifiers | IS_VOLATILE, declarator);
  case DW_TAG_atomic_type: return spell(writer, type_of(type), qualifiers | IS_ATOMIC, declarator);
  case DW_TAG_restrict_type: return spell(writer, type_of(type), qualifiers, declarator);
  case DW_TAG_base_type: return before(spell_scalar(writer, type), qualifiers, declarator);
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return spell_pointer(writer, type, qualifiers | IS_CONST, declarator);
  case DW_TAG_pointer_type: return spell_pointer(writer, type, qualifiers, declarator);
  case DW_TAG_array_type: return spell_array(writer, type, qualifiers, declarator);
  case DW_TAG_subroutine_type: return declare_function(writer, type, declarator);
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type:
  case DW_TAG_enumeration_type:
  case DW_TAG_typedef: return spell_named(writer, type, qualifiers, declarator);
  case DW_TAG_ptr_to_member_type: return fail(writer, "a pointer to a member is not supported");
  default: return fail(writer, "C has no such type");
  }
}

static const char *spell(Writer *writer, Entry *type, unsigned qualifiers, const char *declarator) {
  if (!type) return before("void", qualifiers, declarator);
  if (writer->depth >= MAX_DEPTH)
    return fail(writer, format("types nest more than %d deep", MAX_DEPTH));
  writer->depth++;
  const char *text = spell_by_tag(writer, type, qualifiers, declarator);
  writer->depth--;
  return text;
}

const char *declare(Writer *writer, Entry *type, const char *declarator) {
  return spell(writer, type, 0, declarator);
}

const char *declare_held(Writer *writer, Entry *type, const char *declarator) {
  const char *text = declare(writer, type, declarator);
  Entry *held = peeled(type);
  if (!held) return fail(writer, "it has no type");
  if (!text || !is_record(held) || origin_of(&writer->index, held) == FROM_ALBEDO) return text;
  return define_record(writer, declare_record(writer, held)) ? text : NULL;
}
