/* The interface through which Albedo reaches a container of your own.

     extern const alb_container item_list;
     typedef struct Bag { Item *items ALB(container(item_list)); } Bag;

   In every function `field` is the address of the annotated field, and `size` is the size of one
   element, so one interface can serve every element type. Indices count from 0. Elements may move
   between calls: Albedo asks again at each use. */
#ifndef ALBEDO_CONTAINER_H
#define ALBEDO_CONTAINER_H

#ifndef ALB_NO_STD_HEADERS_
#include <stdbool.h>
#include <stddef.h>
#endif

typedef struct alb_container {
  /* Required. `get` is called only with an index below the count. */
  size_t (*count)(void *field, size_t size);
  void *(*get)(void *field, size_t size, size_t index);

  /* For sequences; optional. Keeps the first elements, or returns false and changes nothing.
     Albedo initialises the new ones. */
  bool (*resize)(void *field, size_t size, size_t count);

  /* For maps, which also have a `key(T)` annotation. A key is passed as the address of a T, and is
     valid only during the call. `key` and `find` are required; `find` gives NULL for no entry. */
  const void *(*key)(void *field, size_t size, size_t index);
  void *(*find)(void *field, size_t size, const void *key);

  /* Optional. `insert` is called only for a new key, and returns the element for Albedo to
     initialise, or NULL on failure. `remove` is called only for a key that is there. */
  void *(*insert)(void *field, size_t size, const void *key);
  void (*remove)(void *field, size_t size, const void *key);
} alb_container;

#endif
