/* Writes the stubs and the reference in one pass, so that the two always agree. */
#include "bind/mods/catalog/files.h"
#include "bind/mods/describe/describe.h"
#include "reflect/base/decimal.h"

typedef struct writer {
  alb_mods *host;
  exposure *rules;
  alb_text stubs, reference;
  alb_text type; /* of the next entry */
  alb_text name; /* of the class in hand, as the stubs have it */
} writer;

/* A comment stays text in both files: it becomes one line, and its marks are escaped. */
static void put_doc(alb_text *out, const char *before, const char *doc, const char *marks) {
  if (!doc || !*doc) return;
  alb_text_put(out, before);
  for (const char *at = doc; *at; at++) {
    if (strchr(marks, *at) || (at == doc && strchr("@|#-+=", *at))) alb_text_put(out, "\\");
    alb_text_add(out, (unsigned char)*at < ' ' ? " " : at, 1);
  }
  alb_text_put(out, "\n");
}

static void put_docs(writer *w, const char *doc, const char *indent) {
  put_doc(&w->stubs, "--- ", doc, "");
  put_doc(&w->reference, indent, doc, "\\`*_[]<>&~");
}

static const char *take_type(writer *w) {
  alb_text_add(&w->type, "", 1);
  w->type.length = 0;
  return w->type.failed ? "" : w->type.bytes;
}

static void put_limits(alb_text *out, const alb_field *field) {
  char min[ALB_DECIMAL_SIZE], max[ALB_DECIMAL_SIZE];
  if (alb_is_protected(field)) alb_text_put(out, " (read-only)");
  if (!field->checks.ranged) return;
  alb_show_number(alb_argument(field->checks.min, 0), 0, min);
  alb_show_number(alb_argument(field->checks.max, 1), 0, max);
  alb_text_format(out, " (from %s to %s)", min, max);
}

static void put_named_entry(writer *w, const char *full_name, const char *name, const char *doc,
                            const alb_field *field) {
  const char *type = take_type(w);
  alb_text_format(&w->reference, "- `%s: %s`", full_name, type);
  if (field) put_limits(&w->reference, field);
  alb_text_put(&w->reference, "\n");
  put_docs(w, doc, "\n  ");
  alb_text_format(&w->stubs,
                  alb_is_lua_name(name) ? "---@field public %s %s\n" : "---@field [\"%s\"] %s\n",
                  name, type);
}

static void put_entry(writer *w, const char *name, const char *doc, const alb_field *field) {
  put_named_entry(w, name, name, doc, field);
}

/* A C++ namespace, and the statics of a class, have a class of their own in the stubs. LuaLS joins
   all the blocks that name one class. */
static void put_scope_name(alb_text *out, const alb_module *module, const char *name,
                           size_t length) {
  alb_text_format(out, "%s.module%s", module->name, length ? "." : "");
  alb_put_dotted(out, name, length);
}

static void start_scope(writer *w, const alb_module *module, const char *name, size_t length) {
  alb_text_put(&w->stubs, "\n---@class ");
  put_scope_name(&w->stubs, module, name, length);
  alb_text_put(&w->stubs, "\n");
}

/* Links each scope in the name from the one around it, and starts the innermost. */
static void enter_scopes(writer *w, const alb_module *module, const char *name) {
  start_scope(w, module, name, 0);
  for (const char *at = name, *end; *(end = at + alb_first_part_length(at)); at = end + 2) {
    alb_text_format(&w->stubs, "---@field [\"%.*s\"] ", (int)(end - at), at);
    put_scope_name(&w->stubs, module, name, (size_t)(end - name));
    alb_text_put(&w->stubs, "\n");
    start_scope(w, module, name, (size_t)(end - name));
  }
}

/* An entry of the module's table, or of a scope within it. */
static void put_symbol(writer *w, const alb_module *module, const char *name, const char *doc,
                       const alb_field *field) {
  if (module->is_cxx) enter_scopes(w, module, name);
  put_named_entry(w, name, module->is_cxx ? alb_last_part(name) : name, doc, field);
}

