/* What the checks of annotations share. Together they cover all that the registry checks, so that
   a mistake is reported at its line in the header and never at load time. */
#ifndef GEN_CHECK_H
#define GEN_CHECK_H

#include "reflect/gen/model/words.h"

typedef struct Checker {
  Module *module;
  Map functions;  /* by C name */
  Map destroyers; /* by a type's name: the List of functions that destroy just it */
  Map roles;      /* by "Type init", "Type get speed" and so on: the function that has it */
} Checker;

/* Complains that `word` needs something unless `holds`, and returns `holds`. */
static inline bool needs(bool holds, const Word *word, const char *what) {
  if (!holds) error_at(word->place, "'%s' needs %s", word->kind->name, what);
  return holds;
}

/* Checks what holds for any declaration: the place, repeats, and the words about numbers. */
void check_common(Checker *checker, Decl *decl, unsigned place);

/* A member by its name in the header, or else by the one that `name` gave it; or NULL. */
Decl *find_sibling(const Type *owner, const char *name);

/* The member of `owner`, other than `decl`, that the word names. It complains if there is none. */
Decl *link_sibling(Word *word, const Type *owner, const Decl *decl);

/* Checks `len` on a value of this type, and gives the member of `owner` that counts it, if any. */
Decl *check_length(Checker *checker, Word *word, const Type *type, const Type *owner,
                   const Decl *decl);

/* check_formula.c: for a `len` that mentions a member of `owner`, and is more than its name. */
bool mentions_sibling(const char *text, const Type *owner);
void check_formula(Checker *checker, Word *word, const Type *owner, const Decl *counted);

/* Checks `terminated`, `indexed` and `unowned`. `type` is what the declaration holds or gives. */
void check_contents(const Decl *decl, const Type *type);

/* Finds the function that frees a value of this type, or what it points to. */
void check_release(Checker *checker, Word *word, const Type *given);

/* Finds the function that `requires` names. */
void check_requirement(Checker *checker, Word *word, const Type *given);

bool is_by_value(const Type *type); /* a struct, a union or a handle; false for NULL */

bool is_whole_number(const Type *type);
bool is_void_pointer(const Type *type);
bool is_data_pointer(const Type *type); /* false for NULL */
bool has_size(const Type *type);        /* above zero */

void check_record(Checker *checker, Type *record);
void check_callback(Checker *checker, Type *signature);
void check_function(Checker *checker, Decl *function);

/* After every check_function: no `method` may take a name that a function's own name gives it. */
void check_implied_method(const Checker *checker, const Decl *function);

/* Also after them: `body.vel.x = 1` would change only a copy, unless the getter is `live`. */
void warn_of_lost_writes(const Checker *checker, const Decl *function);

#endif
