/* NAME.d.lua: the module as lua-language-server sees it. */
#include <string.h>

#include "reflect/gen/emit/emit.h"
#include "reflect/gen/model/script.h"

static const char keywords[] = "and break do else elseif end false for function goto if in local "
                               "nil not or repeat return then true until while";

enum { MAX_POSITIONAL = 32 }; /* a Lua function cannot name any number of parameters */

typedef struct Stubs {
  const Module *module;
  Text file;
  Map values;        /* the names of functions and variables */
  List *attachments; /* by type id: the functions that are its methods, properties or operators */
} Stubs;

/* A script may pass more kinds of value than it gets back. */
typedef enum Flow { FROM_C, TO_C } Flow;

static const char *lua_type(const Stubs *stubs, Ref ref, const Decl *decl, Flow flow);

static bool is_lua_name(const char *name) {
  return is_identifier(name) && !is_one_of(name, keywords);
}

static const char *key_of(const char *name) {
  return is_lua_name(name) ? name : format("[%s]", quote_json(name));
}

static const char *member_of_module(const char *name) {
  return format(is_lua_name(name) ? "M.%s" : "M%s", key_of(name));
}

static const char *class_name(const Stubs *stubs, const Type *type) {
  return format("%s.%s", stubs->module->name, type->decl.name);
}

/* The backslash keeps a line that starts with @ or | from reading as an annotation. */
static void add_doc(Stubs *stubs, const char *doc) {
  if (!doc) return;
  List lines = split(doc, '\n');
  foreach (const char, line, lines)
    text_add(&stubs->file, "---%s%s%s\n", *line ? " " : "",
             *line && strchr("@|", *line) ? "\\" : "", line);
}

static const char *grouped(const char *type) {
  return strpbrk(type, "|(?") ? format("(%s)", type) : type;
}

static const char *parameter_name(const Type *signature, const Decl *parameter) {
  if (is_lua_name(parameter->name)) return parameter->name;
  if (is_identifier(parameter->name)) return format("%s_", parameter->name);
  size_t index = 0;
  while (signature->members.items[index] != parameter) index++;
  return format("arg%zu", index + 1);
}

static const char *optional_mark(const Decl *parameter) {
  return find_word(parameter, ALB_WORD_NULLABLE) ? "?" : "";
}

/* The type of an `out` or `inout` parameter's value, or else of the parameter. */
static const char *parameter_type(const Stubs *stubs, const Decl *parameter, Flow flow) {
  const Type *type = type_of(parameter);
  const Word *length = find_word(parameter, ALB_WORD_LEN);
  if (!is_output(parameter)) return lua_type(stubs, parameter->type, parameter, flow);
  if (!length) return lua_type(stubs, type->target, NULL, flow);
  bool is_given_back = length->sibling && find_word(length->sibling, ALB_WORD_OUT);
  if (is_given_back) return lua_type(stubs, type->target, parameter, flow);
  return is_one_of(pointee(type)->decl.name, "char void")
             ? "string"
             : lua_type(stubs, parameter->type, parameter, flow);
}

static List result_types(const Stubs *stubs, const Type *signature, const Decl *decl, Flow flow) {
  List types = {0}, outputs = script_outputs(signature, decl);
  if (resolve(signature->target).type->kind != ALB_KIND_VOID)
    list_add(&types, lua_type(stubs, signature->target, decl, flow));
  foreach (Decl, output, outputs) list_add(&types, parameter_type(stubs, output, flow));
  return types;
}

/* `flow` is that of the arguments. */
static const char *function_type(const Stubs *stubs, const Type *signature, const Decl *decl,
                                 Flow flow) {
  List parts = {0}, parameters = script_parameters(signature);
  foreach (Decl, parameter, parameters)
    list_add(&parts, format("%s%s: %s", parameter_name(signature, parameter),
                            optional_mark(parameter), parameter_type(stubs, parameter, flow)));
  List results = result_types(stubs, signature, decl, flow == TO_C ? FROM_C : TO_C);
  return format("fun(%s)%s%s", join(&parts, ", "), results.count ? ": " : "", join(&results, ", "));
}

static const char *list_type(const Stubs *stubs, Ref element, Flow flow) {
  const Type *type = resolve(element).type;
  if (type->kind == ALB_KIND_CHAR) return "string";
  if (type->kind == ALB_KIND_VOID) return flow == TO_C ? "string|table|userdata" : "integer[]";
  bool takes_text = flow == TO_C &&
                    (equal(type->decl.name, "uint8_t") || equal(type->decl.name, "unsigned char"));
  return format("%s[]%s", grouped(lua_type(stubs, element, NULL, flow)),
                takes_text ? "|string" : "");
}

