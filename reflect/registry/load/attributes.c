/* Copies annotations, and resolves what fields and parameters have in common. */
#include <string.h>

#include "reflect/registry/annotations.h"
#include "reflect/registry/load/load.h"

bool alb_misplaced(alb_loader *loader, alb_word word, const char *needs) {
  return alb_reject(loader, "'%s' needs %s", alb_word_name(word), needs);
}

static bool check_attribute(alb_loader *loader, const alb_attribute_desc *desc) {
  alb_word word = (alb_word)desc->word;
  if (!alb_word_name(word)) return alb_reject(loader, "there is no annotation number %d", word);
  if (alb_word_needs_text(word) && (!desc->text || !*desc->text))
    return alb_misplaced(loader, word, "an argument");
  if (word == ALB_WORD_META && !desc->key) return alb_misplaced(loader, word, "a key");
  if (word == ALB_WORD_RANGE &&
      alb_compare_numbers(alb_argument(desc, 0), alb_argument(desc, 1)) > 0)
    return alb_misplaced(loader, word, "its lower bound first");
  if (word == ALB_WORD_CONTAINER &&
      !(desc->container && desc->container->count && desc->container->get))
    return alb_misplaced(loader, word, "an alb_container with count and get");
  return true;
}

/* Fills in the exact integer, which version 1 lacks, and which any version may write as a real. */
static void find_integer(alb_attribute_desc *attribute, int index) {
  alb_number number = alb_argument(attribute, index);
  if (number.kind == ALB_NUMBER_REAL)
    number = number.real == 0 ? alb_signed(0) : alb_prefer_integer(number);
  attribute->kinds[index] = (uint8_t)number.kind;
  attribute->integers[index] = number.kind == ALB_NUMBER_REAL ? 0 : number.bits;
}

static bool copy_text(alb_loader *loader, const char **text) {
  if (!*text) return true;
  *text = alb_load_text(loader, *text);
  return *text;
}

bool alb_load_attributes(alb_loader *loader, alb_attributes *out, const alb_attribute_desc *descs,
                         size_t count, size_t param) {
  if (count && !descs) return alb_reject(loader, "it has a count but no attributes");
  size_t own = 0;
  for (size_t i = 0; i < count; i++) own += descs[i].param == param;
  if (!own) return true;
  out->items = alb_load_array(loader, own, sizeof *descs);
  if (!out->items) return false;
  for (size_t i = 0; i < count; i++) {
    if (descs[i].param != param) continue;
    alb_attribute_desc *copy = &out->items[out->count++];
    *copy = descs[i];
    find_integer(copy, 0);
    find_integer(copy, 1);
    if (!check_attribute(loader, copy) || !copy_text(loader, &copy->text)) return false;
    bool has_key = copy->word == ALB_WORD_META || copy->word == ALB_WORD_REQUIRES;
    if (has_key && !copy_text(loader, &copy->key)) return false;
    out->words |= ALB_BIT(copy->word);
  }
  return true;
}

bool alb_load_signature_attributes(alb_loader *loader, alb_type *signature,
                                   const alb_attribute_desc *descs, size_t count) {
  if (!alb_load_attributes(loader, &signature->result->attributes, descs, count, 0)) return false;
  for (size_t i = 0; i < count; i++)
    if (descs[i].param > signature->count)
      return alb_reject(loader, "an annotation is on parameter %d of %zu", descs[i].param,
                        signature->count);
  for (size_t i = 0; count && i < signature->count; i++)
    if (!alb_load_attributes(loader, &signature->fields[i].attributes, descs, count, i + 1))
      return false;
  return true;
}

static bool find_sibling(alb_loader *loader, const alb_field *field,
                         const alb_attribute_desc *attribute, alb_field **out) {
  *out = (alb_field *)alb_find_field(field->owner, attribute->text);
  /* An inherited field will not do: writing it through the base would bypass this type's rules. */
  if (*out && *out != field && (*out)->owner == field->owner) return true;
  return alb_reject(loader, "'%s' names '%s', which is no other %s",
                    alb_word_name((alb_word)attribute->word), attribute->text,
                    field->owner->result ? "parameter" : "field");
}

