#include "reflect/object/value.h"

#include "reflect/object/field.h"
#include "reflect/object/side_blocks.h"

/* Nothing says which member of a union to start, move or finalize, so none of them is. */
static bool takes_part(const alb_field *field, unsigned trait) {
  return (field->type->traits & trait) && !(field->roles & ALB_ROLE_OVERLAPS);
}

static void run_init_hooks(const alb_function *init, char *first, size_t stride, size_t count) {
  bool is_direct =
      init->address && init->signature->thunk && init->signature->target->kind == ALB_KIND_VOID;
  for (; count--; first += stride) {
    if (is_direct)
      init->signature->thunk(init->address, NULL, (void *[]){(void *)&first});
    else
      alb_invoke_hook(init, first);
  }
}

/* This walks the type once for all the values, which lie `stride` bytes apart. */
static void init_column(const alb_type *type, char *first, size_t stride, size_t count) {
  if (type->operations) {
    for (size_t i = 0; i < count; i++) type->operations->construct(first + i * stride);
    return;
  }
  for (size_t i = 0; type->kind == ALB_KIND_ARRAY && i < count; i++)
    alb_init_values(type->target, first + i * stride, type->count);
  /* The result of `defaults` is a whole value, so its members have been started. */
  for (size_t i = 0; type->defaults && i < count; i++)
    alb_invoke(type->defaults->signature, type->defaults->address, first + i * stride, NULL, NULL);
  for (size_t i = 0; alb_is_record(type) && !type->defaults && i < type->count; i++)
    if (takes_part(&type->fields[i], ALB_TRAIT_INIT))
      init_column(type->fields[i].type, first + type->fields[i].offset, stride, count);
  if (type->init) run_init_hooks(type->init, first, stride, count);
}

void alb_init_values(const alb_type *type, void *first, size_t count) {
  if (!(type->traits & ALB_TRAIT_INIT)) return;
  size_t most = count > 1 ? alb_batch_size(type->size) : 1;
  for (size_t done = 0; done < count; done += most)
    init_column(type, (char *)first + done * type->size, type->size,
                count - done < most ? count - done : most);
}

void alb_construct_values(const alb_type *type, void *first, size_t count) {
  if (count) memset(first, 0, count * type->size);
  alb_init_values(type, first, count);
}

void alb_init_object(const alb_type *type, char *object, size_t tail_count) {
  const alb_field *tail = alb_flexible_field(type);
  if (tail) alb_init_values(tail->type->target, object + tail->offset, tail_count);
  alb_init_values(type, object, 1);
  if (tail && tail->length)
    alb_store_field(tail->length, object + tail->length->offset, (int64_t)tail_count);
}

static void finalize(const alb_type *type, char *at) {
  if (type->operations) {
    type->operations->destroy(at);
    return;
  }
  alb_invoke_hook(type->finalize, at);
  if (type->kind == ALB_KIND_ARRAY) alb_finalize_values(type->target, at, type->count);
  for (size_t i = alb_is_record(type) ? type->count : 0; i--;)
    if (takes_part(&type->fields[i], ALB_TRAIT_FINALIZE))
      finalize(type->fields[i].type, at + type->fields[i].offset);
}

void alb_finalize_values(const alb_type *type, void *first, size_t count) {
  if (!(type->traits & ALB_TRAIT_FINALIZE)) return;
  while (count--) finalize(type, (char *)first + count * type->size);
}

const char *alb_why_uncopyable(const alb_type *type) {
  if (type->operations) return type->operations->copy ? NULL : "has no copy operation";
  if (type->traits & ALB_TRAIT_FINALIZE) return "has a finalizer";
  if (type->traits & ALB_TRAIT_OWNS) return "owns memory";
  return type->traits & ALB_TRAIT_FLEXIBLE ? "has a flexible array member" : NULL;
}

/* The bytes are at `to` already, and those parts that move themselves now do so over them. */
static void run_moves(const alb_type *type, char *to, char *from, size_t count) {
  for (; count--; to += type->size, from += type->size) {
    if (type->operations)
      type->operations->move(to, from);
    else if (type->kind == ALB_KIND_ARRAY)
      run_moves(type->target, to, from, type->count);
    for (size_t i = 0; !type->operations && alb_is_record(type) && i < type->count; i++) {
      const alb_field *field = &type->fields[i];
      if (takes_part(field, ALB_TRAIT_MOVE))
        run_moves(field->type, to + field->offset, from + field->offset, 1);
    }
  }
}

void alb_move_values(alb_registry *registry, const alb_type *type, void *to, void *from,
                     size_t count) {
  if (!count) return;
  memcpy(to, from, count * type->size);
  if (type->traits & ALB_TRAIT_MOVE) run_moves(type, to, from, count);
  alb_move_side_blocks(registry, from, to, count * type->size);
}
