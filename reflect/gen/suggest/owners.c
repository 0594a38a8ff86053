/* Findings for who frees what a function gives. A wrong `owned` frees twice, so that word needs the
   header's say, or a plain pair of functions that nothing else has a part in. */
#include "reflect/gen/suggest/owners.h"

static void propose_borrowed(Value *value, const List *lenders, Reason reason) {
  List names = {0};
  foreach (Value, lender, *lenders) list_add(&names, format("#%zu", lender->position));
  if (!propose(value, format("borrowed(%s)", join(&names, ", ")), reason) || reason.is_doubtful)
    return;
  foreach (Value, lender, *lenders)
    lifetime_of(value->function->draft, lender->target)->lends = true;
}

static bool is_ever_passed_in(const Lifetime *uses) {
  foreach (Value, consumer, uses->consumers)
    if (consumer->position > 1 && !consumer->is_const && name_has(&consumer->function->name, "set"))
      return true;
  return false;
}

/* `unowned` promises that Albedo learns when the object ends, which takes a function that
   `destroys` it. */
static void propose_unowned(Value *value, Reason reason) {
  const Lifetime *uses = lifetime_of(value->function->draft, object_of(given_pointer(value)));
  if (value->position || !(uses->destructors.count || is_ever_passed_in(uses)))
    reason = doubtful("C owns it, but may end it without Albedo's knowing.", reason.quote);
  propose(value, "unowned", reason);
}

/* What the caller does not own is borrowed from the object that it came from, if there is one. */
static void propose_not_owned(Value *value, const Value *lender, Reason reason) {
  if (!lender) {
    propose_unowned(value, reason);
    return;
  }
  List lenders = {0};
  list_add(&lenders, lender);
  Reason doubt = why_it_may_end_sooner(value, lender);
  propose_borrowed(value, &lenders, doubt.text && !reason.is_doubtful ? doubt : reason);
}

static void propose_owned(Value *value, const Type *target, const char *release, Reason reason) {
  bool is_object = target->kind == ALB_KIND_OPAQUE || is_record(target);
  const Function *destructor =
      is_object && !release ? destructor_for(value, lifetime_of(value->function->draft, target))
                            : NULL;
  if (destructor) release = destructor->decl->c_name;
  const List *general = &value->function->draft->general_frees;
  if (!release && !is_object && general->count == 1) {
    release = ((const Function *)general->items[0])->decl->c_name;
    if (target->kind != ALB_KIND_CHAR)
      reason = doubtful("The caller frees it, but perhaps with another function.", reason.quote);
  }
  if (!release) return;
  const char *risk = is_object ? risk_in_collecting(value, target) : NULL;
  if (risk) reason = doubtful(risk, NULL);
  propose(value, format("owned(%s)", release), reason);
}

static bool can_be_emptied(const Value *parent) {
  foreach (Value, consumer, lifetime_of(parent->function->draft, parent->target)->consumers)
    if (why_it_empties(consumer).text && !why_it_empties(consumer).is_doubtful) return true;
  return false;
}

static bool draft_child(Value *value, const Type *object) {
  const Sentence *stated = NULL;
  List parents = {0};
  foreach (Value, parent, value->function->parameters) {
    if (!object_behind(parent) || parent->is_const) continue;
    const Sentence *found = says_it_frees_children(parent, object);
    if (found || (stated && can_be_emptied(parent))) list_add(&parents, parent);
    if (found) stated = found;
  }
  if (stated)
    propose_borrowed(value, &parents, sure("Its parent's destructor frees it too.", stated->text));
  return stated;
}

static size_t count_given_objects(const Function *function) {
  size_t count = 0;
  foreach (Value, parameter, function->parameters)
    count += given_pointer(parameter) && object_of(parameter->target);
  return count;
}

static void draft_created(Value *value, const Type *object) {
  if (draft_child(value, object)) return;
  Reason reason = sure("One function makes the object, and another frees it.", NULL);
  const Sentence *shared = find_saying(&value->function->comment.body,
                                       "return ... static|returns ... static|returns ~ existing");
  if (may_have_parent(value, object))
    reason = doubtful("The object that it is made from may free it too.", NULL);
  else if (count_given_objects(value->function) > 1)
    reason = doubtful("Of objects that are made together, one may need the other.", NULL);
  else if (shared)
    reason = doubtful("The function may also give an object that is not new.", shared->text);
  propose_owned(value, object, NULL, reason);
}

static bool has_own_destructor_field(const Type *object) {
  foreach (Decl, field, object->members)
    if (is_one_of(field->c_name, "free destroy release close")) return true;
  return false;
}

static bool is_getter(const Function *function) {
  const Sentence *first = list_at(&function->comment.body, 0);
  return name_has(&function->name, "get find owner parent next first last current peek") ||
         (first && !function->result.evidence->shares_comment &&
          (starts_with(first->plain, " get the ") || starts_with(first->plain, " return the ")));
}

