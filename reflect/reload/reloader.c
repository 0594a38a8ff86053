/* The functions of <albedo/reload.h>: notices that the file has changed, and loads a copy. */
#include "reflect/reload/transaction.h"

static alb_status explain(const char *verb, const char *path, const alb_error *cause,
                          alb_error *error) {
  return alb_fail(error, cause->status, "cannot %s %s: %s", verb, path, cause->message);
}

/* The symbol table has the descriptor even if the library was built to hide its symbols. */
static const alb_module_desc *find_descriptor(const alb_image *image, const char *module,
                                              alb_error *error) {
  char name[ALB_SPELLING_SIZE];
  alb_image_symbol symbol;
  (void)snprintf(name, sizeof name, "%s_reflect", module);
  if (!alb_symbol_like(image, &(alb_image_symbol){.name = name}, &symbol)) {
    alb_fail(error, ALB_ERROR_NOT_FOUND, "it has no descriptor named %s", name);
    return NULL;
  }
  const alb_module_desc *descriptor = (const alb_module_desc *)symbol.address;
  bool is_other = symbol.size < offsetof(alb_module_desc, types) || !descriptor->name ||
                  strcmp(descriptor->name, module) != 0;
  if (is_other) alb_fail(error, ALB_ERROR_DESCRIPTOR, "%s is not module '%s'", name, module);
  return is_other ? NULL : descriptor;
}

static const alb_module_desc *load(alb_image *image, const char *path, const char *module,
                                   alb_error *error) {
  bool loaded =
      alb_check_image(image, error) == ALB_OK && alb_load_image(image, path, error) == ALB_OK;
  return loaded ? find_descriptor(image, module, error) : NULL;
}

static bool is_same_file(const alb_file_version *a, const alb_file_version *b) {
  return a->device == b->device && a->inode == b->inode && a->size == b->size &&
         a->written == b->written;
}

/* One attempt to read the library's file. */
typedef struct attempt {
  alb_file_version version;
  alb_image image;
  uint64_t hash;
  bool unsure, busy;
  alb_error error;
} attempt;

static void read_file(attempt *next, const char *path) {
  next->unsure = alb_is_too_recent(&next->version);
  next->error.status = alb_copy_image(&next->image, path, &next->busy, &next->error);
  alb_file_version after = alb_file_version_of(path);
  next->busy |= !is_same_file(&after, &next->version);
  next->hash = next->image.bytes ? alb_hash(next->image.bytes, next->image.size) : 0;
}

static void note(alb_reloader *reloader, const attempt *next) {
  reloader->tried = next->version;
  reloader->tried_hash = next->hash;
  reloader->unsure = next->unsure;
}

static alb_status start(alb_reloader *reloader, const char *module, const char *path,
                        attempt *first) {
  if (!alb_absolute_path(path, reloader->path))
    return alb_fail(&first->error, ALB_ERROR_ARGUMENT, "its path is too long");
  first->version = alb_file_version_of(reloader->path);
  read_file(first, reloader->path);
  if (first->error.status != ALB_OK) return first->error.status;
  if (first->busy) return alb_fail(&first->error, ALB_ERROR_UNAVAILABLE, "it is being written");
  const alb_module_desc *descriptor = load(&first->image, reloader->path, module, &first->error);
  if (!descriptor ||
      alb_register_replaceable(reloader->registry, descriptor, &first->error) != ALB_OK)
    return first->error.status;
  reloader->module = (alb_module *)alb_find_module(reloader->registry, module);
  reloader->handle_store = reloader->module->handle_store;
  /* A reload compares whole versions. With the first one whole too, reloading takes no more memory
     for good. If this fails, the first reload tries again. */
  (void)alb_preload(reloader->module, NULL);
  return ALB_OK;
}

