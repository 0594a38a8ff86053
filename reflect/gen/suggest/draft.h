/* What the parts of `--suggest` share: the module's functions with their evidence, and the findings
   that become rules. */
#ifndef GEN_DRAFT_H
#define GEN_DRAFT_H

#include "reflect/gen/model/words.h"
#include "reflect/gen/parse/evidence.h"
#include "reflect/gen/suggest/language.h"

typedef struct Function Function;
typedef struct Draft Draft;

/* A parameter or a result. */
typedef struct Value {
  Function *function;
  const Decl *decl; /* of a result: the function */
  size_t position;  /* from 1; 0 for the result */
  Name name;        /* a nameless parameter takes it from a comment of one word */
  Ref written;
  const Type *type;
  const Type *target; /* NULL unless it is a pointer */
  bool is_const;      /* of the target */
  const Evidence *evidence;
  const char *text; /* what the comments say of it alone */
  List sentences;   /* the same */
  List findings;
} Value;

/* A function, or the type of a callback. */
struct Function {
  Draft *draft;
  const Decl *decl;    /* of a callback: its typedef, or the parameter where it is written */
  const char *subject; /* as a rule names it */
  const Type *signature;
  Name name;
  Comment comment;
  Value result;
  List parameters; /* of Value */
};

/* Why a rule is drafted. Rules for one reason stand together in the file. */
typedef struct Reason {
  const char *text;
  const char *quote; /* from the header, or NULL */
  bool is_doubtful;
} Reason;

/* Words for one declaration. */
typedef struct Finding {
  const char *verb;    /* of the rule: "params", "functions", "fields" or "types" */
  const char *subject; /* the function or type */
  const List *members; /* its parameters or fields, if the words go on one of those */
  size_t position;     /* of that one, from 1 */
  const char *words;
  Reason reason;
  bool is_merged; /* into another */
} Finding;

/* What the functions show of a struct or an opaque type. */
typedef struct Lifetime {
  List destructors; /* of Function */
  List producers;   /* the Values that give one */
  List consumers;   /* the parameters that take one */
  bool is_collected;
  bool lends;
} Lifetime;

struct Draft {
  const Module *module;
  Map evidence;
  List functions, callbacks; /* of Function */
  Map by_name;
  const char *prefix;  /* the word that starts most of the functions' names, or "" */
  List general_frees;  /* the Functions like C's `free` */
  Lifetime *lifetimes; /* by type id */
  List findings;
};

/* ---- draft.c ---- */

Draft *new_draft(const Module *module, Map evidence);

/* It is "" where only an earlier rule's #2 has named the parameter. */
const char *declared_name(const Decl *member, size_t position);

Value *parameter_at(const Function *function, size_t position); /* or NULL */
Value *next_to(const Value *parameter, int step);               /* or NULL */
const char *reference_to(const Value *parameter);               /* "name" or "#2" */
const Mark *find_mark(const Evidence *evidence, const char *spaced_names);

/* The struct or opaque type that it points to, or NULL. */
const Type *object_behind(const Value *value);
bool is_bytes(const Type *type); /* void, or an integer of one byte */
bool is_number(const Type *type);
bool can_have_length(const Value *value);
bool can_be_output(const Value *parameter);

bool has_annotation(const Decl *decl, const char *spaced_names);

/* Whether it has one of these words, already or by a finding that is not doubtful. */
bool has_word(const Value *value, const char *spaced_names);
bool has_or_may_have(const Value *value, const char *spaced_names);

Reason sure(const char *text, const char *quote);
Reason doubtful(const char *text, const char *quote);

/* The first finding of a kind stands: this drops one that would repeat or contradict a word, and
   tells whether it was kept. */
bool propose(Value *value, const char *words, Reason reason);
void add_finding(Draft *draft, Finding finding);

/* ---- The sources of findings, in the order in which they run ---- */

void draft_stated(Function *function);    /* stated.c */
void draft_callbacks(Function *function); /* callbacks.c */
void draft_destructors(Draft *draft);     /* destructors.c */
void draft_arrays(Function *function);    /* arrays.c */
void draft_outputs(Function *function);   /* outputs.c */
void draft_owners(Draft *draft);          /* owners.c */
void draft_kept(Function *function);      /* kept.c */
void draft_nullable(Function *function);  /* nullable.c */
void draft_by_value(Draft *draft);        /* by_value.c */
void draft_fields(Draft *draft);          /* fields.c */

/* In a callback, only the lengths of what C passes are drafted. */
void draft_callback_arrays(Function *callback); /* arrays.c */

/* ---- stated.c ---- */

/* What follows `name` in gtk-doc's `(name ...)`, or NULL. */
const char *gtk_annotation(const Value *value, const char *name);

/* The expression in a `counted_by` or the like that fits this pointer's elements, or NULL. */
const Mark *counting_mark(const Evidence *evidence, const Type *element);

/* ---- destructors.c ---- */

Lifetime *lifetime_of(const Draft *draft, const Type *object);
const char *type_names(Ref written); /* joined in lower case, with its typedefs' */
bool is_creator(const Function *function);
bool may_be_freed(const Lifetime *lifetime); /* by any function, destructor or not */
bool ends_objects(const Function *function); /* by its name */

/* The pointer type that a result or a `T **` gives, or NULL. */
const Type *given_pointer(const Value *value);

/* The function that frees what the value gives, or NULL if none or several fit. */
const Function *destructor_for(const Value *value, const Lifetime *lifetime);

/* `world_free` names the world that it takes, but `world_free_bodies` does not. */
bool names_its_parameter(const Value *only, const Lifetime *lifetime);

/* Why the function of this one parameter seems to end what that holds; or no `text`. */
Reason why_it_empties(const Value *only);

/* ---- kept.c ---- */

/* Why C seems to keep the function's buffer after the call; its `text` is NULL if it does not. */
Reason why_buffer_is_kept(const Function *function);

/* ---- patterns.c ---- */

/* Patterns that match all of `names`, and none of `others`. */
const char *patterns_for(const List *names, const List *others);

/* ---- group.c ---- */

/* A rule's patterns may take 16 KiB, with the spaces that wrapping adds. */
enum { MAX_PATTERN_BYTES = 12000 };

typedef struct DraftRule {
  const Finding *first; /* it has the rule's verb and reason */
  const char *patterns, *words;
  const char *members; /* the Lua that chooses parameters or fields, or NULL */
} DraftRule;

/* The DraftRules for the sure findings or for the doubtful ones, in order of their reasons. */
List group_findings(const Draft *draft, bool are_doubtful);

/* ---- captures.c ---- */

List merge_by_captures(const List *rules, const char *prefix);

/* ---- write.c ---- */

const char *rules_text(const Module *module, const List *rules, const List *doubtful_rules);

#endif
