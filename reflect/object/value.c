#include "reflect/object/value.h"

#include "reflect/object/field.h"
#include "reflect/object/side_blocks.h"

/* Nothing says which member of a union to start, move or finalize, so none of them is. */
static bool takes_part(const alb_field *field, unsigned trait) {
  return (field->type->traits & trait) && !(field->roles & ALB_ROLE_OVERLAPS);
}

static bool does_itself(const alb_type *type, unsigned trivial) {
  return type->operations && !(type->operations->flags & trivial);
}

bool alb_run_operation(const alb_type *type, alb_thunk thunk, void *object, void *const *args,
                       alb_error *error) {
  return alb_run_guarded(type->cxx->guard, thunk, 0, object, args, error);
}

/* ---- What a type can do ---- */

typedef const char *class_test(const alb_class_desc *operations);

/* Asks each class in the value that does the work itself. */
static const char *ask_classes(const alb_type *type, unsigned trivial, class_test *test) {
  if (!alb_runs_operations(type)) return NULL;
  if (does_itself(type, trivial))
    return type->cxx->desc ? test(type->operations) : "is from a module that has been unloaded";
  if (type->kind == ALB_KIND_ARRAY) return ask_classes(type->target, trivial, test);
  const char *reason = NULL;
  for (size_t i = 0; !reason && !type->operations && i < type->count; i++)
    if (takes_part(&type->fields[i], ALB_TRAIT_OPERATIONS))
      reason = ask_classes(type->fields[i].type, trivial, test);
  return reason;
}

static const char *test_destructor(const alb_class_desc *class) {
  return class->destroy || (class->flags & ALB_CLASS_TRIVIAL_DESTROY) ? NULL
                                                                      : "has no public destructor";
}

static const char *test_construct(const alb_class_desc *class) {
  if (class->flags & ALB_CLASS_ABSTRACT) return "is abstract";
  return class->construct ? test_destructor(class) : "has no default constructor";
}

static const char *lack(const alb_class_desc *class, const char *usual_reason) {
  return class->flags & ALB_CLASS_SHALLOW_COPY
             ? "may free a pointer that a copy would share, and is not marked copyable"
             : usual_reason;
}

static const char *test_assign(const alb_class_desc *class) {
  return class->assign ? NULL : lack(class, "has no copy assignment");
}

static const char *test_clone(const alb_class_desc *class) {
  return class->copy ? test_destructor(class) : lack(class, "has no copy constructor");
}

static const char *test_move(const alb_class_desc *class) {
  return class->move || class->copy ? test_destructor(class)
                                    : lack(class, "has no move constructor");
}

const char *alb_why_unconstructible(const alb_type *type) {
  return ask_classes(type, ALB_CLASS_TRIVIAL_CONSTRUCT, test_construct);
}

const char *alb_why_immovable(const alb_type *type) {
  return ask_classes(type, ALB_CLASS_TRIVIAL_COPY, test_move);
}

static const char *why_not_copied(const alb_type *type, class_test *test) {
  if (does_itself(type, ALB_CLASS_TRIVIAL_COPY))
    return ask_classes(type, ALB_CLASS_TRIVIAL_COPY, test);
  if (type->kind == ALB_KIND_ARRAY && type->count) return why_not_copied(type->target, test);
  if (type->traits & ALB_TRAIT_FINALIZE) return "has a finalizer";
  if (type->traits & ALB_TRAIT_OWNS) return "owns memory";
  if (type->traits & ALB_TRAIT_MOVE) return "holds a C++ class";
  return type->traits & ALB_TRAIT_FLEXIBLE ? "has a flexible array member" : NULL;
}

const char *alb_why_uncopyable(const alb_type *type) { return why_not_copied(type, test_assign); }
const char *alb_why_unclonable(const alb_type *type) { return why_not_copied(type, test_clone); }

static bool allows(const alb_type *type, const char *verb, const char *reason, alb_error *error) {
  char name[ALB_SPELLING_SIZE];
  return !reason || !alb_fail(error, ALB_ERROR_DATA, "cannot %s a %s: it %s", verb,
                              alb_spell(type, false, false, name), reason);
}

/* ---- The end of a value ---- */

/* A destructor that throws has still ended its object. */
static void destroy(const alb_type *type, char *at) {
  if (type->operations->destroy) alb_run_operation(type, type->operations->destroy, at, NULL, NULL);
}

static void finalize_members(const alb_type *type, char *at, size_t count) {
  while (count--)
    if (takes_part(&type->fields[count], ALB_TRAIT_FINALIZE))
      alb_finalize_values(type->fields[count].type, at + type->fields[count].offset, 1);
}

