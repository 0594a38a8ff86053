/* Checks a `len` that is arithmetic, and rewrites it for the registry. Fields and parameters get
   their names in the module. Named constants become $1 and $2, which the compiler works out. */
#include <string.h>

#include "reflect/gen/model/check.h"
#include "reflect/gen/model/cxx.h"

enum { MAX_TERMS = 31 };

typedef struct Formula {
  Word *word;
  const Type *owner;
  const Decl *counted;
  const char *at;
  Text text;
  size_t terms, constants;
} Formula;

static bool take(Formula *in, const char *token) {
  in->at += strspn(in->at, " ");
  if (!starts_with(in->at, token)) return false;
  in->at += strlen(token);
  return true;
}

/* A name or a number. */
static size_t token_length(const char *at) {
  size_t length = qualified_length(at);
  while (at[length] == '_' || identifier_length(at + length) || strspn(at + length, "0123456789"))
    length++;
  return length;
}

bool mentions_sibling(const char *text, const Type *owner) {
  for (const char *at = text; *at; at += token_length(at) ? token_length(at) : 1)
    if (identifier_length(at) && find_sibling(owner, slice(at, qualified_length(at)))) return true;
  return false;
}

/* What follows a name or a number, and the parentheses after it, if any. */
static const char *end_of_operand(const char *at) {
  at += token_length(at);
  const char *group = at + strspn(at, " ");
  for (int depth = 0; *group == '(' || (depth && *group); at = ++group) {
    depth += (*group == '(') - (*group == ')');
    if (!depth) return group + 1;
  }
  return at;
}

static const char *read_constant(Formula *in, const char *source) {
  in->at += strlen(source);
  bool is_decimal = !source[strspn(source, "0123456789")] && (*source != '0' || !source[1]);
  if (is_decimal && strlen(source) < 10) {
    text_add(&in->text, "%s", source);
    return NULL;
  }
  if (in->constants == COUNT_OF(in->word->numbers))
    return "it has more than two named constants: put parentheses around some";
  in->word->numbers[in->constants++] = source;
  text_add(&in->text, "$%zu", in->constants);
  return NULL;
}

static Decl *take_member(Formula *in, const Type *owner) {
  in->at += strspn(in->at, " ");
  const char *name = slice(in->at, identifier_length(in->at));
  in->at += strlen(name);
  return *name && owner ? find_sibling(owner, name) : NULL;
}

static const char *read_sibling(Formula *in) {
  Decl *sibling = take_member(in, in->owner);
  if (!sibling || sibling == in->counted) return "it may use only the others beside it";
  const Type *type = type_of(sibling);
  bool is_pointer = sibling->role == ROLE_PARAMETER && pointee(type);
  if (is_pointer) type = pointee(type);
  text_add(&in->text, "%s", sibling->name);
  if (take(in, ".") || take(in, "->")) {
    const Decl *member = take_member(in, is_record(type) ? type : NULL);
    if (!member) return format("%s has no such field", sibling->c_name);
    text_add(&in->text, ".%s", member->name);
    type = type_of(member);
  } else if (is_pointer && !is_output(sibling)) {
    return format("%s is a pointer with no 'out' or 'inout'", sibling->c_name);
  }
  sibling->is_operand = true;
  list_add(&in->word->operands, sibling);
  return is_integer(type) && !is_handle(type) ? NULL : "it may use only integers";
}

static const char *read_sum(Formula *in);

static const char *read_operand(Formula *in) {
  in->at += strspn(in->at, " ");
  const char *source = slice(in->at, (size_t)(end_of_operand(in->at) - in->at));
  if (!*source) return "a number or a name is missing";
  if (++in->terms > MAX_TERMS) return format("it has more than %d terms", MAX_TERMS);
  if (!mentions_sibling(source, in->owner)) return read_constant(in, source);
  if (!take(in, "(")) return read_sibling(in);
  text_add(&in->text, "(");
  const char *problem = read_sum(in);
  text_add(&in->text, ")");
  return problem || take(in, ")") ? problem : "it may use only + - * / and parentheses";
}

/* The registry knows which operator binds first. */
static const char *read_sum(Formula *in) {
  for (;; in->terms++) {
    const char *problem = read_operand(in);
    in->at += strspn(in->at, " ");
    if (problem || !*in->at || !strchr("+-*/", *in->at)) return problem;
    text_add(&in->text, " %c ", *in->at++);
  }
}

/* In `n * 3`, the count of the elements gives `n`. */
static bool is_multiple(const Formula *in) {
  const char *text = text_string(&in->text), *star = strchr(text, '*');
  const Decl *only = in->word->operands.count == 1 ? in->word->operands.items[0] : NULL;
  return only && is_integer(type_of(only)) && star && star == strrchr(text, '*') &&
         !strpbrk(text, "+-/");
}

void check_formula(Checker *checker, Word *word, const Type *owner, const Decl *counted) {
  Formula in = {word, owner, counted, word->argument, {0}, 0, 0};
  word->numbers[0] = NULL;
  const char *problem = read_sum(&in);
  if (!problem && *in.at) problem = "it may use only + - * / and parentheses";
  if (problem) {
    error_at(word->place, "len(%s): %s", word->argument, problem);
    return;
  }
  word->text = text_string(&in.text);
  word->sibling = is_multiple(&in) ? word->operands.items[0] : NULL;
  if (in.constants) list_add(&checker->module->numeric, word);
}
