/* The globals of the loaded modules. Each is a node with no owner, as a root is. */
#include <stdio.h>

#include "reflect/inspect/node.h"

static bool is_global(const alb_variable *variable) {
  return variable && variable->address && !variable->is_constant;
}

/* An entry of a module's list is NULL only for a constant that has not been used yet. */
const alb_variable *alb_next_global(alb_global_walk *walk) {
  for (const alb_module *module; (module = alb_module_at(walk->registry, walk->module));) {
    while (walk->index < module->variables.count) {
      const alb_variable *variable = module->variables.items[walk->index++];
      if (is_global(variable)) return variable;
    }
    walk->module++;
    walk->index = 0;
  }
  return NULL;
}

static char *spell_path(alb_task *task, const char *module, const char *name) {
  size_t size = strlen(module) + strlen(name) + sizeof "::.";
  char *path = alb_task_allocate(task, size, 1);
  if (path) (void)snprintf(path, size, "::%s.%s", module, name);
  return path;
}

/* It counts as borrowed, since no root leads to it. */
alb_node *alb_global_node(alb_task *task, const alb_variable *variable) {
  const alb_field *field = &variable->field;
  const char *path = spell_path(task, variable->module->name, field->name);
  if (!path) return NULL;
  alb_node global = alb_root_node(path, field->type, variable->address);
  global.declared = (alb_cursor){field->type, variable->address, field, alb_owning(field),
                                 .checks = field->checks};
  global.value = alb_open_standard(&global.declared);
  global.readonly = alb_why_unwritable(field);
  global.is_const = field->is_const && field->type->kind != ALB_KIND_POINTER;
  global.borrowed = true;
  return alb_node_keep(task, global);
}

alb_node *alb_find_global(alb_task *task, const char *module, const char *name) {
  const char *path = spell_path(task, module, name);
  if (!path) return NULL;
  const alb_variable *variable = alb_find_variable(task->registry, path + 2, NULL);
  if (is_global(variable)) return alb_global_node(task, variable);
  return alb_task_fail(task, ALB_FAULT_NOT_FOUND, "there is no global '%.200s'", path);
}
