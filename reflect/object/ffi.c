#include "reflect/object/ffi.h"

#ifndef ALB_NO_FFI
#include <ffi.h>

#include "reflect/registry/scalar.h"

enum {
  IDLE_CLOSURES = 256, /* released closures that wait before the oldest is used again */
  MAX_ELEMENTS = 4096  /* of a struct or array that is passed by value */
};

typedef struct alb_foreign {
  ffi_cif cif;
  ffi_cif *split_cif; /* for calls, if parameter `split` must go as two; see split_parameter */
  size_t split;
  alb_closure *first_idle, *last_idle;
  size_t idle_count;
} alb_foreign;

typedef struct describer {
  alb_arena arena;
  const alb_type *unsupported;
  size_t extras; /* how many of the last parameters stand for `...` */
  bool is_variadic;
} describer;

static ffi_type *integer_type(const alb_type *type) {
  switch (type->size) {
  case 1: return type->is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
  case 2: return type->is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
  case 4: return type->is_signed ? &ffi_type_sint32 : &ffi_type_uint32;
  default: return type->is_signed ? &ffi_type_sint64 : &ffi_type_uint64;
  }
}

/* libffi lays a struct out by itself, so ours must be just what it would make. */
static bool has_natural_layout(const alb_type *type) {
  size_t end = 0, align = 1;
  for (size_t i = 0; i < type->count; i++) {
    const alb_field *field = &type->fields[i];
    if (field->bit_width || field->offset != alb_round_up(end, field->type->align)) return false;
    end = field->offset + field->type->size;
    if (align < field->type->align) align = field->type->align;
  }
  return !type->partial && end && align == type->align && alb_round_up(end, align) == type->size;
}

static ffi_type *describe(describer *out, const alb_type *type);

/* An array in a struct passes as a struct of its elements. */
static ffi_type *describe_aggregate(describer *out, const alb_type *type) {
  bool is_array = type->kind == ALB_KIND_ARRAY;
  if (!type->count || type->count > MAX_ELEMENTS || (!is_array && !has_natural_layout(type))) {
    out->unsupported = type;
    return NULL;
  }
  ffi_type *aggregate = alb_arena_array(&out->arena, 1, sizeof *aggregate);
  ffi_type **elements = alb_arena_array(&out->arena, type->count + 1, sizeof(ffi_type *));
  if (!aggregate || !elements) return NULL;
  for (size_t i = 0; i < type->count; i++) {
    elements[i] =
        is_array && i ? elements[0] : describe(out, is_array ? type->target : type->fields[i].type);
    if (!elements[i]) return NULL;
  }
  *aggregate = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = elements};
  return aggregate;
}

static ffi_type *describe(describer *out, const alb_type *type) {
  if (type->kind == ALB_KIND_VOID) return &ffi_type_void;
  if (type->kind == ALB_KIND_POINTER) return &ffi_type_pointer;
  if (!alb_is_scalar(type)) return describe_aggregate(out, type);
  if (type->kind != ALB_KIND_FLOAT) return integer_type(type);
  if (type->size == sizeof(float)) return &ffi_type_float;
  return type->size == sizeof(double) ? &ffi_type_double : &ffi_type_longdouble;
}

#if defined __x86_64__ && !defined _WIN32
enum { SYSTEM_V = 1 };
#else
enum { SYSTEM_V = 0 };
#endif

enum { INTEGER_REGISTERS = 6, REAL_REGISTERS = 8, WORD = 8 };

/* What each word of a value of up to two words holds, as the x86-64 System V ABI sorts it. */
typedef struct words {
  bool has_integer[2], has_long_double;
} words;

static void sort_words(words *out, const alb_type *type, size_t offset) {
  if (type->kind == ALB_KIND_ARRAY)
    for (size_t i = 0; i < type->count; i++)
      sort_words(out, type->target, offset + i * type->target->size);
  else if (alb_is_record(type))
    for (size_t i = 0; i < type->count; i++)
      sort_words(out, type->fields[i].type, offset + type->fields[i].offset);
  else if (type->kind != ALB_KIND_FLOAT)
    out->has_integer[offset / WORD] = true;
  else
    out->has_long_double |= type->size > WORD;
}

/* False if the value is too large for registers. */
static bool find_words(words *out, const alb_type *type) {
  *out = (words){0};
  if (type->size > 2 * (size_t)WORD) return false;
  if (type->size) sort_words(out, type, 0);
  return true;
}

/* libffi looks for a struct of one `long double` in memory, but C returns it as that number. */
static bool returns_as_long_double(const alb_type *result) {
  words found;
  return SYSTEM_V && find_words(&found, result) && found.has_long_double;
}

/* When a struct of an integer and a real takes the last integer register, libffi 3.4.4 also writes
   its second half over the first real argument. This gives that parameter, or else the count. */
