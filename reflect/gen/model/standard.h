/* The types of the standard library that Albedo knows, and the counted pointers that rules name.
   Each is a struct that has a Class and a Standard. Only a tuple has fields. */
#ifndef GEN_STANDARD_H
#define GEN_STANDARD_H

#include "albedo/descriptor_std.h"
#include "reflect/gen/model/cxx.h"

typedef struct Standard {
  alb_std_kind kind;
  Ref target, key; /* as in alb_std_desc */
  bool deletes;    /* a smart pointer that uses plain `delete` */
  /* The compiler is asked for the type's table. If it refuses that of a container, the container
     cannot grow. Any other type is then left out. */
  Decl code;
} Standard;

/* Makes the type a standard one. Its name must be set. */
Standard *new_standard(Module *module, Type *type, alb_std_kind kind);

alb_std_kind standard_kind(const Type *type); /* 0 for any other type */
bool is_standard_list(const Type *type);
bool is_smart_pointer(const Type *type);
Type *held_type(const Type *smart_pointer);

/* Why the type cannot be bound, or NULL. Its arguments' problems must be known. */
const char *standard_problem(const Type *type);

/* The counted pointer that can hold this class, or NULL. */
const Type *counted_pointer_of(const Type *class);

/* A step of `lower_cxx`: marks the classes that smart pointers hold. */
void mark_held_classes(Module *module);

/* Whether Albedo may have to make one with `new`. */
bool is_made_with_new(const Type *type);

#endif