static void draft_found(Value *value, const Type *object, bool is_const) {
  const Function *function = value->function;
  const Value *source = first_object(function);
  const Lifetime *uses = lifetime_of(value->function->draft, object);
  bool is_freeable = may_be_freed(uses) || has_own_destructor_field(object);
  bool is_part = is_const || (!is_freeable && !function->draft->general_frees.count);
  if (name_has(&value->name, "error err")) return;
  if (source && is_part && is_named_after_another(source, object))
    propose_not_owned(value, source, doubtful("It may be part of another object than this.", NULL));
  else if (source && is_part && !is_ever_passed_in(uses) && !takes(function, object))
    propose_not_owned(
        value, source,
        sure("The caller cannot free it, so it is part of what it comes from.", NULL));
  else if (source && value->position && name_has(&function->name, "next peek current"))
    propose_not_owned(value, source, sure("An iterator lends each item.", NULL));
  else if (source && source->target != object && !name_has(&function->name, "owner") &&
           (value->position || is_made_from(function->draft, object, source->target)))
    propose_not_owned(value, source,
                      doubtful("It may end with the object that it comes from.", NULL));
  else if (is_getter(function) && (is_freeable || is_ever_passed_in(uses)))
    propose_not_owned(value, NULL, sure("A getter gives an object that exists already.", NULL));
}

static bool returns_its_argument(const Value *value, const Type *object) {
  return !value->position && takes(value->function, object) &&
         name_has(&value->function->name, "init add insert clear reset");
}

static bool says_it_is_new(const Value *value) {
  return find_saying(&value->sentences, "a new|the new|newly");
}

/* How the comments divide over who frees what comes back by a `T **`. */
typedef struct Tally {
  size_t caller, library;
} Tally;

static void draft_stated_owner(Value *value, const Type *pointer, Tally *tally) {
  const Type *target = pointee(pointer), *object = object_of(pointer);
  bool is_const = resolve(pointer->target).is_const;
  Statement statement = statement_about(value, target);
  if (value->position && object && !is_const) {
    tally->caller += statement.owner == SAYS_CALLER;
    tally->library += statement.owner == SAYS_LIBRARY;
  }
  if (statement.owner == SAYS_CALLER && (!is_const || statement.release)) {
    if (!(value->position && is_const))
      propose_owned(value, target, statement.release, statement.reason);
  } else if (statement.owner == SAYS_LIBRARY && object) {
    const Value *source = first_object(value->function);
    bool is_parent = source && is_made_from(value->function->draft, source->target, object);
    propose_not_owned(value, is_parent ? NULL : source, statement.reason);
  }
}

static void draft_conventional_owner(Value *value, const Type *pointer, Tally *tally) {
  enum { MIN_STATED = 5, MIN_RATIO = 9 };
  const Type *object = object_of(pointer);
  if (!object || has_or_may_have(value, "owned borrowed unowned len")) return;
  if (statement_about(value, object).owner || find_saying(&value->sentences, "array of")) return;
  bool is_const = resolve(pointer->target).is_const;
  bool is_customary = value->position && !is_const && tally->caller >= MIN_STATED &&
                      tally->caller >= MIN_RATIO * tally->library &&
                      lifetime_of(value->function->draft, object)->destructors.count;
  if (returns_its_argument(value, object))
    propose(value, "unowned", sure("The function returns the object that it is given.", NULL));
  else if (is_customary)
    propose_owned(
        value, object, NULL,
        sure("Where the comments say who frees what a T ** gives, it is the caller.", NULL));
  else if (!is_const && (is_creator(value->function) || says_it_is_new(value)))
    draft_created(value, object);
  else if (!is_creator(value->function) ||
           (is_const && !find_verb(&value->function->name, "create alloc open load make dup")))
    draft_found(value, object, is_const);
}

static void for_each_given(Draft *draft, void (*visit)(Value *, const Type *, Tally *),
                           Tally *tally) {
  foreach (Function, function, draft->functions) {
    if (given_pointer(&function->result)) visit(&function->result, function->result.type, tally);
    foreach (Value, parameter, function->parameters)
      if (given_pointer(parameter) && has_word(parameter, "out"))
        visit(parameter, parameter->target, tally);
  }
}

static void note_collected(Value *value, const Type *pointer, Tally *tally) {
  (void)tally;
  if (object_of(pointer) && has_word(value, "owned"))
    lifetime_of(value->function->draft, object_of(pointer))->is_collected = true;
}

void draft_owners(Draft *draft) {
  Tally tally = {0};
  for_each_given(draft, draft_stated_owner, &tally);
  for_each_given(draft, draft_conventional_owner, &tally);
  for_each_given(draft, note_collected, &tally);
  foreach (Function, function, draft->functions) {
    Value *first = parameter_at(function, 1);
    if (first && object_behind(first) &&
        lifetime_of(first->function->draft, first->target)->lends && why_it_empties(first).text)
      propose(first, "clears", why_it_empties(first));
  }
}
