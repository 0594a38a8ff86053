/* Calls reflected functions from C. */
#include <limits.h>

#include "reflect/object/factory.h"
#include "reflect/object/ffi.h"
#include "reflect/object/field.h"
#include "reflect/object/identity.h"
#include "reflect/object/mapped.h"
#include "reflect/object/parts.h"
#include "reflect/object/value.h"
#include "reflect/registry/deferred.h"

alb_status alb_invoke(const alb_type *signature, alb_address address, void *result,
                      void *const *args, alb_error *error) {
  if (!signature->thunk) return alb_foreign_call(signature, address, result, args, error);
  if (signature->guard || signature->branch)
    return alb_run_guarded(signature->guard, signature->thunk, signature->branch, result, args,
                           error)
               ? ALB_OK
               : ALB_ERROR_EXCEPTION;
  signature->thunk(address, result, args);
  return ALB_OK;
}

static alb_status invoke_for_effect(const alb_function *function, void *const *args,
                                    alb_error *error) {
  const alb_memory *memory = &function->module->registry->memory;
  const alb_type *result = function->signature->target;
  char small[256];
  size_t size = result->size + result->align;
  void *block = size <= sizeof small ? small : alb_allocate(memory, size);
  if (!block) return alb_out_of_memory(error);
  alb_status status = alb_invoke(function->signature, function->address,
                                 alb_align_up(block, result->align), args, error);
  if (status == ALB_OK && alb_is_cxx(result))
    alb_finalize_values(result, alb_align_up(block, result->align), 1);
  if (block != small) alb_free(memory, block, size);
  return status;
}

void alb_invoke_hook(const alb_function *function, void *object) {
  if (!function || !function->address) return;
  bool by_pointer = function->signature->fields->type->kind == ALB_KIND_POINTER;
  invoke_for_effect(function, (void *[]){by_pointer ? (void *)&object : object}, NULL);
}

static alb_status mismatch(const alb_function *function, const char *what, size_t number,
                           const alb_type *wanted, const alb_type *given, alb_error *error) {
  char wanted_name[ALB_SPELLING_SIZE], given_name[ALB_SPELLING_SIZE] = "nothing";
  if (given) alb_spell(given, false, true, given_name);
  return alb_fail(error, ALB_ERROR_ARGUMENT, "%s: %s%.0zu: expected %s, got %s", function->name,
                  what, number, alb_spell(wanted, false, true, wanted_name), given_name);
}

/* The address that the thunk wants for an argument, or NULL if it does not fit. */
static void *pass(const alb_field *param, const alb_value *arg, void **pointer) {
  const alb_type *type = param->type;
  if (arg->type && alb_same_type(type, arg->type)) return arg->address;
  if (type->kind != ALB_KIND_POINTER) return NULL;
  *pointer = type->target->kind == ALB_KIND_VOID
                 ? arg->address
                 : alb_upcast(arg->type, type->target, arg->address);
  return (arg->address ? *pointer != NULL : alb_has(param, ALB_WORD_NULLABLE)) ? (void *)pointer
                                                                               : NULL;
}

static bool takes_result(const alb_type *type, const alb_value *result) {
  if (!result->address) return false;
  return result->type ? alb_same_type(type, result->type) : type->kind == ALB_KIND_POINTER;
}

/* The address of the object that an argument is or points to, as scripts know it; or NULL. */
static void *object_of(const alb_function *function, const alb_type *type, void *argument) {
  const alb_registry *registry = function->module->registry;
  void *address = alb_object_passed(registry, type, argument);
  bool is_copy = address && type->kind == ALB_KIND_POINTER && function->unloads;
  return is_copy ? alb_object_passed(registry, type->target, address) : address;
}

/* Scripts may hold what a call from C destroys. */
static void invalidate_destroyed(const alb_function *function, void *const *pointers,
                                 uint64_t mark) {
  const alb_type *signature = function->signature;
  alb_registry *registry = function->module->registry;
  for (size_t i = 0; i < signature->count; i++) {
    if (!pointers[i]) continue;
    const alb_type *type = signature->fields[i].type;
    if (type->target) type = type->target;
    alb_invalidate(registry, type, pointers[i]);
    alb_forget_destroyed(registry, type, pointers[i], mark);
  }
}

