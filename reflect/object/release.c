/* Every block of a graph is first finalized, parents before children, and only then are any freed:
   a hook may follow a pointer back. What a hook frees by itself is only surveyed beforehand, so
   that scripts and the factory hear of its end. */
#include "reflect/object/release.h"

#include "albedo/serial.h"
#include "reflect/object/factory.h"
#include "reflect/object/field.h"
#include "reflect/object/mapped.h"
#include "reflect/object/side_blocks.h"
#include "reflect/object/standard.h"
#include "reflect/object/value.h"

typedef struct block {
  char *address;
  const alb_type *type;
  const alb_field *owned; /* the field by which pointers in it are owned, or NULL */
  size_t count, size;
  bool is_object; /* and not an array or a string */
} block;

enum { FIRST_BLOCKS = 16 };

/* The first blocks need no allocation. When there is no memory for more, the queue is worked off
   on the spot, so a long chain still takes no stack. */
typedef struct sweep {
  alb_registry *registry;
  bool surveys;
  const alb_surveyor *surveyor; /* if it is only to look */
  const char *root;             /* where it began, to which a shared pointer may lead back */
  block first[FIRST_BLOCKS], *blocks;
  size_t done, count, capacity;
} sweep;

static void visit(sweep *self, const alb_type *type, const alb_field *field, const alb_field *owned,
                  char *at);
static void finish(sweep *self);

/* The function that `owned(function)` names on a field. Neither member is set if there is none. */
typedef struct releaser {
  void (*direct)(void *);
  const alb_function *reflected;
} releaser;

static releaser releaser_of(alb_registry *registry, const alb_field *owned) {
  const alb_attribute_desc *word =
      owned ? alb_attribute(&owned->attributes, ALB_WORD_OWNED, 0) : NULL;
  if (!word || !owned->owner->module->loads) return (releaser){0};
  if (word->release || !word->text) return (releaser){word->release, NULL};
  const alb_function *function = alb_find_function(registry, word->text, NULL);
  return (releaser){NULL, function && function->address ? function : NULL};
}

static bool call_releaser(releaser function, void *pointer) {
  if (function.direct) function.direct(pointer);
  alb_invoke_hook(function.reflected, pointer);
  return function.direct || function.reflected;
}

void alb_free_elements(alb_registry *registry, const alb_field *owned, void *first, size_t size) {
  if (alb_is_mapped(registry, first)) return;
  if (!call_releaser(releaser_of(registry, owned), first)) alb_free(&registry->memory, first, size);
}

static void start(sweep *self, alb_registry *registry, bool surveys) {
  alb_hold_mappings(registry);
  self->registry = registry;
  self->surveys = surveys;
  self->surveyor = NULL;
  self->root = NULL;
  self->blocks = self->first;
  self->done = self->count = 0;
  self->capacity = FIRST_BLOCKS;
}

/* An emptied list still counts if its block is in an image, which must not be freed. */
static void tell_block(const sweep *self, char *start, size_t size) {
  if (self->surveyor->block && (size || alb_is_mapped(self->registry, start)))
    self->surveyor->block(self->surveyor->context, start, size);
}

static void tell_pointer(const sweep *self, const alb_field *field, char *at) {
  if (self->surveyor && self->surveyor->pointer)
    self->surveyor->pointer(self->surveyor->context, field, at);
}

static void dispose(const sweep *self, const block *ended) {
  alb_registry *registry = self->registry;
  if (self->surveyor) {
    tell_block(self, ended->address,
               ended->is_object ? ended->size : ended->count * ended->type->size);
    return;
  }
  if (registry->watches || registry->listeners)
    alb_invalidate_range(
        registry, ended->address,
        alb_sure_size(ended->is_object ? NULL : ended->owned, ended->count, ended->size));
  if (self->surveys) return;
  if (ended->is_object && (alb_created_type(registry, ended->address) == ended->type ||
                           alb_origin_of(registry, ended->address) != ALB_ORIGIN_OWNED)) {
    alb_free_object(registry, ended->type, ended->address);
    return;
  }
  alb_forget_object(registry, ended->address, registry->records_made);
  alb_free_elements(registry, ended->is_object ? NULL : ended->owned, ended->address, ended->size);
}

static bool grow(sweep *self) {
  const alb_memory *memory = &self->registry->memory;
  bool is_first = self->blocks == self->first;
  size_t size = self->capacity * sizeof(block);
  block *blocks = memory->allocator(memory->context, is_first ? NULL : self->blocks,
                                    is_first ? 0 : size, 2 * size);
  if (!blocks) return false;
  self->blocks = is_first ? memcpy(blocks, self->first, size) : blocks;
  self->capacity *= 2;
  return true;
}

static void enqueue(sweep *self, block found) {
  if (self->count == self->capacity && !grow(self)) {
    for (size_t i = 0; i < self->done; i++) dispose(self, &self->blocks[i]);
    self->count -= self->done;
    memmove(self->blocks, self->blocks + self->done, self->count * sizeof found);
    self->done = 0;
  }
  if (self->count < self->capacity) {
    self->blocks[self->count++] = found;
    return;
  }
  sweep inner;
  start(&inner, self->registry, self->surveys);
  inner.surveyor = self->surveyor;
  inner.root = self->root;
  enqueue(&inner, found);
  finish(&inner);
}