bool alb_link_sibling(alb_loader *loader, const alb_field *field, alb_word word, alb_field **out) {
  const alb_attribute_desc *attribute = alb_attribute(&field->attributes, word, 0);
  return !attribute || !attribute->text || find_sibling(loader, field, attribute, out);
}

/* A function may give the count back through a pointer. */
static bool can_count(const alb_field *length) {
  if (alb_is_integer(length->type)) return true;
  return length->owner->result && length->type->kind == ALB_KIND_POINTER &&
         alb_is_integer(length->type->target) && alb_is_output(length);
}

static bool link_counter(alb_loader *loader, alb_field *field, alb_field *length) {
  if (!can_count(length)) return alb_misplaced(loader, ALB_WORD_LEN, "to name an integer");
  field->length = length;
  length->roles |= length->roles & ALB_ROLE_LENGTH ? ALB_ROLE_SHARED_LENGTH : ALB_ROLE_LENGTH;
  return true;
}

static bool names_result(const alb_field *field, const alb_attribute_desc *len) {
  return len && len->text && strcmp(len->text, "result") == 0 && field->owner->result &&
         !alb_find_field(field->owner, "result");
}

/* With no other `len`, the next parameter has the room in the array. */
static bool link_trimmed(alb_loader *loader, alb_field *field, bool has_room) {
  const alb_type *signature = field->owner;
  if (!alb_has(field, ALB_WORD_OUT) || !alb_is_integer(signature->target))
    return alb_reject(loader, "len(result) needs an 'out' array, and an integer as the result");
  field->is_trimmed = true;
  if (has_room) return true;
  if (field + 1 < signature->result && alb_is_integer(field[1].type))
    return link_counter(loader, field, field + 1);
  return alb_reject(loader, "len(result) needs a second 'len' for the room in the array");
}

bool alb_link_length(alb_loader *loader, alb_field *field) {
  const alb_attribute_desc *len = alb_attribute(&field->attributes, ALB_WORD_LEN, 0);
  const alb_attribute_desc *second = alb_attribute(&field->attributes, ALB_WORD_LEN, 1);
  if (!len) return true;
  const alb_type *element = field->type->target;
  if (!element || element->kind == ALB_KIND_OPAQUE || element->kind == ALB_KIND_FUNCTION)
    return alb_misplaced(loader, ALB_WORD_LEN, "an array, or a pointer to something with a size");
  if (names_result(field, len) || names_result(field, second)) {
    if (names_result(field, len)) len = second;
    if (!link_trimmed(loader, field, len)) return false;
    if (!len) return true;
  }
  if (!len->text) {
    if (!(len->numbers[0] >= 0 && len->numbers[0] <= ALB_MAX_SIZE))
      return alb_misplaced(loader, ALB_WORD_LEN, "a count from 0 to 2147483647");
    field->value = (int64_t)len->numbers[0];
    return true;
  }
  if (strpbrk(len->text, "+-*/().")) return alb_link_formula(loader, field, len);
  alb_field *length = NULL;
  return find_sibling(loader, field, len, &length) && link_counter(loader, field, length);
}

bool alb_link_elements(alb_loader *loader, alb_field *field) {
  const alb_type *type = alb_is_output(field) ? field->type->target : field->type;
  bool is_counted = alb_has(field, ALB_WORD_LEN) || alb_has(field, ALB_WORD_CONTAINER);
  if (alb_has(field, ALB_WORD_TERMINATED) && (!type || !alb_points_to(type, ALB_KIND_POINTER) ||
                                              is_counted || alb_has(field, ALB_WORD_INOUT)))
    return alb_misplaced(loader, ALB_WORD_TERMINATED, "a pointer to pointers, with no 'len'");
  const alb_attribute_desc *indexed = alb_attribute(&field->attributes, ALB_WORD_INDEXED, 0);
  if (!indexed) return true;
  field->index = alb_parse_type(loader, indexed->text).type;
  if (!field->index) return false;
  bool is_fixed = field->type->kind == ALB_KIND_ARRAY ? !field->length && !field->formula
                                                      : alb_has(field, ALB_WORD_LEN);
  if (field->index->kind == ALB_KIND_ENUM && is_fixed && !alb_has(field, ALB_WORD_CONTAINER))
    return true;
  return alb_misplaced(loader, ALB_WORD_INDEXED,
                       "an enum, and an array of fixed length or a pointer with 'len'");
}
