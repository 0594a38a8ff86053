/* Works out all that depends on which modules are loaded: a shared type takes its checks, hooks
   and containers from every module that describes it. Nothing here allocates or fails. */
#include <string.h>

#include "reflect/registry/class.h"
#include "reflect/registry/deferred.h"
#include "reflect/registry/standard.h"

typedef void (*type_step)(alb_type *declared);

static alb_type *canonical(alb_type *type) { return type->twin ? type->twin : type; }

static size_t field_count(const alb_type *type) { return alb_is_record(type) ? type->count : 0; }

static void for_declared(const alb_list *modules, type_step step) {
  for (size_t m = 0; m < modules->count; m++) {
    const alb_list *declared = &((alb_module *)modules->items[m])->declared;
    for (size_t i = 0; i < declared->count; i++) step(declared->items[i]);
  }
}

static void forget_docs(alb_type *type) {
  type->doc = "";
  for (size_t i = 0; type->fields && i < type->count; i++) type->fields[i].doc = "";
}

/* A shared type has the docs of the first loaded module that gives any. */
static void gather_docs(alb_type *declared) {
  alb_type *type = declared->twin;
  if (!type) return;
  if (!*type->doc) type->doc = declared->doc;
  for (size_t i = 0; type->fields && i < type->count; i++)
    if (!*type->fields[i].doc) type->fields[i].doc = declared->fields[i].doc;
}

static void forget_code(alb_type *type) {
  type->init = type->finalize = type->save = type->load = type->migrate = NULL;
  type->defaults = type->is_valid = NULL;
  type->is_resource = false;
  alb_forget_class(type);
  if (!type->module->loads) type->thunk = type->guard = NULL;
  if (!type->module->loads) forget_docs(type);
  for (size_t i = 0; i < field_count(type); i++) type->fields[i].container = NULL;
}

static void forget_checks(alb_type *declared) {
  alb_type *type = canonical(declared);
  type->finite = type->is_flags = type->is_open = false;
  for (size_t i = 0; i < field_count(type); i++) type->fields[i].checks = (alb_checks){0};
}

void alb_add_checks(alb_checks *checks, const alb_attributes *attributes) {
  if (!attributes->words) return;
  const alb_attribute_desc *range = alb_attribute(attributes, ALB_WORD_RANGE, 0);
  alb_checks own = {range, range, range != NULL, attributes->words & ALB_BIT(ALB_WORD_FINITE),
                    attributes->words & ALB_BIT(ALB_WORD_READONLY)};
  alb_narrow_checks(checks, &own);
}

static void gather_checks(alb_type *declared) {
  alb_type *type = canonical(declared);
  if (type->base) type->base->is_base = true;
  if (declared->completes) declared->completes->completion = type;
  if (!type->completion) type->completion = declared->completion;
  if (declared->attributes.words & ALB_BIT(ALB_WORD_FINITE)) type->finite = true;
  if (declared->attributes.words & ALB_BIT(ALB_WORD_FLAGS)) type->is_flags = true;
  if (declared->attributes.words & ALB_BIT(ALB_WORD_OPEN)) type->is_open = true;
  for (size_t i = 0; i < field_count(type); i++) {
    const alb_attributes *attributes = &declared->fields[i].attributes;
    const alb_attribute_desc *container = alb_attribute(attributes, ALB_WORD_CONTAINER, 0);
    alb_field *field = &type->fields[i];
    alb_add_checks(&field->checks, attributes);
    if (type->finite) field->checks.finite = true;
    if (container && !field->container) field->container = container->container;
  }
}

/* Loading has found the function, so it does not wait. One that is missing says no to every id. */
static void gather_validity(alb_type *declared) {
  const alb_attribute_desc *handle = alb_attribute(&declared->attributes, ALB_WORD_HANDLE, 0);
  if (!handle || !handle->text || canonical(declared)->is_valid) return;
  const alb_module *module = declared->module;
  alb_symbol symbol = alb_symbols_named(&module->value_names, handle->text, strlen(handle->text));
  canonical(declared)->is_valid = alb_symbol_item(module, symbol, NULL);
}