static void finalize(const alb_type *type, char *at) {
  alb_invoke_hook(type->finalize, at);
  if (alb_has_destructor(type))
    destroy(type, at);
  else if (type->kind == ALB_KIND_ARRAY)
    alb_finalize_values(type->target, at, type->count);
  else if (alb_is_record(type))
    finalize_members(type, at, type->count);
}

void alb_finalize_values(const alb_type *type, void *first, size_t count) {
  if (!(type->traits & ALB_TRAIT_FINALIZE)) return;
  while (count--) finalize(type, (char *)first + count * type->size);
}

void alb_destroy_sources(const alb_type *type, void *first, size_t count) {
  for (char *at = first; (type->traits & ALB_TRAIT_MOVE) && count--; at += type->size) {
    if (alb_has_destructor(type)) destroy(type, at);
    if (type->kind == ALB_KIND_ARRAY) alb_destroy_sources(type->target, at, type->count);
    for (size_t i = 0; !type->operations && alb_is_record(type) && i < type->count; i++)
      if (takes_part(&type->fields[i], ALB_TRAIT_MOVE))
        alb_destroy_sources(type->fields[i].type, at + type->fields[i].offset, 1);
  }
}

/* ---- Its start ---- */

static void run_init_hooks(const alb_function *init, char *first, size_t stride, size_t count) {
  bool is_direct = alb_function_address(init) && init->signature->thunk &&
                   init->signature->target->kind == ALB_KIND_VOID;
  for (; count--; first += stride) {
    if (is_direct)
      init->signature->thunk(init->address, NULL, (void *[]){(void *)&first});
    else
      alb_invoke_hook(init, first);
  }
}

/* This walks the type once for all the values, which lie `stride` bytes apart. */
static void init_column(const alb_type *type, char *first, size_t stride, size_t count) {
  if (type->kind == ALB_KIND_ARRAY) {
    for (size_t i = 0; i < count; i++)
      alb_init_values(type->target, first + i * stride, type->count, NULL);
  } else if (type->defaults) { /* Its result is a whole value, whose members have been started. */
    const alb_function *defaults = type->defaults;
    for (size_t i = 0; i < count; i++)
      alb_invoke(defaults->signature, defaults->address, first + i * stride, NULL, NULL);
  } else if (alb_is_record(type)) {
    for (const alb_field *field = type->fields, *end = field + type->count; field < end; field++)
      if (takes_part(field, ALB_TRAIT_INIT))
        init_column(field->type, first + field->offset, stride, count);
  }
  if (type->init) run_init_hooks(type->init, first, stride, count);
}

static bool init_members(const alb_type *type, char *at, alb_error *error) {
  for (size_t i = 0; i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (!takes_part(field, ALB_TRAIT_INIT) ||
        alb_init_values(field->type, at + field->offset, 1, error))
      continue;
    finalize_members(type, at, i);
    return false;
  }
  return true;
}

static bool construct(const alb_type *type, char *at, alb_error *error) {
  if (type->kind == ALB_KIND_ARRAY) return alb_init_values(type->target, at, type->count, error);
  bool is_made = does_itself(type, ALB_CLASS_TRIVIAL_CONSTRUCT)
                     ? alb_run_operation(type, type->operations->construct, at, NULL, error)
                     : init_members(type, at, error);
  if (is_made) alb_invoke_hook(type->init, at);
  return is_made;
}

static bool construct_each(const alb_type *type, char *first, size_t count, alb_error *error) {
  if (count && !allows(type, "make", alb_why_unconstructible(type), error)) return false;
  for (size_t i = 0; i < count; i++) {
    if (construct(type, first + i * type->size, error)) continue;
    alb_finalize_values(type, first, i);
    memset(first, 0, (i + 1) * type->size);
    return false;
  }
  return true;
}

bool alb_init_values(const alb_type *type, void *first, size_t count, alb_error *error) {
  if (!(type->traits & ALB_TRAIT_INIT)) return true;
  if (alb_runs_operations(type)) return construct_each(type, first, count, error);
  size_t most = count > 1 ? alb_batch_size(type->size) : 1;
  for (size_t done = 0; done < count; done += most)
    init_column(type, (char *)first + done * type->size, type->size,
                count - done < most ? count - done : most);
  return true;
}

bool alb_construct_values(const alb_type *type, void *first, size_t count, alb_error *error) {
  if (count) memset(first, 0, count * type->size);
  return alb_init_values(type, first, count, error);
}

bool alb_init_object(const alb_type *type, char *object, size_t tail_count, alb_error *error) {
  const alb_field *tail = alb_flexible_field(type);
  if (tail && !alb_init_values(tail->type->target, object + tail->offset, tail_count, error))
    return false;
  if (!alb_init_values(type, object, 1, error)) {
    if (tail) alb_finalize_values(tail->type->target, object + tail->offset, tail_count);
    return false;
  }
  if (tail && tail->length)
    alb_store_field(tail->length, object + tail->length->offset, (int64_t)tail_count);
  return true;
}

