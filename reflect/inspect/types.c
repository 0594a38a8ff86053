/* The route /api/types. */
#include <stdio.h>

#include "reflect/inspect/spot.h"
#include "reflect/words.h"

enum { KEY_SIZE = 1024 };

static const char *qualified(const alb_module *module, const alb_type *type, char key[KEY_SIZE]) {
  (void)snprintf(key, KEY_SIZE, "%s.%s", module->name, type->name);
  return key;
}

static const char *key_of(const alb_job *job, const alb_type *type, char key[KEY_SIZE]) {
  bool is_bare = !type->module || alb_find_type(job->registry, type->name, NULL) == type;
  return is_bare ? type->name : qualified(type->module, type, key);
}

static void put_bool(alb_job *job, const char *key, bool value) {
  alb_job_put_key(job, key);
  alb_job_put(job, value ? "true" : "false");
}

static void put_use(alb_job *job, const char *key, const alb_type *type) {
  alb_job_put_key(job, key);
  alb_job_put_type(job, type);
}

void alb_job_put_type(alb_job *job, const alb_type *type) {
  char key[KEY_SIZE];
  if (type->kind == ALB_KIND_POINTER) {
    alb_job_put(job, "{\"kind\":\"pointer\"");
    put_use(job, "target", type->target);
    put_bool(job, "const", type->target_const);
    alb_job_put(job, "}");
  } else if (type->kind == ALB_KIND_ARRAY) {
    alb_job_put_number(job, "{\"kind\":\"array\",\"count\":", (long double)type->count);
    put_use(job, "element", type->target);
    alb_job_put(job, "}");
  } else if (type->kind == ALB_KIND_FUNCTION) {
    alb_job_put(job, "{\"kind\":\"function\"}");
  } else {
    alb_job_put_string(job, "", key_of(job, alb_completed(type), key));
  }
}

static void put_argument(alb_job *job, const alb_attribute_desc *use) {
  if (use->word == ALB_WORD_RANGE) {
    alb_job_put_number(job, "[", use->numbers[0]);
    alb_job_put_number(job, ",", use->numbers[1]);
    alb_job_put(job, "]");
  } else if (use->text) {
    alb_job_put_string(job, "", use->text);
  } else if (alb_word_numbers((alb_word)use->word)) {
    alb_job_put_number(job, "", use->numbers[0]);
  } else {
    alb_job_put(job, "true");
  }
}

static void put_uses(alb_job *job, const alb_attributes *attributes, alb_word word) {
  bool is_meta = word == ALB_WORD_META;
  if (!is_meta && word != ALB_WORD_WAS && word != ALB_WORD_WHEN && word != ALB_WORD_REQUIRES &&
      word != ALB_WORD_BORROWED) {
    put_argument(job, alb_attribute(attributes, word, 0));
    return;
  }
  alb_job_put(job, is_meta ? "{" : "[");
  const alb_attribute_desc *use;
  for (size_t i = 0; (use = alb_attribute(attributes, word, i)); i++) {
    if (is_meta)
      alb_job_put_key(job, use->key);
    else
      alb_job_separate(job);
    put_argument(job, use);
  }
  alb_job_put(job, is_meta ? "}" : "]");
}

static void put_notes(alb_job *job, const char *doc, const alb_attributes *attributes) {
  alb_job_put_string(job, ",\"doc\":", doc ? doc : "");
  alb_job_put(job, ",\"attributes\":{");
  for (size_t i = 0; i < attributes->count; i++) {
    alb_word word = (alb_word)attributes->items[i].word;
    if (alb_attribute(attributes, word, 0) != &attributes->items[i]) continue;
    alb_job_put_key(job, alb_word_name(word));
    put_uses(job, attributes, word);
  }
  alb_job_put(job, "}");
}

static void open_item(alb_job *job, const alb_field *field) {
  alb_job_separate(job);
  alb_job_put_string(job, "{\"name\":", field->name);
  put_notes(job, field->doc, &field->attributes);
}

static void put_list(alb_job *job, const alb_field *field) {
  alb_job_put(job, ",\"list\":{");
  put_use(job, "element", alb_list_element(field));
  if (field->key) put_use(job, "key", field->key);
  put_bool(job, "insert", !alb_why_unresizable(field, true));
  put_bool(job, "remove", !alb_why_unresizable(field, false));
  alb_job_put(job, "}");
}

