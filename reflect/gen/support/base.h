/* Memory, lists, maps and errors for the generator. It is a short-lived process: memory lasts
   until it exits, and a failure that cannot be collected ends it. */
#ifndef GEN_BASE_H
#define GEN_BASE_H

#include "reflect/base/map.h"

#if defined(__MINGW32__) && !defined(__clang__) /* there `printf` means Microsoft's, of C89 */
#define PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_USAGE = 2 };

/* Zeroed, and never NULL. */
void *allocate(size_t size) __attribute__((returns_nonnull));
extern const alb_memory lasting_memory; /* the same, for the functions of reflect/base/ */
#define NEW(type) ((type *)allocate(sizeof(type)))

/* Holds no NULL. */
typedef alb_list List;

void list_add(List *list, const void *item);
void list_extend(List *list, const List *more);
void list_add_words(List *list, const char *spaced_words);
void *list_at(const List *list, size_t index); /* NULL past the end */

/* Also visits what is added meanwhile. The position is in `item_index`. */
#define foreach(type, item, list)                                              \
  for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
    for (type * item; (item = list_at(&(list), item##_index)) != NULL; item##_index++)

/* From strings, which it does not copy. It has no order, so none can reach the output. */
typedef alb_map Map;

void *map_get(const Map *map, const char *key);
void map_set(Map *map, const char *key, const void *value);
bool map_add(Map *set, const char *key); /* false if it was there */

_Noreturn void die(int status, const char *message, ...) PRINTF(2, 3);

/* Prints an error, unless the same was printed before, and lets the search for more go on. */
void complain(const char *file, unsigned line, const char *message);
void exit_if_complained(void);

#endif
