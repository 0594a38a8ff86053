/* Writes structs, unions and classes as C structs and unions of the same layout. */
#include <string.h>

#include "reflect/gen/dwarf/layout.h"

/* A record that is being written. Its anonymous members are written within it. */
typedef struct Definition {
  Named *named;
  Map names;
  Text left_out; /* members of no size, each of which stands for one that C cannot declare */
  Text checks;   /* conditions on the members' offsets */
} Definition;

typedef struct Field {
  const char *text;
  int64_t first_bit, end_bit, alignment;
} Field;

static const char *keyword_of(Entry *record) {
  return tag_of(record) == DW_TAG_union_type ? "union" : "struct";
}

static bool is_public(Entry *record, Entry *part) {
  int usual = tag_of(record) == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
  return number_of(part, DW_AT_accessibility, usual) == DW_ACCESS_public;
}

/* ---- Members ---- */

static const char *body_of(Writer *writer, Definition *definition, Entry *record, int64_t base,
                           const char *head);

static const char *declare_anonymous(Writer *writer, Definition *definition, Entry *member,
                                     int64_t base) {
  Entry *record = peeled(type_of(member));
  if (!is_record(record) || writer->depth >= MAX_DEPTH) return NULL;
  writer->depth++;
  const char *text = body_of(writer, definition, record, base + first_bit_of(member), "");
  writer->depth--;
  return text;
}

/* A record that holds an inexact one is inexact too. */
static bool holds_inexact(Writer *writer, Entry *member) {
  Entry *type = peeled(type_of(member));
  for (int depth = 0; tag_of(type) == DW_TAG_array_type && depth < MAX_DEPTH; depth++)
    type = peeled(type_of(type));
  return is_record(type) && origin_of(&writer->index, type) != FROM_ALBEDO &&
         declare_record(writer, type)->is_inexact;
}

static const char *declare_field(Writer *writer, Definition *definition, Entry *member,
                                 int64_t base) {
  const char *name = name_of(member);
  if (!name) return declare_anonymous(writer, definition, member, base);
  const char *c_name = free_name(&definition->names, name);
  const char *text = declare_held(writer, type_of(member), c_name);
  if (!text) {
    text_add(&definition->left_out, "  char %s[0]%s%s;\n", c_name, name_note(name, c_name),
             note(NOTE_PROBLEM, writer->problem));
    return NULL;
  }
  definition->named->is_inexact |= holds_inexact(writer, member);
  if (dwarf_hasattr(member, DW_AT_bit_size))
    text = format("%s : %d", text, (int)(end_bit_of(writer, member) - first_bit_of(member)));
  else
    text_add(&definition->checks, " &&\n  __builtin_offsetof(%s, %s) == %lld",
             definition->named->spelling, c_name, (long long)(base + first_bit_of(member)) / 8);
  return format("%s%s", text, name_note(name, c_name));
}

/* Gives the Fields that C can declare. `is_whole` tells whether they are all that it holds. */
static List fields_of(Writer *writer, Definition *definition, Entry *record, int64_t base,
                      bool *is_whole) {
  List fields = {0};
  int64_t end = 0;
  foreach_child(child, record) {
    if (!is_field(child) && tag_of(child) != DW_TAG_inheritance) continue;
    /* An empty member may lie within another, which C cannot say. */
    bool is_shown = is_field(child) && is_public(record, child) &&
                    !has_flag(child, DW_AT_artificial) && first_bit_of(child) >= end;
    const char *text = is_shown ? declare_field(writer, definition, child, base) : NULL;
    *is_whole &= text != NULL;
    if (!text) continue;
    Field *field = NEW(Field);
    *field = (Field){text, first_bit_of(child), end_bit_of(writer, child),
                     number_of(child, DW_AT_alignment, 0)};
    list_add(&fields, field);
    if (tag_of(record) != DW_TAG_union_type) end = field->end_bit;
  }
  return fields;
}

static void add_filler(Writer *writer, Text *text, int64_t from_bit, int64_t to_bit) {
  int64_t next_byte = (from_bit + 7) / 8;
  if (to_bit / 8 > next_byte) {
    text_add(text, "  char %s[%lld];\n", invented_name(writer, FILLER),
             (long long)(to_bit / 8 - next_byte));
    from_bit = to_bit / 8 * 8;
  }
  if (from_bit < to_bit) text_add(text, "  unsigned : %d;\n", (int)(to_bit - from_bit));
}

/* With packing and fillers, every member is at its place whatever the source said. */
static const char *packed_members(Writer *writer, Entry *record, const List *fields, bool *fills) {
  Text text = {0};
  int64_t end = 0, size = 8 * facts_of(writer, record).size;
  bool is_union = tag_of(record) == DW_TAG_union_type;
  foreach (Field, field, *fields) {
    *fills |= field->first_bit > end;
    if (!is_union) add_filler(writer, &text, end, field->first_bit);
    text_add(&text, "  %s;\n", field->text);
    if (field->end_bit > end) end = field->end_bit;
  }
  int64_t unit = 8 * facts_of(writer, record).alignment;
  if ((end + unit - 1) / unit * unit < size) {
    *fills = true;
    add_filler(writer, &text, is_union ? 0 : end, size);
  }
  return text_string(&text);
}

static const char *natural_members(const List *fields) {
  Text text = {0};
  foreach (Field, field, *fields)
    text_add(&text, "  %s%s;\n", field->text, field->alignment ? aligned_to(field->alignment) : "");
  return text_string(&text);
}