static size_t split_parameter(const alb_type *signature) {
  words found;
  size_t integers = !find_words(&found, signature->target), reals = 0;
  for (size_t i = 0; SYSTEM_V && i < signature->count; i++) {
    const alb_type *type = signature->fields[i].type;
    if (!find_words(&found, type) || found.has_long_double) continue;
    size_t own_integers = (size_t)found.has_integer[0] + found.has_integer[1];
    size_t own_reals = 1 + (type->size > WORD) - own_integers;
    if (integers + own_integers > INTEGER_REGISTERS || reals + own_reals > REAL_REGISTERS) continue;
    integers += own_integers;
    reals += own_reals;
    if (integers == INTEGER_REGISTERS && found.has_integer[0] && own_reals) return i;
  }
  return signature->count;
}

static bool describe_call(const describer *out, ffi_cif *cif, size_t count, size_t extras,
                          ffi_type *result, ffi_type **types) {
  return (out->is_variadic
              ? ffi_prep_cif_var(cif, FFI_DEFAULT_ABI, (unsigned)(count - extras), (unsigned)count,
                                 result, types)
              : ffi_prep_cif(cif, FFI_DEFAULT_ABI, (unsigned)count, result, types)) == FFI_OK;
}

/* The two halves take the same registers as two parameters would. */
static bool describe_split(describer *out, alb_foreign *foreign) {
  size_t count = foreign->cif.nargs, split = foreign->split;
  ffi_type **types = alb_arena_array(&out->arena, count + 1, sizeof(ffi_type *));
  foreign->split_cif = alb_arena_array(&out->arena, 1, sizeof(ffi_cif));
  if (!types || !foreign->split_cif) return false;
  for (size_t i = 0; i < count; i++) types[i + (i > split)] = foreign->cif.arg_types[i];
  types[split] = &ffi_type_uint64;
  types[split + 1] = &ffi_type_double;
  size_t extras = out->extras + (split >= count - out->extras);
  return describe_call(out, foreign->split_cif, count + 1, extras, foreign->cif.rtype, types);
}

static alb_foreign *describe_signature(describer *out, const alb_type *signature) {
  size_t count = signature->count;
  alb_foreign *foreign = alb_arena_array(&out->arena, 1, sizeof *foreign);
  ffi_type **types = alb_arena_array(&out->arena, count + 1, sizeof(ffi_type *));
  if (!foreign || !types) return NULL;
  for (size_t i = 0; i <= count; i++) {
    types[i] = describe(out, signature->fields[i].type);
    if (!types[i]) return NULL;
  }
  if (returns_as_long_double(signature->target)) types[count] = &ffi_type_longdouble;
  foreign->split = split_parameter(signature);
  if (describe_call(out, &foreign->cif, count, out->extras, types[count], types))
    return foreign->split == count || describe_split(out, foreign) ? foreign : NULL;
  out->unsupported = signature;
  return NULL;
}

static alb_status prepare(describer out, alb_type *signature, alb_arena *arena, alb_error *error) {
  out.arena.memory = arena->memory;
  signature->ffi = describe_signature(&out, signature);
  if (signature->ffi) {
    alb_arena_absorb(arena, &out.arena);
    return ALB_OK;
  }
  alb_arena_free(&out.arena);
  if (!out.unsupported) return alb_out_of_memory(error);
  char name[ALB_SPELLING_SIZE];
  return alb_fail(error, ALB_ERROR_UNSUPPORTED,
                  "libffi cannot pass %s by value (no unions, bit-fields, packing or skipped "
                  "fields): pass a pointer",
                  alb_spell(out.unsupported, false, false, name));
}

alb_status alb_foreign_prepare(const alb_type *signature, alb_error *error) {
  if (signature->ffi) return ALB_OK;
  return prepare((describer){.is_variadic = signature->is_variadic}, (alb_type *)signature,
                 &((alb_module *)signature->module)->arena, error);
}

alb_status alb_foreign_prepare_variadic(alb_type *whole, size_t fixed, alb_arena *arena,
                                        alb_error *error) {
  return prepare((describer){.extras = whole->count - fixed, .is_variadic = true}, whole, arena,
                 error);
}

/* libffi passes a small integer result as a whole register. */
static bool is_widened(const alb_type *type) {
  return alb_is_scalar(type) && type->kind != ALB_KIND_FLOAT && type->size < sizeof(ffi_arg);
}

