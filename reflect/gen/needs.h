/* Finds which declarations of C++ need which symbols. A call may reach one through templates,
   implicit members and tables of virtual functions, so the compiler's assembly is what tells. */
#ifndef GEN_NEEDS_H
#define GEN_NEEDS_H

#include "reflect/gen/model/model.h"

/* `assembly` is that of check_file for these Decls. Each Decl that reaches one of the symbols gets
   it in the `uses` of its External, and the module gets an External for the symbol. */
void find_needs(Module *module, const List *decls, const char *assembly, const List *symbols);

const char *demangled(const char *symbol);

#endif
