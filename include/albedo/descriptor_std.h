/* The part of a descriptor that is about the types of C++'s standard library. Generated code fills
   it with the templates of <albedo/cxx_std.h>, so Albedo never knows their layout. */
#ifndef ALBEDO_DESCRIPTOR_STD_H
#define ALBEDO_DESCRIPTOR_STD_H

#include "descriptor.h"

/* Each is an ALB_KIND_STRUCT that has an alb_class_desc. Only a tuple lists fields. A thunk moves
   from an argument of any other kind that it takes by value, since Albedo made that for the call.

   Kind               `target`                 Functions in alb_std_code
   STRING, TEXT_VIEW  char                     count, get, put
   SEQUENCE           the element              count, get, put, erase
   ARRAY              the element              count, get
   SPAN               the element              count, get, put
   MAP                the value, and a `key`   count, get, key, find, put, erase
   OPTIONAL           the value                count, get, put, erase
   TUPLE                                       offset
   UNIQUE             a pointer to the object  adopt, release
   SHARED             a pointer to the object  offset, count, adopt, keep
   COUNTED            a pointer to the object  adopt
   FUNCTION           a pointer to a function  count, get, invoke, bind */
typedef enum alb_std_kind {
  ALB_STD_STRING = 1,
  ALB_STD_TEXT_VIEW,
  ALB_STD_SEQUENCE,
  ALB_STD_ARRAY,
  ALB_STD_SPAN,
  ALB_STD_MAP,
  ALB_STD_OPTIONAL,
  ALB_STD_TUPLE,
  ALB_STD_UNIQUE,
  ALB_STD_SHARED,
  ALB_STD_COUNTED, /* the object holds the count */
  ALB_STD_FUNCTION
} alb_std_kind;

enum {
  ALB_STD_DELETES = 1,        /* a pointer that may be given what `new` made of its own type */
  ALB_STD_DELETES_DERIVED = 2 /* and of any type derived from that */
};

/* What a std::function calls in place of a script's function. Albedo has one of the counts, and
   each copy of the std::function has another. */
typedef struct alb_std_callee {
  /* As in alb_overrider. It is NULL once the script's state has closed. */
  bool (*call)(struct alb_std_callee *self, void *result, void *const *args);
  void *state;
  size_t users;                /* it is changed atomically */
  void (*release)(void *self); /* is the C library's, so it outlasts the module */
} alb_std_callee;

/* The room for a shared pointer of any type. */
typedef struct alb_std_keeper {
  void *words[4];
} alb_std_keeper;

/* The thunks are run under the guard, with the value as `result`. */
typedef struct alb_std_code {
  uint8_t kind, flags;
  /* Its `size` arguments are ignored. A key that is a string passes as a `const char *`. `count` is
     also the number of a shared pointer's owners, and whether a function has a target. `get` also
     gives a function's alb_std_callee, or NULL. */
  alb_container container;
  /* args[0] is the first of *(size_t *)args[1] values, and args[2] a map's new key. A string copies
     them, and a view points to them. The others move from them to their end, and may stop part of
     the way. It is NULL if they cannot be moved. */
  alb_thunk put;
  /* Destroys the entry with this key, or else the last `count` elements. It is NULL if the length
     is fixed. */
  void (*erase)(void *at, const void *key, size_t count);
  size_t (*offset)(size_t index); /* of a tuple's member, or of a shared pointer's own pointer */
  /* Constructs a pointer to the object args[0]. A shared one uses up the alb_std_keeper args[1], if
     there is one. If it throws, it has deleted the object. */
  alb_thunk adopt;
  void (*release)(void *at); /* empties the pointer, and does not delete the object */
  void (*keep)(const void *at, alb_std_keeper *keeper);
  /* Its first argument is the std::function. The rest are as for any other call. */
  alb_thunk invoke;
  /* Constructs a function, and stores its new callee in *(alb_std_callee **)args[0]. With no
     memory for that, it does neither. */
  alb_thunk bind;
} alb_std_code;

struct alb_std_desc {
  const alb_std_code *code;
  alb_type_ref target, key;
};

/* For a class that smart pointers or `owned` fields may hold. Each may be NULL. */
struct alb_heap_desc {
  alb_thunk create;       /* stores `new T()` in *(T **)result */
  alb_thunk create_moved; /* the same, but it moves from args[0] */
  void (*release)(void *object);
};

#endif
