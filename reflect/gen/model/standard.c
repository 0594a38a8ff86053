#include "reflect/gen/model/standard.h"

static const char support_header[] = "albedo/cxx_std.h";

static void include_support(Module *module) {
  foreach (const char, header, module->support_headers)
    if (header == support_header) return;
  list_add(&module->support_headers, (void *)support_header);
}

/* Albedo copies a container element by element. The compiler is not asked for that, since it cannot
   tell beforehand whether a copy would compile. */
Standard *new_standard(Module *module, Type *type, alb_std_kind kind) {
  Standard *standard = type->standard = NEW(Standard);
  Class *class = new_class(type);
  type->kind = ALB_KIND_STRUCT;
  type->is_standard = true;
  class->has_implicit_destructor = kind == ALB_STD_TUPLE;
  standard->kind = kind;
  standard->code = class->operations[0];
  standard->code.value = OPERATION_COUNT;
  if (is_standard_list(type))
    class->operations[OPERATION_COPY].problem = class->operations[OPERATION_ASSIGN].problem =
        "it is not needed";
  include_support(module);
  return standard;
}

alb_std_kind standard_kind(const Type *type) { return type->standard ? type->standard->kind : 0; }

bool is_standard_list(const Type *type) {
  return standard_kind(type) >= ALB_STD_SEQUENCE && standard_kind(type) <= ALB_STD_OPTIONAL;
}

bool is_smart_pointer(const Type *type) {
  return standard_kind(type) >= ALB_STD_UNIQUE && standard_kind(type) <= ALB_STD_COUNTED;
}

Type *held_type(const Type *smart_pointer) { return pointee(smart_pointer->standard->target.type); }

static const char *element_problem(Ref ref) {
  const Type *type = resolve(ref).type;
  if (type->decl.problem) return type->decl.problem;
  if (type->kind != ALB_KIND_OPAQUE) return NULL;
  return format("%s is %s", type->decl.name, type->is_standard ? "not supported" : "incomplete");
}

const char *standard_problem(const Type *type) {
  const Standard *standard = type->standard;
  const char *problem = standard->target.type ? element_problem(standard->target) : NULL;
  if (!problem && standard->key.type) problem = element_problem(standard->key);
  foreach (Decl, member, type->members)
    if (!problem) problem = element_problem(member->type);
  if (!problem && is_smart_pointer(type) && standard->deletes && standard->kind != ALB_STD_SHARED)
    problem = element_problem(held_type(type)->decl.type);
  if (problem || is_standard_list(type) || standard->kind == ALB_STD_SHARED) return problem;
  return standard->code.problem ? format("%s: %s", type->decl.name, standard->code.problem) : NULL;
}

const Type *counted_pointer_of(const Type *class) {
  if (!class->cxx || class->cxx->counted_by) return class->cxx ? class->cxx->counted_by : NULL;
  foreach (Decl, base, class->cxx->bases)
    if (!base->problem && counted_pointer_of(type_of(base)))
      return counted_pointer_of(type_of(base));
  return NULL;
}

void mark_held_classes(Module *module) {
  foreach (Type, type, module->types) {
    if (!is_smart_pointer(type) || !type->standard->deletes || type->standard->code.problem ||
        type->decl.problem || !held_type(type)->cxx)
      continue;
    held_type(type)->cxx->is_on_heap = true;
    if (standard_kind(type) == ALB_STD_COUNTED) held_type(type)->cxx->counted_by = type;
  }
  foreach (Type, type, module->types)
    if (is_made_with_new(type)) include_support(module);
}

bool is_made_with_new(const Type *type) {
  if (!type->cxx) return false;
  foreach (Decl, base, type->cxx->bases)
    if (is_made_with_new(type_of(base))) return true;
  return type->cxx->is_on_heap;
}
