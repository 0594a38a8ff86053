/* One reload, from the *old* version of a library to the *next*. The steps that can fail come
   first. They only build new objects beside the old ones, or make writes that can be undone.
   transaction.c has the order of the steps. */
#ifndef ALBEDO_REFLECT_RELOAD_TRANSACTION_H
#define ALBEDO_REFLECT_RELOAD_TRANSACTION_H

#include "albedo/reload.h"
#include "reflect/object/identity.h"
#include "reflect/object/list.h"
#include "reflect/reload/participant.h"
#include "reflect/reload/symbols.h"

struct alb_reloader {
  alb_registry *registry;
  alb_module *module;
  alb_module *handle_store; /* its arena lasts as long as the registry */
  alb_list retired;         /* earlier versions that may be freed; see retire.c */
  alb_image image;
  alb_reloader_options options;
  alb_list lost_functions; /* a later version may bring these back */
  alb_file_version tried;  /* the file at the last attempt */
  uint64_t tried_hash;     /* of its bytes then; 0 if they could not be read */
  bool unsure;             /* the file may have changed since, with the same times */
  bool polling;            /* a finalizer or a warning may poll again */
  char path[ALB_PATH_ROOM];
};

/* Pairs an old field with the next field that takes its value. */
typedef struct alb_field_pair {
  const alb_field *old, *next; /* `next` is NULL if it is removed */
  struct alb_pair *pair;
  bool read_by_hook; /* the migrate hook reads it, so it need not fit */
} alb_field_pair;

/* Pairs an old type with the next type that its values must become. */
typedef struct alb_pair {
  const alb_type *old, *next;
  struct alb_pair *element, *base;
  alb_field_pair *moves; /* one for each old field; a base's fields stand in the base's place */
  const alb_field **added;
  size_t move_count, added_count;
  char *scratch; /* see defaults.c */
  bool same;     /* the old bytes serve as they are */
  bool partial;  /* it has members that are not reflected */
  bool migrates; /* the next type's hook is to run */
  bool warned;
  /* These are also true of a type that holds such a type by value. */
  bool has_pointers, has_added, has_hooks, has_new_checks;
} alb_pair;

typedef enum alb_region_kind {
  REGION_FIXED,    /* the host's memory, or nobody knows whose: it cannot move */
  REGION_FACTORY,  /* alb_create's */
  REGION_MASTER,   /* a master copy; see object/identity.h */
  REGION_HEAP,     /* a block that something owns */
  REGION_GLOBAL,   /* in the old library */
  REGION_CONSTANT, /* there too, but its value is the next library's own */
  REGION_VALUE,    /* a value that a participant owns */
  REGION_ELEMENT,  /* in a container that is built anew */
  REGION_SCRATCH   /* a copy that a migrate hook reads */
} alb_region_kind;

/* A run of old objects that lie side by side, and where they go. */
typedef struct alb_region {
  alb_watch span;
  alb_region_kind kind;
  const alb_type *type;
  alb_pair *pair; /* NULL if its type, or its global, is removed */
  size_t count;
  size_t room;                /* for elements, if its owner says; else 0 */
  size_t room_hint;           /* what a field that seems to be its capacity holds */
  char *to;                   /* NULL until it has its new address, and if it stays */
  size_t old_size, next_size; /* of blocks that are freed and made */
  const alb_field *via;       /* with `name`, for messages */
  const char *name;
  alb_master *master;
  alb_master_block block; /* the master copy's next one, and after the commit its old one */
  bool absorbed;          /* it turned out to be a member of another region */
  bool is_overlay;        /* it lies in another region, whose type has no such member */
  bool is_from_new;       /* a block of C++'s, and not of the allocator's */
  bool started;           /* it has taken values from an `init` hook */
} alb_region;

/* A pointer that may need a new value. It is in an old object, or in a participant's variable. */
typedef struct alb_slot {
  alb_region *region; /* or NULL */
  uintptr_t to;       /* its offset in the next region; with none, its address */
  char *value;
  const alb_type *target, *next_target; /* NULL if it is only a word that may be a pointer */
  const alb_field *field;
  size_t count, room, room_hint;
  alb_watch *side_block; /* if loading made its block; see object/side_blocks.h */
  bool counted, owned, optional;
} alb_slot;

/* What it takes to call a function of the old library when its types are gone. */
typedef struct alb_old_hook {
  alb_address address; /* or NULL */
  alb_thunk guard;
  uint8_t branch;
  bool is_thunk;
} alb_old_hook;

/* A container that must be built anew, because its elements or keys change. */
typedef struct alb_rebuild {
  alb_region *region;
  const alb_pair *owner;
  const alb_field_pair *move;
  const alb_field *holder; /* of a standard container, for messages */
  alb_pair *element, *key;
  alb_region **elements;
  char *old_owner;
  size_t to; /* the owner's offset in the next region */
  bool done;
  /* These empty the old container, when the old types are gone. */
  const alb_container *old_container;
  size_t old_element_size, old_key_size;
  alb_old_hook old_finalize;
} alb_rebuild;

