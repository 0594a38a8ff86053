/* How types of object relate, as far as the functions show: parents, containers and handovers. */
#include <string.h>

#include "reflect/gen/suggest/owners.h"

const Value *first_object(const Function *function) {
  foreach (Value, parameter, function->parameters)
    if (object_behind(parameter) && !has_or_may_have(parameter, "out len destroys"))
      return parameter;
  return NULL;
}

bool takes(const Function *function, const Type *object) {
  foreach (Value, parameter, function->parameters)
    if (parameter->target == object && !parameter->is_const) return true;
  return false;
}

static bool is_added(const Value *consumer) {
  return consumer->position == 2 && !consumer->is_const &&
         name_has(&consumer->function->name, "add insert attach append push");
}

/* The type of the container that functions add such objects to and remove them from, or NULL. */
static const Type *container_of(const Lifetime *uses) {
  const Type *added = NULL;
  bool is_removed = false;
  foreach (Value, consumer, uses->consumers) {
    if (consumer->position != 2 || consumer->is_const) continue;
    if (is_added(consumer)) added = object_behind(next_to(consumer, -1));
    is_removed |= name_has(&consumer->function->name, "remove detach");
  }
  return is_removed ? added : NULL;
}

bool is_made_from(const Draft *draft, const Type *child, const Type *parent) {
  foreach (Value, producer, lifetime_of(draft, child)->producers)
    if ((is_creator(producer->function) || producer->position) && takes(producer->function, parent))
      return true;
  return container_of(lifetime_of(draft, child)) == parent;
}

static bool is_given_to_callbacks_caller(const Draft *draft, const Type *object) {
  foreach (Type, signature, draft->module->signatures) {
    if (signature->decl.owner && signature->decl.owner->role == ROLE_FUNCTION) continue;
    foreach (Decl, parameter, signature->members) {
      const Type *target = pointee(type_of(parameter));
      if (target && pointee(target) == object && !resolve(target->target).is_const) return true;
    }
  }
  return false;
}

const char *risk_in_collecting(const Value *value, const Type *object) {
  const Lifetime *uses = lifetime_of(value->function->draft, object);
  if (container_of(uses)) return "The collector could free it while it is in a container.";
  if (uses->consumers.count < uses->producers.count &&
      is_given_to_callbacks_caller(value->function->draft, object))
    return "A callback may hand such an object over to the library.";
  foreach (Value, consumer, uses->consumers) {
    if (is_added(consumer) && next_to(consumer, -1)->target == object)
      return "Such objects form a tree, and a parent may free its children.";
    const Value *flag = next_to(consumer, 1);
    bool frees = flag && !flag->target &&
                 (strstr(flag->name.joined, "free") || strstr(flag->name.joined, "close"));
    const char *transfer = gtk_annotation(consumer, "transfer");
    if ((frees || find_saying(&consumer->sentences, "takes ownership|take ownership") ||
         (transfer && equal(transfer, "full"))) &&
        !has_word(consumer, "destroys"))
      return "Another function may take such an object over, and free it.";
    if (consumer->position == 1 && name_has(&consumer->function->name, "init") &&
        name_has(&value->function->name, "alloc"))
      return "The object may not be fit to free until it is initialised.";
  }
  return NULL;
}

const Sentence *says_it_frees_children(const Value *parent, const Type *child) {
  Name name = read_name(child->decl.c_name);
  const char *phrases = format("everything in it|all its children|associated %ss|all ~ %ss",
                               last_word(&name), last_word(&name));
  foreach (Function, destructor,
           lifetime_of(parent->function->draft, parent->target)->destructors) {
    const Sentence *first = list_at(&destructor->comment.body, 0);
    if (first && says(first, phrases) && !says(first, NEGATIONS)) return first;
  }
  return NULL;
}

static bool can_hold(const Value *parameter, const Type *object) {
  if (!parameter->target || parameter->is_const || parameter->target == object) return false;
  foreach (Decl, field, parameter->target->members)
    if (field->role == ROLE_FIELD && pointee(type_of(field)) == object) return true;
  return false;
}

bool may_have_parent(const Value *value, const Type *object) {
  foreach (Value, parameter, value->function->parameters)
    if (can_hold(parameter, object)) return true;
  if (takes(value->function, object) && !find_verb(&value->function->name, "dup duplicate clone"))
    return true;
  foreach (Value, producer, lifetime_of(value->function->draft, object)->producers) {
    const Value *source = first_object(producer->function);
    if (source && source->target != object && !is_creator(producer->function) &&
        !has_or_may_have(producer, "owned") && takes(value->function, source->target))
      return true;
  }
  return false;
}

bool is_named_after_another(const Value *source, const Type *object) {
  const Draft *draft = source->function->draft;
  const char *name = object->decl.c_name;
  foreach (Type, type, draft->module->named_types) {
    const char *other = type->decl.c_name;
    if (type != object && lifetime_of(draft, type)->destructors.count && starts_with(name, other) &&
        starts_word(name, strlen(other)) && strlen(other) > strlen(draft->prefix) &&
        !starts_with(source->target->decl.c_name, other))
      return true;
  }
  return false;
}

static bool removes_by_key(const Value *container) {
  const Function *function = container->function;
  if (container->position != 1 || function->parameters.count < 2 ||
      !name_has(&function->name, "remove drop erase"))
    return false;
  return !object_behind(parameter_at(function, 2));
}

Reason why_it_may_end_sooner(const Value *value, const Value *lender) {
  const Function *function = value->function;
  const Sentence *stated =
      function->result.evidence->shares_comment
          ? NULL
          : find_saying(&function->comment.body, "invalidated|becomes invalid|until the next");
  if (stated) return doubtful("It may end before the object that it comes from.", stated->text);
  bool is_looked_up = function->parameters.count > (value->position ? 2U : 1U);
  foreach (Value, consumer, lifetime_of(function->draft, lender->target)->consumers)
    if (is_looked_up && removes_by_key(consumer))
      return doubtful("It may be an element that another function removes.", NULL);
  return (Reason){0};
}
