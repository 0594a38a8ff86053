/* Messages for scripts: where a value was going, and what was wrong with it. */
#ifndef ALBEDO_BIND_OBJECT_ERRORS_H
#define ALBEDO_BIND_OBJECT_ERRORS_H

#include "bind/object/context.h"

enum {
  MAX_NESTING = 200, /* of tables in tables, and of containers in what is printed or compared */
  MESSAGE_SIZE = 1024,
  HINT_SIZE = 160
};

/* Where a value is going. Paths chain outwards on the C stack. They name the place in messages
   ("Ship.pos.x"), and lead to every `range` and `finite` that applies. */
typedef struct error_path {
  const struct error_path *outer;
  const alb_type *type;
  const alb_field *field; /* a field or a parameter; NULL for an element or a whole value */
  lua_Integer index;      /* of an element or an argument, from 1 */
  const char *key;        /* of a map's entry */
  /* The outermost step may have one of these: */
  const struct object *object;
  const char *function;
  int depth;
  bool masked; /* it lies in an untagged union, over a pointer */
} error_path;

/* Each starts its message with the script's file and line. */
#define alb_raise(L, ...) alb_raise_at(L, NULL, __VA_ARGS__)
_Noreturn void alb_raise_at(lua_State *L, const error_path *at, const char *format, ...)
    ALB_PRINTF(3);
_Noreturn void alb_raise_top(lua_State *L); /* a string of any length */
_Noreturn void alb_raise_memory(lua_State *L);
_Noreturn void alb_raise_error(lua_State *L, const alb_error *error);

/* Checks an entry that the registry loads on demand. NULL means that memory ran out. */
static inline const void *alb_loaded(lua_State *L, const void *entry) {
  if (!entry) alb_raise_memory(L);
  return entry;
}

bool alb_called_as_method(lua_State *L); /* with a colon; messages then do not count `self` */
void alb_need_stack(lua_State *L, int slots);

/* These raise "PATH: expected WANTED, got TYPE", where TYPE is that of the value at `index`. */
_Noreturn void alb_raise_expected(lua_State *L, const error_path *at, const char *wanted,
                                  int index);
_Noreturn void alb_raise_mismatch(lua_State *L, const error_path *at, const alb_type *wanted,
                                  int index);

/* Says why an object has no address. `at` may be NULL. */
_Noreturn void alb_raise_gone(lua_State *L, const error_path *at, struct object *o);

/* "Vec3", "const Vec3", "int[4]"; for an array, `alb_array_name` prefers "Ship.items". */
const char *alb_object_name(const struct object *o, char buffer[ALB_SPELLING_SIZE]);
const char *alb_array_name(const struct object *array, char buffer[ALB_SPELLING_SIZE]);

/* The name of any Lua value's type, reflected or not. */
const char *alb_value_name(lua_State *L, int index, char buffer[ALB_SPELLING_SIZE]);

/* suggest.c: finds the nearest of some names to a misspelt one. */
typedef struct suggestion {
  const char *wanted, *best;
  size_t distance;
  const context *viewer; /* if given, only what its policy shows is considered */
} suggestion;

void alb_consider(suggestion *search, const char *name);
void alb_consider_fields(suggestion *search, const alb_type *type);
void alb_consider_symbols(suggestion *search, const alb_symbols *symbols);

/* " (did you mean 'hull'?)", or "". */
const char *alb_hint(const suggestion *search, char buffer[HINT_SIZE]);

#endif
