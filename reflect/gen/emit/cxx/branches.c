/* Puts the calls of several functions in one thunk, as the branches of a `switch`. The compiler's
   time for a short function is mostly a fixed cost, which they then share. */
#include "reflect/gen/emit/cxx/cxx.h"

/* More would gain nothing. */
enum { MAX_BRANCHES = 32 };

static const char *attributes_for(const Tables *tables, const SharedThunk *thunk) {
  return thunk == &tables->rare_calls ? "ALB_CXX_SMALL_" : "ALB_CXX_FORWARDS_";
}

void end_thunk(Tables *tables, SharedThunk *thunk) {
  if (!thunk->count) return;
  text_add(&tables->code,
           "%s static ALB_CXX_SHARED_THUNK_(%s) {\n  switch (ALB_CXX_BRANCH_) {\n%s"
           "  default: __builtin_unreachable();\n  }\n}\n\n",
           attributes_for(tables, thunk), thunk->name, text_string(&thunk->branches));
  *thunk = (SharedThunk){0};
}

static Branch add_alone(Tables *tables, const char *attributes, const char *statement) {
  const char *name = format("%s_call_%zu", tables->prefix, tables->thunk_count++);
  text_add(&tables->code, "%s static ALB_CXX_THUNK_(%s) {\n    %s\n}\n\n", attributes, name,
           statement);
  return (Branch){name, 0};
}

/* Every branch takes as much of the stack as the largest does. clang would inline a function with
   a large frame, so it gets no shared thunks. */
Branch add_branch(Tables *tables, SharedThunk *thunk, const Decl *function, const char *statement) {
  if (tables->is_for_clang || function->callable->has_large_argument)
    return add_alone(tables, attributes_for(tables, thunk), statement);
  if (thunk->count == MAX_BRANCHES) end_thunk(tables, thunk);
  if (!thunk->count) thunk->name = format("%s_calls_%zu", tables->prefix, tables->thunk_count++);
  text_add(&thunk->branches, "  case %u:\n    %s\n    return;\n", ++thunk->count, statement);
  return (Branch){thunk->name, thunk->count};
}