alb_reloader *alb_reloader_open(alb_registry *registry, const char *module, const char *path,
                                const alb_reloader_options *options, alb_error *error) {
  const char *fault = NULL;
  if (options && !alb_is_zero((const char *)options->reserved, sizeof options->reserved))
    fault = "the reserved options must be zero";
  if (!registry || !module || !path) fault = "it needs a registry, a module's name and a path";
  if (fault) {
    alb_fail(error, ALB_ERROR_ARGUMENT, "alb_reloader_open: %s", fault);
    return NULL;
  }
  alb_reloader *reloader = alb_allocate(&registry->memory, sizeof *reloader);
  attempt first = {0};
  if (reloader) reloader->registry = registry;
  if (!reloader) alb_out_of_memory(&first.error);
  if (!reloader || start(reloader, module, path, &first) != ALB_OK) {
    explain("load", path, &first.error, error);
    alb_close_image(&first.image);
    alb_free(&registry->memory, reloader, sizeof *reloader);
    return NULL;
  }
  note(reloader, &first);
  reloader->image = first.image;
  if (options) reloader->options = *options;
  registry->reloaders++;
  alb_registry_hold(registry);
  return reloader;
}

static bool is_in_use(alb_reloader *reloader) {
  for (alb_listener *each = reloader->registry->listeners; each; each = each->next)
    if (each->participant && !each->participant->settle(each, reloader->module)) return true;
  return false;
}

static alb_status reload(alb_reloader *reloader, attempt *next) {
  if (!reloader->module->loads)
    return alb_fail(&next->error, ALB_ERROR_UNAVAILABLE, "its module has been unloaded");
  const alb_module_desc *descriptor =
      load(&next->image, reloader->path, reloader->module->name, &next->error);
  if (!descriptor) return next->error.status;
  for (alb_listener *each = reloader->registry->listeners; each; each = each->next)
    if (each->before_reload) each->before_reload(each);
  return alb_transact(reloader, &next->image, descriptor, &next->error);
}

/* A file that was only touched is tried again; one whose mode alone changed is not. */
static bool attempt_reload(alb_reloader *reloader, attempt *next) {
  read_file(next, reloader->path);
  bool is_old =
      is_same_file(&next->version, &reloader->tried) && next->hash == reloader->tried_hash;
  if (!is_old && !next->busy && next->error.status == ALB_OK) next->busy = is_in_use(reloader);
  if (!next->busy) note(reloader, next);
  if (next->busy || is_old) {
    next->error.status = ALB_OK;
    return false;
  }
  if (next->error.status == ALB_OK) next->error.status = reload(reloader, next);
  return next->error.status == ALB_OK;
}

alb_status alb_reloader_poll(alb_reloader *reloader, bool *reloaded, alb_error *error) {
  if (reloaded) *reloaded = false;
  if (!reloader || reloader->polling || reloader->registry->reloading) return ALB_OK;
  alb_file_version version = alb_file_version_of(reloader->path);
  if (alb_is_same_version(version, reloader->tried) && !reloader->unsure) return ALB_OK;
  if (alb_is_on_stack(&reloader->image)) return ALB_OK;
  attempt next = {.version = version};
  reloader->polling = true;
  bool done = attempt_reload(reloader, &next);
  reloader->polling = false;
  if (reloaded) *reloaded = done;
  if (!done) alb_close_image(&next.image);
  return next.error.status == ALB_OK ? ALB_OK
                                     : explain("reload", reloader->path, &next.error, error);
}

void alb_reloader_close(alb_reloader *reloader) {
  if (!reloader) return;
  alb_registry *registry = reloader->registry;
  const alb_image *image = &reloader->image;
  while (reloader->module->loads) alb_unload(registry, reloader->module->name, NULL);
  alb_invalidate_range(registry, (void *)image->start, image->end - image->start);
  if (alb_is_on_stack(image)) reloader->image.handle = NULL; /* a leak, in place of a crash */
  alb_close_image(&reloader->image);
  alb_list_free(&registry->memory, &reloader->lost_functions);
  alb_list_free(&registry->memory, &reloader->retired);
  alb_free(&registry->memory, reloader, sizeof *reloader);
  registry->reloaders--;
  alb_registry_destroy(registry);
}
