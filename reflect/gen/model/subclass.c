#include "reflect/gen/model/subclass.h"

typedef struct Planner {
  Module *module;
  List *functions; /* by type id: the class's own, of any access */
} Planner;

static bool derives_from(const Type *type, const Type *base) {
  foreach (Decl, direct, type->cxx->bases)
    if (derives_from(type_of(direct), base)) return true;
  return type == base;
}

/* The final overriders so far, each under its name and parameters. */
typedef struct Overriders {
  Map by_key, clashing;
  List keys;
} Overriders;

/* One override would replace two unrelated methods of the bases, so it must suit both. */
static void add_overrider(Overriders *found, Decl *method) {
  const char *key = format("%s%s", method->callable->own_name, method->callable->canonical);
  const Decl *known = map_get(&found->by_key, key);
  if (!known) list_add(&found->keys, key);
  if (known && derives_from(known->scope, method->scope)) return;
  bool clashes = known && !derives_from(method->scope, known->scope);
  if (clashes && !known->callable->is_pure && !method->callable->is_pure)
    map_add(&found->clashing, key);
  if (!clashes || method->callable->is_pure) map_set(&found->by_key, key, method);
}

static void add_overriders(const Planner *planner, const Type *type, Overriders *found) {
  foreach (Decl, function, planner->functions[type->id])
    if (is_call(function, CALL_METHOD) && function->callable->is_virtual)
      add_overrider(found, function);
  foreach (Decl, base, type->cxx->bases) add_overriders(planner, type_of(base), found);
}

/* An object that does not override a method must run the base's, which cannot be a private one. */
static bool can_override(const Decl *method) {
  const Callable *callable = method->callable;
  if (callable->is_final || is_variadic(method) || !can_be_spelt(method->type)) return false;
  return callable->is_pure || callable->access != ACCESS_PRIVATE;
}

/* A subclass's object is never a copy. */
static bool can_construct(const Decl *function) {
  if (!is_call(function, CALL_CONSTRUCTOR) || function->problem || !can_be_spelt(function->type))
    return false;
  const List *parameters = &type_of(function)->members;
  const Type *first = parameters->count == 1 ? type_of(parameters->items[0]) : NULL;
  return !first || !first->is_reference || pointee(first) != function->scope;
}

static void plan_subclass(const Planner *planner, Type *type) {
  Overriders found = {0};
  add_overriders(planner, type, &found);
  Subclass *subclass = NEW(Subclass);
  foreach (const char, key, found.keys) {
    Decl *method = map_get(&found.by_key, key);
    if (can_override(method) && !map_get(&found.clashing, key))
      list_add(&subclass->virtuals, method);
  }
  if (!subclass->virtuals.count) return;
  foreach (Decl, function, planner->functions[type->id])
    if (can_construct(function)) list_add(&subclass->constructors, function);
  const char *name = format("%s::<subclass>", type->decl.c_name);
  subclass->decl = (Decl){.role = ROLE_SUBCLASS,
                          .name = name,
                          .c_name = name,
                          .place = type->decl.place,
                          .type = type->decl.type,
                          .scope = type};
  if (!subclass->constructors.count)
    subclass->decl.problem = "it has no constructor that a subclass can use";
  subclass->pointer.type = derived_type(planner->module, ALB_KIND_POINTER, type->decl.type);
  type->cxx->subclass = subclass;
}

void plan_subclasses(Module *module) {
  if (!module->is_cxx) return;
  Planner planner = {module, allocate(module->types.count * sizeof(List))};
  List classes = {0};
  foreach (Decl, function, module->functions)
    if (is_member_function(function)) list_add(&planner.functions[function->scope->id], function);
  foreach (Type, type, module->types) {
    if (!type->cxx) continue;
    list_extend(&planner.functions[type->id], &type->cxx->for_subclasses);
    if (!type->cxx->is_final && type->spelling && !type->decl.problem && !type->is_standard)
      list_add(&classes, type);
  }
  bool has_any = false;
  foreach (Type, type, classes) {
    plan_subclass(&planner, type);
    has_any |= type->cxx->subclass != NULL;
  }
  if (has_any) list_add(&module->support_headers, "albedo/cxx_subclass.h");
}

Subclass *subclass_of(const Type *type) {
  Subclass *subclass = type->cxx ? type->cxx->subclass : NULL;
  return subclass && !subclass->decl.problem ? subclass : NULL;
}

bool is_bound_for_subclass(const Decl *function) {
  return !function->problem && !find_word(function, WORD_SKIP) &&
         !type_of(function)->decl.problem && !function->scope->decl.problem;
}
