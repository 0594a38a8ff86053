/* Finds where an object is now, and what an array holds now. */
#include "bind/object/object.h"
#include "reflect/object/standard.h"

static char *resolve_field(const extended *view, bool guarded) {
  char *parent = alb_resolve(view->parent);
  if (!parent) return NULL;
  char *at = parent + view->offset;
  return !guarded || alb_is_active(view->via, via_of(view->parent), at - view->via->offset) ? at
                                                                                            : NULL;
}

static char *resolve_entry(const extended *entry) {
  const extended *map = extension(entry->parent);
  char *field = alb_resolve(entry->parent);
  if (!field || !map->via->container) return NULL;
  return map->via->container->find(field, map->element->size, entry + 1);
}

/* Once an element has been missed, whatever later takes its place is another. */
static char *or_dead(object *element, char *address) {
  if (!address && alb_resolve(extension(element)->parent)) element->flags |= FLAG_DEAD;
  return address;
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

char *alb_resolve_slowly(object *o) {
  if (o->flags & FLAG_DEAD) return NULL;
  const extended *view = extension(o);
  switch (o->kind) {
  case KIND_HANDLE: return resolve_handle(o);
  case KIND_CONTAINED: return resolve_contained(o);
  case KIND_MEMBER: return resolve_field(view, false);
  case KIND_VARIANT:
  case KIND_SEQUENCE: return resolve_field(view, true);
  case KIND_ELEMENT: return or_dead(o, alb_locate(view->parent, view->offset));
  case KIND_ENTRY: return or_dead(o, resolve_entry(view));
  default: return NULL;
  }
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

static span counted_span(const extended *sequence, char *at) {
  const alb_type *type = sequence->via->type;
  size_t count = alb_has(sequence->via, ALB_WORD_TERMINATED)
                     ? alb_terminated_count(alb_load_pointer(at))
                     : alb_length_in_use(sequence->via, at);
  if (type->kind == ALB_KIND_POINTER) return (span){alb_load_pointer(at), count};
  size_t room = type->count ? count : alb_flexible_capacity(sequence);
  return (span){at, count < room ? count : room};
}

bool alb_span(object *array, span *out) {
  const extended *view = extension(array);
  char *at = alb_resolve(array);
  if (!at) return false;
  if (array->kind != KIND_SEQUENCE)
    *out = (span){at, view->count};
  else if (!view->via->element)
    *out = counted_span(view, at);
  else if (view->via->container)
    *out = (span){at, view->via->container->count(at, view->element->size)};
  else
    return false;
  return true;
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
  if (holder->kind != KIND_SEQUENCE) {
    char *address = alb_resolve(holder);
    return address ? address + offset : NULL;
  }
  size_t size = extension(holder)->element->size;
  span elements;
  if (!size || !alb_span(holder, &elements) || offset / size >= elements.count) return NULL;
  char *element = alb_element(holder, elements, offset / size);
  return element ? element + offset % size : NULL;
}
