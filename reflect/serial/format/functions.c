/* A function pointer is saved as the name of a registered function of its type. */
#include "reflect/object/ffi.h"
#include "reflect/registry/deferred.h"
#include "reflect/serial/format/form.h"

/* Gives the bare name, or adds the module if the bare name could mean another function. */
static const char *name_of(alb_job *job, const alb_function *function) {
  alb_error lookup;
  const alb_function *found = alb_find_function(job->registry, function->name, &lookup);
  if (!found && lookup.status == ALB_ERROR_MEMORY) return alb_job_out_of_memory(job), NULL;
  if (found && alb_same_function(found, function)) return function->name;
  size_t size = strlen(function->module->name) + strlen(function->name) + 2;
  char *name = alb_job_allocate(job, size, 1);
  if (name) (void)snprintf(name, size, "%s.%s", function->module->name, function->name);
  return name;
}

static const char *search(alb_job *job, const alb_type *signature, alb_address address) {
  const alb_module *module;
  for (size_t m = 0; (module = alb_module_at(job->registry, m)); m++) {
    alb_outline outline;
    for (size_t i = 0; alb_outline_at(module, i, &outline); i++) {
      if (outline.address != address) continue;
      const alb_function *function = alb_require_function(module, i, &job->error);
      if (!function) return NULL;
      if (alb_same_type(function->signature, signature)) return name_of(job, function);
    }
  }
  return NULL;
}

const char *alb_name_function(alb_job *job, const alb_cursor *place, const alb_step *step) {
  const alb_type *signature = place->type->target;
  const void *pointer = alb_load_pointer(place->at);
  const char *name = alb_map_find(&job->known, pointer, (uintptr_t)signature);
  if (name) return name;
  name =
      search(job, signature, alb_closure_origin(job->registry, ALB_LOAD(alb_address, place->at)));
  if (!name && !job->error.status)
    alb_job_fail(job, step,
                 "it points to no reflected function of its type: mark the field `transient`");
  return name && alb_job_put(job, &job->known, pointer, (uintptr_t)signature, name) ? name : NULL;
}

const alb_function *alb_named_function(alb_job *job, const alb_cursor *place, const char *name,
                                       size_t length, const alb_step *step) {
  char copy[ALB_MAX_NAME] = "";
  if (length >= sizeof copy || memchr(name, 0, length))
    return alb_job_fail(job, step, "that is no name of a function"), NULL;
  const alb_function *function =
      alb_find_function(job->registry, memcpy(copy, name, length), &job->error);
  if (!function && job->error.status != ALB_ERROR_MEMORY)
    alb_job_check(job, step, job->error.status = ALB_ERROR_DATA);
  if (!function) return NULL;
  if (function->flags & ALB_FUNCTION_THUNK)
    return alb_job_fail(job, step, "%s is a function of C++, whose address is not known", copy),
           NULL;
  if (function->address && alb_same_type(function->signature, place->type->target)) return function;
  return alb_job_fail(job, step,
                      function->address ? "%s is a function of another type"
                                        : "%s is missing from its library",
                      copy),
         NULL;
}
