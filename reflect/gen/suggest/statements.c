/* What a header says of who frees the pointer that a function gives. */
#include <string.h>

#include "reflect/gen/suggest/owners.h"

static const char obliges[] =
    "must ~ free|should ~ free|must be ~ freed|should be ~ freed|has to be freed|needs to be freed|"
    "must be ~ released|should be released|must be closed|should be closed|must ~ close|"
    "responsible for ... freeing|owned by ~ caller|owned by ~ user|caller owns|caller frees";
static const char forbids[] =
    "do not ~ free|should not ~ free|must not ~ free|need not free|dont ~ free|never ~ free|"
    "do not ~ release|not be ~ freed|not be deallocated|not necessary to free|owned by|"
    "owned internally|is ~ valid until|are ~ valid until|will be valid until|will be freed when|"
    "freed internally";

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

static size_t count_given(const Function *function) {
  size_t count = given_pointer(&function->result) && !is_c_string(function->result.type);
  foreach (Value, parameter, function->parameters)
    count += given_pointer(parameter) && has_word(parameter, "out");
  return count;
}

static bool is_own_sentence(const Value *value, const Sentence *sentence) {
  foreach (Sentence, own, value->sentences)
    if (own == sentence) return true;
  return says(sentence, lower_case(value->decl->c_name));
}

/* A function like `free` takes any pointer, so the sentence may be about another one. */
static bool is_meant(const Value *value, const Sentence *sentence, const Type *target) {
  if (lifetime_of(value->function->draft, target)->destructors.count) return false;
  return is_own_sentence(value, sentence) ||
         (count_given(value->function) == 1 &&
          !(object_of(target) && says(sentence, "string|strings")));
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
    bool is_general =
        is_release && (!named || parameter_at(named, 1)->target->kind == ALB_KIND_VOID);
    if (is_release && (!is_general || is_meant(value, sentence, target)) &&
        (says(sentence, obliges) ||
         says(sentence, format("call %s|invoke %s|use %s|using %s|with %s|by calling "
                               "%s|%s must be called|%s when done",
                               plain, plain, plain, plain, plain, plain, plain, plain))))
      return name;
  }
  return NULL;
}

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

Statement statement_about(const Value *value, const Type *target) {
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
    if (says(sentence, obliges) && !says(sentence, NEGATIONS))
      return (Statement){SAYS_CALLER, NULL, sure(by_comment, sentence->text)};
    bool is_about_text = object_of(target) && says(sentence, "string|strings");
    if (says(sentence, forbids) && !is_about_text && !is_creator(value->function))
      return (Statement){SAYS_LIBRARY, NULL,
                         sure("The comment says that the caller does not own it.", sentence->text)};
  }
  return formal;
}
