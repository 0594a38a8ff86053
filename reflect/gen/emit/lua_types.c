#include "reflect/gen/emit/lua_types.h"

#include <string.h>

#include "reflect/gen/model/cxx.h"

static const char keywords[] = "and break do else elseif end false for function goto if in local "
                               "nil not or repeat return then true until while";

bool is_lua_name(const char *name) { return is_identifier(name) && !is_one_of(name, keywords); }

const char *dotted(const char *name) {
  Text text = {0};
  for (const char *at = compact(name); *at; at++) {
    at += starts_with(at, "::");
    text_add(&text, "%c",
             *at == ':'                 ? '.'
             : *at == '*'               ? 'P'
             : strchr("<>,()[]&'", *at) ? '_'
                                        : *at);
  }
  return text_string(&text);
}

const char *lua_path(const char *module, const char *name) {
  const char *own = own_name(name);
  if (own != name) module = lua_path(module, slice(name, (size_t)(own - name) - strlen("::")));
  if (!*module) return own;
  return is_lua_name(own) ? format("%s.%s", module, own)
                          : format("%s[%s]", module, quote_json(own));
}

List bases_of(const Type *type) {
  List bases = {0};
  if (base_of(type)) list_add(&bases, base_of(type));
  if (!type->cxx) return bases;
  foreach (Decl, base, type->cxx->bases) list_add(&bases, type_of(base));
  return bases;
}

const char *class_name(const Module *module, const Type *type) {
  return format("%s.%s", module->name, dotted(type->decl.name));
}

const char *grouped_type(const char *type) {
  return strpbrk(type, "|(?") ? format("(%s)", type) : type;
}

const char *parameter_name(const List *siblings, const Decl *parameter) {
  if (is_lua_name(parameter->name)) return parameter->name;
  if (is_identifier(parameter->name)) return format("%s_", parameter->name);
  size_t index = 0;
  while (siblings->items[index] != parameter) index++;
  return format("arg%zu", index + 1);
}

const char *optional_mark(const Decl *parameter) {
  return find_word(parameter, ALB_WORD_NULLABLE) || parameter->has_default ? "?" : "";
}

const char *parameter_type(const Module *module, const Decl *parameter, Flow flow) {
  const Type *type = type_of(parameter);
  const Word *length = find_word(parameter, ALB_WORD_LEN);
  if (!is_output(parameter)) return script_type(module, parameter->type, parameter, flow);
  if (!length) return script_type(module, type->target, parameter, flow);
  bool is_given_back = length->sibling && find_word(length->sibling, ALB_WORD_OUT);
  foreach (Decl, operand, length->operands)
    is_given_back |= find_word(operand, ALB_WORD_OUT) != NULL;
  if (is_given_back) return script_type(module, type->target, parameter, flow);
  return find_word(parameter, ALB_WORD_OUT) && is_one_of(pointee(type)->decl.name, "char void")
             ? "string"
             : script_type(module, parameter->type, parameter, flow);
}

static List types_of_results(const Module *module, const Decl *decl, List outputs, Flow flow) {
  List types = {0};
  Ref result = type_of(decl)->target;
  if (resolve(result).type->kind != ALB_KIND_VOID)
    list_add(&types, script_type(module, result, decl, flow));
  foreach (Decl, output, outputs) list_add(&types, parameter_type(module, output, flow));
  return types;
}

List result_types(const Module *module, const Decl *function) {
  return types_of_results(module, function, script_outputs(type_of(function)), FROM_C);
}

const char *first_result(const Module *module, const Decl *function) {
  List types = result_types(module, function);
  return types.count ? types.items[0] : "nil";
}

static const char *typed(const Type *signature, const Decl *parameter, const char *type) {
  return format("%s%s: %s", parameter_name(&signature->members, parameter),
                optional_mark(parameter), type);
}

List typed_parameters(const Module *module, const Decl *function) {
  const Type *signature = type_of(function);
  List parts = {0}, parameters = script_parameters(signature);
  foreach (Decl, parameter, parameters)
    list_add(&parts, typed(signature, parameter, parameter_type(module, parameter, TO_C)));
  if (signature->is_variadic) list_add(&parts, "...: any");
  return parts;
}

static const char *fun(List parameters, List results) {
  return format("fun(%s)%s%s", join(&parameters, ", "), results.count ? ": " : "",
                join(&results, ", "));
}

const char *function_type(const Module *module, const Decl *function) {
  return fun(typed_parameters(module, function), result_types(module, function));
}

static const char *array_type(const Module *module, Ref element) {
  return format("albedo.Array<%s>", script_type(module, element, NULL, FROM_C));
}

static const char *callback_argument(const Module *module, const Decl *parameter) {
  const Type *type = type_of(parameter);
  if (!is_output(parameter) || !find_word(parameter, ALB_WORD_LEN))
    return parameter_type(module, parameter, FROM_C);
  return pointee(type)->kind == ALB_KIND_VOID ? "albedo.Array<integer>"
                                              : array_type(module, type->target);
}

