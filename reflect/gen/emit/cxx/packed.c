/* The alb_packed_desc, which has a C++ module's functions and most of its unnamed types. */
#include <string.h>

#include "reflect/gen/emit/cxx/cxx.h"

/* The ref of the first packed type. Its value is known only once the other types are. */
#define FIRST_PACKED "ALB_GEN_PACKED"

const char *packed_type_ref(Tables *tables, const char *kind, const char *flags, const char *target,
                            const List *params) {
  Packed *packed = &tables->packed;
  Text text = {0};
  text_add(&text, "ALB_PACKED_TYPE_(%s, %s, %zu), %s,", kind, flags, params->count, target);
  foreach (const char, param, *params) text_add(&text, " %s,", param);
  const char *words = text_string(&text), *ref = map_get(&tables->shared_entries, words);
  if (ref) return ref;
  text_add(&packed->types, "    /* %zu */ %s\n", packed->type_count, words);
  map_set(&tables->shared_entries, words,
          ref = format(FIRST_PACKED " + %zu", packed->type_count++));
  return ref;
}

/* Each pool starts with an empty string, whose offset is 0. */
static const char *offset_in(Pool *pool, const char *string) {
  if (!string || !*string) return "0";
  const char *offset = map_get(&pool->offsets, string);
  if (offset) return offset;
  map_set(&pool->offsets, string, offset = format("%zu", 1 + pool->size));
  text_add(&pool->literals, "\n    /* %s */ \"\\0\" %s", offset, quote_c(string));
  pool->size += 1 + strlen(string);
  return offset;
}

static const char *place_of_attributes(Packed *packed, const char *array) {
  if (!array) return "0";
  const char *place = map_get(&packed->attribute_places, array);
  if (place) return place;
  list_add(&packed->attributes, array);
  map_set(&packed->attribute_places, array, place = format("%zu", packed->attributes.count));
  return place;
}

const char *packed_function(Tables *tables, const FunctionEntry *entry) {
  Packed *packed = &tables->packed;
  const char *name = offset_in(&packed->names, entry->name);
  const char *params = offset_in(&packed->names, parameter_names(entry->signature));
  const char *ref = bare_signature_ref(tables, entry->signature);
  Attributes attributes = attributes_of(tables, entry->annotated, entry->signature);
  return format("    {(alb_address)%s, %s, %s, %s, %s, %s, %zu, %s, %u}, // %s\n",
                entry->branch.address, name, params, offset_in(&packed->docs, entry->doc), ref,
                place_of_attributes(packed, attributes.array), attributes.count, entry->flags,
                entry->branch.number, quote_c(entry->name));
}

const char *first_packed_type(const Tables *tables) {
  return format("#define " FIRST_PACKED " (ALB_T_LOCAL + %zu)\n\n", tables->entries.count);
}

/* No array may be empty, so each has a spare entry. */
const char *add_packed(Text *file, const Tables *tables, const Text *functions, bool is_const) {
  const Packed *packed = &tables->packed;
  const char *prefix = tables->prefix;
  text_add(file, "static const uint32_t %s_packed_types[] = {\n%s    0};\n\n", prefix,
           text_string(&packed->types));
  text_add(file, "static %salb_packed_function_desc %s_functions[] = {\n%s    {}};\n\n",
           is_const ? "const " : "", prefix, text_string(functions));
  text_add(file, "static const alb_attribute_desc *const %s_attributes[] = {\n    0", prefix);
  foreach (const char, array, packed->attributes) text_add(file, ",\n    %s", array);
  text_add(file, "};\n\nstatic const alb_packed_desc %s_packed = {\n", prefix);
  text_add(file, "    %s_packed_types, %zu,\n", prefix, packed->type_count);
  text_add(file, "    %s_functions, ALB_GEN_COUNT(%s_functions) - 1,\n", prefix, prefix);
  text_add(file, "    %s_attributes,\n    \"\"%s,\n    ALB_GEN_DOC(\"\"%s)};\n\n", prefix,
           text_string(&packed->names.literals), text_string(&packed->docs.literals));
  return format("    .packed = &%s_packed,\n", prefix);
}
