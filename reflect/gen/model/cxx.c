#include "reflect/gen/model/cxx.h"

#include <string.h>

Class *new_class(Type *type) {
  static const char *const names[] = {"default constructor", "destructor", "copy constructor",
                                      "move constructor", "assignment"};
  Class *class = type->cxx = NEW(Class);
  for (int i = 0; i < OPERATION_COUNT; i++) {
    const char *name = format("the %s of %s", names[i], type->decl.c_name);
    class->operations[i] = (Decl){.role = ROLE_OPERATION,
                                  .name = name,
                                  .c_name = name,
                                  .place = type->decl.place,
                                  .type = type->decl.type,
                                  .scope = type,
                                  .value = i};
  }
  return class;
}

bool is_operator_name(const char *own) {
  return starts_with(own, "operator") && identifier_length(own) == strlen("operator") &&
         own[strlen("operator")];
}

const char *own_name(const char *qualified) {
  const char *own = qualified;
  int depth = 0;
  for (const char *at = qualified; *at && !is_operator_name(own); at++) {
    depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    if (!depth && starts_with(at, "::")) own = at + 2;
  }
  return own;
}

const char *scope_prefix(const char *qualified) {
  return slice(qualified, (size_t)(own_name(qualified) - qualified));
}

size_t qualified_length(const char *text) {
  size_t length = identifier_length(text);
  while (length && starts_with(text + length, "::") && identifier_length(text + length + 2))
    length += 2 + identifier_length(text + length + 2);
  return length;
}

const char *compact(const char *name) {
  if (!strchr(name, ' ')) return name;
  List parts = split(name, ' ');
  return join(&parts, "");
}

bool is_call(const Decl *decl, CallKind kind) {
  return decl->callable && decl->callable->kind == kind;
}

bool is_member_function(const Decl *decl) { return decl->callable && decl->scope; }

static bool is_object(Ref ref) {
  const Type *type = resolve(ref).type;
  return is_record(type) && !(type->cxx && type->cxx->is_pod);
}

bool copies_objects(const Decl *function) {
  foreach (Decl, parameter, type_of(function)->members)
    if (is_object(parameter->type)) return true;
  return !is_call(function, CALL_CONSTRUCTOR) && is_object(type_of(function)->target);
}

bool has_this(const Type *signature) {
  const Decl *first = list_at(&signature->members, 0);
  return first && first->is_this;
}

bool are_overloads(const Decl *a, const Decl *b) { return a->callable && b->callable; }

const char *full_name(const Decl *decl) {
  return decl->callable ? format("%s%s", decl->c_name, decl->callable->canonical) : decl->c_name;
}

bool can_be_spelt(Ref ref) {
  const Type *type = resolve(ref).type;
  if (type->decl.problem) return false;
  if (!is_derived(type)) return type->spelling != NULL;
  foreach (Decl, parameter, type->members)
    if (!can_be_spelt(parameter->type)) return false;
  return can_be_spelt(type->target);
}

Ref declared_type(const Decl *parameter) {
  const Type *written = parameter->written.type;
  return written && resolve(parameter->written).type->is_reference ? parameter->written
                                                                   : parameter->type;
}
