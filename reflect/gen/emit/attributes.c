/* Annotations and comments as members of a descriptor. */
#include <ctype.h>

#include "reflect/gen/emit/cxx/cxx.h"

const char *doc_member(const Decl *decl) {
  if (!decl->doc) return "";
  Text text = {0};
  List lines = split(decl->doc, '\n');
  foreach (const char, line, lines)
    text_add(&text, "%s%s", line_index ? "\n         " : "",
             quote_c(line_index + 1 < lines.count ? format("%s\n", line) : line));
  return format(".doc = ALB_GEN_DOC(%s),\n     ", text_string(&text));
}

const char *parameter_names(const Type *signature) {
  List names = {0};
  foreach (Decl, parameter, signature->members)
    list_add(&names, format("%s%s", parameter->name, parameter->has_default ? "=" : ""));
  return *join(&names, "") ? join(&names, ",") : "";
}

const char *names_member(const Type *signature) {
  const char *names = parameter_names(signature);
  return *names ? format(".params_named = %s, ", quote_c(names)) : "";
}

static const char *release_wrapper(Tables *tables, const char *function) {
  const char *key = format("release %s", function), *name = map_get(&tables->shared_code, key);
  if (name) return name;
  name = format("%s_release_%zu", tables->prefix, tables->shared_code.count);
  map_set(&tables->shared_code, key, name);
  text_add(&tables->code, "static void %s(void *alb_object) { %s(%s); }\n\n", name, function,
           tables->is_cxx ? "alb_cxx::any_pointer{alb_object}" : "alb_object");
  return name;
}

static const char *word_constant(const Word *word) {
  char *name = (char *)format("ALB_WORD_%s", word->kind->name);
  for (char *at = name; *at; at++) *at = (char)toupper((unsigned char)*at);
  return name;
}

static const char *attribute(Tables *tables, const Decl *decl, const Word *word, size_t parameter) {
  Text text = {0};
  const char *first = word->numbers[0], *second = word->numbers[1] ? word->numbers[1] : "0";
  text_add(&text, "{");
  if (first) text_add(&text, "ALB_GEN_NUMBERS((%s), (%s)), ", first, second);
  if (word->text) text_add(&text, ".text = %s, ", quote_c(word->text));
  if (word->key) text_add(&text, ".key = %s, ", quote_c(word->key));
  if (word->release) text_add(&text, ".release = %s, ", release_wrapper(tables, word->release));
  if (word->deleted) text_add(&text, ".release = %s, ", release_of(word->deleted, decl));
  if (word->kind->id == ALB_WORD_CONTAINER) text_add(&text, ".container = &%s, ", word->argument);
  text_add(&text, ".word = %s", word_constant(word));
  if (parameter) text_add(&text, ", .param = %zu", parameter);
  if (first) text_add(&text, ", ALB_GEN_INTEGERS((%s), (%s))", first, second);
  text_add(&text, "}");
  return text_string(&text);
}

static void add_attributes(Tables *tables, List *list, const Decl *decl, size_t parameter) {
  foreach (Word, word, decl->words)
    if (word->kind->id < WORD_SKIP) list_add(list, attribute(tables, decl, word, parameter));
  if (decl->is_trimmed)
    list_add(list, attribute(tables, decl, &(Word){word_kind(ALB_WORD_LEN), .text = "result"},
                             parameter));
}

Attributes attributes_of(Tables *tables, const Decl *decl, const Type *signature) {
  List list = {0};
  if (decl) add_attributes(tables, &list, decl, 0);
  if (signature) {
    add_attributes(tables, &list, &signature->decl, 0);
    foreach (Decl, parameter, signature->members)
      add_attributes(tables, &list, parameter, parameter_index + 1);
  }
  return (Attributes){list.count ? constant_array(tables, "alb_attribute_desc", &list) : NULL,
                      list.count};
}

const char *attribute_members(Tables *tables, const Decl *decl, const Type *signature) {
  Attributes all = attributes_of(tables, decl, signature);
  if (!all.count) return "";
  return format(".attributes = %s,\n     .attribute_count = %zu, ", all.array, all.count);
}
