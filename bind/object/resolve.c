/* Finds where an object is now, and what an array holds now. */
#include "bind/object/object.h"
#include "reflect/object/standard.h"

static ALB_NOINLINE span any_counted_span(const extended *sequence, char *at) {
  const alb_type *type = sequence->via->type;
  size_t count = alb_has(sequence->via, ALB_WORD_TERMINATED)
                     ? alb_terminated_count(alb_load_pointer(at))
                     : alb_length_in_use(sequence->via, at);
  if (type->kind == ALB_KIND_POINTER) return (span){alb_load_pointer(at), count};
  size_t room = type->count ? count : alb_flexible_capacity(sequence);
  return (span){at, count < room ? count : room};
}

static ALB_INLINE int64_t load_length(const alb_field *field, const char *at) {
  const alb_type *type = field->length->type;
  const char *length = at - field->offset + field->length->offset;
  if (ALB_LIKELY(type->size == sizeof(int32_t) && type->is_signed))
    return ALB_LOAD(int32_t, length);
  return alb_load_integer(type, length);
}

static ALB_INLINE span counted_span(const extended *sequence, char *at) {
  const alb_field *field = sequence->via, *length = field->length;
  if (!length || length->bit_width || field->type->kind != ALB_KIND_POINTER)
    return any_counted_span(sequence, at);
  char *start = alb_load_pointer(at);
  int64_t count = load_length(field, at);
  return (span){start, start && count > 0 ? (size_t)count : 0};
}

/* For a variant or a sequence, which a union's tag may guard. */
static ALB_INLINE char *resolve_field(const extended *view) {
  char *parent = alb_resolve(view->parent);
  if (!parent) return NULL;
  char *at = parent + view->offset;
  return alb_is_active(view->via, via_of(view->parent), at - view->via->offset) ? at : NULL;
}

/* The elements of a sequence whose field is at `at`. It gives false if its module has gone. */
static ALB_INLINE bool sequence_span(const extended *sequence, char *at, span *out) {
  const alb_field *field = sequence->via;
  if (!field->element)
    *out = counted_span(sequence, at);
  else if (field->container)
    *out = (span){at, field->container->count(at, sequence->element->size)};
  return !field->element || field->container;
}

static ALB_INLINE char *locate_element(const extended *sequence, size_t offset) {
  char *at = sequence->base.flags & FLAG_DEAD ? NULL : resolve_field(sequence);
  size_t size = sequence->element->size;
  span elements;
  if (!at || !size || !sequence_span(sequence, at, &elements)) return NULL;
  if (offset / size >= elements.count) return NULL;
  if (!sequence->via->element) return elements.start + offset;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): sequence_span has found the container. */
  char *element = sequence->via->container->get(at, size, offset / size);
  return element ? element + offset % size : NULL;
}

static char *resolve_entry(const extended *entry) {
  const extended *map = extension(entry->parent);
  char *field = alb_resolve(entry->parent);
  if (!field || !map->via->container) return NULL;
  return map->via->container->find(field, map->element->size, entry + 1);
}

/* Once an element has been missed, whatever later takes its place is another. */
static ALB_NOINLINE char *missed(object *element) {
  if (alb_resolve(extension(element)->parent)) element->flags |= FLAG_DEAD;
  return NULL;
}

static ALB_INLINE char *or_dead(object *element, char *address) {
  return ALB_LIKELY(address) ? address : missed(element);
}

static char *resolve_handle(const object *handle) {
  const alb_watch *watch = watch_of(handle);
  const alb_resolver *resolver = (const alb_resolver *)watch->address;
  return resolver->resolve(resolver->context, watch->id);
}

static bool owns(const alb_type *pointer, const char *at, const alb_watch *object) {
  return at &&
         (uintptr_t)alb_held_object(pointer, at) - object->address < object->size + !object->size;
}

/* The pointer may have moved within its list. */
char *alb_owning_slot(const object *o) {
  object *owner = parent_of(o), *list = owner->kind == KIND_ELEMENT ? parent_of(owner) : NULL;
  const alb_type *type = owner->class->type;
  char *at = alb_resolve(owner);
  span elements = {0};
  if (owns(type, at, watch_of(o))) return at;
  for (size_t i = 0; list && alb_span(list, &elements) && i < elements.count; i++)
    if (owns(type, at = alb_element(list, elements, i), watch_of(o))) return at;
  return NULL;
}

static char *resolve_contained(const object *reference) {
  const alb_type *holder = parent_of(reference)->class->type;
  if (holder && holder->standard == ALB_STD_UNIQUE)
    return alb_owning_slot(reference) ? (char *)watch_of(reference)->address : NULL;
  char *address = alb_resolve(parent_of(reference));
  return (uintptr_t)address == watch_of(reference)->address ? address : NULL;
}