static bool holds_anything(const sweep *self, const alb_type *type, const alb_field *owned) {
  unsigned traits = ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE | ALB_TRAIT_FLEXIBLE;
  return type->traits &
         (traits |
          (owned || self->surveyor || self->registry->side_blocks ? ALB_TRAIT_POINTER : 0));
}

static void visit_all(sweep *self, const alb_type *type, const alb_field *owned, char *first,
                      size_t count) {
  if (!holds_anything(self, type, owned)) return;
  for (size_t i = 0; i < count; i++) visit(self, type, NULL, owned, first + i * type->size);
}

static void work(sweep *self) {
  while (self->done < self->count) {
    block next = self->blocks[self->done];
    visit_all(self, next.type, next.owned, next.address, next.count);
    self->done++;
  }
}

static void finish(sweep *self) {
  work(self);
  for (size_t i = 0; i < self->count; i++) dispose(self, &self->blocks[i]);
  if (self->blocks != self->first)
    alb_free(&self->registry->memory, self->blocks, self->capacity * sizeof(block));
  alb_drop_mapping_hold(self->registry);
}

/* Tells scripts of the end of all that the user's code is about to free. */
static uint64_t announce(sweep *survey) {
  work(survey);
  for (size_t i = 0; i < survey->count; i++) dispose(survey, &survey->blocks[i]);
  return survey->registry->records_made;
}

/* That code may need the factory's records, so they are dropped only after it. */
static void forget(sweep *survey, uint64_t mark) {
  for (size_t i = 0; i < survey->count; i++)
    if (survey->blocks[i].is_object)
      alb_forget_object(survey->registry, survey->blocks[i].address, mark);
  survey->count = survey->done = 0;
  finish(survey);
}

/* The function frees the object and all in it. That of a `len` pointer is for the block instead. */
static bool call_release(const sweep *self, const alb_field *owned, const block *object,
                         char *pointer) {
  releaser function = releaser_of(self->registry, self->surveys ? NULL : owned);
  if (alb_is_sequence(owned) && owned->type->kind == ALB_KIND_POINTER) function = (releaser){0};
  if (!function.direct && !function.reflected && !self->surveys &&
      alb_origin_of(self->registry, object->address) == ALB_ORIGIN_OWNED) {
    function.direct = alb_deleter_of(object->type);
    pointer = object->address;
  }
  if (!(function.direct || function.reflected) ||
      alb_holds_mapped(self->registry, object->type, object->address, 1))
    return false;
  sweep survey;
  start(&survey, self->registry, true);
  enqueue(&survey, *object);
  uint64_t mark = announce(&survey);
  call_releaser(function, pointer);
  forget(&survey, mark);
  return true;
}

static void visit_object(sweep *self, const alb_field *owned, const alb_type *declared,
                         char *object) {
  const alb_surveyor *asks = self->surveyor && self->surveyor->enters ? self->surveyor : NULL;
  if (!object || (asks && !asks->enters(asks->context, declared, object))) return;
  alb_value whole = alb_true_object(self->registry, declared, object);
  const alb_type *type = whole.type;
  char *pointer = object;
  object = whole.address;
  size_t size = type->kind == ALB_KIND_CHAR ? strlen(object) + 1 : alb_object_size(type, object);
  block found = {object, type, type->kind == ALB_KIND_POINTER ? owned : NULL, 1, size, true};
  /* Nobody has said how to free what has no size. */
  if (!call_release(self, owned, &found, pointer) && (type->size || alb_is_record(type)))
    enqueue(self, found);
}

static void visit_container(sweep *self, const alb_field *field, const alb_field *owned, char *at) {
  const alb_container *container = field->container;
  /* A container that cannot grow may only show another object's elements. */
  int standard = alb_contents_kind(field);
  if (standard ? standard == ALB_STD_SPAN
               : self->surveyor && self->surveyor->enters && container && !container->resize &&
                     !container->insert)
    return;
  size_t size = field->element->size, count = container ? container->count(at, size) : 0;
  bool is_within = standard && alb_holds_elements_within(field->owner);
  for (size_t i = 0; i < count; i++) {
    char *element = container->get(at, size, i);
    visit_all(self, field->element, owned, element, 1);
    if (self->surveyor && !is_within)
      tell_block(self, element, size);
    else if (!is_within)
      alb_invalidate_range(self->registry, element, size);
  }
  if (self->surveys) return;
  if (container && !field->key && container->resize) container->resize(at, size, 0);
  while (container && field->key && container->remove && count--)
    container->remove(at, size, container->key(at, size, count));
  alb_finalize_values(field->type, at, 1);
}