static void take_field_type(writer *w, const alb_field *field) {
  alb_put_script_type(&w->type, field->type, field, false);
  if (alb_points_to(field->type, ALB_KIND_FUNCTION)) alb_text_put(&w->type, "?");
}

static const char *class_name(writer *w, const alb_type *type) {
  w->name.length = 0;
  alb_put_dotted(&w->name, type->name, strlen(type->name));
  alb_text_add(&w->name, "", 1);
  return w->name.failed ? "" : w->name.bytes;
}

static bool sees_function(const writer *w, const alb_function *function) {
  return alb_sees_symbol(w->rules, ALB_SYMBOL_FUNCTION, function);
}

static void put_operator(writer *w, const alb_type *signature, const char *symbol) {
  static const char *const names[][2] = {{"+", "add"}, {"-", "sub"}, {"*", "mul"},   {"/", "div"},
                                         {"%", "mod"}, {"^", "pow"}, {"//", "idiv"}, {"#", "len"}};
  alb_put_function_type(&w->type, signature, false);
  alb_text_format(&w->reference, "- operator `%s: %s`\n", symbol, take_type(w));
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (strcmp(names[i][0], symbol) != 0) continue;
    alb_put_script_type(&w->type, signature->target, NULL, false);
    alb_text_format(&w->stubs, "---@operator %s: %s\n",
                    *symbol == '-' && signature->count == 1 ? "unm" : names[i][1], take_type(w));
  }
}

static void put_member_function(writer *w, const alb_function *function) {
  const alb_type *signature = alb_function_signature(function);
  const alb_attributes *words = &signature->result->attributes;
  const alb_attribute_desc *getter = alb_attribute(words, ALB_WORD_GET, 0);
  const alb_attribute_desc *setter = alb_attribute(words, ALB_WORD_SET, 0);
  const alb_attribute_desc *symbol = alb_attribute(words, ALB_WORD_OPERATOR, 0);
  if (getter || (setter && signature->count > 1)) {
    const alb_field *value = getter ? signature->result : &signature->fields[1];
    alb_put_script_type(&w->type, value->type, value, false);
    alb_text_put(&w->stubs, "---@diagnostic disable-next-line: duplicate-doc-field\n");
    put_entry(w, (getter ? getter : setter)->text, getter ? "It can be read." : "It can be set.",
              NULL);
  }
  if (alb_method_name(function)) {
    alb_put_function_type(&w->type, signature, false);
    put_entry(w, alb_method_name(function), function->doc, NULL);
  }
  const char *own = alb_last_part(function->name), *prefix = "operator";
  if (symbol) put_operator(w, signature, symbol->text);
  if (!symbol && strncmp(own, prefix, strlen(prefix)) == 0 && strlen(own) == strlen(prefix) + 1)
    put_operator(w, signature, strcmp(own, "operator^") == 0 ? "~" : own + strlen(prefix));
}

static void put_members(writer *w, const alb_type *type) {
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    if (alb_has(field, ALB_WORD_BASE) || field->declarer || !alb_sees_field(w->rules, field))
      continue;
    take_field_type(w, field);
    put_entry(w, field->name, field->doc, field);
  }
  const alb_module *module;
  const alb_function *function;
  for (size_t m = 0; (module = alb_module_at(w->host->registry, m)); m++)
    for (size_t f = 0; (function = alb_function_at(module, f)); f++)
      if (alb_receiver(function) == type && sees_function(w, function))
        put_member_function(w, function);
  for (size_t i = 0; i < alb_base_count(type); i++) put_members(w, alb_base_type(type, i));
}

static void put_enum(writer *w, const alb_type *type) {
  alb_text_format(&w->stubs, "---@alias %s.%s integer", type->module->name, class_name(w, type));
  for (size_t i = 0; i < type->count; i++)
    alb_text_format(&w->stubs, "|\"%s\"", type->fields[i].name);
  alb_text_format(&w->stubs, "\n\n---@class %s.%s.constants\n", type->module->name,
                  class_name(w, type));
  for (size_t i = 0; i < type->count; i++) {
    alb_text_put(&w->type, "integer");
    put_entry(w, type->fields[i].name, type->fields[i].doc, NULL);
  }
}