static void put_fields(alb_job *job, const alb_type *record) {
  if (record->base) put_use(job, "base", record->base);
  alb_job_put(job, ",\"fields\":[");
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(record, i)); i++) {
    if (alb_is_shadowed(record, field)) continue;
    open_item(job, field);
    put_use(job, "type", field->type);
    put_bool(job, "writable", !alb_why_unwritable(field));
    if (field->bit_width) alb_job_put_number(job, ",\"bits\":", field->bit_width);
    if (alb_is_list(field)) put_list(job, field);
    alb_job_put(job, "}");
  }
  alb_job_put(job, "]");
}

static void put_constants(alb_job *job, const alb_type *type) {
  put_bool(job, "signed", type->is_signed);
  alb_job_put(job, ",\"constants\":[");
  for (size_t i = 0; i < type->count; i++) {
    int64_t value = type->fields[i].value;
    open_item(job, &type->fields[i]);
    alb_job_put_number(
        job, ",\"value\":", type->is_signed ? (long double)value : (long double)(uint64_t)value);
    alb_job_put(job, "}");
  }
  alb_job_put(job, "]");
}

static void put_definition(alb_job *job, const alb_type *type) {
  static const char *const kinds[] = {"void",  "bool", "char",   "int",   "uint",
                                      "float", "enum", "struct", "union", "opaque"};
  if (type->kind > ALB_KIND_OPAQUE || type->completion) return;
  char key[KEY_SIZE];
  alb_job_put_key(job, key_of(job, type, key));
  alb_job_put_string(job, "{\"kind\":", kinds[type->kind]);
  alb_job_put_number(job, ",\"size\":", (long double)type->size);
  if (type->module) {
    alb_job_put_string(job, ",\"module\":", type->module->name);
    put_notes(job, type->doc, &type->attributes);
  }
  if (type->kind == ALB_KIND_CHAR) put_bool(job, "signed", type->is_signed);
  if (type->kind == ALB_KIND_ENUM) put_constants(job, type);
  if (alb_is_record(type)) put_fields(job, type);
  alb_job_put(job, "}");
}

static bool is_in_earlier_module(const alb_job *job, const alb_type *type, size_t index) {
  char key[KEY_SIZE];
  while (index--) {
    const char *name = qualified(alb_module_at(job->registry, index), type, key);
    if (alb_find_type(job->registry, name, NULL) == type) return true;
  }
  return false;
}

static void put_function(alb_job *job, const char *name, const alb_function *function) {
  const alb_type *signature = function->signature;
  alb_job_separate(job);
  alb_job_put_string(job, "{\"name\":", name);
  put_notes(job, function->doc, &signature->result->attributes);
  put_use(job, "result", signature->target);
  alb_job_put(job, ",\"params\":[");
  for (size_t i = 0; i < signature->count; i++) {
    open_item(job, &signature->fields[i]);
    put_use(job, "type", signature->fields[i].type);
    alb_job_put(job, "}");
  }
  alb_job_put(job, "]}");
}

static bool put_functions(alb_job *job) {
  const alb_list *names = &job->inspector->exposed;
  for (size_t i = 0; i < names->count; i++) {
    alb_error error;
    const alb_function *function = alb_find_callable(job->registry, names->items[i], &error);
    if (function) put_function(job, names->items[i], function);
    if (!function && error.status == ALB_ERROR_MEMORY) return alb_job_lacks_memory(job);
  }
  return true;
}

bool alb_run_types(alb_job *job, const alb_json *body) {
  (void)body;
  alb_job_put(job, "{\"types\":{");
  for (alb_type_ref ref = ALB_T_VOID; ref <= ALB_T_UINTPTR; ref++)
    put_definition(job, alb_builtin(ref));
  const alb_module *module;
  for (size_t m = 0; (module = alb_module_at(job->registry, m)); m++) {
    const alb_type *type;
    if (alb_preload(module, NULL) != ALB_OK) return alb_job_lacks_memory(job);
    for (size_t i = 0; (type = alb_type_at(module, i)); i++)
      if (!is_in_earlier_module(job, type, m)) put_definition(job, type);
  }
  alb_job_put(job, "},\"functions\":[");
  if (!put_functions(job)) return false;
  alb_job_put(job, "]}");
  return true;
}