static const char *pointer_type(const Stubs *stubs, const Type *type, const Decl *decl, Flow flow) {
  const Type *target = pointee(type);
  if (decl && find_word(decl, ALB_WORD_LEN)) return list_type(stubs, type->target, flow);
  if (target->kind == ALB_KIND_FUNCTION)
    return format("(%s)", function_type(stubs, target, &target->decl, FROM_C));
  if (target->kind == ALB_KIND_VOID) return flow == TO_C ? "any" : "userdata";
  if (target->kind == ALB_KIND_CHAR && (flow == FROM_C || is_c_string(type))) return "string";
  if (object_of(type)) return lua_type(stubs, type->target, NULL, flow);
  return format("%s[]", grouped(lua_type(stubs, type->target, NULL, FROM_C)));
}

static const char *container_type(const Stubs *stubs, const Decl *field) {
  const Word *key = find_word(field, ALB_WORD_KEY), *given = find_word(field, ALB_WORD_ELEMENT);
  const char *element = lua_type(stubs, given ? given->type : type_of(field)->target, NULL, FROM_C);
  if (!key) return format("%s[]", grouped(element));
  return format("table<%s, %s>", lua_type(stubs, key->type, NULL, FROM_C), element);
}

static const char *lua_type(const Stubs *stubs, Ref ref, const Decl *decl, Flow flow) {
  const Type *type = resolve(ref).type;
  if (decl && find_word(decl, ALB_WORD_CONTAINER)) return container_type(stubs, decl);
  switch (type->kind) {
  case ALB_KIND_BOOL: return "boolean";
  case ALB_KIND_FLOAT: return "number";
  case ALB_KIND_ENUM:
  case ALB_KIND_OPAQUE: return class_name(stubs, type);
  case ALB_KIND_STRUCT:
  case ALB_KIND_UNION: return format("%s%s", class_name(stubs, type), flow == TO_C ? "|table" : "");
  case ALB_KIND_ARRAY: return list_type(stubs, type->target, flow);
  case ALB_KIND_POINTER: return pointer_type(stubs, type, decl, flow);
  default: return "integer";
  }
}

static void add_field(Stubs *stubs, const char *doc, const char *name, const char *type) {
  add_doc(stubs, doc);
  /* `public` keeps a name such as `private` from reading as a scope. */
  bool is_scope = is_one_of(name, "public private protected package");
  text_add(&stubs->file, "---@field %s%s %s\n", is_scope ? "public " : "", key_of(name), type);
}

static const char *first_result(const Stubs *stubs, const Decl *function) {
  List types = result_types(stubs, type_of(function), function, FROM_C);
  return types.count ? types.items[0] : "nil";
}

static void add_operator(Stubs *stubs, const Decl *function, const char *symbol) {
  static const char *const names[][2] = {
      {"+", "add"},  {"-", "sub"},   {"*", "mul"},     {"/", "div"}, {"%", "mod"},
      {"^", "pow"},  {"//", "idiv"}, {"&", "band"},    {"|", "bor"}, {"~", "bxor"},
      {"<<", "shl"}, {">>", "shr"},  {"..", "concat"}, {"#", "len"}};
  const Type *signature = type_of(function);
  List operands = script_parameters(signature);
  const Decl *other = list_at(&operands, receiver_of(function) ? 1 : 0);
  const char *name = NULL, *result = first_result(stubs, function);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (equal(names[i][0], symbol)) name = names[i][1];
  if (!other && !equal(symbol, "#")) name = equal(symbol, "-") ? "unm" : "bnot";
  if (!name) return; /* comparisons need no annotation */
  const char *operand = other ? format("(%s)", parameter_type(stubs, other, FROM_C)) : "";
  text_add(&stubs->file, "---@operator %s%s: %s\n", name, operand, result);
}

static void add_attachment(Stubs *stubs, const Decl *function, Map *names) {
  const Type *signature = type_of(function);
  const Word *get = find_word(function, ALB_WORD_GET), *set = find_word(function, ALB_WORD_SET);

  const char *method = method_name(function);
  if (get && map_add(names, get->text))
    add_field(stubs, function->doc, get->text, first_result(stubs, function));
  if (set && map_add(names, set->text))
    add_field(stubs, function->doc, set->text,
              parameter_type(stubs, script_parameters(signature).items[1], FROM_C));
  if (method && map_add(names, method))
    add_field(stubs, function->doc, method, function_type(stubs, signature, function, TO_C));
}

static const char *field_type(const Stubs *stubs, const Decl *field) {
  const char *type = lua_type(stubs, field->type, field, FROM_C);
  return callback_of(type_of(field)) ? format("%s?", type) : type;
}

/* A partial class does not require its parents' fields, so `ship.pos = {x = 1}` draws no warning.
 */
