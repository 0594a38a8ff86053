/* Checks the annotations on a struct or union, and on its fields. */
#include "reflect/gen/model/check.h"

bool is_whole_number(const Type *type) {
  return is_integer(type) || type->kind == ALB_KIND_ENUM || type->kind == ALB_KIND_BOOL ||
         type->kind == ALB_KIND_CHAR;
}

static void check_tag(Word *word, const Type *record, const Decl *field) {
  bool is_member = field->overlaps && record->kind == ALB_KIND_STRUCT;
  if (!needs(is_member || type_of(field)->kind == ALB_KIND_UNION, word, "a union")) return;
  if (type_of(field)->kind != ALB_KIND_UNION && !find_word(field, ALB_WORD_WHEN))
    error_at(field->place, "%s is in a tagged union, so it needs when(VALUE)", field->name);
  const Decl *tag = link_sibling(word, record, field);
  if (tag) needs(is_whole_number(type_of(tag)), word, "to name an enum or an integer");
}

static void check_owned(Checker *checker, Word *word, const Type *type) {
  while (type->kind == ALB_KIND_ARRAY) type = resolve(type->target).type;
  if (needs(is_data_pointer(type), word, "a pointer to data") &&
      (word->argument || pointee(type)->cxx))
    check_release(checker, word, type);
}

static void check_container(Checker *checker, const Word *word, const Decl *field) {
  const External *interface = map_get(&checker->module->externals, word->argument);
  if (!interface || !interface->is_container)
    error_at(word->place, "container(%s): the headers declare no alb_container of this name",
             word->argument);
  const Word *given = find_word(field, ALB_WORD_ELEMENT);
  const Type *element = given ? resolve(given->type).type : pointee(type_of(field));
  needs(element && has_size(element), word, "element(T), with a T that has a size");
  needs(!find_word(field, ALB_WORD_LEN), word, "no 'len': the interface does the counting");
  needs(!field->is_bit_field, word, "a field that has an address");
}

static void check_type_argument(Word *word, const Decl *field) {
  const Type *type = resolve(word->type).type;
  needs(find_word(field, ALB_WORD_CONTAINER), word, "container(interface) beside it");
  word->text = spell_in_module(word->type);
  bool is_text = pointee(type) && pointee(type)->kind == ALB_KIND_CHAR;
  if (word->kind->id == ALB_WORD_KEY)
    needs(is_whole_number(type) || type->kind == ALB_KIND_FLOAT || is_text, word,
          "a number, an enum or a string");
}

static void check_capacity(Word *word, const Type *record, const Decl *field) {
  const Word *length = find_word(field, ALB_WORD_LEN);
  bool is_block = pointee(type_of(field)) && find_word(field, ALB_WORD_OWNED) && length &&
                  find_sibling(record, length->argument);
  if (!needs(is_block, word, "a pointer that has 'owned' and 'len' of a field")) return;
  const Decl *room = link_sibling(word, record, field);
  if (room) needs(is_integer(type_of(room)), word, "to name an integer");
}

static void check_field_word(Checker *checker, const Type *record, const Decl *field, Word *word) {
  const Type *type = type_of(field);
  const Decl *count;
  switch (word->kind->id) {
  case ALB_WORD_BASE:
    needs(!word->argument, word, "no argument on a field");
    needs(field->is_first && !field->overlaps && type->kind == ALB_KIND_STRUCT && !is_handle(type),
          word, "a struct that is a struct's first member");
    break;
  case ALB_WORD_LEN:
    count = check_length(checker, word, type, record, field);
    if (count) needs(is_integer(type_of(count)), word, "to name an integer");
    break;
  case ALB_WORD_WHEN:
    needs(record->kind == ALB_KIND_UNION || (field->overlaps && find_word(field, ALB_WORD_TAG)),
          word, "a member of a union that has tag(field)");
    break;
  case ALB_WORD_CAPACITY: check_capacity(word, record, field); break;
  case ALB_WORD_TAG: check_tag(word, record, field); break;
  case ALB_WORD_OWNED: check_owned(checker, word, type); break;
  case ALB_WORD_CONTAINER: check_container(checker, word, field); break;
  case ALB_WORD_ELEMENT:
  case ALB_WORD_KEY: check_type_argument(word, field); break;
  default: break;
  }
}

static bool has_meta(const Decl *field, const char *key) {
  foreach (Word, word, field->words)
    if (word->kind->id == ALB_WORD_META && equal(word->key, key)) return true;
  return false;
}

/* The registry keeps nothing of a typedef but its name. The nearest use of a key wins. */
static void inherit_meta(Decl *field) {
  for (const Type *alias = field->type.type; alias->kind == ALB_KIND_ALIAS;
       alias = alias->target.type)
    foreach (Word, word, alias->decl.words)
      if (word->kind->id == ALB_WORD_META && !has_meta(field, word->key))
        list_add(&field->words, word);
}

/* No script may write a member that has no `when` over the pointer of one that has. */
static void protect_untagged_members(const Type *record) {
  bool has_variants = false, has_pointers = false;
  foreach (Decl, field, record->members) {
    has_variants |= find_word(field, ALB_WORD_WHEN) != NULL;
    has_pointers |= field->overlaps && holds_pointer(type_of(field));
  }
  foreach (Decl, field, record->members)
    if (has_variants && has_pointers && field->overlaps && !find_word(field, ALB_WORD_WHEN))
      field->is_protected = true;
}

void check_record(Checker *checker, Type *record) {
  check_common(checker, &record->decl, ON_RECORD);
  foreach (Decl, field, record->members) {
    check_common(checker, field, ON_FIELD);
    foreach (Word, word, field->words) check_field_word(checker, record, field, word);
    check_contents(field, type_of(field));
    inherit_meta(field);
  }
  protect_untagged_members(record);
}