/* An `owned` field that the next version lacks, and whose block may be freed. */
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
  size_t place;     /* of the module in the registry's list */
  alb_error *error; /* its status tells whether the reload has failed */
  alb_arena arena;
  alb_edit edit; /* the writes to objects that stay where they are */
  alb_map known; /* see `alb_relation` */
  alb_map pairs, visited, resolved;
  alb_watch *outer, *inner; /* regions by address; `inner` has elements that lie in their owner */
  alb_list regions, slots, rebuilds, dropped, unreached, completions, warnings;
  struct alb_old_version *old_versions; /* it ends with one that has no module */
  alb_watch *retired_spans;
  bool copies_for_hook; /* so the old values must stay whole */
  bool keeps_old_types; /* another module shares one that the next version lacks */
};

/* The map `known` is keyed by one of these, together with a type, function, variable or address. */
typedef enum alb_relation {
  RELATION_NEXT = 1,
  RELATION_REMOVED,
  RELATION_EARLIER,
  RELATION_FUNCTION, /* of an old address */
  RELATION_FALLBACK, /* of a closure's code */
  RELATION_WARNED    /* a field, of its range */
} alb_relation;

static inline bool alb_failed(const alb_reload *reload) { return reload->error->status; }

static inline void *alb_related(const alb_reload *reload, const void *item, alb_relation how) {
  return alb_map_find(&reload->known, item, how);
}

static inline char *alb_region_start(const alb_region *region) {
  return (char *)region->span.address;
}

/* ---- transaction.c ---- */

/* Replaces the reloader's image by the loaded `image`, and closes the old one. On failure it
   changes nothing. */
alb_status alb_transact(alb_reloader *reloader, const alb_image *image,
                        const alb_module_desc *descriptor, alb_error *error);

/* ---- bookkeeping.c ---- */

bool alb_reload_push(alb_reload *reload, alb_list *list, void *item);
/* Pushes a copy of the item, and gives that. */
void *alb_reload_keep(alb_reload *reload, alb_list *list, const void *item, size_t size);
bool alb_reload_put(alb_reload *reload, alb_map *table, const void *first, const void *second,
                    const void *value);
bool alb_reload_warn(alb_reload *reload, const char *format, ...) ALB_PRINTF(2);

/* Gives "Owner.field" or a variable's name. Gives `otherwise` if `field` is NULL. */
const char *alb_field_label(const alb_field *field, const char *otherwise,
                            char buffer[ALB_SPELLING_SIZE]);

/* ---- modules.c ---- */

bool alb_stage_module(alb_reload *reload, const alb_module_desc *descriptor);
void alb_unstage_module(alb_reload *reload);
void alb_list_version(alb_reload *reload, alb_module *module); /* as the only one of its name */

/* ---- successors.c ---- */

bool alb_match_modules(alb_reload *reload);
bool alb_relate(alb_reload *reload, const void *item, alb_relation how, const void *other);
bool alb_is_foreign(const alb_reload *reload, const alb_type *type); /* another module's own */

/* For a function that the old version did not reflect, finds the next one with that name or
   `was`. */
const alb_function *alb_newly_reflected(const alb_reload *reload, const char *name);

/* Tells whether two types are the same type, in either version. */
bool alb_corresponds(const alb_reload *reload, const alb_type *a, const alb_type *b);

/* ---- adopt.c ---- */

void alb_adopt_module(alb_reload *reload);

/* ---- retire.c ---- */

bool alb_list_retired(alb_reload *reload, bool has_listeners); /* before the participants gather */
bool alb_make_new_handles(alb_reload *reload);                 /* just before the commit */
void alb_free_retired(alb_reload *reload); /* after the listeners have heard of the commit */

/* ---- pair.c ---- */

alb_pair *alb_pair_of(alb_reload *reload, const alb_type *old, const alb_type *next);
bool alb_can_convert(const alb_pair *pair);

/* Whether some part of either type is a class that must move itself. */
static inline bool alb_has_class(const alb_pair *pair) {
  return (pair->old->traits | pair->next->traits) & ALB_TRAIT_MOVE;
}

/* ---- cursor.c: steps through an old value and its next layout together ---- */

#define ALB_UNCOUNTED SIZE_MAX

typedef struct alb_pair_cursor {
  alb_pair *pair;
  char *from;
  uintptr_t to;                /* an address, or an offset while the region has no address */
  const alb_field *old, *next; /* the innermost fields that hold the value, or NULL */
  size_t count;                /* what `len` says, or ALB_UNCOUNTED */
} alb_pair_cursor;

