/* What the game lets mods see. Rules are kept by name, so they outlast a native reload. */
#ifndef ALBEDO_BIND_MODS_EXPOSE_EXPOSURE_H
#define ALBEDO_BIND_MODS_EXPOSE_EXPOSURE_H

#include "albedo/mods.h"
#include "bind/object/policy.h"

enum { VERDICT_SLOTS = 1024 };

typedef struct verdict {
  const void *item;
  uint8_t question;
  bool answer;
} verdict;

typedef struct judged_type {
  const alb_type *type;
  const struct judged_type *outer;
} judged_type;

typedef struct exposure {
  alb_registry *registry;
  bool hides_unchecked; /* the doubtful functions too */
  alb_list rules;
  alb_list modules;                /* the names of those that have something exposed */
  const judged_type *judging;      /* those whose plainness is being worked out */
  verdict verdicts[VERDICT_SLOTS]; /* a cache, emptied when a module comes or goes */
} exposure;

/* ---- exposure.c: the rules ---- */

alb_status alb_add_rules(exposure *self, const char *names, alb_error *error);
void alb_free_rules(exposure *self);

typedef enum ruling { RULING_NONE, RULING_SHOWN, RULING_HIDDEN } ruling;

/* `module` is NULL for a root. */
ruling alb_rule_on_name(const exposure *self, const alb_module *module, const char *name);
ruling alb_rule_on_type(const exposure *self, const alb_type *type);
ruling alb_rule_on_field(const exposure *self, const alb_field *field);
/* Gives "phys::Body::Body" for "phys::Body". */
enum { ALB_CONSTRUCTOR_SIZE = 1024 };
const char *alb_constructor_name(const char *class, char buffer[ALB_CONSTRUCTOR_SIZE]);

bool alb_shows_module(const exposure *self, const char *name);

/* ---- unchecked.c ---- */

/* Whether a mod's mistake in a call could go unnoticed. The report lists both a doubtful and an
   unchecked function, but version 0.1.0 gave mods the first kind, so they still get it. */
typedef enum checkedness { CALL_CHECKED, CALL_DOUBTFUL, CALL_UNCHECKED } checkedness;

/* Each sets `why` to what needs an annotation. The second is for a function pointer. */
/* C may not survive it if such a callback returns, and a mod's errors never leave its jail. */
bool alb_takes_unwinding(const alb_field *field);

checkedness alb_judge_function(const alb_function *function, alb_error *why);
checkedness alb_judge_signature(const alb_type *signature, alb_error *why);

/* Tells the game of each doubtful function that mods see. */
void alb_warn_of_doubts(exposure *self, const alb_mods_options *game);

static inline bool alb_is_barred(const exposure *self, checkedness level) {
  return level >= (self->hides_unchecked ? CALL_DOUBTFUL : CALL_UNCHECKED);
}

bool alb_is_unchecked_at(const exposure *self, const void *address);

/* ---- visibility.c: what follows from the rules ---- */

bool alb_sees_type(exposure *self, const alb_type *type);
bool alb_sees_field(exposure *self, const alb_field *field);
bool alb_sees_symbol(exposure *self, alb_symbol_kind kind, const void *item);
bool alb_may_call(exposure *self, const void *address);

/* The first type in the signature that mods do not see, or NULL. */
const alb_type *alb_unseen_in(exposure *self, const alb_type *signature);

/* Whether any bytes that a mod can give a value of the type are safe for the game. `field` holds
   the value, or is NULL. */
bool alb_is_plain(exposure *self, const alb_type *type, const alb_field *field);

/* Whether a Lua function can replace C's without giving C a pointer into the mod's memory. A result
   that points to an object is allowed, and is checked at each call. */
bool alb_returns_safely(const alb_type *signature);

/* ---- policy.c ---- */

extern const policy alb_mod_policy;

/* Whether the object's life depends on a mod's. */
bool alb_belongs_to_mod(object *o);

#endif
