/* A class may claim that it can be copied, and then fail to compile. A compiler reports only the
   first use of what fails, so this works out the others, which would each take one more run. */
#include "reflect/gen/model/standard.h"

typedef struct Sorter {
  Map by_name, seen;
  List sorted;
} Sorter;

static void add_sorted(Sorter *sorter, Type *type) {
  if (!map_add(&sorter->seen, format("%zu", type->id))) return;
  foreach (const char, name, type->cxx->parts) {
    Type *part = map_get(&sorter->by_name, name);
    if (part) add_sorted(sorter, part);
  }
  list_add(&sorter->sorted, type);
}

static Map classes_by_name(const Module *module) {
  Map by_name = {0};
  foreach (Type, type, module->types)
    if (type->cxx) map_set(&by_name, type->decl.c_name, type);
  return by_name;
}

List classes_after_parts(const Module *module) {
  Sorter sorter = {.by_name = classes_by_name(module)};
  foreach (Type, type, module->types)
    if (type->cxx) add_sorted(&sorter, type);
  return sorter.sorted;
}

/* Why the operation does not compile, or NULL if that is not known. */
static const char *failure_of(const Type *type, Operation operation) {
  if (!type->standard) return type->cxx ? type->cxx->operations[operation].problem : NULL;
  if (operation == OPERATION_MOVE ||
      (standard_kind(type) != ALB_STD_SEQUENCE && standard_kind(type) != ALB_STD_MAP))
    return NULL;
  const Type *element = resolve(type->standard->target).type;
  if (standard_kind(element) != ALB_STD_UNIQUE) return failure_of(element, OPERATION_COPY);
  return format("it does not compile: it would copy a %s", element->decl.c_name);
}

static void inherit_failures(Class *class, const Type *part) {
  for (int i = OPERATION_COPY; i < OPERATION_COUNT; i++) {
    bool is_written = i == OPERATION_ASSIGN ? class->has_assignment : class->has_copy;
    if (!is_written && !class->operations[i].problem)
      class->operations[i].problem = failure_of(part, (Operation)i);
  }
}

void spread_failed_operations(const Module *module) {
  Map by_name = classes_by_name(module);
  List classes = classes_after_parts(module);
  foreach (Type, type, classes)
    foreach (const char, name, type->cxx->parts) {
      const Type *part = map_get(&by_name, name);
      if (part) inherit_failures(type->cxx, part);
    }
  foreach (Decl, function, module->functions)
    if (function->callable && function->callable->is_implicit && !function->problem &&
        type_of(function)->members.count)
      function->problem = function->scope->cxx->operations[OPERATION_COPY].problem;
}
