/* Makes and ends objects, with their `init` and `finalize` hooks. */
#include "reflect/factory.h"

#include <stdalign.h>

/* Members start before their owner, and end after it in reverse order. */
void alb_run_init(const alb_type *type, void *object) {
  if (!(type->traits & ALB_TRAIT_INIT)) return;
  for (size_t i = 0; i < type->count; i++) {
    if (type->kind == ALB_KIND_ARRAY)
      alb_run_init(type->target, (char *)object + i * type->target->size);
    else if (!(type->fields[i].roles & ALB_ROLE_OVERLAPS))
      alb_run_init(type->fields[i].type, (char *)object + type->fields[i].offset);
  }
  alb_invoke_hook(type->init, object);
}

void alb_run_finalize(const alb_type *type, void *object) {
  if (!(type->traits & ALB_TRAIT_FINALIZE)) return;
  alb_invoke_hook(type->finalize, object);
  for (size_t i = type->count; i--;) {
    if (type->kind == ALB_KIND_ARRAY)
      alb_run_finalize(type->target, (char *)object + i * type->target->size);
    else if (!(type->fields[i].roles & ALB_ROLE_OVERLAPS))
      alb_run_finalize(type->fields[i].type, (char *)object + type->fields[i].offset);
  }
}

typedef struct created {
  alb_watch watch;
  void *block;
  size_t block_size;
} created;

static created *record_at(const alb_registry *registry, const void *object) {
  alb_watch *watch = alb_watch_find(registry->created, (uintptr_t)object, 0, 0);
  return watch ? ALB_OUTER(created, watch, watch) : NULL;
}

static void drop_record(alb_registry *registry, created *record) {
  if (!record) return;
  alb_watch_remove(&registry->created, &record->watch);
  alb_free(&registry->memory, record, sizeof *record);
}

/* The allocator knows nothing of over-aligned types. */
static size_t block_size(const alb_type *type) {
  size_t slack = type->align > alignof(max_align_t) ? type->align - 1 : 0;
  return (type->size ? type->size : 1) + slack;
}

void *alb_allocate_object(alb_registry *registry, const alb_type *type) {
  created *record = alb_allocate(&registry->memory, sizeof *record);
  void *block = record ? alb_allocate(&registry->memory, block_size(type)) : NULL;
  if (!block) {
    alb_free(&registry->memory, record, sizeof *record);
    return NULL;
  }
  void *object = type->align > alignof(max_align_t) ? alb_align_up(block, type->align) : block;
  drop_record(registry, record_at(registry, object)); /* of one that C freed by itself */
  *record = (created){{.address = (uintptr_t)object, .type = type, .size = (uint32_t)type->size},
                      block,
                      block_size(type)};
  alb_watch_insert(&registry->created, &record->watch);
  return object;
}

void alb_free_object(alb_registry *registry, const alb_type *type, void *object) {
  created *record = record_at(registry, object);
  if (record)
    alb_free(&registry->memory, record->block, record->block_size);
  else
    alb_free(&registry->memory, object, type->size ? type->size : 1);
  drop_record(registry, record);
}

void alb_forget_object(alb_registry *registry, const void *object) {
  drop_record(registry, record_at(registry, object));
}

alb_watch *alb_created_from(const alb_registry *registry, uintptr_t address) {
  return alb_watch_from(registry->created, address, 0);
}

void alb_forget_created(alb_registry *registry) {
  while (registry->created) drop_record(registry, ALB_OUTER(created, watch, registry->created));
}

const alb_type *alb_created_type(const alb_registry *registry, const void *object) {
  const created *record = record_at(registry, object);
  return record ? record->watch.type : NULL;
}

void *alb_create(alb_registry *registry, const char *name, const alb_type **type,
                 alb_error *error) {
  const alb_type *found = alb_find_type(registry, name, error);
  if (!found) return NULL;
  if (!found->size && !alb_is_record(found)) {
    alb_fail(error, ALB_ERROR_ARGUMENT, "cannot make a %s: its size is unknown", name);
    return NULL;
  }
  void *object = alb_allocate_object(registry, found);
  if (!object) {
    alb_out_of_memory(error);
    return NULL;
  }
  alb_run_init(found, object);
  if (type) *type = found;
  return object;
}

void alb_destroy(alb_registry *registry, const alb_type *type, void *object) {
  const alb_type *created_as = alb_created_type(registry, object);
  if (created_as) type = created_as;
  if (!object || !type) return;
  alb_run_finalize(type, object);
  alb_invalidate_range(registry, object, type->size ? type->size : 1);
  alb_free_object(registry, type, object);
}
