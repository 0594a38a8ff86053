/* Finds the copies, moves and assignments that C++ supplies, but that must be left out. */
#include "reflect/gen/model/standard.h"

/* ---- Those that do not compile ----

   A compiler reports only the first use of what fails. This works out the others, which would each
   take one more run. */

static void add_sorted(List *sorted, bool *is_added, Type *type) {
  if (!type->cxx || is_added[type->id]) return;
  is_added[type->id] = true;
  foreach (Type, part, type->cxx->parts) add_sorted(sorted, is_added, part);
  list_add(sorted, type);
}

List classes_after_parts(const Module *module) {
  List sorted = {0};
  bool *is_added = allocate(module->types.count * sizeof(bool));
  foreach (Type, type, module->types) add_sorted(&sorted, is_added, type);
  return sorted;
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
  List classes = classes_after_parts(module);
  foreach (Type, type, classes)
    foreach (Type, part, type->cxx->parts) inherit_failures(type->cxx, part);
  foreach (Decl, function, module->functions)
    if (function->callable && function->callable->is_implicit && !function->problem &&
        type_of(function)->members.count)
      function->problem = function->scope->cxx->operations[OPERATION_COPY].problem;
}

/* ---- Copies that would free an object twice ---- */

static void add_copied(Map *copied, const Type *type) {
  if (!type->cxx || !map_add(copied, type->decl.c_name)) return;
  foreach (Type, part, type->cxx->parts) add_copied(copied, part);
}

/* The names of the classes that have `copyable`, or whose copies the headers themselves need. */
static Map copied_classes(const Module *module) {
  Map copied = {0};
  foreach (Decl, function, module->functions)
    foreach (Decl, parameter, type_of(function)->members) add_copied(&copied, type_of(parameter));
  foreach (Type, type, module->types) {
    if (find_word(&type->decl, WORD_COPYABLE)) add_copied(&copied, type);
    if (is_standard_list(type) && standard_kind(type) != ALB_STD_SPAN)
      add_copied(&copied, resolve(type->standard->target).type);
  }
  return copied;
}

static bool is_safe_to_copy(const Type *type, const Map *copied) {
  if (map_get(copied, type->decl.c_name)) return true;
  foreach (const char, name, type->cxx->freeing)
    if (!map_get(copied, name)) return false;
  return true;
}

void refuse_shallow_copies(const Module *module) {
  Map copied = copied_classes(module);
  foreach (Type, type, module->types) {
    Class *class = type->cxx;
    if (!class) continue;
    if (is_safe_to_copy(type, &copied))
      class->has_shallow_copy = class->has_shallow_assignment = false;
    for (int i = OPERATION_COPY; i < OPERATION_COUNT; i++)
      if (i == OPERATION_ASSIGN ? class->has_shallow_assignment : class->has_shallow_copy)
        class->operations[i].problem = "a destructor may free a pointer that both objects would "
                                       "have; if it does not, mark the class copyable";
  }
}