static void gather_resources(const alb_type *signature) {
  for (const alb_field *field = signature->fields; field <= signature->result; field++) {
    alb_type *type = alb_has(field, ALB_WORD_DESTROYS) ? field->type
                     : alb_has(field, ALB_WORD_OWNED)  ? alb_given_type(field)
                                                       : NULL;
    if (type && alb_is_record(type) && !type->is_handle) type->is_resource = true;
  }
}

static void gather_hooks(const alb_module *module) {
  const alb_function *function;
  for (size_t i = 0; (function = alb_next_annotated(module, &i));) {
    const alb_field *result = function->signature->result;
    gather_resources(function->signature);
    if (!result->attributes.words || !function->address) continue;
    if (alb_has(result, ALB_WORD_DEFAULTS) && !result->type->defaults)
      result->type->defaults = function;
    alb_type *type = (alb_type *)alb_receiver(function);
    if (alb_has(result, ALB_WORD_INIT) && !type->init) type->init = function;
    if (alb_has(result, ALB_WORD_FINALIZE) && !type->finalize) type->finalize = function;
    if (alb_has(result, ALB_WORD_SAVE) && !type->save) type->save = function;
    if (alb_has(result, ALB_WORD_LOAD) && !type->load) type->load = function;
    if (alb_has(result, ALB_WORD_MIGRATE) && !type->migrate) type->migrate = function;
  }
}

static void find_traits(alb_type *type);

static unsigned field_traits(const alb_field *field) {
  find_traits(field->type);
  unsigned traits = field->type->traits;
  /* Nothing says which member of a union to construct or destroy. */
  if (field->roles & ALB_ROLE_OVERLAPS) {
    if (traits & ALB_TRAIT_FINALIZE) traits |= ALB_TRAIT_OWNS;
    traits &= ~(unsigned)(ALB_TRAIT_INIT | ALB_TRAIT_FINALIZE);
  }
  if (field->checks.finite) traits |= ALB_TRAIT_FINITE;
  if (field->length || field->formula) traits |= ALB_TRAIT_LENGTH;
  if (alb_has(field, ALB_WORD_LEN) && field->type->target->is_handle) traits |= ALB_TRAIT_HANDLE;
  if (field->is_const || field->checks.readonly) traits |= ALB_TRAIT_PROTECTED;
  if (alb_has(field, ALB_WORD_OWNED) || alb_has(field, ALB_WORD_CONTAINER))
    traits |= ALB_TRAIT_OWNS | ALB_TRAIT_POINTER;
  return traits;
}

bool alb_is_in_key(const alb_type *whole, const alb_type *part) {
  if (whole->is_handle) return true;
  if (whole->traits & ALB_TRAIT_POINTER) return part->traits & ALB_TRAIT_POINTER;
  if (part->kind == ALB_KIND_ARRAY) return alb_is_in_key(whole, part->target);
  for (size_t i = 0; alb_is_record(part) && i < part->count; i++)
    if (alb_is_in_key(whole, part->fields[i].type)) return true;
  return alb_is_integer(part);
}

static void mark_keys(alb_type *type) {
  for (alb_field *field = type->fields; field < type->fields + type->count; field++) {
    field->roles &= (uint8_t)~ALB_ROLE_KEY;
    if (type->is_resource &&
        (alb_is_in_key(type, field->type) || (field->type->traits & ALB_TRAIT_RESOURCE)))
      field->roles |= ALB_ROLE_KEY;
  }
}

