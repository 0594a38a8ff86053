/* Decides what the module holds, and records why the rest is left out. */
#include "reflect/gen/model/standard.h"
#include "reflect/gen/model/subclass.h"

enum { MAX_PARAMETERS = 64, MAX_NESTING = 64 };

typedef struct Pruner {
  Module *module;
  Type *unsupported;  /* stands for whatever a pointer leads to that cannot be described */
  bool *is_needed;    /* by type id */
  unsigned *nestings; /* by type id; 0 until it is known */
  List pending;
} Pruner;

static bool is_skipped(const Decl *decl) { return find_word(decl, WORD_SKIP) != NULL; }

/* Why no value of this type can be held or passed, or NULL. */
static const char *value_problem(Ref ref) {
  const Type *type = resolve(ref).type;
  if (type->decl.problem) return type->decl.problem;
  if (type->kind != ALB_KIND_OPAQUE) return NULL;
  return format("%s is %s", type->decl.name, type->is_standard ? "not supported" : "incomplete");
}

/* Only a thunk can pass an object that has a constructor. */
static const char *passing_problem(const Type *signature, Ref ref) {
  const Type *type = resolve(ref).type;
  const Decl *owner = signature->decl.owner;
  bool has_thunk = owner && owner->callable && type_of(owner) == signature && !is_variadic(owner);
  if (!has_thunk && !signature->is_standard && is_record(type) &&
      (type->cxx ? !type->cxx->is_pod : type->is_standard))
    return format("a callback cannot pass a %s by value", type->decl.name);
  return value_problem(ref);
}

static const char *signature_problem(const Type *signature) {
  if (signature->members.count > MAX_PARAMETERS)
    return format("it has more than %d parameters", MAX_PARAMETERS);
  foreach (Decl, parameter, signature->members) {
    const char *problem = passing_problem(signature, parameter->type);
    if (problem && parameter->is_this) return problem;
    if (problem)
      return format("parameter %zu: %s", parameter_index + !has_this(signature), problem);
  }
  const char *problem = passing_problem(signature, signature->target);
  return problem ? format("result: %s", problem) : NULL;
}

static const char *pointer_problem(const Pruner *pruner, Type *pointer) {
  const Type *target = pointee(pointer);
  /* C++ converts no `void *` to a pointer that a thunk cannot name. */
  if (!target->decl.problem || is_skipped(&target->decl) || pruner->module->is_cxx)
    return target->decl.problem;
  pointer->target.type = pruner->unsupported;
  return NULL;
}

static unsigned nesting(const Pruner *pruner, const Type *type) {
  if (type->kind == ALB_KIND_ARRAY) return nesting(pruner, resolve(type->target).type) + 1;
  if (!is_record(type) || pruner->nestings[type->id]) return pruner->nestings[type->id];
  unsigned deepest = 0;
  foreach (Decl, field, type->members) {
    unsigned depth = nesting(pruner, type_of(field));
    if (depth > deepest) deepest = depth;
  }
  return pruner->nestings[type->id] = deepest + 1;
}

static const char *named_problem(const Pruner *pruner, const Type *type) {
  if (is_skipped(&type->decl)) return format("%s is marked skip", qualified_name(&type->decl));
  for (const Type *scope = type->decl.scope; scope; scope = scope->decl.scope)
    if (is_skipped(&scope->decl)) return named_problem(pruner, scope);
  if (nesting(pruner, type) <= MAX_NESTING) return NULL;
  return format("structs and arrays nest more than %d deep", MAX_NESTING);
}

static const char *type_problem(const Pruner *pruner, Type *type) {
  if (type->decl.problem) return type->decl.problem;
  switch (type->kind) {
  case ALB_KIND_POINTER: return pointer_problem(pruner, type);
  case ALB_KIND_ARRAY: return value_problem(type->target);
  case ALB_KIND_FUNCTION: return signature_problem(type);
  case ALB_KIND_ALIAS: return type->resolved.type->decl.problem;
  default: return type->standard ? standard_problem(type) : named_problem(pruner, type);
  }
}

static void need(Pruner *pruner, Type *type) {
  if (!type || pruner->is_needed[type->id]) return;
  pruner->is_needed[type->id] = true;
  list_add(&pruner->pending, type);
}

