/* A route leads from an object that stays where it is to bytes that may not: through its members,
   and through the lists and maps that it holds. */
#ifndef ALBEDO_REFLECT_OBJECT_ROUTE_H
#define ALBEDO_REFLECT_OBJECT_ROUTE_H

#include "reflect/object/field.h"

/* Where a route starts: `count` values side by side. `first` is NULL if they have ended. */
typedef struct alb_values {
  const alb_type *type;
  char *first;
  size_t count;
  size_t size; /* with a flexible array member; SIZE_MAX if only C knows */
} alb_values;

/* One step into an element of a container, or of a pointer with `len`. */
typedef struct alb_hop {
  const alb_field *list;
  const void *key; /* of a map's entry; with NULL, `index` says which element */
  size_t index;
  size_t offset; /* in the element: of the next list, or of the bytes */
} alb_hop;

typedef struct alb_route {
  size_t offset; /* of the outermost list, or of the bytes */
  alb_hop *hops; /* the innermost comes first */
  uint16_t depth, room;
  bool in_array; /* the bytes have neighbours with which C may swap them */
  bool is_void;  /* it cannot be followed, and only says which lists to search */
} alb_route;

/* Gives NULL if an element on the way is not there. */
char *alb_follow_route(char *start, const alb_route *route);

/* Finds the route to an `element` at `address`, if it lies in an array or a list of this struct or
   of its members. It reads no element. `out` needs room for one hop. */
bool alb_find_element(alb_value record, const alb_type *element, const void *address,
                      alb_route *out);

/* ---- route_search.c: visits the pointers that are like those at the ends of some routes ---- */

enum { ALB_MAX_SOUGHT = 32 };

typedef struct alb_search {
  /* `field` is NULL for an element. Returning false ends the search. */
  bool (*visit)(struct alb_search *search, char *slot, const alb_field *field);
  const alb_field *sought[ALB_MAX_SOUGHT]; /* pointer fields and lists */
  size_t sought_count, depth, last_offset;
  size_t cost; /* how many values it has passed */
  const struct alb_search_step *step;
  alb_values values;
} alb_search;

/* Adds the pointer field, which may be NULL, and the lists on its route to what is searched. */
void alb_seek(alb_search *search, const alb_field *field, const alb_route *route);
void alb_run_search(alb_search *search, alb_values values);

/* During a visit, makes the route lead to the slot. It is made void if it has too few hops. */
bool alb_can_reroute(const alb_search *search, const alb_route *route);
void alb_reroute(const alb_search *search, const char *slot, alb_route *route);

#endif
