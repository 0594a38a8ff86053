/* Puts the calls of several functions in one thunk, as the branches of a `switch`. The compiler's
   time for a short function is mostly a fixed cost, which they then share. */
#include "reflect/gen/emit/cxx/cxx.h"

/* More gain nothing, and a call pays for the largest frame among them. */
enum { MAX_BRANCHES = 32 };

void end_thunk(Tables *tables, SharedThunk *thunk) {
  if (!thunk->count) return;
  text_add(&tables->code,
           "%s static ALB_CXX_SHARED_THUNK_(%s) {\n  switch (ALB_CXX_BRANCH_) {\n%s"
           "  default: __builtin_unreachable();\n  }\n}\n\n",
           thunk == &tables->rare_calls ? "ALB_CXX_SMALL_" : "ALB_CXX_FORWARDS_", thunk->name,
           text_string(&thunk->branches));
  *thunk = (SharedThunk){0};
}

Branch add_branch(Tables *tables, SharedThunk *thunk, const char *statement) {
  if (thunk->count == MAX_BRANCHES) end_thunk(tables, thunk);
  if (!thunk->count) thunk->name = format("%s_calls_%zu", tables->prefix, tables->thunk_count++);
  text_add(&thunk->branches, "  case %u:\n    %s\n    return;\n", ++thunk->count, statement);
  return (Branch){thunk->name, thunk->count};
}
