/* NAME.d.lua: the module as lua-language-server sees it. */
#include <string.h>

#include "reflect/gen/emit/emit.h"
#include "reflect/gen/emit/lua_types.h"
#include "reflect/gen/model/cxx.h"

enum { MAX_POSITIONAL = 32 }; /* a Lua function cannot name any number of parameters */

typedef struct Stubs {
  const Module *module;
  Text file;
  Map values;        /* the names of functions and variables */
  Map types;         /* by name */
  Map declared;      /* the names of the types and namespaces that the file has so far */
  Map overloads;     /* from a name to the List of its functions */
  List *attachments; /* by type id: the functions that are its methods, properties or operators */
} Stubs;

static const char *key_of(const char *name) {
  return is_lua_name(name) ? name : format("[%s]", quote_json(name));
}

static const char *member_of_module(const char *name) { return lua_path("M", name); }

static void add_type(Stubs *stubs, const Type *named);

/* The table of a namespace or a class must stand before its members. */
static void add_scope_of(Stubs *stubs, const char *member) {
  const char *prefix = scope_prefix(member);
  if (!*prefix) return;
  const char *name = slice(prefix, strlen(prefix) - strlen("::"));
  if (map_get(&stubs->types, name)) {
    add_type(stubs, map_get(&stubs->types, name));
  } else if (map_add(&stubs->declared, name)) {
    add_scope_of(stubs, name);
    text_add(&stubs->file, "---@class %s.scope.%s\n%s = {}\n\n", stubs->module->name, dotted(name),
             member_of_module(name));
  }
}

/* The backslash keeps a line that starts with @ or | from reading as an annotation. */
static void add_doc(Stubs *stubs, const char *doc) {
  if (!doc) return;
  List lines = split(doc, '\n');
  foreach (const char, line, lines)
    text_add(&stubs->file, "---%s%s%s\n", *line ? " " : "",
             *line && strchr("@|", *line) ? "\\" : "", line);
}

static void add_field(Stubs *stubs, const char *doc, const char *name, const char *type) {
  add_doc(stubs, doc);
  /* `public` keeps a name such as `private` from reading as a scope. */
  bool is_scope = is_one_of(name, "public private protected package");
  text_add(&stubs->file, "---@field %s%s %s\n", is_scope ? "public " : "", key_of(name), type);
}

static void add_operator(Stubs *stubs, const Decl *function, const char *symbol) {
  static const char *const names[][2] = {
      {"+", "add"},  {"-", "sub"},   {"*", "mul"},     {"/", "div"}, {"%", "mod"},
      {"^", "pow"},  {"//", "idiv"}, {"&", "band"},    {"|", "bor"}, {"~", "bxor"},
      {"<<", "shl"}, {">>", "shr"},  {"..", "concat"}, {"#", "len"}};
  const Type *signature = type_of(function);
  List operands = script_parameters(signature);
  const Decl *other = list_at(&operands, receiver_of(function) ? 1 : 0);
  const char *name = NULL, *result = first_result(stubs->module, function);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (equal(names[i][0], symbol)) name = names[i][1];
  if (equal(symbol, "()")) text_add(&stubs->file, "---@operator call: %s\n", result);
  if (equal(symbol, "[]") && other)
    text_add(&stubs->file, "---@field [%s] %s\n", parameter_type(stubs->module, other, FROM_C),
             result);
  if (!other && is_one_of(symbol, "- ~")) name = equal(symbol, "-") ? "unm" : "bnot";
  if (!name) return; /* comparisons need no annotation */
  const char *operand = other ? format("(%s)", parameter_type(stubs->module, other, FROM_C)) : "";
  text_add(&stubs->file, "---@operator %s%s: %s\n", name, operand, result);
}

static void add_members(Stubs *stubs, const Type *type) {
  List properties = properties_of(stubs->module, &stubs->attachments[type->id]);
  Map names = {0};
  foreach (Decl, field, type->members) {
    map_add(&names, field->name);
    add_field(stubs, field->doc, field->name, field_type(stubs->module, field));
  }
  if (is_integer(type) && map_add(&names, "value")) add_field(stubs, NULL, "value", "integer");
  foreach (Property, property, properties)
    if (map_add(&names, property->name))
      add_field(stubs, property->doc, property->name, property->type);
  foreach (Decl, function, stubs->attachments[type->id]) {
    const char *method = method_name(function);
    const char *fun = method ? function_type(stubs->module, function) : NULL;
    /* A field that is given again is an overload. */
    if (method && map_add(&names, function->callable ? format("%s %s", method, fun) : method))
      add_field(stubs, function->doc, method, fun);
  }
}