static ALB_NOINLINE char *resolve_any_element(object *element) {
  const extended *view = extension(element);
  char *address = locate_element(extension(view->parent), view->offset);
  return or_dead(element, address);
}

/* The field of a sequence that no tag guards, in a struct at a fixed address; else NULL. */
static ALB_INLINE char *fixed_field(const extended *sequence) {
  char *holder = sequence->parent->address;
  bool is_plain = !(sequence->base.flags & FLAG_DEAD) && !alb_has(sequence->via, ALB_WORD_WHEN);
  return ALB_LIKELY(holder && is_plain) ? holder + sequence->offset : NULL;
}

static ALB_NOINLINE char *resolve_in_container(object *element, char *at) {
  const extended *view = extension(element), *sequence = extension(view->parent);
  const alb_container *container = sequence->via->container;
  size_t size = sequence->element->size, index = size ? view->offset / size : SIZE_MAX;
  char *address = index < container->count(at, size) ? container->get(at, size, index) : NULL;
  return or_dead(element, address);
}

/* It takes the usual cases itself, and calls nothing for a pointer with a length. */
static ALB_INLINE char *resolve_element(object *element) {
  const extended *view = extension(element), *sequence = extension(view->parent);
  const alb_field *field = sequence->via, *length = field->length;
  char *at = fixed_field(sequence);
  if (at && field->container) return resolve_in_container(element, at);
  if (!at || !length || length->bit_width || field->type->kind != ALB_KIND_POINTER)
    return resolve_any_element(element);
  char *start = alb_load_pointer(at);
  int64_t count = load_length(field, at);
  bool is_there = start && count > 0 && view->offset < (size_t)count * sequence->element->size;
  return ALB_LIKELY(is_there) ? start + view->offset : resolve_any_element(element);
}

static ALB_NOINLINE char *resolve_other(object *o) {
  switch (o->kind) {
  case KIND_CONTAINED: return resolve_contained(o);
  case KIND_VARIANT:
  case KIND_SEQUENCE: return resolve_field(extension(o));
  case KIND_ENTRY: return or_dead(o, resolve_entry(extension(o)));
  default: return NULL;
  }
}

static ALB_NOINLINE char *resolve_member(const extended *member) {
  char *parent = alb_resolve(member->parent);
  return parent ? parent + member->offset : NULL;
}

char *alb_resolve_slowly(object *o) {
  if (o->flags & FLAG_DEAD) return NULL;
  if (o->kind == KIND_ELEMENT) return resolve_element(o);
  if (o->kind == KIND_MEMBER) return resolve_member(extension(o));
  return o->kind == KIND_HANDLE ? resolve_handle(o) : resolve_other(o);
}

char *alb_require(lua_State *L, object *o) {
  char *address = alb_resolve(o);
  if (!address) alb_raise_gone(L, NULL, o);
  return address;
}

size_t alb_flexible_capacity(const extended *sequence) {
  size_t offset = sequence->offset;
  const object *holder = sequence->parent;
  bool is_last = true; /* nothing follows it, such as the next element of an array */
  for (; holder->kind == KIND_MEMBER || holder->kind == KIND_VARIANT; holder = parent_of(holder)) {
    const alb_type *outer = parent_of(holder)->class->type;
    is_last &= outer && extension(holder)->offset + alb_size(holder) == outer->size;
    offset += extension(holder)->offset;
  }
  if (holder->kind != KIND_VALUE) return SIZE_MAX;
  size_t size = sequence->element->size;
  return is_last && !is_array(holder) && size ? (alb_size(holder) - offset) / size : 0;
}

bool alb_span(object *array, span *out) {
  const extended *view = extension(array);
  if (array->kind == KIND_SEQUENCE) {
    char *at = array->flags & FLAG_DEAD ? NULL : resolve_field(view);
    return at && sequence_span(view, at, out);
  }
  *out = (span){alb_resolve(array), view->count};
  return out->start;
}

span alb_require_span(lua_State *L, object *array) {
  span elements = {0};
  if (!alb_span(array, &elements)) alb_raise_gone(L, NULL, array);
  return elements;
}

char *alb_element(const object *array, span elements, size_t index) {
  const extended *view = extension(array);
  if (array->kind == KIND_SEQUENCE && view->via->element)
    return view->via->container->get(elements.start, view->element->size, index);
  return elements.start + index * view->element->size;
}

char *alb_locate(object *holder, size_t offset) {
  if (holder->kind == KIND_SEQUENCE) return locate_element(extension(holder), offset);
  char *address = alb_resolve(holder);
  return address ? address + offset : NULL;
}