/* A partial class does not require its parents' fields, so `e.pos = { x = 1 }` draws no warning. */
static void put_type(writer *w, const alb_type *type) {
  const char *module = type->module->name, *name = class_name(w, type);
  alb_text_format(&w->reference, "\n### `%s`\n\n", type->name);
  put_docs(w, type->doc, "");
  if (type->doc && *type->doc) alb_text_put(&w->reference, "\n");
  if (type->kind == ALB_KIND_ENUM) {
    put_enum(w, type);
  } else {
    alb_text_format(&w->stubs,
                    "---@class (partial) %s.%s: %s.members.%s\n\n---@class %s.members.%s\n", module,
                    name, module, name, module, name);
    put_members(w, type);
  }
  alb_text_put(&w->stubs, "\n");
}

static bool has_class(const writer *w, const alb_module *module, const alb_type *type) {
  return type->module == module && !type->standard && !type->is_tuple &&
         (alb_is_object(type) || type->kind == ALB_KIND_ENUM) && alb_sees_type(w->rules, type);
}

static void put_type_value(writer *w, const alb_module *module, const alb_type *type) {
  if (!alb_is_lua_name(alb_last_part(type->name)) ||
      !alb_sees_symbol(w->rules, ALB_SYMBOL_TYPE, type))
    return;
  if (type->kind == ALB_KIND_ENUM)
    alb_text_format(&w->type, "%s.%s.constants", type->module->name, class_name(w, type));
  else if (alb_is_record(type) && alb_is_plain(w->rules, type, NULL))
    alb_text_format(&w->type, "fun(...: any): %s.%s", type->module->name, class_name(w, type));
  else
    alb_text_put(&w->type, "userdata");
  put_symbol(w, module, type->name, NULL, NULL);
}

static void put_enumerators(writer *w, const alb_module *module, const alb_type *type) {
  for (size_t i = 0; type->kind == ALB_KIND_ENUM && i < type->count; i++) {
    if (!alb_sees_symbol(w->rules, ALB_SYMBOL_ENUMERATOR, &type->fields[i])) continue;
    alb_text_put(&w->type, "integer");
    put_symbol(w, module, alb_qualified_name(&type->fields[i]), NULL, NULL);
  }
}

static void put_module(writer *w, const alb_module *module) {
  const alb_type *type;
  const alb_function *function;
  const alb_variable *variable;
  alb_text_format(&w->stubs, "---@meta %s\n%s\n---@class %s.module\n", module->name,
                  module->is_cxx ? "---@diagnostic disable: duplicate-doc-field\n" : "",
                  module->name);
  alb_text_format(&w->reference, "\n## `require \"%s\"`\n\n", module->name);
  for (size_t i = 0; (function = alb_function_at(module, i)); i++) {
    if (!sees_function(w, function) || (function->flags & ALB_FUNCTION_METHOD)) continue;
    alb_put_function_type(&w->type, alb_function_signature(function), false);
    put_symbol(w, module, function->name, function->doc, NULL);
  }
  for (size_t i = 0; (variable = alb_variable_at(module, i)); i++) {
    if (!alb_sees_symbol(w->rules, ALB_SYMBOL_VARIABLE, variable)) continue;
    take_field_type(w, &variable->field);
    put_symbol(w, module, variable->field.name, variable->field.doc, &variable->field);
  }
  for (size_t i = 0; (type = alb_type_at(module, i)); i++) {
    put_type_value(w, module, type);
    put_enumerators(w, module, type);
  }
  if (module->is_cxx) start_scope(w, module, "", 0);
  alb_text_put(&w->stubs, "local M = {}\n\n");
  for (size_t i = 0; (type = alb_type_at(module, i)); i++)
    if (has_class(w, module, type))
      put_type(w, type);
    else if (type->module == module && type->kind == ALB_KIND_ENUM)
      alb_text_format(&w->stubs, "---@alias %s.%s integer|string\n\n", module->name,
                      class_name(w, type));
  alb_text_put(&w->stubs, "return M\n");
}