static const char *init_class(const Stubs *stubs, const Type *type) {
  return format("%s.init.%s", stubs->module->name, dotted(type->decl.name));
}

/* What a constructor's table may name. */
static void add_init_class(Stubs *stubs, const Type *type) {
  List properties = properties_of(stubs->module, &stubs->attachments[type->id]);
  List bases = bases_of(type);
  text_add(&stubs->file, "---@class %s", init_class(stubs, type));
  foreach (Type, base, bases)
    text_add(&stubs->file, "%s %s", base_index ? "," : ":", init_class(stubs, base));
  text_add(&stubs->file, "\n");
  foreach (Decl, field, type->members)
    if (!is_read_only(field))
      add_field(stubs, field->doc, field->name,
                format("%s|nil", script_type(stubs->module, field->type, field, TO_C)));
  foreach (Property, property, properties)
    if (property->is_writable)
      add_field(stubs, property->doc, property->name, format("%s|nil", property->type));
  text_add(&stubs->file, "\n");
}

/* A partial class does not require its parents' fields, so `ship.pos = {x = 1}` draws no warning.
 */
static void add_class(Stubs *stubs, const Type *type) {
  List bases = bases_of(type);
  const char *members = format("%s.members.%s", stubs->module->name, dotted(type->decl.name));
  text_add(&stubs->file, "---@class %s\n", members);
  add_members(stubs, type);
  text_add(&stubs->file, "\n");
  add_doc(stubs, type->decl.doc);
  text_add(&stubs->file, "---@class (partial) %s: %s", class_name(stubs->module, type), members);
  foreach (Type, base, bases) text_add(&stubs->file, ", %s", class_name(stubs->module, base));
  text_add(&stubs->file, "\n");
  foreach (Decl, function, stubs->attachments[type->id])
    if (operator_symbol(function)) add_operator(stubs, function, operator_symbol(function));
  text_add(&stubs->file, "\n");
  if (is_record(type)) add_init_class(stubs, type);
}

/* The first argument is the first field, or else a table or object to copy. The list ends before a
   read-only field. Which fields follow a union's first depends on the layout, so they go unnamed.
 */
static void add_constructor(Stubs *stubs, const Decl *decl) {
  const Type *type = type_of(decl);
  const char *whole = format("%s|table", init_class(stubs, type));
  List names = {0}, fields = visible_fields(type);
  add_doc(stubs, decl->doc);
  foreach (Decl, field, fields) {
    if (is_read_only(field)) break;
    const char *name = parameter_name(&fields, field);
    list_add(&names, name);
    text_add(&stubs->file, "---@param %s? %s%s\n", name,
             script_type(stubs->module, field->type, field, TO_C),
             field_index ? "" : format("|%s", whole));
    if (names.count < fields.count && (names.count == MAX_POSITIONAL || field->overlaps)) {
      list_add(&names, "...");
      break;
    }
  }
  if (!names.count) {
    list_add(&names, "init");
    text_add(&stubs->file, "---@param init? %s\n", whole);
  }
  text_add(&stubs->file, "---@return %s\n%s = function(%s) end\n\n",
           class_name(stubs->module, type), member_of_module(decl->name), join(&names, ", "));
}

static void add_overloads(Stubs *stubs, const char *name, size_t first) {
  const List *functions = map_get(&stubs->overloads, name);
  for (size_t i = first; functions && i < functions->count; i++)
    text_add(&stubs->file, "---@overload %s\n", function_type(stubs->module, functions->items[i]));
}

/* In C++ a class is a table of its statics, and calling it picks a constructor. */
static void add_class_table(Stubs *stubs, const Decl *decl) {
  const Type *type = type_of(decl);
  const char *class = class_name(stubs->module, type);
  add_doc(stubs, decl->doc);
  text_add(&stubs->file, "---@class %s.scope.%s\n", stubs->module->name, dotted(decl->name));
  add_overloads(stubs, type->decl.name, 0);
  if (!type->cxx->is_abstract)
    text_add(&stubs->file, "---@overload fun(init?: %s|table): %s\n", init_class(stubs, type),
             class);
  if (!type->cxx->is_abstract && !map_get(&stubs->overloads, type->decl.name))
    text_add(&stubs->file, "---@overload fun(...: any): %s\n", class);
  text_add(&stubs->file, "%s = {}\n\n", member_of_module(decl->name));
}

static void add_value(Stubs *stubs, const Decl *decl, const char *type) {
  add_scope_of(stubs, decl->name);
  add_doc(stubs, decl->doc);
  text_add(&stubs->file, "---@type %s\n%s = nil\n\n", type, member_of_module(decl->name));
}