static void add_class(Stubs *stubs, const Type *type) {
  const Type *base = base_of(type);
  const char *members = format("%s.members.%s", stubs->module->name, type->decl.name);
  Map names = {0};
  text_add(&stubs->file, "---@class %s\n", members);
  foreach (Decl, field, type->members) {
    map_add(&names, field->name);
    add_field(stubs, field->doc, field->name, field_type(stubs, field));
  }
  foreach (Decl, function, stubs->attachments[type->id]) add_attachment(stubs, function, &names);
  text_add(&stubs->file, "\n");
  add_doc(stubs, type->decl.doc);
  text_add(&stubs->file, "---@class (partial) %s: %s%s%s\n", class_name(stubs, type), members,
           base ? ", " : "", base ? class_name(stubs, base) : "");
  foreach (Decl, function, stubs->attachments[type->id]) {
    const Word *symbol = find_word(function, ALB_WORD_OPERATOR);
    if (symbol) add_operator(stubs, function, symbol->text);
  }
  text_add(&stubs->file, "\n");
}

/* The first argument is the first field, or else a table or object to copy. */
static void add_constructor(Stubs *stubs, const Decl *decl) {
  const Type *type = type_of(decl);
  const char *class = class_name(stubs, type);
  List names = {0};
  add_doc(stubs, decl->doc);
  foreach (Decl, field, type->members) {
    const char *name = parameter_name(type, field);
    list_add(&names, name);
    text_add(&stubs->file, "---@param %s? %s%s\n", name, lua_type(stubs, field->type, field, TO_C),
             field_index ? "" : format("|%s|table", class));
    if (names.count == MAX_POSITIONAL) break;
  }
  if (names.count < type->members.count) list_add(&names, "...");
  text_add(&stubs->file, "---@return %s\n%s = function(%s) end\n\n", class,
           member_of_module(decl->name), join(&names, ", "));
}

static void add_value(Stubs *stubs, const Decl *decl, const char *type) {
  add_doc(stubs, decl->doc);
  text_add(&stubs->file, "---@type %s\n%s = nil\n\n", type, member_of_module(decl->name));
}

static void add_enum(Stubs *stubs, const Type *type) {
  const char *name = class_name(stubs, type);
  add_doc(stubs, type->decl.doc);
  text_add(&stubs->file, "---@alias %s integer", name);
  foreach (Decl, enumerator, type->members)
    text_add(&stubs->file, "|%s", quote_json(enumerator->name));
  text_add(&stubs->file, "\n\n---@class %s.constants\n---@field [integer] string?\n", name);
  foreach (Decl, enumerator, type->members)
    add_field(stubs, enumerator->doc, enumerator->name, "integer");
  text_add(&stubs->file, "\n");
  foreach (Decl, enumerator, type->members) add_value(stubs, enumerator, "integer");
}

static void add_type(Stubs *stubs, const Type *named) {
  const Type *type = type_of(&named->decl);
  if (named->kind == ALB_KIND_ENUM)
    add_enum(stubs, named);
  else if (named->kind != ALB_KIND_ALIAS)
    add_class(stubs, named);
  if (map_get(&stubs->values, named->decl.name)) return;
  if (is_record(type))
    add_constructor(stubs, &named->decl);
  else
    add_value(stubs, &named->decl,
              type->kind == ALB_KIND_ENUM ? format("%s.constants", class_name(stubs, type))
                                          : "userdata");
}

static void add_function(Stubs *stubs, const Decl *function) {
  const Type *signature = type_of(function);
  List names = {0}, parameters = script_parameters(signature);
  List results = result_types(stubs, signature, function, FROM_C);
  add_doc(stubs, function->doc);
  foreach (Decl, parameter, parameters) {
    const char *name = parameter_name(signature, parameter);
    list_add(&names, name);
    text_add(&stubs->file, "---@param %s%s %s\n", name, optional_mark(parameter),
             parameter_type(stubs, parameter, TO_C));
  }
  foreach (const char, result, results) text_add(&stubs->file, "---@return %s\n", result);
  text_add(&stubs->file, "%s = function(%s) end\n\n", member_of_module(function->name),
           join(&names, ", "));
}

static void attach(Stubs *stubs, Decl *function) {
  const Type *type = receiver_of(function);
  if (!type && find_word(function, ALB_WORD_OPERATOR))
    type = object_of(type_of(type_of(function)->members.items[1]));
  if (type) list_add(&stubs->attachments[type->id], function);
}

const char *emit_stubs(const Module *module) {
  Stubs stubs = {.module = module, .attachments = allocate(module->types.count * sizeof(List))};
  foreach (Decl, function, module->functions) {
    map_add(&stubs.values, function->name);
    attach(&stubs, function);
  }
  foreach (Decl, variable, module->variables) map_add(&stubs.values, variable->name);
  text_add(&stubs.file,
           "---@meta %s\n-- Generated by albedo gen. Edits will be lost.\n\n"
           "---@class %s.module\nlocal M = {}\n\n",
           module->name, module->name);
  foreach (Type, type, module->named_types) add_type(&stubs, type);
  foreach (Decl, function, module->functions) add_function(&stubs, function);
  foreach (Decl, variable, module->variables)
    add_value(&stubs, variable, field_type(&stubs, variable));
  text_add(&stubs.file, "return M\n");
  return text_string(&stubs.file);
}