alb_status alb_foreign_call(const alb_type *signature, alb_address address, void *result,
                            void *const *args, alb_error *error) {
  if (signature->is_variadic)
    return alb_fail(error, ALB_ERROR_UNSUPPORTED, "only a script can call a variadic function");
  alb_status status = alb_foreign_prepare(signature, error);
  if (status != ALB_OK) return status;
  alb_foreign *foreign = signature->ffi;
  void *copies[ALB_MAX_PARAMS + 1]; /* ffi_call may write to its list */
  for (size_t i = 0; i < signature->count; i++) copies[i + (i > foreign->split)] = args[i];
  uint64_t halves[2] = {0};
  if (foreign->split_cif) {
    memcpy(halves, args[foreign->split], signature->fields[foreign->split].type->size);
    for (size_t i = 0; i < 2; i++) copies[foreign->split + i] = &halves[i];
  }
  const alb_type *type = signature->target;
  union {
    ffi_arg integer;
    long double room[2];
  } small;
  bool is_small = type->size <= sizeof small;
  ffi_call(foreign->split_cif ? foreign->split_cif : &foreign->cif, address,
           is_small ? &small : result, copies);
  if (is_widened(type))
    alb_store_integer(type, result, (int64_t)small.integer);
  else if (is_small && type->size)
    memcpy(result, &small, type->size);
  return ALB_OK;
}

void alb_closure_fall_back(const alb_closure *closure, void *result, void *const *args) {
  if (closure->fallback) alb_invoke(closure->signature, closure->fallback, result, args, NULL);
}

alb_address alb_closure_origin(const alb_registry *registry, alb_address function) {
  for (const alb_closure *closure = registry->closures; closure; closure = closure->next)
    if (closure->code == alb_load_pointer(&function)) return closure->fallback;
  return function;
}

typedef void (*closure_entry)(ffi_cif *cif, void *result, void **args, void *context);

static void enter_closure(ffi_cif *cif, void *result, void **args, void *context) {
  (void)cif;
  alb_closure *closure = context;
  if (ALB_LIKELY(closure->handler))
    closure->handler(closure, result, args);
  else
    alb_closure_fall_back(closure, result, args);
}

static void enter_for_word(ffi_cif *cif, void *result, void **args, void *context) {
  memset(result, 0, sizeof(uint64_t));
  enter_closure(cif, result, args, context);
}

static void enter_for_any_result(ffi_cif *cif, void *result, void **args, void *context) {
  const alb_type *type = ((alb_closure *)context)->signature->target;
  memset(result, 0, type->size);
  enter_closure(cif, result, args, context);
  if (is_widened(type)) *(ffi_arg *)result = (ffi_arg)alb_load_integer(type, result);
}

/* No result, and a number or a pointer of eight bytes, need nothing done after the call. */
static closure_entry entry_for(const alb_type *result) {
  if (result->kind == ALB_KIND_VOID) return enter_closure;
  return !alb_is_record(result) && result->size == sizeof(uint64_t) ? enter_for_word
                                                                    : enter_for_any_result;
}

static alb_closure *new_closure(const alb_type *signature) {
  alb_registry *registry = signature->module->registry;
  alb_closure *closure = alb_allocate(&registry->memory, sizeof *closure);
  if (!closure) return NULL;
  closure->signature = signature;
  closure->writable = ffi_closure_alloc(sizeof(ffi_closure), &closure->code);
  if (closure->writable &&
      ffi_prep_closure_loc(closure->writable, &signature->ffi->cif, entry_for(signature->target),
                           closure, closure->code) == FFI_OK) {
    closure->next = registry->closures;
    closure->number = closure->next ? closure->next->number + 1 : 1;
    return registry->closures = closure;
  }
  if (closure->writable) ffi_closure_free(closure->writable);
  alb_free(&registry->memory, closure, sizeof *closure);
  return NULL;
}

alb_closure *alb_closure_acquire(const alb_type *signature, alb_error *error) {
  if (alb_foreign_prepare(signature, error) != ALB_OK) return NULL;
  alb_foreign *foreign = signature->ffi;
  alb_closure *closure = foreign->first_idle;
  if (foreign->idle_count > IDLE_CLOSURES) {
    foreign->first_idle = closure->next_idle;
    foreign->idle_count--;
    closure->idle = false;
    closure->fallback = NULL;
    return closure;
  }
  closure = new_closure(signature);
  if (!closure) alb_out_of_memory(error);
  return closure;
}

void alb_closure_release(alb_closure *closure) {
  alb_foreign *foreign = closure->signature->ffi;
  closure->idle = true;
  if (foreign->idle_count++)
    foreign->last_idle->next_idle = closure;
  else
    foreign->first_idle = closure;
  foreign->last_idle = closure;
}

void alb_closures_free(alb_registry *registry) {
  while (registry->closures) {
    alb_closure *closure = registry->closures;
    registry->closures = closure->next;
    ffi_closure_free(closure->writable);
    alb_free(&registry->memory, closure, sizeof *closure);
  }
}

#endif
