/* Findings for what is passed by value: ids, structs that hold a resource, and defaults. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

/* The struct that is passed, or the typedef by which an integer is; or NULL. */
static const Type *passed_type(const Value *value) {
  if (value->type->kind == ALB_KIND_STRUCT || has_annotation(&value->type->decl, "handle"))
    return value->type;
  const Type *written = value->written.type;
  return is_integer(value->type) && written->kind == ALB_KIND_ALIAS ? written : NULL;
}

/* By type id, as `lifetime_of` is for pointers. */
static Lifetime *find_uses(const Draft *draft) {
  Lifetime *uses = allocate(draft->module->types.count * sizeof(Lifetime));
  foreach (Function, function, draft->functions) {
    const Type *result = passed_type(&function->result);
    if (result) list_add(&uses[result->id].producers, &function->result);
    foreach (Value, parameter, function->parameters)
      if (passed_type(parameter)) list_add(&uses[passed_type(parameter)->id].consumers, parameter);
  }
  return uses;
}

static bool is_named_as_id(const Type *type) {
  Name name = read_name(type->decl.c_name);
  return name_has(&name, "id handle entity");
}

/* Only integers may make it up, and few, since a texture has an id too. */
static bool has_shape_of_id(const Type *type) {
  enum { MAX_FIELDS = 4 };
  if (type->kind == ALB_KIND_ALIAS) return is_integer(type->resolved.type);
  bool has_id_field = false;
  foreach (Decl, field, type->members) {
    Name name = read_name(field->c_name);
    if (!is_integer(type_of(field)) || field->is_bit_field || name_has(&name, "width height"))
      return false;
    has_id_field |= name_has(&name, "id idx handle generation");
  }
  return type->members.count && type->members.count <= MAX_FIELDS && !type->is_partial &&
         (has_id_field || is_named_as_id(type));
}

/* The one function that asks just whether such a value is valid, or NULL. */
static const Function *validity_test(const Lifetime *uses) {
  const Function *found = NULL;
  foreach (Value, only, uses->consumers) {
    const Function *test = only->function;
    const Type *result = test->result.type;
    if (test->parameters.count != 1 || !(result->kind == ALB_KIND_BOOL || is_integer(result)) ||
        !name_has(&test->name, "valid alive exists") || name_has(&test->name, "not"))
      continue;
    bool is_plain = true;
    foreach (const char, word, test->name.words)
      is_plain &= strlen(word) == 1 || is_one_of(word, "is valid alive exists") ||
                  strstr(type_names(only->written), word);
    if (is_plain && found) return NULL;
    if (is_plain) found = test;
  }
  return found;
}

static bool is_freed_by(const Value *value, const Lifetime *uses) {
  const Function *function = value->function;
  foreach (Value, other, function->parameters)
    if (other != value && (other->target || passed_type(other))) return false;
  return ends_objects(function) && !name_has(&function->name, "is can get") &&
         names_its_parameter(value, uses);
}

static bool draft_handle(Draft *draft, const Type *type, const Lifetime *uses) {
  if (has_annotation(&type->decl, "handle")) return true;
  if (!has_shape_of_id(type)) return false;
  const Function *test = validity_test(uses);
  bool is_freed = false;
  foreach (Value, consumer, uses->consumers) is_freed |= is_freed_by(consumer, uses);
  bool is_id = type->kind == ALB_KIND_STRUCT || is_named_as_id(type);
  if (!(test && (is_id || is_freed)) && !(is_id && is_freed)) return false;
  Finding finding = {.verb = "types", .subject = type->decl.c_name};
  finding.words = test ? format("handle(%s)", test->decl->c_name) : "handle";
  finding.reason = sure(test ? "An id has a function that tells whether it is valid."
                             : "An id has a function that destroys what it stands for.",
                        NULL);
  add_finding(draft, finding);
  return true;
}

static bool contains(const Type *whole, const Type *part, int depth) {
  foreach (Decl, field, whole->members) {
    const Type *held = object_of(type_of(field));
    if (held && (held == part || (depth > 1 && contains(held, part, depth - 1)))) return true;
  }
  return false;
}

/* A struct that is made from the resource, or is set to it, may free it. */
static bool may_be_taken_over(const Type *type, const Lifetime *uses) {
  foreach (Value, consumer, uses->consumers) {
    const Function *function = consumer->function;
    const Type *made = passed_type(&function->result);
    const Type *changed = object_behind(parameter_at(function, 1));
    if ((made && made != type && is_creator(function) && contains(made, type, 1)) ||
        (changed && name_has(&function->name, "set") && contains(changed, type, 2)))
      return true;
  }
  return false;
}

static void draft_resources(const Type *type, const Lifetime *uses) {
  Reason reason = may_be_taken_over(type, uses)
                      ? doubtful("Another struct may take such a resource over, and free it.", NULL)
                      : sure("One function makes the resource, and another frees it.", NULL);
  foreach (Value, result, uses->producers) {
    const Function *maker = result->function, *destructor = destructor_for(result, uses);
    bool makes = is_creator(maker) || name_has(&maker->name, "gen generate copy");
    if (destructor && makes && !name_has(&maker->name, "default"))
      propose(result, format("owned(%s)", destructor->decl->c_name), reason);
  }
}

static void draft_defaults(const Type *type, const Lifetime *uses) {
  Value *found = NULL;
  size_t count = 0;
  foreach (Value, result, uses->producers) {
    const Function *function = result->function;
    if (has_word(result, "defaults")) return;
    bool is_plain = !function->parameters.count && name_has(&function->name, "default defaults");
    foreach (const char, word, function->name.words)
      is_plain &= starts_with(word, "default") || strstr(type_names(type->decl.type), word);
    if (is_plain) found = result;
    count += is_plain;
  }
  if (count == 1)
    propose(found, "defaults", sure("The name says that this gives the struct's defaults.", NULL));
}

static void draft_type(Draft *draft, const Type *type, Lifetime *uses) {
  bool is_handle = draft_handle(draft, type, uses);
  if (!is_handle && type->kind != ALB_KIND_STRUCT) return;
  foreach (Value, consumer, uses->consumers) {
    if (is_freed_by(consumer, uses) && (is_handle || consumer->function->parameters.count == 1))
      propose(consumer, "destroys", sure("The name says that this frees the object.", NULL));
    if (consumer->function->parameters.count == 1 && has_word(consumer, "destroys"))
      list_add(&uses->destructors, consumer->function);
  }
  if (is_handle) return;
  draft_resources(type, uses);
  if (!uses->destructors.count) draft_defaults(type, uses);
}

void draft_by_value(Draft *draft) {
  Lifetime *uses = find_uses(draft);
  foreach (Type, type, draft->module->named_types)
    if (type->is_own && is_identifier(type->decl.c_name)) draft_type(draft, type, &uses[type->id]);
}