static void put_event(writer *w, const declared_event *event) {
  alb_text_put(&w->type, "fun(");
  for (size_t i = 0; i < event->count; i++) {
    const alb_type *type = alb_find_type(w->host->registry, event->params[i].type, NULL);
    alb_text_format(&w->type, "%s%s: ", i ? ", " : "", event->params[i].name);
    if (type && type->kind != ALB_KIND_CHAR)
      alb_put_script_type(&w->type, type, NULL, false);
    else
      alb_text_put(&w->type, type ? "string" : "any");
  }
  alb_text_put(&w->type, ")");
  const char *handler = take_type(w);
  alb_text_format(&w->reference, "- `\"%s\": %s`\n", event->name, handler);
  put_docs(w, event->doc, "\n  ");
  alb_text_format(&w->stubs,
                  "---@param event \"%s\"\n---@param handler %s\n---@return albedo.ModHandle\n"
                  "function mod.on(event, handler) end\n\n",
                  event->name, handler);
}

static void put_host(writer *w) {
  static const declared_event tick = {"tick", "Comes once a frame.", 1, {{"double", "seconds"}}};
  alb_text_put(&w->stubs, "---@meta _\n\n");
  alb_text_put(&w->reference, "# What mods see\n\n## Events, for `mod.on`\n\n");
  put_event(w, &tick);
  for (size_t i = 0; i < w->host->events.count; i++) put_event(w, w->host->events.items[i]);
  alb_text_put(&w->reference, "\n## Roots, for `mod.root`\n\n");
  const char *name;
  for (size_t i = 0; (name = alb_root_at(w->host->registry, i)); i++) {
    const alb_type *type = alb_find_root(w->host->registry, name).type;
    if (!type || alb_rule_on_name(w->rules, NULL, name) != RULING_SHOWN ||
        !alb_sees_type(w->rules, type))
      continue;
    alb_put_script_type(&w->type, type, NULL, false);
    const char *spelt = take_type(w);
    alb_text_format(&w->reference, "- `\"%s\": %s`\n", name, spelt);
    alb_text_format(&w->stubs,
                    "---@param name \"%s\"\n---@return %s\nfunction mod.root(name) end\n\n", name,
                    spelt);
  }
}

/* Empties the text. */
static alb_status write_file(const writer *w, alb_text *text, const char *folder, const char *name,
                             const char *ending, alb_error *error) {
  char path[ALB_PATH_ROOM];
  size_t length = text->length;
  text->length = 0;
  if (text->failed || w->type.failed || w->name.failed) return alb_out_of_memory(error);
  if (snprintf(path, sizeof path, "%s/%s%s", folder, name, ending) >= (int)sizeof path)
    return alb_fail(error, ALB_ERROR_FILE, "the folder's path is too long");
  return alb_replace_file(path, text->bytes, length, error);
}

alb_status alb_mods_write_stubs(alb_mods *mods, const char *folder, alb_error *error) {
  if (!folder) return alb_fail(error, ALB_ERROR_ARGUMENT, "alb_mods_write_stubs needs a folder");
  const alb_text empty = {.memory = mods->memory};
  writer w = {mods, &mods->exposure, empty, empty, empty, empty};
  put_host(&w);
  alb_status status = write_file(&w, &w.stubs, folder, "mod-host", ".d.lua", error);
  const alb_module *module;
  for (size_t i = 0; !status && (module = alb_module_at(mods->registry, i)); i++) {
    if (!alb_shows_module(w.rules, module->name)) continue;
    put_module(&w, module);
    status = write_file(&w, &w.stubs, folder, module->name, ".d.lua", error);
  }
  if (!status) status = write_file(&w, &w.reference, folder, "reference", ".md", error);
  alb_text_free(&w.stubs);
  alb_text_free(&w.reference);
  alb_text_free(&w.type);
  alb_text_free(&w.name);
  return status;
}