static void add_enum(Stubs *stubs, const Type *type) {
  const char *name = class_name(stubs->module, type);
  add_doc(stubs, type->decl.doc);
  text_add(&stubs->file, "---@alias %s integer", name);
  foreach (Decl, enumerator, type->members)
    text_add(&stubs->file, "|%s", quote_json(own_name(enumerator->name)));
  text_add(&stubs->file, "\n\n---@class %s.constants\n---@field [integer] string?\n", name);
  foreach (Decl, enumerator, type->members)
    add_field(stubs, enumerator->doc, own_name(enumerator->name), "integer");
  text_add(&stubs->file, "\n");
  foreach (Decl, enumerator, type->members)
    if (enumerator->scope != type) add_value(stubs, enumerator, "integer");
}

static void add_type(Stubs *stubs, const Type *named) {
  const Type *type = type_of(&named->decl);
  if (named->standard) return;
  if (!map_add(&stubs->declared, named->decl.name)) return;
  add_scope_of(stubs, named->decl.name);
  if (named->kind == ALB_KIND_ENUM)
    add_enum(stubs, named);
  else if (named->kind != ALB_KIND_ALIAS)
    add_class(stubs, named);
  if (map_get(&stubs->values, named->decl.name)) return;
  if (type->cxx)
    add_class_table(stubs, &named->decl);
  else if (is_record(type))
    add_constructor(stubs, &named->decl);
  else if (is_handle(type))
    add_value(stubs, &named->decl,
              format("fun(value: integer): %s", class_name(stubs->module, type)));
  else
    add_value(stubs, &named->decl,
              type->kind == ALB_KIND_ENUM ? format("%s.constants", class_name(stubs->module, type))
                                          : "userdata");
}

static void add_function(Stubs *stubs, const Decl *function) {
  const Type *signature = type_of(function);
  List names = {0}, parameters = script_parameters(signature);
  List results = result_types(stubs->module, function);
  add_scope_of(stubs, function->name);
  add_doc(stubs, function->doc);
  foreach (Decl, parameter, parameters) {
    const char *name = parameter_name(&signature->members, parameter);
    list_add(&names, name);
    text_add(&stubs->file, "---@param %s%s %s\n", name, optional_mark(parameter),
             parameter_type(stubs->module, parameter, TO_C));
  }
  if (signature->is_variadic) {
    list_add(&names, "...");
    text_add(&stubs->file, "---@param ... any\n");
  }
  foreach (const char, result, results) text_add(&stubs->file, "---@return %s\n", result);
  add_overloads(stubs, function->name, 1);
  text_add(&stubs->file, "%s = function(%s) end\n\n", member_of_module(function->name),
           join(&names, ", "));
}

static void index_function(Stubs *stubs, const Decl *function) {
  if (!is_call(function, CALL_CONSTRUCTOR)) map_add(&stubs->values, function->name);
  List *overloads = map_get(&stubs->overloads, function->name);
  if (!overloads) map_set(&stubs->overloads, function->name, overloads = NEW(List));
  list_add(overloads, function);
}

/* A class has its methods and constructors already, and the first overload has the others. */
static bool needs_entry(const Stubs *stubs, const Decl *function) {
  const List *overloads = map_get(&stubs->overloads, function->name);
  return overloads->items[0] == function && !is_call(function, CALL_CONSTRUCTOR) &&
         !(is_call(function, CALL_METHOD) && (method_name(function) || operator_symbol(function)));
}

const char *emit_stubs(const Module *module) {
  Stubs stubs = {.module = module, .attachments = functions_by_type(module)};
  foreach (Decl, function, module->functions) index_function(&stubs, function);
  foreach (Type, type, module->named_types) map_set(&stubs.types, type->decl.name, type);
  foreach (Decl, variable, module->variables) map_add(&stubs.values, variable->name);
  text_add(&stubs.file,
           "---@meta %s\n-- Generated by albedo gen. Edits will be lost.\n\n"
           "---@class albedo.Array<T>: { [integer]: T }\n\n"
           "---@class %s.module\nlocal M = {}\n\n",
           module->name, module->name);
  foreach (Type, type, module->named_types) add_type(&stubs, type);
  foreach (Decl, function, module->functions)
    if (needs_entry(&stubs, function)) add_function(&stubs, function);
  foreach (Decl, variable, module->variables)
    add_value(&stubs, variable, field_type(module, variable));
  text_add(&stubs.file, "return M\n");
  return text_string(&stubs.file);
}