/* `head` has the notes and the tag, or is "" for an anonymous member. */
static const char *body_of(Writer *writer, Definition *definition, Entry *record, int64_t base,
                           const char *head) {
  Facts facts = facts_of(writer, record);
  bool is_whole = true, fills = false;
  List fields = fields_of(writer, definition, record, base, &is_whole);
  bool is_natural = is_whole && facts.is_natural;
  const char *members =
      is_natural ? natural_members(&fields) : packed_members(writer, record, &fields, &fills);
  /* Fillers would draw reals into the registers for integers. */
  bool is_misplaced = fills && facts.holds_real && facts.size <= MAX_IN_REGISTERS;
  definition->named->is_inexact |= !is_whole || is_misplaced;
  bool states_alignment = !is_natural || dwarf_hasattr(record, DW_AT_alignment);
  return format("%s%s%s%s {\n%s%s}", keyword_of(record),
                is_natural ? "" : " __attribute__((packed))",
                states_alignment ? aligned_to(facts.alignment) : "", head,
                *head ? text_string(&definition->left_out) : "", members);
}

/* ---- Classes ---- */

static void add_base(Writer *writer, Definition *definition, Text *notes, Entry *inheritance) {
  Entry *base = peeled(type_of(inheritance));
  if (!is_record(base) || !name_of(base)) return;
  Named *named = declare_record(writer, base);
  const char *problem = define_record(writer, named) ? NULL : writer->problem;
  if (number_of(inheritance, DW_AT_virtuality, 0)) problem = "it is a virtual base";
  if (!problem) {
    const char *text = format("%lld %s", (long long)first_bit_of(inheritance) / 8, named->spelling);
    text_add(notes, "%s", note(NOTE_BASE, text));
  } else {
    text_add(&definition->left_out, "  char %s[0]%s;\n",
             free_name(&definition->names, name_of(base)), note(NOTE_PROBLEM, problem));
  }
}

static const char *class_notes(Writer *writer, Definition *definition, Entry *record) {
  Text notes = {0};
  foreach_child(child, record) if (tag_of(child) == DW_TAG_inheritance && is_public(record, child))
      add_base(writer, definition, &notes, child);
  unsigned flags = facts_of(writer, record).flags;
  if (notes.length || flags != PLAIN_CLASS)
    text_add(&notes, "%s", note(NOTE_CLASS, format("%u", flags)));
  return text_string(&notes);
}

/* ---- Records ---- */

static const char *tag_in(const Named *named) { return strchr(named->spelling, ' ') + 1; }

static const char *definition_problem(Writer *writer, Entry *record) {
  const char *name = qualified_name(&writer->index, record);
  if (!name) name = "its struct";
  if (origin_of(&writer->index, record) == FROM_SYSTEM && strchr(name, ':'))
    return format("%s is a class of the C++ library", name);
  if (is_declaration(record)) return format("%s is incomplete", name);
  if (facts_of(writer, record).size > INT32_MAX) return format("%s is over 2 GiB", name);
  return NULL;
}

bool define_record(Writer *writer, Named *record) {
  if (record->is_started && !record->is_defined) return fail(writer, "it contains itself");
  if (record->problem) return fail(writer, record->problem);
  if (record->is_defined) return true;
  if (writer->depth >= MAX_DEPTH)
    return fail(writer, format("types nest more than %d deep", MAX_DEPTH));
  record->is_started = true;
  writer->depth++;
  Definition definition = {.named = record};
  const char *head =
      format("%s %s", class_notes(writer, &definition, record->entry), tag_in(record));
  const char *body = body_of(writer, &definition, record->entry, 0, head);
  writer->depth--;
  write_at(writer, record->entry,
           format("%s;\n_Static_assert(sizeof(%s) == %lld%s,\n  \"%s has another layout than in "
                  "the library: set CC to a compiler for its target\");",
                  body, record->spelling, (long long)facts_of(writer, record->entry).size,
                  text_string(&definition.checks), tag_in(record)));
  return record->is_defined = true;
}

/* A class keeps its own name, whereas a C struct is named by its first typedef. */
static void write_declaration(Writer *writer, const Named *named, const char *name) {
  const char *c_name =
      is_cpp(named->entry) && strpbrk(name, ":<") ? free_name(&writer->names, name) : NULL;
  write_at(writer, named->entry,
           c_name ? format("typedef %s %s%s;", named->spelling, c_name, name_note(name, c_name))
                  : format("%s;", named->spelling));
}

static Named *new_record(Writer *writer, Entry *record, const char *identity) {
  const char *name = qualified_name(&writer->index, record);
  const char *tag = name ? free_name(&writer->tags, name) : invented_name(writer, NO_TAG);
  Named *named = NEW(Named);
  *named = (Named){.entry = keep(record),
                   .spelling = format("%s %s", keyword_of(record), tag),
                   .problem = definition_problem(writer, record)};
  map_set(&writer->by_identity, identity, named);
  /* The parser knows a type with no tag by its one declaration. */
  if (name)
    write_declaration(writer, named, name);
  else
    define_record(writer, named);
  if (origin_of(&writer->index, record) != FROM_SYSTEM) list_add(&writer->pending, named);
  return named;
}

Named *declare_record(Writer *writer, Entry *record) {
  Named *named = entry_get(&writer->by_entry, record);
  if (named) return named;
  Entry *definition = definition_of(&writer->index, record);
  const char *identity = identity_of(&writer->index, definition);
  named = map_get(&writer->by_identity, identity);
  if (!named) named = new_record(writer, definition, identity);
  entry_set(&writer->by_entry, record, named);
  return named;
}

void define_pending_records(Writer *writer) {
  foreach (Named, record, writer->pending) define_record(writer, record);
  writer->pending = (List){0};
}
