/* Tells the copies of one type from different types that share a name. */
#include "reflect/gen/dwarf/index.h"

typedef struct Identity {
  Index *index;
  Text text;
  bool looks_further; /* into the types that members name, where several types have that name */
} Identity;

static void add_members(Identity *identity, Entry *type, int depth);

static const char *shallow_identity(Index *index, Entry *type) {
  Identity identity = {.index = index};
  add_members(&identity, type, 0);
  return text_string(&identity.text);
}

static bool is_ambiguous(Index *index, Definitions *definitions) {
  if (definitions->is_compared) return definitions->differ;
  definitions->is_compared = true;
  const char *first = shallow_identity(index, definitions->entries.items[0]);
  foreach (Entry, other, definitions->entries)
    if (other_index && !definitions->differ)
      definitions->differ = !equal(first, shallow_identity(index, other));
  return definitions->differ;
}

static Definitions *definitions_of(Index *index, Entry *type) {
  const char *name = is_record(type) ? qualified_name(index, type) : NULL;
  return name ? map_get(&index->definitions, name) : NULL;
}

Entry *definition_of(Index *index, Entry *type) {
  Definitions *definitions = type && is_declaration(type) ? definitions_of(index, type) : NULL;
  return definitions && !is_ambiguous(index, definitions) ? definitions->entries.items[0] : type;
}

/* Scalars go by their size and kind, because C and C++, or gcc and clang, name them differently. */
static void add_use(Identity *identity, Entry *type, int depth) {
  type = peeled(type);
  if (!type || depth > MAX_DEPTH) return;
  const char *name = qualified_name(identity->index, type);
  Definitions *definitions = definitions_of(identity->index, type);
  if (tag_of(type) == DW_TAG_base_type) {
    text_add(&identity->text, "%d/%d", (int)number_of(type, DW_AT_encoding, 0),
             dwarf_bytesize(type));
  } else if (name) {
    text_add(&identity->text, "%s", name);
    if (identity->looks_further && definitions && is_ambiguous(identity->index, definitions))
      text_add(&identity->text, "%s", shallow_identity(identity->index, type));
  } else if (is_record(type) || tag_of(type) == DW_TAG_enumeration_type) {
    add_members(identity, type, depth + 1);
  } else {
    text_add(&identity->text, "%d:", tag_of(type));
    add_use(identity, type_of(type), depth + 1);
  }
}

static void add_members(Identity *identity, Entry *type, int depth) {
  text_add(&identity->text, "{%d", dwarf_bytesize(type));
  foreach_child(child, type) {
    int tag = tag_of(child);
    bool is_part = tag == DW_TAG_member || tag == DW_TAG_inheritance || tag == DW_TAG_enumerator;
    if (!is_part || is_declaration(child) || has_flag(child, DW_AT_artificial)) continue;
    int64_t bits = number_of(child, DW_AT_bit_size, 0);
    int64_t place = number_of(child, DW_AT_data_member_location, 0);
    text_add(&identity->text, ";%s %lld ", name_of(child) ? name_of(child) : "",
             (long long)(bits ? -bits : number_of(child, DW_AT_const_value, place)));
    add_use(identity, type_of(child), depth + 1);
  }
  text_add(&identity->text, "}");
}

const char *identity_of(Index *index, Entry *type) {
  Identity identity = {.index = index, .looks_further = true};
  const char *name = qualified_name(index, type);
  text_add(&identity.text, "%s%s", tag_of(type) == DW_TAG_union_type ? "union " : "",
           name ? name : "");
  /* Two structs with no tag are two types, however alike they are. */
  if (!name)
    text_add(&identity.text, "%s:%d", file_name(file_of(type)),
             (int)number_of(type, DW_AT_decl_line, 0));
  add_members(&identity, type, 0);
  return text_string(&identity.text);
}
