/* A rule, and the patterns by which it selects. */
#ifndef GEN_RULE_H
#define GEN_RULE_H

#include "reflect/gen/rules/rules.h"

enum { MAX_CAPTURES = 9 };

/* What each * and {a,b} of a name matched. */
typedef struct Captures {
  struct {
    const char *start;
    size_t length;
  } at[MAX_CAPTURES];
  size_t count;
} Captures;

/* "names: types". Either part may be absent, and then lets everything pass. */
typedef struct Selector {
  List names, types;
} Selector;

typedef enum RuleKind {
  RULE_FUNCTIONS,
  RULE_PARAMS,
  RULE_FIELDS,
  RULE_TYPES,
  RULE_CONSTANTS,
  RULE_GLOBALS,
  RULE_METHODS,
  RULE_STRIP,
  RULE_SNAKE_CASE,
  RULE_MACRO,
  RULE_INSTANTIATE,
  RULE_COUNTED
} RuleKind;

typedef struct Rule {
  RuleKind kind;
  Place place;
  Selector subjects;
  Selector members;   /* of `params` and `fields` */
  long long position; /* of a parameter, in place of `members`: from 1, or back from -1 */
  const char *words;
  const char *macro, *signature; /* of `macro` */
  const char *instance;          /* of `instantiate`; of `counted`, the template */
  bool is_used;                  /* of `counted` */
} Rule;

/* Each gives what is wrong with the text, or NULL. */
const char *read_names(Selector *selector, const char *text);
const char *read_types(Selector *selector, const char *text);

/* The first of `stops` that is outside <> and (), and no part of `::` or of an operator's name; or
   the end of the text. */
const char *find_outside(const char *text, const char *stops);

/* `captures` may be NULL, and so may `decl`, which tells overloads apart. The type of a function is
   that of its result. */
bool selects_name(const Selector *selector, const char *name, const Decl *decl, Captures *captures);
bool has_exact_name(const Selector *selector, const char *name);
bool selects_type(const Selector *selector, const Decl *decl);

/* Records that the rule took effect on what was selected. */
void credit_name(const Selector *selector, const char *name, const Decl *decl);
void credit_type(const Selector *selector, const Decl *decl);

/* Each complains of the parts that have no credit, and tells whether there are any. `names` are
   all that were on offer, and `what` is their kind. */
bool report_idle_names(const Selector *selector, const List *names, const char *what, Place place);
bool report_idle_overloads(const Selector *selector, const List *functions, Place place);
bool report_idle_types(const Selector *selector, const Module *module, Place place);

#endif
