/* Acts on the strings and smart pointers of C++'s standard library. list.h has its containers. */
#ifndef ALBEDO_REFLECT_OBJECT_STANDARD_H
#define ALBEDO_REFLECT_OBJECT_STANDARD_H

#include "reflect/object/undo.h"

/* The contents of a container, an optional or a smart pointer. Any other value is itself. */
static inline alb_cursor alb_open_standard(const alb_cursor *value) {
  const alb_field *contents = alb_contents(value->type);
  return contents ? alb_field_cursor(value, contents) : *value;
}

/* Fails if the type's module has been unloaded. */
bool alb_require_std_code(const alb_type *type, alb_error *error);

/* ---- Strings and their views ---- */

const char *alb_std_text(const alb_type *type, const void *at, size_t *length); /* never NULL */

/* A string copies the text, and a view points to it. */
bool alb_set_std_text(alb_edit *edit, const alb_cursor *string, const char *text, size_t length);

/* ---- Smart pointers ---- */

static inline void *alb_held_object(const alb_type *pointer, const char *at) {
  return alb_load_pointer(at + pointer->fields->offset);
}

/* Whether the object is sure to end when this pointer does. */
bool alb_is_sole_owner(const alb_type *pointer, const void *at);

/* Whether the pointer could delete an object of this type that `new` has made. */
bool alb_check_deletable(const alb_type *pointer, const alb_type *type, alb_error *error);

/* Whether an `owned` pointer's object must come from C++'s `new`, and how it is then deleted. */
bool alb_needs_new(const alb_type *type);
typedef void alb_deleter(void *object);
alb_deleter *alb_deleter_of(const alb_type *type); /* or NULL */

/* Gives an object from C++'s `new`, or NULL. It moves from `source`, unless that is NULL. */
void *alb_new_object(const alb_type *type, void *source, alb_error *error);

/* Constructs a pointer that owns the object, in bytes that hold no value. A shared one shares it
   with the pointer `sharer`, unless that has no type. On failure the object has been deleted. */
bool alb_construct_pointer(const alb_type *pointer, void *at, void *object, alb_value sharer,
                           alb_error *error);

/* Replaces what a pointer owns. `object` may be NULL. */
bool alb_repoint(alb_edit *edit, const alb_cursor *pointer, void *object, alb_value sharer);

#endif
