/* Findings for who frees what a function gives. A wrong `owned` frees twice, so that word needs the
   header's say, or a plain pair of functions that nothing else has a part in. */
#include <string.h>

#include "reflect/gen/suggest/draft.h"

static const char obliges[] =
    "must ~ free|should ~ free|must be ~ freed|should be ~ freed|has to be freed|needs to be freed|"
    "must be ~ released|should be released|must be closed|should be closed|must ~ close|"
    "responsible for ... freeing|owned by ~ caller|owned by ~ user|caller owns|caller frees";
static const char forbids[] =
    "not ~ free|not be ~ freed|dont ~ free|never ~ free|not ~ release|not be deallocated|"
    "not necessary to free|owned by|owned internally|valid until|will be freed when|freed "
    "internally";
static const char negations[] = "not|never|dont|no need";

static const char *name_of_function(const Function *function) { return function->decl->c_name; }

/* The sentences that may speak of the value. Those of a shared comment must name it. */
static List sentences_about(const Value *value) {
  const Function *function = value->function;
  List sentences = {0};
  list_extend(&sentences, &value->sentences);
  const char *name = lower_case(value->position ? value->decl->c_name : function->decl->c_name);
  foreach (Sentence, sentence, function->comment.body)
    if (!function->result.evidence->shares_comment || (*name && says(sentence, name)))
      list_add(&sentences, sentence);
  if (value->position && !function->result.target)
    list_extend(&sentences, &function->result.sentences);
  return sentences;
}

static bool can_free(const Function *function, const Type *target) {
  const Value *only =
      function && function->parameters.count == 1 ? parameter_at(function, 1) : NULL;
  if (!only || !only->target) return false;
  return only->target->kind == ALB_KIND_VOID ||
         equal(spell_c(only->target->decl.type, ""), spell_c(target->decl.type, ""));
}

/* The function that the sentence tells the caller to free such a target with, or NULL. */
static const char *named_release(const Value *value, const Sentence *sentence, const Type *target) {
  for (const char *at = sentence->text; *at; at += identifier_length(at) + !identifier_length(at)) {
    const char *name = slice(at, identifier_length(at)), *plain = lower_case(name);
    if (is_one_of(plain, "not never don no instead")) break;
    const Function *named = map_get(&value->function->draft->by_name, name);
    bool is_release = named ? can_free(named, target) && !named->result.target &&
                                  has_word(parameter_at(named, 1), "destroys")
                            : starts_with(at, "free()");
    if (is_release &&
        (says(sentence, obliges) ||
         says(sentence, format("call %s|invoke %s|use %s|using %s|with %s|by calling "
                               "%s|%s must be called|%s when done",
                               plain, plain, plain, plain, plain, plain, plain, plain))))
      return name;
  }
  return NULL;
}

typedef struct Statement {
  enum { SAYS_NOTHING, SAYS_CALLER, SAYS_LIBRARY } owner;
  const char *release; /* or NULL */
  Reason reason;
} Statement;

static Statement formal_statement(const Value *value, const Type *target) {
  const char *transfer = gtk_annotation(value, "transfer");
  if (transfer && is_one_of(transfer, "full none"))
    return (Statement){equal(transfer, "full") ? SAYS_CALLER : SAYS_LIBRARY, NULL,
                       sure("A gtk-doc annotation says so.", format("(transfer %s)", transfer))};
  Statement statement = {0};
  foreach (Mark, mark, value->evidence->marks) {
    if (value->position || !is_one_of(mark->name, "malloc ownership_returns")) continue;
    const char *name = equal(mark->name, "malloc") ? list_at(&mark->arguments, 0) : NULL;
    if (name && equal(name, "__builtin_free")) name = "free";
    if (!statement.release)
      statement = (Statement){SAYS_CALLER, NULL, sure("An attribute says so.", mark->text)};
    if (name && !statement.release &&
        (equal(name, "free") || can_free(map_get(&value->function->draft->by_name, name), target)))
      statement.release = name;
  }
  return statement;
}

static Statement statement_about(const Value *value, const Type *target) {
  static const char by_comment[] = "The comment says that the caller frees it.";
  Statement formal = formal_statement(value, target);
  if (formal.release || formal.owner == SAYS_LIBRARY) return formal;
  List sentences = sentences_about(value);
  foreach (Sentence, sentence, sentences) {
    const char *release = named_release(value, sentence, target);
    if (release) return (Statement){SAYS_CALLER, release, sure(by_comment, sentence->text)};
  }
  if (formal.owner) return formal;
  /* A shared comment may name the type's destructor without naming what gives the object. */
  foreach (Sentence, sentence, value->function->comment.body) {
    bool is_new = value->position || is_creator(value->function);
    const char *release =
        is_new && says(sentence, "responsible for") ? named_release(value, sentence, target) : NULL;
    if (release && object_of(target))
      return (Statement){SAYS_CALLER, release, sure(by_comment, sentence->text)};
  }
  foreach (Sentence, sentence, sentences) {
    if (says(sentence, obliges) && !says(sentence, negations))
      return (Statement){SAYS_CALLER, NULL, sure(by_comment, sentence->text)};
    if (says(sentence, forbids) && !is_creator(value->function))
      return (Statement){SAYS_LIBRARY, NULL,
                         sure("The comment says that the caller does not own it.", sentence->text)};
  }
  return formal;
}

static Lifetime *lifetime(const Value *value, const Type *object) {
  return lifetime_of(value->function->draft, object);
}

