/* The objects that the host has named. */
#include "reflect/object/roots.h"

#include <string.h>

static const alb_watcher root_watcher = {0};

static void drop(alb_registry *registry, alb_root *root) {
  alb_watch_remove(&registry->watches, &root->watch);
  alb_list_remove(&registry->roots, root);
  alb_free(&registry->memory, root, sizeof *root + strlen(root->name) + 1);
}

/* A watcher may free nothing, so a root that has ended stays listed until now. */
static void drop_ended(alb_registry *registry) {
  for (size_t i = registry->roots.count; i--;) {
    alb_root *root = registry->roots.items[i];
    if (!root->watch.linked) drop(registry, root);
  }
}

static alb_root *named(const alb_registry *registry, const char *name) {
  for (size_t i = 0; name && i < registry->roots.count; i++) {
    alb_root *root = registry->roots.items[i];
    if (root->watch.linked && strcmp(root->name, name) == 0) return root;
  }
  return NULL;
}

static alb_root *add(alb_registry *registry, const char *name) {
  if (!alb_list_reserve(&registry->memory, &registry->roots, 1)) return NULL;
  size_t length = strlen(name);
  alb_root *root = alb_allocate(&registry->memory, sizeof *root + length + 1);
  if (!root) return NULL;
  memcpy(root->name, name, length + 1);
  alb_list_push(&registry->memory, &registry->roots, root);
  return root;
}

alb_status alb_set_root(alb_registry *registry, const char *name, const alb_type *type,
                        void *object, alb_error *error) {
  if (!name || !*name) return alb_fail(error, ALB_ERROR_ARGUMENT, "a root needs a name");
  if (object && !type) type = alb_created_type(registry, object);
  if (object && !(type && alb_is_record(alb_completed(type))))
    return alb_fail(error, ALB_ERROR_ARGUMENT, "root '%s' needs a struct's or union's type", name);
  drop_ended(registry);
  alb_root *root = named(registry, name);
  if (!object) {
    if (root) drop(registry, root);
    return ALB_OK;
  }
  if (!root) root = add(registry, name);
  if (!root) return alb_out_of_memory(error);
  type = alb_completed(type);
  alb_watch_remove(&registry->watches, &root->watch);
  alb_watch_object(registry, &root->watch, &root_watcher, root, (alb_value){type, object});
  return ALB_OK;
}

alb_value alb_find_root(const alb_registry *registry, const char *name) {
  const alb_root *root = named(registry, name);
  return root ? (alb_value){root->watch.type, (void *)root->watch.address} : (alb_value){0};
}

const char *alb_root_at(const alb_registry *registry, size_t index) {
  for (size_t i = 0; i < registry->roots.count; i++) {
    const alb_root *root = registry->roots.items[i];
    if (root->watch.linked && index-- == 0) return root->name;
  }
  return NULL;
}

void alb_forget_roots(alb_registry *registry) {
  while (registry->roots.count) drop(registry, registry->roots.items[registry->roots.count - 1]);
  alb_list_free(&registry->memory, &registry->roots);
}