static void note_parts(const alb_function *function, void *const *addresses, size_t count,
                       alb_parts *parts) {
  const alb_type *signature = function->signature;
  uint64_t doubted = parts->registry->links_by_value ? alb_guess_release(function).frees : 0;
  for (size_t i = 0; parts->registry->watches && i < count; i++) {
    const alb_field *param = &signature->fields[i];
    void *object = param->type->kind == ALB_KIND_POINTER ? alb_load_pointer(addresses[i]) : NULL;
    if (object && alb_destroys(function, param))
      alb_note_parts(parts, alb_pointee(param->type), object, 1, signature);
    if (object && (doubted >> i & 1))
      alb_doubt_object(parts->registry, alb_pointee(param->type), object);
  }
}

static size_t required_count(const alb_type *signature) {
  size_t count = signature->count;
  while (count && signature->fields[count - 1].has_default) count--;
  return count;
}

/* Lower is better: a nearer base, and then a pointer that is not const. -1 if they do not fit. */
static int misfit(const alb_type *signature, const alb_value *args, size_t count) {
  if (count > signature->count || count < required_count(signature)) return -1;
  int total = 0;
  for (size_t i = 0; i < count; i++) {
    const alb_type *type = signature->fields[i].type;
    if (!pass(&signature->fields[i], &args[i], &(void *){NULL})) return -1;
    if (type->kind != ALB_KIND_POINTER || (args[i].type && alb_same_type(type, args[i].type)))
      continue;
    int distance = alb_base_distance(args[i].type, type->target);
    total +=
        4 * (distance < 0 ? ALB_MAX_DEPTH : distance) + type->target_const + 2 * type->is_rvalue;
  }
  return total;
}

/* A function that has no overloads is given as it is, for the caller to check. */
static const alb_function *choose(const alb_function *first, const alb_value *args, size_t count,
                                  alb_error *error) {
  const alb_module *module = first->module;
  size_t index = alb_symbols_named(&module->value_names, first->name, strlen(first->name)).index;
  if (!alb_next_overload(module, index)) return first;
  const alb_function *best = NULL;
  int least = INT_MAX;
  bool is_tie = false;
  do {
    const alb_function *function = alb_require_function(module, index, error);
    if (!function) return NULL;
    int cost = misfit(function->signature, args, count);
    if (cost < 0 || cost > least || (function->flags & ALB_FUNCTION_PROTECTED)) continue;
    is_tie = cost == least;
    least = cost;
    best = function;
  } while ((index = alb_next_overload(module, index)));
  if (best && !is_tie) return best;
  alb_fail(error, best ? ALB_ERROR_AMBIGUOUS : ALB_ERROR_ARGUMENT, "%s: %s these arguments",
           first->name, best ? "several overloads fit" : "no overload takes");
  return NULL;
}

alb_status alb_call(const alb_registry *registry, const char *name, const alb_value *args,
                    size_t count, const alb_value *result, alb_error *error) {
  alb_error unread;
  if (!error) error = &unread;
  const alb_function *function = alb_find_function(registry, name, error);
  if (function) function = choose(function, args, count, error);
  if (!function) return error->status;
  if (!function->address)
    return alb_fail(error, ALB_ERROR_UNAVAILABLE, "%s is missing from its library", name);
  const alb_type *signature = function->signature;
  if (count > signature->count || count < required_count(signature))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "%s: expected %zu arguments, got %zu", name,
                    signature->count, count);
  void *addresses[ALB_MAX_PARAMS], *pointers[ALB_MAX_PARAMS], *destroyed[ALB_MAX_PARAMS] = {0};
  for (size_t i = 0; i < count; i++) {
    addresses[i] = pass(&signature->fields[i], &args[i], &pointers[i]);
    if (!addresses[i])
      return mismatch(function, "argument #", i + 1, signature->fields[i].type,
                      args[i].address ? args[i].type : NULL, error);
    if (alb_would_free_mapped(function->module->registry, function, &signature->fields[i],
                              addresses[i]))
      return alb_fail(error, ALB_ERROR_ARGUMENT, "%s: argument #%zu: " ALB_MAPPED_REFUSAL, name,
                      i + 1);
    if (alb_destroys(function, &signature->fields[i]))
      destroyed[i] = object_of(function, signature->fields[i].type, addresses[i]);
  }
  if (count < signature->count) addresses[count] = NULL;
  if (result && !takes_result(signature->target, result))
    return mismatch(function, "result", 0, signature->target, result->type, error);
  uint64_t mark = registry->records_made;
  alb_parts parts = {function->module->registry, {0}};
  note_parts(function, addresses, count, &parts);
  alb_status status =
      result ? alb_invoke(signature, function->address, result->address, addresses, error)
             : invoke_for_effect(function, addresses, error);
  if (status == ALB_OK) invalidate_destroyed(function, destroyed, mark);
  if (status != ALB_OK) parts.blocks.length = 0;
  alb_end_parts(&parts);
  return status;
}
