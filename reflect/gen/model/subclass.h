/* The subclass that is generated for a class, so that a script can override its virtual methods. */
#ifndef GEN_SUBCLASS_H
#define GEN_SUBCLASS_H

#include "reflect/gen/model/cxx.h"

typedef struct Subclass {
  Decl decl;         /* its problem, if it has one, is why scripts cannot derive from the class */
  List virtuals;     /* of Decl: the final overrider of each method */
  List constructors; /* of Decl: the class's own, whether public or protected */
  Ref pointer;       /* to the class */
} Subclass;

/* Before the compiler confirms the declarations: gives each class that can have one its Subclass.
 */
void plan_subclasses(Module *module);

/* The class's Subclass, unless it has none or that has a problem. */
Subclass *subclass_of(const Type *type);

/* Once the module's functions are pruned: whether a script gets this method or constructor. */
bool is_bound_for_subclass(const Decl *function);

#endif
