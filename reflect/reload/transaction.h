/* One reload. All that can fail comes first, and only builds new objects beside the old ones, or
   makes writes that it can undo. transaction.c has the order of the steps. */
#ifndef ALBEDO_REFLECT_RELOAD_TRANSACTION_H
#define ALBEDO_REFLECT_RELOAD_TRANSACTION_H

#include "albedo/reload.h"
#include "reflect/base/map.h"
#include "reflect/os/image.h"
#include "reflect/registry/scalar.h"
#include "reflect/reload/participant.h"

struct alb_reloader {
  alb_registry *registry;
  alb_module *module;
  alb_image image;
  alb_reloader_options options;
  alb_list orphans;       /* functions that a version dropped, and a later one may bring back */
  alb_file_version tried; /* the file at the last attempt, */
  uint64_t tried_hash;    /* and its bytes; 0 if they could not be read */
  bool unsure;            /* it may have changed since, with the same times */
  bool polling;           /* a finalizer or a warning may poll again */
  char path[ALB_PATH_ROOM];
};

/* What becomes of one old field. */
typedef struct alb_move {
  const alb_field *old, *next; /* `next` is NULL if it is removed */
  struct alb_pair *pair;
  bool excused; /* the migrate hook reads it, so it need not fit */
} alb_move;

/* An old type, and the next type that its values must become. */
typedef struct alb_pair {
  const alb_type *old, *next;
  struct alb_pair *element, *base;
  alb_move *moves; /* a base's fields stand in its place */
  const alb_field **added;
  size_t move_count, added_count;
  char *scratch; /* see defaults.c */
  bool same;     /* the old bytes serve as they are */
  bool partial;  /* it has members that are not reflected */
  bool migrates; /* the next type's hook is to run */
  bool warned;
  bool has_pointers, has_added, has_hooks, has_new_checks; /* it, or what it holds by value */
} alb_pair;

typedef enum alb_region_kind {
  REGION_FIXED,    /* the host's memory, or nobody knows whose: it cannot move */
  REGION_FACTORY,  /* alb_create's */
  REGION_HEAP,     /* a block that something owns */
  REGION_GLOBAL,   /* in the old library */
  REGION_CONSTANT, /* there too, but its value is the next library's own */
  REGION_VALUE,    /* a follower's */
  REGION_ELEMENT,  /* in a container that is built anew */
  REGION_SCRATCH   /* what a migrate hook is shown */
} alb_region_kind;

/* Old objects side by side. */
typedef struct alb_region {
  alb_watch span;
  alb_region_kind kind;
  const alb_type *type;
  alb_pair *pair; /* NULL if its type, or its global, is removed */
  size_t count;
  size_t room;                /* for elements, if its owner says; else 0 */
  size_t room_hint;           /* what a field that seems to be its capacity holds */
  char *to;                   /* NULL until it is placed, and if it stays */
  size_t old_size, next_size; /* of blocks that are freed and made */
  const alb_field *via;       /* with `name`, for messages */
  const char *name;
  bool absorbed; /* it turned out to be a member of another */
  bool guest;    /* it lies in bytes of another, which does not know its type */
  bool started;  /* it has taken values from an `init` hook */
} alb_region;

/* A pointer in an old object, or in a follower's variable. */
typedef struct alb_slot {
  alb_region *region; /* or NULL */
  uintptr_t to;       /* its offset in the next region; with none, its address */
  char *value;
  const alb_type *target, *next_target; /* NULL if it is only a word that may be a pointer */
  const alb_field *field;
  size_t count, room, room_hint;
  alb_watch *loan; /* if loading made its block; see serial/loans.h */
  bool counted, owned, optional;
} alb_slot;

/* A container whose elements change. */
typedef struct alb_rebuild {
  alb_region *region;
  const alb_pair *owner;
  const alb_move *move;
  alb_pair *element, *key;
  alb_region **elements;
  char *old_owner;
  size_t to; /* the owner's offset in the next region */
  bool done;
  /* What empties the old one, when the old types are gone: */
  const alb_container *old_container;
  size_t old_element_size, old_key_size;
  alb_address old_finalize;
} alb_rebuild;

/* An `owned` field that is removed. */
typedef struct alb_dropped {
  alb_watch span; /* its block */
  const alb_region *region;
  const alb_field *field;
  char *owner;
} alb_dropped;

struct alb_reload {
  alb_reloader *reloader;
  alb_registry *registry;
  alb_module *old, *next;
  const alb_image *old_image, *next_image;
  size_t place; /* of the module in the registry's list */
  alb_error *error;
  bool failed;
  alb_arena arena;
  alb_map known; /* see `alb_relation` */
  alb_map pairs, visited, resolved;
  alb_watch *outer, *inner; /* regions; an inner one is an element that lies in its owner */
  alb_list regions, slots, rebuilds, dropped, strays, undo, completions, warnings;
  bool keeps_old_types; /* another module shares one that the next version lacks */
};

/* The keys of `known`, beside a type, a function, a variable or an address. */
typedef enum alb_relation {
  RELATION_NEXT = 1,
  RELATION_REMOVED,
  RELATION_EARLIER,
  RELATION_FUNCTION, /* of an old address */
  RELATION_FALLBACK, /* of a closure's code */
  RELATION_WARNED    /* a field, of its range */
} alb_relation;

static inline void *alb_related(const alb_reload *reload, const void *item, alb_relation how) {
  return alb_map_find(&reload->known, item, how);
}

static inline char *alb_region_start(const alb_region *region) {
  return (char *)region->span.address;
}

/* ---- transaction.c ---- */