/* ---- Copies and moves ---- */

static bool assign(const alb_type *type, char *to, const char *from, alb_error *error) {
  if (type->operations)
    return alb_run_operation(type, type->operations->assign, to, (void *[]){(void *)from}, error);
  for (size_t at = 0; at < type->size; at += type->target->size)
    if (!assign(type->target, to + at, from + at, error)) return false;
  return true;
}

bool alb_assign_by_operations(const alb_type *type, void *to, const void *from, alb_error *error) {
  return allows(type, "assign to", alb_why_uncopyable(type), error) &&
         assign(type, to, from, error);
}

static bool construct_from(const alb_type *type, char *to, char *from, bool moves,
                           alb_error *error);

/* The parts are an array's elements, or the members of a struct that is no class. */
static bool part_of(const alb_type *type, size_t index, alb_value *part, char *at) {
  const alb_field *field = alb_is_record(type) ? &type->fields[index] : NULL;
  *part = field ? (alb_value){field->type, at + field->offset}
                : (alb_value){type->target, at + index * type->target->size};
  return !field || takes_part(field, ALB_TRAIT_MOVE);
}

static bool construct_parts(const alb_type *type, char *to, char *from, bool moves,
                            alb_error *error) {
  alb_value part;
  for (size_t i = 0; i < type->count; i++) {
    if (!part_of(type, i, &part, to) ||
        construct_from(part.type, part.address, from + ((char *)part.address - to), moves, error))
      continue;
    while (i--)
      if (part_of(type, i, &part, to)) alb_destroy_sources(part.type, part.address, 1);
    return false;
  }
  return true;
}

static bool construct_from(const alb_type *type, char *to, char *from, bool moves,
                           alb_error *error) {
  if (does_itself(type, ALB_CLASS_TRIVIAL_COPY)) {
    const alb_class_desc *class = type->operations;
    return alb_run_operation(type, moves && class->move ? class->move : class->copy, to,
                             (void *[]){from}, error);
  }
  memcpy(to, from, type->size);
  return !(type->traits & ALB_TRAIT_MOVE) || construct_parts(type, to, from, moves, error);
}

bool alb_clone_value(const alb_type *type, void *to, const void *from, alb_error *error) {
  return allows(type, "copy", alb_why_unclonable(type), error) &&
         construct_from(type, to, (char *)from, false, error);
}

bool alb_move_construct(const alb_type *type, void *to, void *from, alb_error *error) {
  return allows(type, "move", alb_why_immovable(type), error) &&
         construct_from(type, to, from, true, error);
}

static bool move_each(alb_registry *registry, const alb_type *type, char *to, char *from,
                      size_t count, alb_error *error) {
  for (size_t i = 0; i < count; i++) {
    if (!alb_move_construct(type, to + i * type->size, from + i * type->size, error)) {
      alb_force_move(registry, type, from, to, i);
      return false;
    }
    alb_destroy_sources(type, from + i * type->size, 1);
  }
  return true;
}

bool alb_move_values(alb_registry *registry, const alb_type *type, void *to, void *from,
                     size_t count, alb_error *error) {
  if (!count) return true;
  if (!(type->traits & ALB_TRAIT_MOVE))
    memcpy(to, from, count * type->size);
  else if (!move_each(registry, type, to, from, count, error))
    return false;
  alb_move_side_blocks(registry, from, to, count * type->size);
  return true;
}

void alb_force_move(alb_registry *registry, const alb_type *type, void *to, void *from,
                    size_t count) {
  size_t step = type->traits & ALB_TRAIT_MOVE ? 1 : count;
  for (size_t i = 0; i < count; i += step) {
    char *target = (char *)to + i * type->size, *source = (char *)from + i * type->size;
    if (alb_move_values(registry, type, target, source, step, NULL)) continue;
    alb_finalize_values(type, source, 1);
    alb_construct_values(type, target, 1, NULL);
  }
}

static bool swap_through(alb_registry *registry, const alb_type *type, void *a, void *b,
                         void *spare, alb_error *error) {
  if (!alb_move_values(registry, type, spare, a, 1, error)) return false;
  bool is_moved = alb_move_values(registry, type, a, b, 1, error);
  alb_force_move(registry, type, is_moved ? b : a, spare, 1);
  return is_moved;
}

bool alb_swap_values(alb_registry *registry, const alb_type *type, void *a, void *b,
                     alb_error *error) {
  char small[256];
  size_t size = type->size + type->align;
  char *block = size > sizeof small ? alb_allocate(&registry->memory, size) : small;
  if (!block) return !alb_out_of_memory(error);
  bool is_swapped = swap_through(registry, type, a, b, alb_align_up(block, type->align), error);
  if (block != small) alb_free(&registry->memory, block, size);
  return is_swapped;
}
