/* A participant is a layer that holds more than watches, as Lua's does, and so must take part in a
   native reload.

   Until the commit, the old types and the next ones are different handles. The commit copies each
   next type, function and variable into its predecessor's handle. */
#ifndef ALBEDO_REFLECT_RELOAD_PARTICIPANT_H
#define ALBEDO_REFLECT_RELOAD_PARTICIPANT_H

#include "reflect/object/watch.h"

typedef struct alb_reload alb_reload;
typedef struct alb_reload_helpers alb_reload_helpers;

/* A participant's steps, in order. Before `gather` or `plan` gives false, it must call alb_refuse,
   or a function here must have failed. Only `settle` may run scripts. */
typedef struct alb_participant {
  bool (*settle)(alb_listener *self, const alb_module *module); /* false puts the reload off */
  /* Reports what the participant holds, through the alb_carry functions. */
  bool (*gather)(alb_listener *self, alb_reload *reload, const alb_reload_helpers *helpers);
  bool (*plan)(alb_listener *self, alb_reload *reload); /* all new addresses are known */
  void (*commit)(alb_listener *self);                   /* cannot fail */
  void (*finish)(alb_listener *self);                   /* whether or not the other steps ran */
} alb_participant;

/* Fails the reload, unless it has failed already. Gives false. */
bool alb_refuse(alb_reload *reload, const char *format, ...) ALB_PRINTF(2);
bool alb_refuse_for_memory(alb_reload *reload);

/* Gives zeroed memory that is freed with the reload, or NULL. */
void *alb_reload_allocate(alb_reload *reload, size_t count, size_t size);

/* ---- Types ---- */

/* Gives a named type's next version, or NULL if it is removed. A type that is not the library's
   gives itself. */
const alb_type *alb_next_type(const alb_reload *reload, const alb_type *type);

/* Gives the handle that a next type will have after the commit. */
const alb_type *alb_lasting_type(const alb_reload *reload, const alb_type *next);

/* Gives the next version of a field of the struct `holder`, or NULL if it is removed. With no
   `holder`, the field is a variable, a parameter or a result. */
const alb_field *alb_next_field(alb_reload *reload, const alb_type *holder, const alb_field *field);

/* Whether the bytes of an `old` serve as a `next`, which may be NULL. */
bool alb_keeps_layout(alb_reload *reload, const alb_type *old, const alb_type *next);

/* Whether a `type` has a `wanted` at this offset, or is one. Either may be of either version. */
bool alb_has_member(const alb_reload *reload, const alb_type *type, size_t offset,
                    const alb_type *wanted);

/* ---- Addresses ---- */

typedef struct alb_relocation {
  uintptr_t at;           /* an offset, or an address */
  const alb_type *type;   /* the next type of what is there; NULL if it is not known */
  const alb_field *field; /* the innermost that holds it, if known */
} alb_relocation;

/* Maps the offset of a `wanted` in an array of `old` to its offset in an array of `next`. Gives
   false if it is not carried over. */
bool alb_next_offset(alb_reload *reload, const alb_type *old, const alb_type *next, size_t offset,
                     const alb_type *wanted, alb_relocation *out);

/* Finds the new address of a watched object. Gives false if it is not carried over. */
bool alb_next_watched(const alb_reload *reload, const alb_watch *watch, alb_relocation *out);

/* ---- For `gather` ---- */

typedef struct alb_held {
  void *address;
  const alb_type *type;
  size_t count;
  size_t size; /* of a value whose flexible array makes it larger than its type */
} alb_held;

/* Gives the size of a value in its next layout. */
size_t alb_next_size(alb_reload *reload, const alb_held *value);

/* Reports a value that the participant owns. If its layout changes, `room` is zeroed memory for
   it. */
bool alb_carry_value(alb_reload *reload, const alb_held *value, void *room);

/* Reports an object that the participant refers to. An `owned` one is a block of the
   allocator's. */
bool alb_carry_reference(alb_reload *reload, const alb_held *object, bool owned);

/* Reports a variable that points to a `target`. It becomes NULL if that is not carried over. */
bool alb_carry_pointer(alb_reload *reload, void *variable, const alb_type *target);

/* Reports bytes that may point to an earlier version's types, fields or names, which then stay. */
void alb_keep_tables(alb_reload *reload, const void *bytes, size_t size);

/* The functions above, for a participant to call. If it named them, every host that has a Lua state
   would link all of native reload. */
struct alb_reload_helpers {
  bool (*refuse_for_memory)(alb_reload *);
  void *(*allocate)(alb_reload *, size_t, size_t);
  const alb_type *(*next_type)(const alb_reload *, const alb_type *);
  const alb_type *(*lasting_type)(const alb_reload *, const alb_type *);
  const alb_field *(*next_field)(alb_reload *, const alb_type *, const alb_field *);
  bool (*keeps_layout)(alb_reload *, const alb_type *, const alb_type *);
  bool (*has_member)(const alb_reload *, const alb_type *, size_t, const alb_type *);
  bool (*next_offset)(alb_reload *, const alb_type *, const alb_type *, size_t, const alb_type *,
                      alb_relocation *);
  bool (*next_watched)(const alb_reload *, const alb_watch *, alb_relocation *);
  size_t (*next_size)(alb_reload *, const alb_held *);
  bool (*carry_value)(alb_reload *, const alb_held *, void *);
  bool (*carry_reference)(alb_reload *, const alb_held *, bool);
  bool (*carry_pointer)(alb_reload *, void *, const alb_type *);
  void (*keep_tables)(alb_reload *, const void *, size_t);
};

#endif