/* Puts the loaded `image` in the place of the reloader's, which it closes; or changes nothing. */
alb_status alb_transact(alb_reloader *reloader, const alb_image *image,
                        const alb_module_desc *descriptor, alb_error *error);

/* ---- journal.c ---- */

bool alb_reload_push(alb_reload *reload, alb_list *list, void *item);
bool alb_reload_put(alb_reload *reload, alb_map *table, const void *first, const void *second,
                    const void *value);
bool alb_reload_warn(alb_reload *reload, const char *format, ...) ALB_PRINTF(2);

/* "Owner.field", a variable's name, or `otherwise`. */
const char *alb_field_label(const alb_field *field, const char *otherwise,
                            char buffer[ALB_SPELLING_SIZE]);

/* Notes the bytes, which the caller is about to write. `built` is the container made in them. */
bool alb_note_bytes(alb_reload *reload, void *at, size_t size, const alb_rebuild *built);
void alb_undo_writes(alb_reload *reload);

/* ---- modules.c ---- */

bool alb_stage_module(alb_reload *reload, const alb_module_desc *descriptor);
void alb_unstage_module(alb_reload *reload);
void alb_list_version(alb_reload *reload, alb_module *module); /* as the only one of its name */

/* ---- lineage.c ---- */

bool alb_match_modules(alb_reload *reload);
bool alb_relate(alb_reload *reload, const void *item, alb_relation how, const void *other);
bool alb_is_foreign(const alb_reload *reload, const alb_type *type); /* another module's own */

/* The next function that has, or `was`, the name of one that the old version did not reflect. */
const alb_function *alb_newly_reflected(const alb_reload *reload, const char *name);

/* Whether two types are one, but for the version. */
bool alb_corresponds(const alb_reload *reload, const alb_type *a, const alb_type *b);

/* ---- adopt.c ---- */

void alb_adopt_module(alb_reload *reload);

/* ---- pair.c ---- */

alb_pair *alb_pair_of(alb_reload *reload, const alb_type *old, const alb_type *next);
bool alb_can_convert(const alb_pair *pair);

/* ---- members.c: which parts of an old value are in use ---- */

/* The tag of the union that is being looked at. */
typedef struct alb_tagging {
  const alb_field *tag;
  int64_t value;
} alb_tagging;

typedef enum alb_use_state { MEMBER_UNUSED, MEMBER_USED, MEMBER_UNSURE } alb_use_state;

alb_use_state alb_member_state(const alb_field *field, const char *owner, alb_tagging tagging);
alb_tagging alb_tagging_of(const alb_field *field, const char *owner);

/* What `len` says, in either version. False if neither has it. */
bool alb_member_count(const alb_pair *pair, const alb_move *move, const char *owner, size_t *out);
size_t alb_integer_member(const alb_field *field, const char *owner); /* 0 if it is negative */

const alb_move *alb_flexible_member(const alb_pair *pair);

/* ---- gaps.c: the bytes of members that are not reflected ---- */

typedef struct alb_gap {
  size_t start, end;  /* in the old struct */
  size_t to;          /* where `start` is in the next, if `kept` */
  size_t first, last; /* the part of it that has a place there */
  bool kept;
} alb_gap;

/* The gap before move `index`, or after the last. False if there is none. */
bool alb_gap_before(const alb_pair *pair, size_t index, alb_gap *out);
bool alb_carry_gaps(alb_reload *reload, const alb_pair *pair, const char *from, char *to);

/* ---- regions.c and places.c ---- */

/* The elements of type `wanted` that a pointer is just past, or NULL. */
const alb_region *alb_region_ending_at(const alb_reload *reload, uintptr_t address,
                                       const alb_type *wanted);

bool alb_add_region(alb_reload *reload, alb_region region, uintptr_t address, size_t size);
alb_region *alb_region_at(const alb_reload *reload, uintptr_t address);
char *alb_region_target(const alb_reload *reload, const alb_region *region);

/* With no `wanted`, it finds the outermost part that starts there and is no larger than `size`. */
bool alb_next_address(const alb_reload *reload, uintptr_t address, const alb_type *wanted,
                      size_t size, alb_relocation *out);

/* ---- discover.c and scan.c ---- */

bool alb_discover_sources(alb_reload *reload);
bool alb_discover_rest(alb_reload *reload);
size_t alb_held_size(const alb_pair *pair, const alb_held *held);
bool alb_scan_region(alb_reload *reload, alb_region *region);
bool alb_add_slot(alb_reload *reload, const alb_slot *slot);

/* ---- blocks.c, convert.c, containers.c, pointers.c, hooks.c and defaults.c ---- */

bool alb_place_regions(alb_reload *reload);
void alb_free_dropped(alb_reload *reload);
void alb_free_next_blocks(alb_reload *reload);
void alb_free_old_blocks(alb_reload *reload);

bool alb_convert_region(alb_reload *reload, const alb_region *region);

bool alb_rebuild_containers(alb_reload *reload);
void alb_empty_next_container(const alb_rebuild *rebuild, char *owner);
void alb_empty_old_containers(alb_reload *reload);

bool alb_resolve_slot(alb_reload *reload, const alb_slot *slot, char **out);
bool alb_patch_pointers(alb_reload *reload);

bool alb_run_hooks(alb_reload *reload);
bool alb_give_defaults(alb_reload *reload, alb_region *region);
void alb_release_defaults(alb_reload *reload);

/* ---- ranges.c ---- */

bool alb_has_new_checks(const alb_field *old, const alb_field *next);
bool alb_check_ranges(alb_reload *reload);

#endif