static void visit_field(sweep *self, const alb_field *field, char *owner) {
  const alb_field *owned = alb_owning(field);
  char *at = owner + field->offset;
  if (field->element) {
    visit_container(self, field, owned, at);
  } else if (!alb_is_sequence(field)) {
    visit(self, field->type, field, owned, at);
  } else if (field->type->kind == ALB_KIND_ARRAY) {
    uint64_t count = alb_length_of(field, owner), room = field->type->count;
    /* Hooks were run on all of its elements, but only those in use own anything. */
    if (room && (count > room || (field->type->traits & ALB_TRAIT_FINALIZE))) count = room;
    visit_all(self, field->type->target, owned, at, count);
  } else {
    char *first = alb_load_pointer(at);
    bool is_held = owned || alb_is_side_block(self->registry, first, at);
    if (!is_held) tell_pointer(self, field, at);
    if (!first || !is_held) return;
    if (!self->surveyor) alb_forget_side_block(self->registry, first, at);
    enqueue(self, (block){first, alb_element_type(field), owned, alb_length_of(field, owner),
                          alb_block_size(field, alb_likely_room_of(field, owner)), false});
  }
}

static void visit_members(sweep *self, const alb_type *type, const alb_field *via, char *at) {
  for (size_t i = type->count; i--;) {
    const alb_field *field = &type->fields[i];
    bool is_known =
        alb_tag_of(field, via) ? alb_is_live(field, via, at) : !(field->roles & ALB_ROLE_OVERLAPS);
    if (is_known) visit_field(self, field, at);
  }
}

static void finalize(const sweep *outer, const alb_type *type, const alb_field *via, char *at) {
  sweep survey;
  start(&survey, outer->registry, true);
  visit(&survey, type, via, NULL, at);
  uint64_t mark = announce(&survey);
  alb_finalize_values(type, at, 1);
  forget(&survey, mark);
}

/* A ring of shared pointers can be entered only by starting in it. */
static bool ends_its_object(const sweep *self, const alb_type *pointer, char *at) {
  alb_value held =
      alb_true_object(self->registry, alb_held_type(pointer), alb_held_object(pointer, at));
  return held.address && alb_is_sole_owner(pointer, at) &&
         (uintptr_t)self->root - (uintptr_t)held.address >= held.type->size;
}

static void visit(sweep *self, const alb_type *type, const alb_field *field, const alb_field *owned,
                  char *at) {
  if (!holds_anything(self, type, owned)) return;
  if (!self->root) self->root = at;
  if (self->surveys && alb_is_smart_pointer(type) && !ends_its_object(self, type, at)) return;
  if (type->kind == ALB_KIND_POINTER) {
    if (owned)
      visit_object(self, owned, alb_pointee(type), alb_load_pointer(at));
    else
      tell_pointer(self, field, at);
  } else if (type->kind == ALB_KIND_ARRAY) {
    visit_all(self, type->target, owned, at, type->count);
  } else if (!self->surveys &&
             (alb_has_destructor(type) ||
              (type->finalize && !alb_holds_mapped(self->registry, type, at, 1)))) {
    finalize(self, type, alb_tagged_union(field), at);
  } else {
    visit_members(self, type, alb_tagged_union(field), at);
  }
}

void alb_release_elements(alb_registry *registry, const alb_type *type, const alb_field *owned,
                          void *first, size_t count) {
  sweep self;
  start(&self, registry, false);
  visit_all(&self, type, owned, first, count);
  finish(&self);
}

void alb_release_values(alb_registry *registry, const alb_type *type, void *first, size_t count) {
  alb_release_elements(registry, type, NULL, first, count);
}

void alb_announce_end(alb_registry *registry, const alb_type *type, void *object) {
  sweep survey;
  start(&survey, registry, true);
  visit(&survey, type, NULL, NULL, object);
  forget(&survey, announce(&survey));
}

void alb_release_field(alb_registry *registry, const alb_field *field, void *owner) {
  sweep self;
  start(&self, registry, false);
  visit_field(&self, field, owner);
  finish(&self);
}

void alb_release_object(alb_registry *registry, const alb_field *field, const alb_type *type,
                        void *object) {
  sweep self;
  start(&self, registry, false);
  visit_object(&self, field, type, object);
  finish(&self);
}

void alb_survey(alb_registry *registry, const alb_cursor *value, const alb_surveyor *surveyor) {
  sweep self;
  start(&self, registry, true);
  self.surveyor = surveyor;
  if (value->field)
    visit_field(&self, value->field, value->at - value->field->offset);
  else
    visit_all(&self, value->type, value->owned, value->at, 1);
  finish(&self);
}

void alb_release(alb_registry *registry, const alb_type *type, void *object) {
  const alb_type *made = alb_created_type(registry, object);
  bool is_made = made && (!type || alb_derives_from(made, type));
  if (is_made) type = made;
  if (!object || !type) return;
  size_t size = alb_object_size(type, object);
  alb_release_values(registry, type, object, 1);
  alb_invalidate_range(registry, object, size);
  if (is_made)
    alb_free_object(registry, type, object);
  else
    memset(object, 0, type->size);
}