static inline alb_pair_cursor alb_region_cursor(const alb_region *region, const char *to) {
  return (alb_pair_cursor){region->pair, alb_region_start(region), (uintptr_t)to, region->via, NULL,
                           ALB_UNCOUNTED};
}

/* Gives what `len` says in either version, or ALB_UNCOUNTED. */
size_t alb_member_count(const alb_pair *pair, const alb_field_pair *move, const char *owner);

/* The move must have a next field. */
static inline alb_pair_cursor alb_enter_field(const alb_pair_cursor *record,
                                              const alb_field_pair *move) {
  bool has_length = alb_has(move->old, ALB_WORD_LEN) || alb_has(move->next, ALB_WORD_LEN);
  return (alb_pair_cursor){move->pair,
                           record->from + move->old->offset,
                           record->to + move->next->offset,
                           move->old,
                           move->next,
                           has_length ? alb_member_count(record->pair, move, record->from)
                                      : ALB_UNCOUNTED};
}

static inline void alb_next_element(alb_pair_cursor *at) {
  at->from += at->pair->old->size;
  at->to += at->pair->next->size;
}

/* Moves the cursor to an array's first element. Gives how many are in use and fit the next array.
 */
size_t alb_enter_array(alb_pair_cursor *at);

/* A member of a union is unsure if no tag tells whether it is in use. */
typedef enum alb_use_state { MEMBER_UNUSED, MEMBER_USED, MEMBER_UNSURE } alb_use_state;
alb_use_state alb_member_state(const alb_pair_cursor *record, const alb_field *field);

size_t alb_integer_member(const alb_field *field, const char *owner); /* 0 if it is negative */
const alb_field_pair *alb_flexible_member(const alb_pair *pair);

/* Redirects the words among these bytes that point into one copy of an object to another. */
void alb_redirect_inner_pointers(char *bytes, size_t size, const char *from, char *to,
                                 size_t object_size);

/* ---- hidden_bytes.c: the bytes of members that are not reflected ---- */

typedef struct alb_hidden_bytes {
  size_t start, end;  /* in the old struct */
  size_t to;          /* where `start` is in the next, if `kept` */
  size_t first, last; /* the part of it that has a place there */
  bool kept;
} alb_hidden_bytes;

/* Finds the hidden bytes before move `index`, or after the last move. Gives false if none. */
bool alb_hidden_before(const alb_pair *pair, size_t index, alb_hidden_bytes *out);
bool alb_carry_hidden(alb_reload *reload, const alb_pair *pair, const char *from, char *to);

/* ---- regions.c and relocation.c ---- */

/* Finds the array of `wanted` that ends just at this address, or gives NULL. */
const alb_region *alb_region_ending_at(const alb_reload *reload, uintptr_t address,
                                       const alb_type *wanted);

bool alb_add_region(alb_reload *reload, alb_region region, uintptr_t address, size_t size);
alb_region *alb_region_at(const alb_reload *reload, uintptr_t address);
char *alb_region_target(const alb_reload *reload, const alb_region *region);

/* Finds where the `wanted` at an old address will be. If `wanted` is NULL, it takes the outermost
   part that starts there and is no larger than `size`. */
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
void alb_free_blocks(alb_reload *reload, bool next); /* the next version's, or else the old */

bool alb_convert_region(alb_reload *reload, const alb_region *region);

bool alb_rebuild_containers(alb_reload *reload);
void alb_empty_old_containers(alb_reload *reload);
bool alb_find_old_elements(alb_reload *reload, alb_rebuild *rebuild, const alb_cursor *list,
                           size_t count);
bool alb_convert_key(alb_reload *reload, const alb_rebuild *rebuild, const alb_cursor *map,
                     size_t index, alb_key *out);

bool alb_resolve_slot(alb_reload *reload, const alb_slot *slot, char **out);
bool alb_patch_pointers(alb_reload *reload);

bool alb_run_hooks(alb_reload *reload);
bool alb_give_defaults(alb_reload *reload, alb_region *region);
void alb_release_defaults(alb_reload *reload);

/* ---- classes.c ---- */

bool alb_check_changed_class(alb_reload *reload, const alb_pair_cursor *at);
bool alb_check_std_function(alb_reload *reload, const alb_pair_cursor *at);

/* The first constructs a region's next objects if they need it, and has the commit destroy the old
   ones. The second does the same for an object that C++'s `new` has made. */
bool alb_construct_region(alb_reload *reload, const alb_region *region);
bool alb_place_with_new(alb_reload *reload, alb_region *region);

/* Replaces constructed values by old ones of the same layout. */
bool alb_move_classes(alb_reload *reload, alb_pair_cursor at, size_t count);

bool alb_rebuild_standard(alb_reload *reload, alb_rebuild *rebuild, char *owner);

/* ---- ranges.c ---- */

bool alb_has_new_checks(const alb_field *old, const alb_field *next);
bool alb_check_ranges(alb_reload *reload);

#endif
