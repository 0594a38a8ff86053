/* The route /api/types. */
#include <inttypes.h>
#include <stdio.h>

#include "reflect/inspect/node.h"
#include "reflect/registry/annotations.h"
#include "reflect/registry/deferred.h"

enum { KEY_SIZE = 1024 };

static const char *qualified(const alb_module *module, const alb_type *type, char key[KEY_SIZE]) {
  (void)snprintf(key, KEY_SIZE, "%s.%s", module->name, type->name);
  return key;
}

static const char *key_of(const alb_task *task, const alb_type *type, char key[KEY_SIZE]) {
  bool is_bare = !type->module || alb_find_type(task->registry, type->name, NULL) == type;
  return is_bare ? type->name : qualified(type->module, type, key);
}

static void put_bool(alb_task *task, const char *key, bool value) {
  alb_task_put_key(task, key);
  alb_task_put(task, value ? "true" : "false");
}

static void put_use(alb_task *task, const char *key, const alb_type *type) {
  alb_task_put_key(task, key);
  alb_task_put_type(task, type);
}

static void put_list(alb_task *task, const alb_field *field) {
  alb_task_put(task, ",\"list\":{");
  put_use(task, "element", alb_element_type(field));
  if (field->key) put_use(task, "key", field->key);
  put_bool(task, "insert", !alb_why_length_is_fixed(field, true));
  put_bool(task, "remove", !alb_why_length_is_fixed(field, false));
  alb_task_put(task, "}");
}

static void put_standard(alb_task *task, const alb_type *type) {
  const char *kind = alb_is_std_text(type)        ? "string"
                     : alb_is_std_list(type)      ? "list"
                     : alb_is_smart_pointer(type) ? "pointer"
                                                  : "function";
  alb_task_put_string(task, "{\"kind\":", kind);
  alb_task_put_string(task, ",\"name\":", type->name);
  if (alb_is_std_list(type)) put_list(task, type->fields);
  if (alb_is_smart_pointer(type)) {
    put_use(task, "target", type->fields->type->target);
    put_bool(task, "const", type->fields->type->target_const);
    put_bool(task, "owned", true);
  }
  alb_task_put(task, "}");
}

void alb_task_put_type(alb_task *task, const alb_type *type) {
  char key[KEY_SIZE];
  if (type->standard) {
    put_standard(task, type);
  } else if (type->kind == ALB_KIND_POINTER) {
    alb_task_put(task, "{\"kind\":\"pointer\"");
    put_use(task, "target", type->target);
    put_bool(task, "const", type->target_const);
    alb_task_put(task, "}");
  } else if (type->kind == ALB_KIND_ARRAY) {
    alb_task_put_number(task, "{\"kind\":\"array\",\"count\":", alb_unsigned(type->count));
    put_use(task, "element", type->target);
    alb_task_put(task, "}");
  } else if (type->kind == ALB_KIND_FUNCTION) {
    alb_task_put(task, "{\"kind\":\"function\"}");
  } else {
    alb_task_put_string(task, "", key_of(task, alb_completed(type), key));
  }
}

static void put_argument(alb_task *task, const alb_attribute_desc *use) {
  if (use->word == ALB_WORD_RANGE) {
    alb_task_put_number(task, "[", alb_argument(use, 0));
    alb_task_put_number(task, ",", alb_argument(use, 1));
    alb_task_put(task, "]");
  } else if (use->text) {
    alb_task_put_string(task, "", use->text);
  } else if (alb_word_numbers((alb_word)use->word)) {
    alb_task_put_number(task, "", alb_argument(use, 0));
  } else {
    alb_task_put(task, "true");
  }
}

static void put_uses(alb_task *task, const alb_attributes *attributes, alb_word word) {
  bool is_meta = word == ALB_WORD_META;
  if (!is_meta && word != ALB_WORD_WAS && word != ALB_WORD_WHEN && word != ALB_WORD_REQUIRES &&
      word != ALB_WORD_BORROWED) {
    put_argument(task, alb_attribute(attributes, word, 0));
    return;
  }
  alb_task_put(task, is_meta ? "{" : "[");
  const alb_attribute_desc *use;
  for (size_t i = 0; (use = alb_attribute(attributes, word, i)); i++) {
    if (is_meta)
      alb_task_put_key(task, use->key);
    else
      alb_task_separate(task);
    put_argument(task, use);
  }
  alb_task_put(task, is_meta ? "}" : "]");
}

static void put_notes(alb_task *task, const char *doc, const alb_attributes *attributes) {
  alb_task_put_string(task, ",\"doc\":", doc ? doc : "");
  alb_task_put(task, ",\"attributes\":{");
  for (size_t i = 0; i < attributes->count; i++) {
    alb_word word = (alb_word)attributes->items[i].word;
    if (alb_attribute(attributes, word, 0) != &attributes->items[i]) continue;
    alb_task_put_key(task, alb_word_name(word));
    put_uses(task, attributes, word);
  }
  alb_task_put(task, "}");
}

static void open_item(alb_task *task, const alb_field *field) {
  alb_task_separate(task);
  alb_task_put_string(task, "{\"name\":", field->name);
  put_notes(task, field->doc, &field->attributes);
}

static void open_field(alb_task *task, const alb_field *field) {
  open_item(task, field);
  put_use(task, "type", field->type);
  put_bool(task, "writable", !alb_why_unwritable(field));
  if (field->bit_width) alb_task_put_number(task, ",\"bits\":", alb_unsigned(field->bit_width));
  if (alb_is_list(field)) put_list(task, field);
}