/* A class whose module has gone can do nothing that is not trivial. */
static void find_operations(alb_type *type) {
  enum {
    TRIVIAL = ALB_CLASS_TRIVIAL_CONSTRUCT | ALB_CLASS_TRIVIAL_DESTROY | ALB_CLASS_TRIVIAL_COPY
  };
  static const alb_class_desc gone[TRIVIAL] = {{.flags = 0}, {.flags = 1}, {.flags = 2},
                                               {.flags = 3}, {.flags = 4}, {.flags = 5},
                                               {.flags = 6}};
  const alb_class_desc *desc = type->cxx->desc;
  unsigned flags = type->cxx->flags & TRIVIAL;
  type->operations = flags == TRIVIAL ? NULL : desc ? desc : &gone[flags];
  type->std_code = desc && desc->standard ? desc->standard->code : NULL;
}

/* `traits` are those of its fields. A container owns only the elements that lie outside it. */
static unsigned class_traits(alb_type *type, unsigned traits) {
  unsigned flags = type->cxx->flags;
  find_operations(type);
  if (alb_holds_elements_within(type)) {
    find_traits(type->fields->element);
    traits =
        type->fields->element->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_OWNS | ALB_TRAIT_LENGTH);
  }
  if (type->standard == ALB_STD_SPAN) traits = 0;
  if (type->operations) traits |= ALB_TRAIT_OPERATIONS;
  if (!(flags & ALB_CLASS_TRIVIAL_CONSTRUCT)) traits |= ALB_TRAIT_INIT;
  if (!(flags & ALB_CLASS_TRIVIAL_DESTROY)) traits |= ALB_TRAIT_FINALIZE;
  return flags & ALB_CLASS_TRIVIAL_COPY ? traits & ~(unsigned)ALB_TRAIT_MOVE
                                        : traits | ALB_TRAIT_MOVE;
}

static void find_traits(alb_type *type) {
  if (!type->module || type->traits_epoch == type->module->registry->epoch) return;
  unsigned traits = type->kind == ALB_KIND_POINTER ? ALB_TRAIT_POINTER : 0;
  if (type->kind == ALB_KIND_ARRAY) {
    find_traits(type->target);
    traits = type->target->traits;
    if (!type->count) traits = (traits & ALB_TRAIT_POINTER) | ALB_TRAIT_FLEXIBLE;
    if (type->target_const) traits |= ALB_TRAIT_PROTECTED;
  }
  for (size_t i = 0; i < field_count(type); i++) traits |= field_traits(&type->fields[i]);
  if (type->cxx) traits = class_traits(type, traits);
  if (type->init || type->defaults) traits |= ALB_TRAIT_INIT;
  if (type->finalize) traits |= ALB_TRAIT_FINALIZE;
  if (type->is_handle) traits |= ALB_TRAIT_HANDLE;
  if (type->is_resource) traits |= ALB_TRAIT_RESOURCE;
  type->traits = traits;
  if (field_count(type)) mark_keys(type);
  type->traits_epoch = type->module->registry->epoch;
}

void alb_forget_lent_docs(const alb_module *module) {
  for (size_t d = 0; d < module->declared.count; d++) {
    const alb_type *declared = module->declared.items[d];
    alb_type *type = declared->twin;
    if (type && type->doc == declared->doc) type->doc = "";
    for (size_t i = 0; type && type->fields && i < type->count; i++)
      if (type->fields[i].doc == declared->fields[i].doc) type->fields[i].doc = "";
  }
}

void alb_find_traits(alb_module *module, size_t first) {
  for (size_t i = first; i < module->declared.count; i++) find_traits(module->declared.items[i]);
}

void alb_refresh(alb_registry *registry) {
  registry->epoch++;
  for_declared(&registry->everyone, forget_code);
  for_declared(&registry->modules, forget_checks);
  for_declared(&registry->modules, gather_checks);
  for_declared(&registry->modules, gather_docs);
  for_declared(&registry->modules, alb_gather_class);
  for_declared(&registry->modules, gather_validity);
  for (size_t i = 0; i < registry->modules.count; i++) gather_hooks(registry->modules.items[i]);
  for_declared(&registry->everyone, find_traits);
  for (alb_listener *listener = registry->listeners; listener; listener = listener->next)
    listener->changed(listener);
}
