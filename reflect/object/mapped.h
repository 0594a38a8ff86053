/* The files that are mapped as images; see reflect/image/. Their objects are used like any others,
   but no allocator made them. So the object layer frees nothing that lies in one, and gives it to
   none of the user's code that would. */
#ifndef ALBEDO_REFLECT_OBJECT_MAPPED_H
#define ALBEDO_REFLECT_OBJECT_MAPPED_H

#include "reflect/object/field.h"

typedef struct alb_mapping {
  alb_watch place; /* on its last byte */
  char *start;
  size_t size;
  void (*unmap)(char *start, size_t size);
  void *root;                     /* freeing this object ends the mapping; NULL once it has */
  struct alb_mapping *next_ended; /* among those that wait for a hold to end */
} alb_mapping;

alb_mapping *alb_mapping_at(const alb_registry *registry, const void *address); /* or NULL */

static inline bool alb_is_mapped(const alb_registry *registry, const void *address) {
  return registry->mappings && alb_mapping_at(registry, address);
}

/* Lists a file that has just been mapped. Gives NULL if memory runs out. */
alb_mapping *alb_add_mapping(alb_registry *registry, char *start, size_t size,
                             void (*unmap)(char *start, size_t size));

/* Invalidates all that lies in it, and unmaps it as soon as there is no hold. */
void alb_end_mapping(alb_registry *registry, alb_mapping *mapping);

/* Releases the root of each, before the registry is destroyed. */
void alb_release_mappings(alb_registry *registry);

/* Whoever will later release pointers that may lead into an image takes a hold. Until it is
   dropped, an image that ends keeps its addresses, so that they are still known as mapped. */
static inline void alb_hold_mappings(alb_registry *registry) { registry->mapping_holds++; }
void alb_drop_mapping_hold(alb_registry *registry);

/* Whether these values lie in an image, or own anything that does. */
bool alb_reaches_mapped(alb_registry *registry, const alb_cursor *first, size_t count);

static inline bool alb_holds_mapped(alb_registry *registry, const alb_type *type, void *first,
                                    size_t count) {
  return registry->mappings &&
         alb_reaches_mapped(registry, &(alb_cursor){type, first, .field = NULL}, count);
}

/* Whether this argument's annotations let a call free something in an image. `function` may be
   NULL, and `argument` is as for a thunk. */
bool alb_would_free_mapped(alb_registry *registry, const alb_function *function,
                           const alb_field *param, void *argument);

#define ALB_MAPPED_REFUSAL "the function may free it, but it is in an image or owns a part of one"

#endif
