#include "reflect/object/identity.h"

#include "reflect/registry/scalar.h"

enum { FIRST_BUCKETS = 64 };

/* ---- Keys ---- */

/* One walk over the parts of a key, which leaves out padding. */
typedef struct key_walk {
  const alb_type *whole;
  const char *bytes, *other; /* NULL for `other` stands for zeros */
  uint64_t hash;
  bool differs;
} key_walk;

static void visit_word(key_walk *walk, uint64_t word, uint64_t other) {
  walk->hash = (walk->hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  walk->hash ^= walk->hash >> 32;
  walk->differs |= word != other;
}

static void visit_bytes(key_walk *walk, size_t offset, size_t size) {
  for (size_t end = offset + size; offset < end; offset += sizeof(uint64_t)) {
    uint64_t word = 0, other = 0;
    size_t length = end - offset < sizeof word ? end - offset : sizeof word;
    memcpy(&word, walk->bytes + offset, length);
    if (walk->other) memcpy(&other, walk->other + offset, length);
    visit_word(walk, word, other);
  }
}

static void visit_field(key_walk *walk, const alb_field *field, size_t offset);

static void visit(key_walk *walk, const alb_type *type, size_t offset) {
  bool is_unknown = type->partial && (walk->whole->is_handle || !type->count);
  if (is_unknown || (!alb_is_record(type) && type->kind != ALB_KIND_ARRAY)) {
    visit_bytes(walk, offset, type->size);
    return;
  }
  for (size_t i = 0; i < type->count; i++) {
    if (type->kind == ALB_KIND_ARRAY)
      visit(walk, type->target, offset + i * type->target->size);
    else if (alb_is_in_key(walk->whole, type->fields[i].type))
      visit_field(walk, &type->fields[i], offset + type->fields[i].offset);
  }
}

static void visit_field(key_walk *walk, const alb_field *field, size_t offset) {
  if (field->bit_width)
    visit_word(walk, (uint64_t)alb_load_field(field, walk->bytes + offset),
               walk->other ? (uint64_t)alb_load_field(field, walk->other + offset) : 0);
  else
    visit(walk, field->type, offset);
}

/* Most ids are a few integers that fill four or eight bytes, with no padding. */
static bool is_one_word(const alb_type *type) {
  size_t size = 0;
  if (!type->is_handle || type->kind == ALB_KIND_UNION) return false;
  for (const alb_field *field = type->fields; field < type->fields + type->count; field++) {
    if (!alb_is_scalar(field->type) || field->bit_width || field->offset != size) return false;
    size += field->type->size;
  }
  return size == type->size && (size == sizeof(uint32_t) || size == sizeof(uint64_t));
}

static uint64_t load_word(const alb_type *type, const void *bytes) {
  if (!bytes) return 0;
  return type->size == sizeof(uint32_t) ? ALB_LOAD(uint32_t, bytes) : ALB_LOAD(uint64_t, bytes);
}

static ALB_INLINE key_walk walk_known_key(const alb_type *type, bool is_word, const void *bytes,
                                          const void *other) {
  key_walk walk = {type, bytes, other, type->size, false};
  if (is_word)
    visit_word(&walk, load_word(type, bytes), load_word(type, other));
  else
    visit(&walk, type, 0);
  return walk;
}

static ALB_INLINE key_walk walk_key(const alb_type *type, const void *bytes, const void *other) {
  return walk_known_key(type, is_one_word(type), bytes, other);
}

bool alb_same_key(const alb_type *type, const void *a, const void *b) {
  return !walk_key(type, a, b).differs;
}

uint64_t alb_hash_of_key(const alb_type *type, const void *bytes) {
  return walk_key(type, bytes, NULL).hash;
}

bool alb_key_is_zero(const alb_type *type, const void *bytes) {
  return !walk_key(type, bytes, NULL).differs;
}

/* ---- The table. Its chains run through the master copies, so listing one allocates nothing. ----
 */

static alb_master **bucket_for(const alb_masters *all, uint64_t hash) {
  return &all->buckets[hash & (all->capacity - 1)];
}

static void link_into_bucket(const alb_masters *all, alb_master *master) {
  alb_master **bucket = bucket_for(all, master->hash);
  master->next_in_bucket = *bucket;
  *bucket = master;
}

void alb_unlist_master(alb_registry *registry, alb_master *master) {
  if (!master->is_listed) return;
  alb_master **link = bucket_for(&registry->masters, master->hash);
  while (*link != master) link = &(*link)->next_in_bucket;
  *link = master->next_in_bucket;
  master->is_listed = false;
}

bool alb_list_master(alb_registry *registry, alb_master *master) {
  key_walk key = walk_key(master->type, master->bytes, NULL);
  bool has_changed = key.hash != master->hash;
  alb_unlist_master(registry, master);
  master->hash = key.hash;
  master->has_zero_key = !key.differs;
  master->is_listed = key.differs || master->type->is_handle;
  if (master->is_listed) link_into_bucket(&registry->masters, master);
  return has_changed;
}

/* A native reload may have changed the type's size since the master copy was made. */
static bool is_findable(const alb_master *master, const alb_type *type) {
  return master->type == type && master->watch.size == type->size &&
         (!alb_has_ended(master) || master->is_stored);
}

alb_master *alb_find_master(const alb_registry *registry, const alb_type *type, const void *bytes) {
  if (!registry->masters.capacity) return NULL;
  bool is_word = is_one_word(type);
  uint64_t hash = walk_known_key(type, is_word, bytes, NULL).hash;
  alb_master *master = *bucket_for(&registry->masters, hash);
  while (master && !(master->hash == hash && is_findable(master, type) &&
                     !walk_known_key(type, is_word, master->bytes, bytes).differs))
    master = master->next_in_bucket;
  return master;
}

static const alb_watcher master_watcher = {0};

alb_master *alb_master_at(const alb_registry *registry, const void *address) {
  alb_watch *watch =
      alb_watch_find(registry->watches, (uintptr_t)address, 0, (uintptr_t)&master_watcher);
  return watch ? ALB_OUTER(alb_master, watch, watch) : NULL;
}

alb_master *alb_master_of(const alb_registry *registry, const alb_type *type, const void *bytes) {
  alb_master *master = type->is_resource ? alb_master_at(registry, bytes) : NULL;
  if (!master || master->type != type) master = alb_find_master(registry, type, bytes);
  return master && !alb_has_ended(master) ? master : NULL;
}

void *alb_object_passed(const alb_registry *registry, const alb_type *type, const void *argument) {
  if (type->kind == ALB_KIND_POINTER) return alb_load_pointer(argument);
  const alb_master *master =
      alb_has_identity(type) ? alb_master_of(registry, type, argument) : NULL;
  return master ? master->bytes : NULL;
}

/* ---- Making and freeing ---- */

bool alb_is_master_needed(const alb_registry *registry, const alb_master *master) {
  if (master->holds || (master->is_stored && master->is_listed)) return true;
  if (alb_has_ended(master)) return false;
  alb_watch *other = alb_watch_from(registry->watches, master->watch.address, 0);
  if (other == &master->watch) other = alb_watch_after(registry->watches, other);
  return other && other->address - master->watch.address < master->watch.size;
}

static void free_master(alb_registry *registry, alb_master *master) {
  alb_watch_remove(&registry->watches, &master->watch);
  alb_unlist_master(registry, master);
  alb_free(&registry->memory, master->block.start, master->block.size);
  alb_free(&registry->memory, master, master->allocated);
  registry->masters.count--;
}

static void sweep(alb_registry *registry) {
  for (alb_master **link = &registry->masters.first; *link;) {
    alb_master *master = *link;
    if (alb_is_master_needed(registry, master)) {
      link = &master->next;
    } else {
      *link = master->next;
      free_master(registry, master);
    }
  }
}

/* The table is at most half full afterwards, so a sweep costs little for each new entry. */
static bool make_room(alb_registry *registry) {
  alb_masters *all = &registry->masters;
  sweep(registry);
  size_t capacity = FIRST_BUCKETS;
  while (capacity < 2 * all->count) capacity *= 2;
  if (capacity == all->capacity) return true;
  alb_master **buckets = alb_allocate(&registry->memory, capacity * sizeof(alb_master *));
  if (!buckets) return false;
  alb_free(&registry->memory, (void *)all->buckets, all->capacity * sizeof(alb_master *));
  all->buckets = buckets;
  all->capacity = capacity;
  for (alb_master *master = all->first; master; master = master->next)
    if (master->is_listed) link_into_bucket(all, master);
  return true;
}

alb_master *alb_new_master(alb_registry *registry, const alb_type *type) {
  alb_masters *all = &registry->masters;
  if (all->count >= all->capacity && !make_room(registry)) return NULL;
  size_t size = sizeof(alb_master) + type->size + type->align;
  alb_master *master = alb_allocate(&registry->memory, size);
  if (!master) return NULL;
  *master = (alb_master){.next = all->first, .type = type, .allocated = size};
  master->bytes = alb_align_up(master + 1, type->align);
  master->watch = (alb_watch){.address = (uintptr_t)master->bytes,
                              .key = (uintptr_t)&master_watcher,
                              .watcher = &master_watcher,
                              .type = type,
                              .size = (uint32_t)type->size};
  alb_watch_insert(&registry->watches, &master->watch);
  all->first = master;
  all->count++;
  return master;
}

alb_master *alb_issue_id(alb_registry *registry, const alb_type *type, const void *bytes) {
  alb_master *master = alb_find_master(registry, type, bytes);
  if (master && !alb_has_ended(master)) return master;
  if (master) alb_unlist_master(registry, master);
  master = alb_new_master(registry, type);
  if (!master) return NULL;
  memcpy(master->bytes, bytes, type->size);
  alb_list_master(registry, master);
  return master;
}

alb_master_block alb_move_master(alb_registry *registry, alb_master *master, alb_master_block to) {
  alb_master_block former = master->block;
  master->block = to;
  master->bytes = alb_align_up(to.start, master->type->align);
  if (alb_has_ended(master)) master->watch.size = (uint32_t)master->type->size;
  if (master->is_listed) alb_list_master(registry, master);
  return former;
}

void alb_relist_masters(alb_registry *registry) {
  for (alb_master *master = registry->masters.first; master; master = master->next)
    if (master->is_listed && !alb_has_ended(master)) alb_list_master(registry, master);
}

void alb_free_masters(alb_registry *registry) {
  alb_masters *all = &registry->masters;
  for (alb_master *master; (master = all->first);) {
    all->first = master->next;
    free_master(registry, master);
  }
  alb_free(&registry->memory, (void *)all->buckets, all->capacity * sizeof(alb_master *));
}

/* ---- Validity ---- */

bool alb_handle_is_valid(const alb_type *type, const void *id) {
  const alb_function *test = type->is_valid;
  if (!test) return true;
  const alb_type *signature = test->signature;
  bool by_pointer = signature->fields->type->kind == ALB_KIND_POINTER;
  void *args[] = {by_pointer ? (void *)&id : (void *)id};
  int64_t answer = 0;
  return test->address && alb_invoke(signature, test->address, &answer, args, NULL) == ALB_OK &&
         alb_load_integer(signature->target, &answer);
}

void alb_invalidate_value(alb_registry *registry, const alb_type *type, const void *value) {
  const alb_master *master = type && value ? alb_master_of(registry, type, value) : NULL;
  if (master) alb_invalidate(registry, type, master->bytes);
}
