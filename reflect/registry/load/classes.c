/* Loads what C++ adds to structs and functions. */
#include <string.h>

#include "reflect/registry/class.h"
#include "reflect/registry/load/load.h"

/* The most bases that a class may have, counting each way to each indirect one. */
enum { MAX_BASES = 1024 };

static alb_type *record_at(alb_loader *loader, alb_type_ref ref) {
  const alb_part *part = loader->part;
  const alb_type_desc *desc = alb_local_desc(part->desc, ref);
  alb_type *type = desc ? part->locals[desc - part->desc->types] : NULL;
  if (type && alb_is_record(type) && !type->is_handle) return type;
  alb_reject(loader, "type number %u is no struct or union", (unsigned)ref);
  return NULL;
}

/* Casting to a base that is not virtual only adds to the address, so any address serves. */
static size_t offset_of(const alb_base_desc *base) {
  uintptr_t object = ALB_MAX_ALIGN;
  return base->is_virtual ? 0 : (uintptr_t)base->cast((void *)object, false) - object;
}

static bool declare_base(alb_loader *loader, const alb_class_desc *class, size_t index,
                         alb_base *out) {
  const alb_base_desc *desc = &class->bases[index];
  alb_type *type = record_at(loader, desc->type);
  if (!type) return false;
  if (!desc->cast) return alb_reject(loader, "its base %s has no cast", type->name);
  *out = (alb_base){type, offset_of(desc), desc->is_virtual};
  return out->offset <= alb_local_desc(loader->part->desc, class->type)->size ||
         alb_reject(loader, "its base %s lies outside it", type->name);
}

static bool check_subclass(alb_loader *loader, const alb_subclass_desc *desc) {
  if (!desc->overrider || !desc->release || (desc->slot_count && !desc->slots))
    return alb_reject(loader, "its subclass is not complete");
  const alb_module_desc *module = loader->part->desc;
  for (size_t i = 0; i < desc->slot_count; i++) {
    size_t index = desc->slots[i] & ~(uint32_t)ALB_SLOT_PURE;
    if (index >= module->function_count || !(module->functions[index].flags & ALB_FUNCTION_METHOD))
      return alb_reject(loader, "slot %zu of its subclass is no method", i);
  }
  return true;
}

static bool declare_class(alb_loader *loader, const alb_class_desc *desc) {
  alb_type *type = record_at(loader, desc->type);
  if (!type) return false;
  alb_at(loader, type->name, NULL);
  if (type->cxx) return alb_reject(loader, "it is described as a class twice");
  if (desc->base_count && !desc->bases) return alb_reject(loader, "it has a count but no bases");
  alb_base *bases = alb_load_array(loader, desc->base_count, sizeof *bases);
  type->cxx = bases ? alb_load_array(loader, 1, sizeof *type->cxx) : NULL;
  if (!type->cxx) return false;
  *type->cxx = (alb_class){
      .own_desc = desc, .bases = bases, .base_count = desc->base_count, .flags = desc->flags};
  type->cxx->hidden_layout = alb_local_desc(loader->part->desc, desc->type)->hidden_layout;
  for (size_t i = 0; i < desc->base_count; i++)
    if (!declare_base(loader, desc, i, &bases[i])) return false;
  return !desc->subclass || check_subclass(loader, desc->subclass);
}

/* A cycle of bases uses up the budget too, so all later code may recurse freely. */
static bool has_few_bases(const alb_type *type, int *budget) {
  for (size_t i = 0; type->cxx && i < type->cxx->base_count; i++)
    if (--*budget < 0 || !has_few_bases(type->cxx->bases[i].type, budget)) return false;
  return true;
}

bool alb_declare_classes(alb_loader *loader) {
  alb_module *module = loader->module;
  const alb_module_desc *desc = loader->part->desc;
  const alb_cxx_desc *cxx = desc == module->descriptor ? desc->cxx : NULL;
  if (!cxx) return true;
  alb_at(loader, NULL, NULL);
  if (!module->lasting) return alb_reject(loader, "C++ needs ALB_MODULE_LASTING");
  if (cxx->class_count && !cxx->classes)
    return alb_reject(loader, "a list has a count but no entries");
  module->is_cxx = true;
  module->overloads = alb_load_array(loader, desc->function_count, sizeof *module->overloads);
  module->downcasts = alb_load_array(loader, ALB_DOWNCASTS, sizeof *module->downcasts);
  if (!module->overloads || !module->downcasts) return false;
  for (size_t i = 0; i < cxx->class_count; i++)
    if (!declare_class(loader, &cxx->classes[i])) return false;
  for (size_t i = 0; i < cxx->class_count; i++) {
    const alb_type *type = record_at(loader, cxx->classes[i].type);
    alb_at(loader, type->name, NULL);
    if (!has_few_bases(type, &(int){MAX_BASES}))
      return alb_reject(loader, "it derives from itself, or has more than %d bases", MAX_BASES);
  }
  return true;
}

/* ---- Inherited fields ---- */

static const alb_type_desc *base_desc(const alb_loader *loader, const alb_type *type,
                                      size_t index) {
  return alb_local_desc(loader->part->desc, type->cxx->own_desc->bases[index].type);
}

/* Empty bases lie at the start too, so the largest one there is chosen. */
static const alb_base *first_base(const alb_loader *loader, const alb_type *type) {
  const alb_base *best = NULL;
  size_t best_size = 0;
  for (size_t i = 0; i < type->cxx->base_count; i++) {
    const alb_base *base = &type->cxx->bases[i];
    size_t size = base_desc(loader, type, i)->size + base_desc(loader, type, i)->count;
    if (base->is_virtual || base->offset || size <= best_size) continue;
    best = base;
    best_size = size;
  }
  return best;
}

