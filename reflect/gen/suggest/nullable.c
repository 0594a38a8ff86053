/* Findings for parameters that take NULL. */
#include "reflect/gen/suggest/draft.h"

static bool is_nonnull(const Value *parameter) {
  const char *position = format("%zu", parameter->position);
  foreach (Mark, mark, parameter->function->result.evidence->marks) {
    if (!equal(mark->name, "nonnull")) continue;
    if (!mark->arguments.count) return true;
    foreach (const char, argument, mark->arguments)
      if (equal(argument, position)) return true;
  }
  return find_mark(parameter->evidence, "nonnull") != NULL;
}

static const Sentence *says_it_takes_null(const Value *parameter) {
  if (find_saying(&parameter->sentences, "not ~ null|cannot be null|cant be null|never ~ null|"
                                         "null terminated|unless|only if|null if|null when"))
    return NULL;
  return find_saying(&parameter->sentences, "may be null|can be null|or null|null for|null to|"
                                            "pass null|null is permitted|null is allowed");
}

static void draft_parameter(Value *parameter) {
  const Mark *stated = find_mark(parameter->evidence, "nullable");
  const Mark *others = find_mark(parameter->function->result.evidence, "nonnull");
  const Sentence *sentence = says_it_takes_null(parameter);
  if (stated)
    propose(parameter, "nullable", sure("An attribute says so.", stated->text));
  else if (sentence)
    propose(parameter, "nullable", sure("The comment says that it takes NULL.", sentence->text));
  else if (others)
    propose(parameter, "nullable",
            doubtful("An attribute refuses NULL for other parameters only.", others->text));
}

void draft_nullable(Function *function) {
  foreach (Value, parameter, function->parameters)
    if (parameter->target && !is_nonnull(parameter)) draft_parameter(parameter);
}
