#include "reflect/gen/model/script.h"

#include <ctype.h>
#include <string.h>

#include "reflect/gen/model/cxx.h"

static bool is_counted_by(const Decl *decl, const Decl *count) {
  const Word *length = find_word(decl, ALB_WORD_LEN);
  return length && length->sibling == count;
}

static bool counts_an_input(const Type *signature, const Decl *count) {
  foreach (Decl, parameter, signature->members)
    if (is_counted_by(parameter, count) && !find_word(parameter, ALB_WORD_OUT)) return true;
  return false;
}

List script_parameters(const Type *signature) {
  List passed = {0};
  foreach (Decl, parameter, signature->members)
    if (!find_word(parameter, ALB_WORD_OUT) && !find_word(parameter, ALB_WORD_USERDATA) &&
        !counts_an_input(signature, parameter))
      list_add(&passed, parameter);
  return passed;
}

List script_outputs(const Type *signature) {
  List outputs = {0};
  foreach (Decl, parameter, signature->members)
    if (is_output(parameter)) list_add(&outputs, parameter);
  return outputs;
}

/* A callback writes structs and arrays in place. */
static bool is_returned_by_callback(const Decl *parameter) {
  if (!is_output(parameter) || find_word(parameter, ALB_WORD_LEN)) return false;
  const Type *target = pointee(type_of(parameter));
  return !is_record(target) && target->kind != ALB_KIND_ARRAY;
}

static bool has_userdata(const Type *signature) {
  foreach (Decl, parameter, signature->members)
    if (find_word(parameter, ALB_WORD_USERDATA)) return true;
  return false;
}

/* Beside a `userdata` parameter, a callback that marks none loses its last writable `void *`. */
static const Decl *unmarked_userdata(const Type *signature, const Decl *holder) {
  if (!holder || holder->role != ROLE_PARAMETER || !has_userdata(holder->owner->type.type) ||
      has_userdata(signature))
    return NULL;
  const Decl *found = NULL;
  foreach (Decl, parameter, signature->members) {
    const Type *type = type_of(parameter);
    if (pointee(type) && pointee(type)->kind == ALB_KIND_VOID && !resolve(type->target).is_const)
      found = parameter;
  }
  return found;
}

List callback_parameters(const Type *signature, const Decl *holder) {
  const Decl *dropped = unmarked_userdata(signature, holder);
  List given = {0};
  foreach (Decl, parameter, signature->members)
    if (parameter != dropped && !find_word(parameter, ALB_WORD_USERDATA) &&
        !(is_returned_by_callback(parameter) && find_word(parameter, ALB_WORD_OUT)))
      list_add(&given, parameter);
  return given;
}

List callback_outputs(const Type *signature) {
  List outputs = {0};
  foreach (Decl, parameter, signature->members)
    if (is_returned_by_callback(parameter)) list_add(&outputs, parameter);
  return outputs;
}

List visible_fields(const Type *record) {
  const Type *base = base_of(record);
  List fields = base ? visible_fields(base) : (List){0};
  foreach (Decl, field, record->members)
    if (!base || field_index) list_add(&fields, field);
  return fields;
}

bool is_read_only(const Decl *field) {
  if (find_word(field, ALB_WORD_READONLY)) return true;
  if (field->role != ROLE_FIELD) return false;
  if (find_word(field, ALB_WORD_OWNED) && !find_word(field, ALB_WORD_CONTAINER)) return true;
  return field->is_protected;
}

Type *receiver_of(const Decl *function) {
  const Decl *first = list_at(&type_of(function)->members, 0);
  return first ? object_of(type_of(first)) : NULL;
}

/* The rest of `name` after `prefix`, case and underscores aside; or NULL. */
static const char *rest_after(const char *name, const char *prefix) {
  for (; *prefix; prefix++) {
    name += strspn(name, "_");
    if (*prefix != '_' && tolower((unsigned char)*name++) != tolower((unsigned char)*prefix))
      return NULL;
  }
  name += strspn(name, "_");
  return *name ? name : NULL;
}

const char *method_name(const Decl *function) {
  const Type *type = receiver_of(function);
  if (!type) return NULL;
  const Word *given = find_word(function, ALB_WORD_METHOD);
  if (given) return given->text;
  if (!function->callable) return name_after_type(function, type);
  const char *own = own_name(function->name);
  if (is_call(function, CALL_METHOD)) return is_operator_name(own) ? NULL : own;
  return own == function->name && !function->scope ? name_after_type(function, type) : NULL;
}

const char *operator_symbol(const Decl *function) {
  const Word *given = find_word(function, ALB_WORD_OPERATOR);
  if (given) return given->text;
  const char *own = own_name(function->name);
  if (!is_operator_name(own)) return NULL;
  const char *symbol = own + strlen("operator");
  if (is_one_of(symbol, "[] () - ~")) return symbol;
  if (type_of(function)->members.count != 2) return NULL;
  if (equal(symbol, "^")) return "~";
  return is_one_of(symbol, "+ * / % & | << >> == < <=") ? symbol : NULL;
}

const char *name_after_type(const Decl *function, const Type *type) {
  const char *prefix = type->decl.name;
  if (ends_with(prefix, "_t") && !starts_with(function->name, format("%s_", prefix)))
    prefix = slice(prefix, strlen(prefix) - 2);
  return rest_after(function->name, prefix);
}

List *statics_by_type(const Module *module) {
  List *lists = allocate(module->types.count * sizeof(List));
  foreach (Decl, function, module->functions)
    if (is_member_function(function) && !has_this(type_of(function)))
      list_add(&lists[function->scope->id], function);
  return lists;
}

List *functions_by_type(const Module *module) {
  List *lists = allocate(module->types.count * sizeof(List));
  foreach (Decl, function, module->functions) {
    const Type *type = receiver_of(function);
    if (!type && operator_symbol(function) && type_of(function)->members.count > 1)
      type = object_of(type_of(type_of(function)->members.items[1]));
    if (is_member_function(function) && !has_this(type_of(function)) && !method_name(function))
      continue;
    if (type) list_add(&lists[type->id], function);
  }
  return lists;
}