static size_t count_inherited(const alb_loader *loader, const alb_type *type,
                              const alb_base *skipped) {
  size_t count = 0;
  for (size_t i = 0; type->cxx && i < type->cxx->base_count; i++) {
    const alb_base *base = &type->cxx->bases[i];
    if (base == skipped || base->is_virtual) continue;
    count += base_desc(loader, type, i)->count + count_inherited(loader, base->type, NULL);
  }
  return count;
}

size_t alb_count_base_fields(const alb_loader *loader, const alb_type *record) {
  if (!record->cxx) return 0;
  const alb_base *first = first_base(loader, record);
  return (first != NULL) + count_inherited(loader, record, first);
}

/* The field is loaded as one of its own class, so that a bit-field is probed there. */
static bool copy_field(alb_loader *loader, alb_field *field, const alb_type *declarer,
                       const alb_type_desc *desc, size_t index, size_t offset) {
  alb_type *record = field->owner;
  alb_type stand_in = {.name = declarer->name, .size = desc->size, .align = desc->align};
  if (!desc->fields || !desc->align || desc->size > ALB_MAX_SIZE || desc->align > ALB_MAX_ALIGN)
    return alb_reject(loader, "its base %s is not sound", declarer->name);
  field->owner = &stand_in;
  bool loaded = alb_load_field_desc(loader, field, &desc->fields[index]);
  field->owner = record;
  field->declarer = declarer->name;
  field->offset += offset;
  return loaded;
}

static bool copy_inherited(alb_loader *loader, const alb_type *type, const alb_base *skipped,
                           size_t offset, alb_field **next) {
  for (size_t i = 0; type->cxx && i < type->cxx->base_count; i++) {
    const alb_base *base = &type->cxx->bases[i];
    const alb_type_desc *desc = base_desc(loader, type, i);
    if (base == skipped || base->is_virtual) continue;
    if (!copy_inherited(loader, base->type, NULL, offset + base->offset, next)) return false;
    for (size_t f = 0; f < desc->count; f++)
      if (!copy_field(loader, (*next)++, base->type, desc, f, offset + base->offset)) return false;
  }
  return true;
}

bool alb_load_base_fields(alb_loader *loader, alb_type *record) {
  static const alb_attribute_desc word = {.word = ALB_WORD_BASE};
  const alb_base *first = first_base(loader, record);
  alb_field *next = record->fields;
  if (first) {
    *next = (alb_field){.name = first->type->name, .doc = "", .type = first->type, .owner = record};
    if (!alb_load_attributes(loader, &next++->attributes, &word, 1, 0)) return false;
  }
  return copy_inherited(loader, record, first, 0, &next);
}

bool alb_qualify_field(alb_loader *loader, alb_field *field) {
  size_t size = strlen(field->declarer) + strlen(field->name) + sizeof "::";
  char *name = alb_load_array(loader, size, 1);
  if (!name) return false;
  (void)snprintf(name, size, "%s::%s", field->declarer, field->name);
  field->name = name;
  return true;
}

/* ---- Functions ---- */

bool alb_add_overload(alb_loader *loader, alb_symbol first, alb_symbol next) {
  alb_module *module = loader->module;
  if (!module->overloads || first.kind != ALB_SYMBOL_FUNCTION || next.kind != first.kind ||
      next.index >= module->descriptor->function_count)
    return false;
  size_t last = first.index;
  while (module->overloads[last]) last = module->overloads[last];
  module->overloads[last] = next.index;
  return true;
}

bool alb_finish_cxx_function(alb_loader *loader, alb_function *function,
                             const alb_function_desc *desc) {
  alb_type *signature = function->signature;
  const alb_type *self = signature->count ? signature->fields->type : signature;
  const alb_type *made = signature->target->target ? signature->target->target : signature->target;
  if (!loader->module->is_cxx) return alb_reject(loader, "only a C++ module can have its flags");
  if ((function->flags & ALB_FUNCTION_METHOD) &&
      !(self->kind == ALB_KIND_POINTER && alb_is_object(self->target)))
    return alb_reject(loader, "a method's first parameter must point to its class");
  if ((function->flags & ALB_FUNCTION_CONSTRUCTOR) && !alb_is_record(made))
    return alb_reject(loader, "a constructor must give its class");
  signature->result->name = function->name;
  if (function->flags & ALB_FUNCTION_METHOD) signature->fields->is_this = true;
  const alb_subclass_desc *subclass =
      function->flags & ALB_FUNCTION_CONSTRUCTOR ? alb_subclass_of(function) : NULL;
  if (subclass) { /* Its result is `owned`, which the descriptor need not say. */
    signature->result->attributes.words |= ALB_BIT(ALB_WORD_OWNED);
    signature->result->release = subclass->release;
  }
  if (!(function->flags & ALB_FUNCTION_THUNK)) return true;
  if (signature->is_variadic) return alb_reject(loader, "a thunk cannot be variadic");
  signature->thunk = (alb_thunk)function->address;
  signature->branch = alb_packed_branch(loader->module->descriptor, desc);
  if (!(function->flags & ALB_FUNCTION_NOEXCEPT))
    signature->guard = loader->module->descriptor->cxx->guard;
  return true;
}