static const char *decl_problem(const Decl *decl) {
  if (is_skipped(decl)) return "it is marked skip";
  if (decl->scope && decl->scope->decl.problem) return decl->scope->decl.problem;
  if (decl->problem || decl->role == ROLE_ENUMERATOR) return decl->problem;
  return value_problem(decl->type);
}

static void need_types_of(Pruner *pruner, const Decl *decl) {
  need(pruner, decl->type.type);
  need(pruner, decl->scope);
  foreach (Word, word, decl->words) {
    if (!word->type.type) continue;
    const char *problem = value_problem(word->type);
    if (problem) error_at(word->place, "%s(%s): %s", word->kind->name, word->argument, problem);
    need(pruner, word->type.type);
  }
}

/* Keeps the declarations that can be bound, and tells whether that is all of them. */
static bool filter(Pruner *pruner, List *decls) {
  List kept = {0};
  foreach (Decl, decl, *decls) {
    const char *problem = decl_problem(decl);
    if (!problem) {
      list_add(&kept, decl);
      need_types_of(pruner, decl);
    } else if (!decl->callable || !decl->callable->is_implicit) {
      omit(pruner->module, decl, problem);
    }
  }
  bool is_whole = kept.count == decls->count;
  *decls = kept;
  return is_whole;
}

static void omit_operations(Module *module, const Class *class) {
  for (int i = 0; i < OPERATION_COUNT; i++)
    if (class->operations[i].problem)
      omit(module, &class->operations[i], class->operations[i].problem);
}

static void need_for_subclass(Pruner *pruner, const List *functions) {
  foreach (Decl, function, *functions)
    if (is_bound_for_subclass(function)) need_types_of(pruner, function);
}

static void need_subclass(Pruner *pruner, const Subclass *subclass) {
  if (subclass->decl.problem) {
    omit(pruner->module, &subclass->decl, subclass->decl.problem);
    return;
  }
  need_for_subclass(pruner, &subclass->virtuals);
  need_for_subclass(pruner, &subclass->constructors);
}

static void need_parts(Pruner *pruner, Type *type) {
  need(pruner, type->target.type);
  need(pruner, type->decl.scope);
  if (type->standard) {
    need(pruner, type->standard->target.type);
    need(pruner, type->standard->key.type);
  } else if (type->cxx) {
    filter(pruner, &type->cxx->bases);
    omit_operations(pruner->module, type->cxx);
    if (type->cxx->subclass) need_subclass(pruner, type->cxx->subclass);
  }
  if (type->kind == ALB_KIND_OPAQUE) need(pruner, base_of(type));
  if (type->kind == ALB_KIND_FUNCTION) {
    list_add(&pruner->module->signatures, type);
    foreach (Decl, parameter, type->members) need(pruner, parameter->type.type);
  } else if (!filter(pruner, &type->members) && is_record(type)) {
    type->is_partial = true;
  }
}

static bool is_listed(const Type *type) {
  if (type->builtin || is_derived(type) || is_skipped(&type->decl)) return false;
  bool is_private_alias = type->kind == ALB_KIND_ALIAS && type->decl.name[0] == '_';
  return type->is_own || !is_private_alias;
}

void prune(Module *module) {
  lower_cxx(module);
  promote_typedefs(module);
  link_handle_types(module);
  Pruner pruner = {.module = module, .unsupported = new_type(module, ALB_KIND_OPAQUE)};
  pruner.unsupported->decl.name = pruner.unsupported->decl.c_name = "alb_unsupported";
  pruner.unsupported->spelling = "void";
  pruner.nestings = allocate(module->types.count * sizeof(unsigned));
  pruner.is_needed = allocate(module->types.count * sizeof(bool));
  foreach (Type, type, module->types) {
    type->decl.problem = type_problem(&pruner, type);
    if (!type->is_own) continue;
    if (is_skipped(&type->decl) || type->decl.problem)
      omit(module, &type->decl, decl_problem(&type->decl));
    else
      need(&pruner, type);
  }
  filter(&pruner, &module->functions);
  foreach (Decl, function, module->functions) /* Only now is it known that C++ supplies these. */
    module->function_total += function->callable && function->callable->is_implicit;
  filter(&pruner, &module->variables);
  foreach (Type, type, pruner.pending) need_parts(&pruner, type);
  foreach (Type, type, module->types) {
    if (!pruner.is_needed[type->id] || type->decl.problem) continue;
    list_add(&module->used_types, type);
    if (is_listed(type)) list_add(&module->named_types, type);
  }
}
