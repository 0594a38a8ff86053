/* The user's compiler, which CC or CXX names: what it knows before it reads a header, and what it
   makes of some code. */
#ifndef GEN_COMPILER_H
#define GEN_COMPILER_H

#include "reflect/gen/support/base.h"

typedef struct Compiler {
  const char *language; /* as -x takes it */
  bool is_cxx;
  List program; /* the words of CC or CXX */
  List flags;   /* those of the user's that may change what headers mean */
  List folders; /* the real paths that it searches for headers without being told */

  /* If it cannot be run, or refuses the flags, the rest is empty and `folders` are the usual. */
  bool answers, is_clang, is_for_windows;
  const char *target;     /* its triple, or NULL */
  const char *own_folder; /* where its <stddef.h> is, or NULL; it is not among `folders` */
  List macros;            /* the predefined ones that take no arguments, as "NAME=value" */
} Compiler;

Compiler *ask_compiler(const List *flags, bool is_cxx);

static inline const char *module_suffix(const Compiler *compiler) {
  return compiler->is_for_windows ? ".dll" : ".so";
}

/* Runs it on code whose quoted includes start from the current folder. `mode` has further flags. */
bool run_compiler(const Compiler *compiler, const char *mode, const char *code,
                  const char **messages);

/* Checks code with no output, and gives all its errors, one to a line. An error in a macro is
   placed where the macro is used. */
bool compiler_accepts(const Compiler *compiler, const char *code, const char **messages);

#endif
