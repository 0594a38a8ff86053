/* Copies the next version's types, functions and variables into the old handles, so that code which
   holds a handle need do nothing. Nothing here allocates or fails. */
#include "reflect/reload/transaction.h"

static void *handle_of(const alb_reload *reload, const void *next) {
  void *old = next ? alb_related(reload, next, RELATION_EARLIER) : NULL;
  return old ? old : (void *)next;
}

static void *redirect(const void *reload, const void *next, bool is_type) {
  (void)is_type;
  return handle_of(reload, next);
}

/* Gives the handle that takes the place of `next` among the types that its module declares. */
static alb_type *adopt_type(const alb_reload *reload, alb_type *next) {
  alb_type *old = alb_related(reload, next->twin ? next->twin : next, RELATION_EARLIER);
  if (!old) return next;
  next->twin = old;
  if (alb_is_foreign(reload, old)) return next;
  alb_type earlier = *old;
  *old = *next;
  old->twin = NULL;
  old->is_base |= earlier.is_base;
  old->borrowed = earlier.borrowed;
  if (!old->completes || old->completes == old) old->completes = earlier.completes;
  if (old->completion == old) old->completion = NULL;
  if (old->kind == ALB_KIND_OPAQUE && !old->completion) old->completion = earlier.completion;
  for (size_t i = 0; old->fields && i < old->count; i++) old->fields[i].owner = old;
  return old;
}

/* A removed type keeps only its name, since its members' types may have other sizes by now. */
static void make_opaque(alb_type *type) {
  *type = (alb_type){
      .name = type->name, .doc = "", .kind = ALB_KIND_OPAQUE, .align = 1, .module = type->module};
}

static void adopt_types(const alb_reload *reload) {
  alb_module *next = reload->next;
  alb_redirect_module(next, redirect, reload);
  for (size_t i = 0; i < next->declared.count; i++)
    next->declared.items[i] = adopt_type(reload, next->declared.items[i]);
  for (size_t i = 0; i < next->enums.count; i++) {
    alb_type *type = next->enums.items[i];
    if (type->twin && type->twin->module == next) next->enums.items[i] = type->twin;
  }
  for (size_t i = 0; i < reload->old->types.count; i++)
    if (alb_related(reload, reload->old->types.items[i], RELATION_REMOVED))
      make_opaque(reload->old->types.items[i]);
}

static void adopt_values(const alb_reload *reload) {
  alb_module *next = reload->next;
  for (size_t i = 0; i < next->functions.count; i++) {
    alb_function *function = next->functions.items[i], *old = handle_of(reload, function);
    *old = *function;
    next->functions.items[i] = old;
  }
  for (size_t i = 0; i < next->variables.count; i++) {
    alb_variable *variable = next->variables.items[i], *old = handle_of(reload, variable);
    *old = *variable;
    next->variables.items[i] = old;
  }
}

static void note_lost_functions(const alb_reload *reload) {
  alb_list *lost = &reload->reloader->lost_functions;
  for (size_t i = 0; i < lost->count; i++)
    if (alb_related(reload, lost->items[i], RELATION_NEXT)) lost->items[i] = NULL;
  alb_list_remove(lost, NULL);
  for (size_t i = 0; i < reload->old->functions.count; i++)
    if (!alb_related(reload, reload->old->functions.items[i], RELATION_NEXT))
      lost->items[lost->count++] = reload->old->functions.items[i];
}

static void retype(const alb_reload *reload, alb_watch *tree) {
  for (; tree; tree = tree->right) {
    tree->type = handle_of(reload, tree->type);
    retype(reload, tree->left);
  }
}

void alb_adopt_module(alb_reload *reload) {
  alb_registry *registry = reload->registry;
  alb_module *old = reload->old;
  /* What is left of the globals is invalidated later, when the participants are ready to hear it.
   */
  for (size_t i = 0; i < old->variables.count; i++) {
    alb_variable *variable = old->variables.items[i];
    if (!variable->is_constant) variable->address = NULL;
  }
  alb_list_version(reload, old);
  old->loads = 1;
  alb_unload(registry, old->name, NULL);
  alb_list_version(reload, reload->next);
  note_lost_functions(reload);
  adopt_types(reload);
  adopt_values(reload);
  retype(reload, registry->created);
  retype(reload, registry->loaded);
  retype(reload, registry->watches);
  /* The old module's arena stays until retire.c finds it unused. Later refreshes skip the module.
   */
  old->replaced = true;
  if (!reload->keeps_old_types) alb_list_free(&registry->memory, &old->declared);
  alb_list *lists[] = {&old->types, &old->aliases, &old->enums, &old->functions, &old->variables};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    alb_list_free(&registry->memory, lists[i]);
  alb_refresh(registry);
}
