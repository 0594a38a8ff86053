/* Finds what Albedo cannot check in a call. The generator's report and the mod host both ask here,
   each with facts from its own model, so this file uses nothing else of either program. */
#ifndef ALBEDO_REFLECT_REGISTRY_DOUBTS_H
#define ALBEDO_REFLECT_REGISTRY_DOUBTS_H

#include "albedo/descriptor.h"

enum { ALB_CALLBACK_DEPTH = 3 }; /* how many structs deep `holds_callback` looks */

/* A parameter or a result. */
typedef struct alb_value_facts {
  const char *name, *name_in_c;
  const char *object;    /* the name of the struct or handle that it is or points to, or NULL */
  const void *source;    /* for the judge's functions */
  alb_kind kind, target; /* `target` is for a pointer */
  bool is_const;         /* what it points to */
  bool is_handle;
  bool is_reference;   /* of C++, or `this`: it leads to just one */
  bool holds_array;    /* the struct or a member has a pointer with `len`, and no finalizer */
  bool holds_callback; /* its struct has a function pointer */
  bool has_behaviour;  /* that function takes the struct itself, as a method does */
  /* Its class has a pointer that is not its own. Only the generator sees the private members. */
  bool points_to_class, points_to_text;
} alb_value_facts;

typedef struct alb_call_facts {
  const char *name; /* "" for a callback */
  bool is_method;   /* of its first parameter's type */
  bool releases;    /* some `owned` names it */
  bool is_variadic;
  bool is_constructor, has_this; /* of C++ */
  size_t count;
  alb_value_facts values[65]; /* the parameters, and then the result */
} alb_call_facts;

/* A function that version 0.1.0 gave to mods must stay exposed, so each doubt says who had it. */
typedef enum alb_doubt_origin {
  ALB_DOUBT_NEW = 0,
  ALB_DOUBT_OF_GENERATOR = 1, /* it sets ALB_FUNCTION_UNCHECKED */
  ALB_DOUBT_OF_MOD_HOST = 2,
  ALB_DOUBT_OF_BOTH = 3
} alb_doubt_origin;

enum { ALB_DOUBT_SIZE = 512 };

typedef struct alb_doubt {
  alb_doubt_origin origin;
  char reason[ALB_DOUBT_SIZE];     /* "'n' may be an output or an array" */
  char suggestion[ALB_DOUBT_SIZE]; /* "'n': ALB(out), ..." */
  char need[ALB_DOUBT_SIZE];       /* both in short: "'n' needs ALB(out), ..." */
} alb_doubt;

/* The first member of whatever `tell` needs. */
typedef struct alb_judge {
  bool (*has)(const void *source, alb_word word);
  void (*describe_callback)(const void *source, alb_call_facts *out);
  void (*tell)(struct alb_judge *judge, const alb_doubt *doubt);
} alb_judge;

void alb_doubt_function(alb_judge *judge, const alb_call_facts *function);

/* For a function pointer that is called, or replaced by a script's function. */
void alb_doubt_parameters(alb_judge *judge, const alb_call_facts *signature);

/* Whether an integer of this name seems to count the elements of an array beside it. */
bool alb_is_count_name(const char *name);

#endif