/* The first object that the script passes, or NULL. */
static const Value *first_object(const Function *function) {
  foreach (Value, parameter, function->parameters)
    if (object_behind(parameter) && !has_or_may_have(parameter, "out len destroys"))
      return parameter;
  return NULL;
}

static void propose_borrowed(Value *value, const List *lenders, Reason reason) {
  List names = {0};
  foreach (Value, lender, *lenders) list_add(&names, format("#%zu", lender->position));
  if (!propose(value, format("borrowed(%s)", join(&names, ", ")), reason) || reason.is_doubtful)
    return;
  foreach (Value, lender, *lenders) lifetime(value, lender->target)->lends = true;
}

/* What the caller does not own is borrowed from the object that it came from, if there is one. */
static void propose_not_owned(Value *value, const Value *lender, Reason reason) {
  List lenders = {0};
  if (lender) list_add(&lenders, lender);
  if (lender)
    propose_borrowed(value, &lenders, reason);
  else if (!value->position)
    propose(value, "unowned", reason);
}

static bool takes(const Function *function, const Type *object) {
  foreach (Value, parameter, function->parameters)
    if (parameter->target == object && !parameter->is_const) return true;
  return false;
}

/* The type of the container that functions add such objects to and remove them from, or NULL. */
static const Type *container_of(const Lifetime *uses) {
  const Type *added = NULL;
  bool is_removed = false;
  foreach (Value, consumer, uses->consumers) {
    if (consumer->position != 2 || consumer->is_const) continue;
    if (name_has(&consumer->function->name, "add insert attach append push"))
      added = object_behind(next_to(consumer, -1));
    is_removed |= name_has(&consumer->function->name, "remove detach");
  }
  return is_removed ? added : NULL;
}

static bool is_made_from(const Draft *draft, const Type *child, const Type *parent) {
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

/* Why C might free such an object, or use it after the collector has freed it; or NULL. */
static const char *risk_in_collecting(const Value *value, const Type *object) {
  const Lifetime *uses = lifetime(value, object);
  if (container_of(uses)) return "The collector could free it while it is in a container.";
  if (uses->consumers.count < uses->producers.count &&
      is_given_to_callbacks_caller(value->function->draft, object))
    return "A callback may hand such an object over to the library.";
  foreach (Value, consumer, uses->consumers) {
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

static void propose_owned(Value *value, const Type *target, const char *release, Reason reason) {
  bool is_object = target->kind == ALB_KIND_OPAQUE || is_record(target);
  const Function *destructor =
      is_object && !release ? destructor_for(value, lifetime(value, target)) : NULL;
  if (destructor) release = name_of_function(destructor);
  const List *general = &value->function->draft->general_frees;
  if (!release && !is_object && general->count == 1) {
    release = name_of_function(general->items[0]);
    if (target->kind != ALB_KIND_CHAR)
      reason = doubtful("The caller frees it, but perhaps with another function.", reason.quote);
  }
  if (!release) return;
  const char *risk = is_object ? risk_in_collecting(value, target) : NULL;
  if (risk) reason = doubtful(risk, NULL);
  propose(value, format("owned(%s)", release), reason);
}

/* The sentence in which the parent's destructor says that it frees such children too, or NULL. */
static const Sentence *says_it_frees_children(const Value *parent, const Type *child) {
  Name name = read_name(child->decl.c_name);
  const char *phrases = format("everything in it|all its children|associated %ss|all ~ %ss",
                               last_word(&name), last_word(&name));
  foreach (Function, destructor, lifetime(parent, parent->target)->destructors) {
    const Sentence *first = list_at(&destructor->comment.body, 0);
    if (first && says(first, phrases) && !says(first, negations)) return first;
  }
  return NULL;
}

static bool can_be_emptied(const Value *parent) {
  foreach (Value, consumer, lifetime(parent, parent->target)->consumers)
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

/* A parent that can give such an object back knows of it, and so may free it. */
static bool may_have_parent(const Value *value, const Type *object) {
  if (takes(value->function, object) && !find_verb(&value->function->name, "dup duplicate clone"))
    return true;
  foreach (Value, producer, lifetime(value, object)->producers) {
    const Value *source = first_object(producer->function);
    if (source && source->target != object && !is_creator(producer->function) &&
        !has_or_may_have(producer, "owned") && takes(value->function, source->target))
      return true;
  }
  return false;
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

static bool is_ever_passed_in(const Lifetime *uses) {
  foreach (Value, consumer, uses->consumers)
    if (consumer->position > 1 && !consumer->is_const && name_has(&consumer->function->name, "set"))
      return true;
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
  const Lifetime *uses = lifetime(value, object);
  bool is_freeable = may_be_freed(uses) || has_own_destructor_field(object);
  bool is_part = is_const || (!is_freeable && !function->draft->general_frees.count);
  if (name_has(&value->name, "error err")) return;
  if (source && is_part && !is_ever_passed_in(uses) && !takes(function, object))
    propose_not_owned(value, source,
                      sure("The caller cannot free it, so it is part of the "
                           "object that it comes from.",
                           NULL));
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
                      lifetime(value, object)->destructors.count;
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
    lifetime(value, object_of(pointer))->is_collected = true;
}

void draft_owners(Draft *draft) {
  Tally tally = {0};
  for_each_given(draft, draft_stated_owner, &tally);
  for_each_given(draft, draft_conventional_owner, &tally);
  for_each_given(draft, note_collected, &tally);
  foreach (Function, function, draft->functions) {
    Value *first = parameter_at(function, 1);
    if (first && object_behind(first) && lifetime(first, first->target)->lends &&
        why_it_empties(first).text)
      propose(first, "clears", why_it_empties(first));
  }
}
