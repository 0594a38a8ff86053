/* What `draft_owners` asks before it says who frees an object. */
#ifndef GEN_OWNERS_H
#define GEN_OWNERS_H

#include "reflect/gen/suggest/draft.h"

#define NEGATIONS "not|never|dont|no need"

/* ---- statements.c ---- */

typedef struct Statement {
  enum { SAYS_NOTHING, SAYS_CALLER, SAYS_LIBRARY } owner;
  const char *release; /* the function that frees it, or NULL */
  Reason reason;
} Statement;

/* `target` is what the given pointer points to. */
Statement statement_about(const Value *value, const Type *target);

/* ---- relations.c ---- */

/* The first object that the script passes, or NULL. */
const Value *first_object(const Function *function);

bool takes(const Function *function, const Type *object); /* by a writable pointer */
bool is_made_from(const Draft *draft, const Type *child, const Type *parent);

/* Why C might free such an object, or use it after the collector has freed it; or NULL. */
const char *risk_in_collecting(const Value *value, const Type *object);

/* The sentence in which the parent's destructor says that it frees such children too, or NULL. */
const Sentence *says_it_frees_children(const Value *parent, const Type *child);

/* A parent that can give such an object back knows of it, and so may free it. */
bool may_have_parent(const Value *value, const Type *object);

/* Why a borrowed object may not last as long as its lender; the `text` is NULL if it should. */
Reason why_it_may_end_sooner(const Value *value, const Value *lender);

/* A `diff_delta` that a list gives may still belong to a diff. */
bool is_named_after_another(const Value *source, const Type *object);

#endif