static const char *callback_type(const Module *module, const Type *signature, const Decl *holder) {
  List parts = {0}, parameters = callback_parameters(signature, holder);
  foreach (Decl, parameter, parameters)
    list_add(&parts, typed(signature, parameter, callback_argument(module, parameter)));
  if (signature->is_variadic) list_add(&parts, "...: any");
  List results = types_of_results(module, &signature->decl, callback_outputs(signature), TO_C);
  return format("(%s)", fun(parts, results));
}

static bool is_byte(const Type *type) {
  return type->builtin &&
         (type->kind == ALB_KIND_CHAR || equal(type->decl.name, "unsigned char") ||
          equal(type->decl.name, "signed char") || ends_with(type->decl.name, "int8_t"));
}

static const char *list_type(const Module *module, Ref element, bool takes_text, Flow flow) {
  const Type *type = resolve(element).type;
  if (type->kind == ALB_KIND_CHAR && flow == FROM_C) return "string";
  const char *list = type->kind == ALB_KIND_VOID
                         ? "integer[]"
                         : format("%s[]", grouped_type(script_type(module, element, NULL, flow)));
  if (flow == FROM_C) return list;
  if (type->kind == ALB_KIND_VOID) return takes_text ? "string|table|userdata" : "table|userdata";
  return takes_text && is_byte(type) ? format("string|%s", list) : list;
}

/* Without `len`, only a pointer to const takes a plain Lua value, of which it makes a copy. */
static const char *pointer_type(const Module *module, const Type *type, const Decl *decl,
                                Flow flow) {
  const Type *target = pointee(type);
  bool is_const = resolve(type->target).is_const, copies = is_const && flow == TO_C;
  if (decl && (find_word(decl, ALB_WORD_LEN) || find_word(decl, ALB_WORD_TERMINATED))) {
    bool is_copied = decl->role != ROLE_PARAMETER || find_word(decl, ALB_WORD_INOUT);
    return list_type(module, type->target, is_const || is_copied, flow);
  }
  if (target->kind == ALB_KIND_FUNCTION) return callback_type(module, target, decl);
  if (target->kind == ALB_KIND_VOID) return "any";
  if (target->kind == ALB_KIND_CHAR && (flow == FROM_C || is_const)) return "string";
  if ((object_of(type) && !is_handle(target)) ||
      (target->kind == ALB_KIND_ARRAY && (copies || flow == FROM_C)))
    return script_type(module, type->target, NULL, copies ? TO_C : FROM_C);
  if (is_handle(target) && copies) return script_type(module, type->target, NULL, flow);
  const char *array =
      array_type(module, target->kind == ALB_KIND_ARRAY ? target->target : type->target);
  return copies && is_byte(target) ? format("string|%s", array) : array;
}

static const char *container_type(const Module *module, const Decl *field) {
  const Word *key = find_word(field, ALB_WORD_KEY), *given = find_word(field, ALB_WORD_ELEMENT);
  const char *element =
      script_type(module, given ? given->type : type_of(field)->target, NULL, FROM_C);
  if (!key) return format("%s[]", grouped_type(element));
  return format("table<%s, %s>", script_type(module, key->type, NULL, FROM_C), element);
}

const char *script_type(const Module *module, Ref ref, const Decl *decl, Flow flow) {
  const Type *type = resolve(ref).type;
  if (decl && find_word(decl, ALB_WORD_CONTAINER)) return container_type(module, decl);
  const Word *indexed = decl ? find_word(decl, ALB_WORD_INDEXED) : NULL;
  if (indexed)
    return format("table<%s, %s>", script_type(module, indexed->type, NULL, flow),
                  script_type(module, type->target, NULL, flow));
  if (is_handle(type)) return class_name(module, type);
  if (type->standard) return standard_script_type(module, type, flow);
  switch (type->kind) {
  case ALB_KIND_BOOL: return "boolean";
  case ALB_KIND_FLOAT: return "number";
  case ALB_KIND_ENUM:
  case ALB_KIND_OPAQUE: return class_name(module, type);
  case ALB_KIND_STRUCT:
  case ALB_KIND_UNION:
    return format("%s%s", class_name(module, type), flow == TO_C ? "|table" : "");
  case ALB_KIND_ARRAY: return list_type(module, type->target, true, flow);
  case ALB_KIND_POINTER: return pointer_type(module, type, decl, flow);
  default: return "integer";
  }
}

const char *field_type(const Module *module, const Decl *field) {
  if (field->items.count) return "table";
  const char *type = script_type(module, field->type, field, FROM_C);
  return callback_of(type_of(field)) ? format("%s?", type) : type;
}

/* The getter's comment and type win over the setter's. */
List properties_of(const Module *module, const List *functions) {
  List properties = {0};
  Map by_name = {0};
  foreach (Decl, function, *functions) {
    const Word *get = find_word(function, ALB_WORD_GET);
    const Word *word = get ? get : find_word(function, ALB_WORD_SET);
    if (!word) continue;
    Property *property = map_get(&by_name, word->text);
    if (!property) {
      property = NEW(Property);
      property->name = word->text;
      map_set(&by_name, word->text, property);
      list_add(&properties, property);
    }
    if (function->doc && (get || !property->doc)) property->doc = function->doc;
    property->is_writable |= !get;
    if (get)
      property->type = first_result(module, function);
    else if (!property->type)
      property->type =
          parameter_type(module, script_parameters(type_of(function)).items[1], FROM_C);
  }
  return properties;
}
