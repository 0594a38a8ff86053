/* Annotation words: how they are written, and where they make sense. */
#ifndef GEN_WORDS_H
#define GEN_WORDS_H

#include "reflect/gen/model/model.h"
#include "reflect/registry/annotations.h"

/* The words that the generator applies itself continue alb_word. */
enum { WORD_SKIP = 200, WORD_NAME, WORD_AS, WORD_DISTINCT, WORD_COPYABLE };

/* A row of annotations.def. */
typedef struct WordKind {
  const char *name;
  int id;
  unsigned places;
  const char *arguments;
  int subject;
  const char *usage;
} WordKind;

typedef struct Word {
  const WordKind *kind;
  Place place;
  const char *argument;   /* the identifier or type, as written */
  const char *key, *text; /* as in alb_attribute_desc */
  const char *numbers[2]; /* C expressions */
  double values[2];       /* theirs, as the parser sees them */
  uint64_t bits[2];       /* of an integer, which `values` may have rounded; else 0 */
  const char *release;    /* the C name of an `owned` function that is not in the module */
  const Type *deleted;    /* of `owned`: the class for `delete`, in place of a function */
  Ref type;               /* of `element` and `key` */
  const Decl *sibling;    /* the field or parameter that the argument names */
  const Type *scope;      /* of `len`: the struct or signature, for when it names nothing */
  bool is_qualified;      /* in C++: its names have been written in full */
  List operands;          /* of a `len` that is arithmetic: the Decls in it */
} Word;

/* Adds words as they stand inside ALB(...), and complains of any that is malformed. */
void add_words(Decl *decl, const char *source, Place place);

const WordKind *word_kind(int id);
Word *find_word(const Decl *decl, int id);
bool may_repeat(const Word *word);

/* The struct that a struct's `base` field holds, an opaque type's `base`, or NULL. */
Type *base_of(const Type *type);
bool is_output(const Decl *parameter); /* `out` or `inout` */

/* Moves the words that may stand at `places` but not at `unless`. */
void move_words(Decl *from, Decl *to, unsigned places, unsigned unless);

/* As `suggestion`, among the members' names. */
const char *member_suggestion(const Type *owner, const char *name);

/* Makes a type of each typedef that has `distinct`, or that makes an integer a `handle`. */
void promote_typedefs(Module *module);

/* Makes methods of the functions that are named after a typedef, and warns of each clash. */
void add_typedef_methods(Module *module);

bool is_handle(const Type *type);

/* Whether it is len(result), if no parameter has that name. */
bool is_trimming(const Word *word);

/* Finds the types that `base` and `as` name, and applies `as`. It goes first in `prune`. */
void link_handle_types(Module *module);

/* Complains of every misused word, and fills in what the others refer to. */
void check_words(Module *module);

/* The same for the values of the module's `numeric` words. */
void check_values(const Module *module);

#endif