static void put_fields(alb_task *task, const alb_type *record) {
  if (record->base) put_use(task, "base", record->base);
  alb_task_put(task, ",\"fields\":[");
  const alb_field *field;
  for (size_t i = 0; (field = alb_flat_field(record, i)); i++) {
    if (alb_is_shadowed(record, field)) continue;
    open_field(task, field);
    alb_task_put(task, "}");
  }
  alb_task_put(task, "]");
}

static void put_constants(alb_task *task, const alb_type *type) {
  put_bool(task, "signed", type->is_signed);
  alb_task_put(task, ",\"constants\":[");
  for (size_t i = 0; i < type->count; i++) {
    int64_t value = type->fields[i].value;
    open_item(task, &type->fields[i]);
    alb_task_put_number(task, ",\"value\":", alb_integer(value, type->is_signed));
    alb_task_put(task, "}");
  }
  alb_task_put(task, "]");
}

static void put_definition(alb_task *task, const alb_type *type) {
  static const char *const kinds[] = {"void",  "bool", "char",   "int",   "uint",
                                      "float", "enum", "struct", "union", "opaque"};
  if (type->kind > ALB_KIND_OPAQUE || type->completion || type->standard) return;
  char key[KEY_SIZE];
  alb_task_put_key(task, key_of(task, type, key));
  alb_task_put_string(task, "{\"kind\":", kinds[type->kind]);
  alb_task_put_number(task, ",\"size\":", alb_unsigned(type->size));
  if (type->module) {
    alb_task_put_string(task, ",\"module\":", type->module->name);
    put_notes(task, type->doc, &type->attributes);
  }
  if (type->kind == ALB_KIND_CHAR) put_bool(task, "signed", type->is_signed);
  if (type->kind == ALB_KIND_ENUM) put_constants(task, type);
  if (alb_is_record(type)) put_fields(task, type);
  alb_task_put(task, "}");
}

static bool is_in_earlier_module(const alb_task *task, const alb_type *type, size_t index) {
  char key[KEY_SIZE];
  while (index--) {
    const char *name = qualified(alb_module_at(task->registry, index), type, key);
    if (alb_find_type(task->registry, name, NULL) == type) return true;
  }
  return false;
}

static void put_function(alb_task *task, const char *name, const alb_function *function) {
  const alb_type *signature = function->signature;
  alb_task_separate(task);
  alb_task_put_string(task, "{\"name\":", name);
  put_notes(task, function->doc, &signature->result->attributes);
  put_use(task, "result", signature->target);
  alb_task_put(task, ",\"params\":[");
  for (size_t i = 0; i < signature->count; i++) {
    open_item(task, &signature->fields[i]);
    put_use(task, "type", signature->fields[i].type);
    alb_task_put(task, "}");
  }
  alb_task_put(task, "]}");
}

static bool put_functions(alb_task *task) {
  const alb_list *names = &task->inspector->exposed;
  for (size_t i = 0; i < names->count; i++) {
    alb_error error;
    const alb_function *function = alb_find_callable(task->registry, names->items[i], &error);
    if (function) put_function(task, names->items[i], function);
    if (!function && error.status == ALB_ERROR_MEMORY) return alb_task_lacks_memory(task);
  }
  return true;
}

static void put_globals(alb_task *task) {
  alb_global_walk each = {.registry = task->registry};
  for (const alb_variable *variable; (variable = alb_next_global(&each));) {
    open_field(task, &variable->field);
    alb_task_put_string(task, ",\"module\":", variable->module->name);
    alb_task_put(task, "}");
  }
}

static void put_properties(alb_task *task, const alb_module *module) {
  size_t index = 0;
  alb_field field;
  for (const alb_function *getter; (getter = alb_next_annotated(module, &index));) {
    if (!alb_describe_property(task->registry, getter, &field)) continue;
    open_field(task, &field);
    put_use(task, "owner", field.owner);
    alb_task_put(task, "}");
  }
}

bool alb_run_types(alb_task *task, const alb_json *body) {
  (void)body;
  alb_task_put(task, "{\"types\":{");
  for (alb_type_ref ref = ALB_T_VOID; ref <= ALB_T_UINTPTR; ref++)
    put_definition(task, alb_builtin(ref));
  const alb_module *module;
  for (size_t m = 0; (module = alb_module_at(task->registry, m)); m++) {
    alb_type *type;
    for (size_t i = 0; (type = alb_peek_type(module, i)); i++) {
      if (!alb_require_type(type, NULL)) return alb_task_lacks_memory(task);
      if (!is_in_earlier_module(task, type, m)) put_definition(task, type);
    }
  }
  alb_task_put(task, "},\"functions\":[");
  if (!put_functions(task)) return false;
  alb_task_put(task, "],\"globals\":[");
  put_globals(task);
  alb_task_put(task, "],\"properties\":[");
  for (size_t m = 0; (module = alb_module_at(task->registry, m)); m++) put_properties(task, module);
  alb_task_put(task, "]");
  alb_text_format(&task->out, ",\"run\":\"%" PRIx64 "\"", task->inspector->run);
  put_bool(task, "pause", task->inspector->pause);
  put_bool(task, "mods", task->inspector->mods_page.run);
  alb_task_put(task, "}");
  return true;
}
