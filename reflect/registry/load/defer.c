/* Decides which entries of a lasting descriptor may wait until their first use. They must be
   plainly valid, and say nothing about any other entry. All others are loaded at once, so each
   refusal is worded in one place. Nothing here allocates. */
#include "reflect/registry/load/load.h"

/* The most unnamed types that a waiting type may be made of. This also limits their nesting. */
enum { BUDGET = ALB_MAX_DEPTH / 2 };

static bool is_lasting(const alb_loader *loader) { return loader->part == loader->module->lasting; }

static bool is_name(const char *name) { return name && *name; }

static const alb_type *builtin_of(alb_type_ref ref) {
  return alb_builtin(ref & ~(alb_type_ref)ALB_T_CONST);
}

static bool is_plain(const alb_module_desc *module, const alb_type_desc *type, int *budget);

/* Named types are checked in their own right. An alias is not followed. */
static bool is_valid(const alb_module_desc *module, alb_type_ref ref, int *budget) {
  const alb_type_desc *type = alb_local_desc(module, ref);
  if (!type) return builtin_of(ref);
  return type->kind == ALB_KIND_INT ||
         (type->kind >= ALB_KIND_ENUM && type->kind <= ALB_KIND_OPAQUE) ||
         is_plain(module, type, budget);
}

static bool is_passable(const alb_module_desc *module, alb_type_ref ref, int *budget) {
  const alb_type_desc *type = alb_local_desc(module, ref);
  if (!type) return builtin_of(ref) && builtin_of(ref)->size;
  return (type->kind < ALB_KIND_OPAQUE || type->kind == ALB_KIND_POINTER) &&
         is_valid(module, ref, budget);
}

static bool is_plain_signature(const alb_module_desc *module, const alb_type_desc *type,
                               int *budget) {
  if (type->count > ALB_MAX_PARAMS || (type->count && !type->params)) return false;
  for (size_t i = 0; i < type->count; i++)
    if (!is_passable(module, type->params[i], budget)) return false;
  return builtin_of(type->target) || is_passable(module, type->target, budget);
}

static bool is_plain_array(const alb_type_desc *type) {
  const alb_type *element = builtin_of(type->target);
  return element && element->size && type->count <= ALB_MAX_SIZE / element->size;
}

static bool is_plain(const alb_module_desc *module, const alb_type_desc *type, int *budget) {
  if (type->attribute_count || --*budget < 0) return false;
  if (type->kind == ALB_KIND_POINTER) return is_valid(module, type->target, budget);
  if (type->kind == ALB_KIND_FUNCTION) return is_plain_signature(module, type, budget);
  return type->kind == ALB_KIND_ARRAY && is_plain_array(type);
}

bool alb_type_can_wait(const alb_loader *loader, const alb_type_desc *desc) {
  return is_lasting(loader) && is_plain(loader->part->desc, desc, &(int){BUDGET});
}

bool alb_enum_can_wait(const alb_loader *loader, const alb_type_desc *desc) {
  if (!is_lasting(loader) || desc->kind != ALB_KIND_ENUM || desc->attribute_count ||
      !desc->enumerators)
    return false;
  for (size_t i = 0; i < desc->count; i++)
    if (!is_name(desc->enumerators[i].name) || desc->enumerators[i].attribute_count) return false;
  return true;
}

static bool is_class(const alb_module_desc *module, alb_type_ref ref, bool needs_pointer) {
  const alb_type_desc *type = alb_local_desc(module, ref);
  bool is_pointer = type && type->kind == ALB_KIND_POINTER;
  if (is_pointer) type = alb_local_desc(module, type->target);
  return type && (is_pointer || !needs_pointer) &&
         (type->kind == ALB_KIND_STRUCT || type->kind == ALB_KIND_UNION);
}

static bool suits_flags(const alb_loader *loader, const alb_type_desc *signature, unsigned flags) {
  const alb_module_desc *module = loader->part->desc;
  if (!loader->module->is_cxx || (signature->flags & ALB_TYPE_VARIADIC)) return false;
  if (flags & ALB_FUNCTION_CONSTRUCTOR) return is_class(module, signature->target, false);
  return !(flags & ALB_FUNCTION_METHOD) ||
         (signature->count && signature->params && is_class(module, *signature->params, true));
}

bool alb_function_can_wait(const alb_loader *loader, const alb_function_desc *desc) {
  if (!is_lasting(loader) || !is_name(desc->name) || desc->attribute_count) return false;
  const alb_type_desc *type = alb_local_desc(loader->part->desc, desc->signature);
  if (!type || type->kind != ALB_KIND_FUNCTION) return false;
  if ((desc->flags & ALB_CXX_FLAGS) && !suits_flags(loader, type, desc->flags)) return false;
  bool waits = !loader->part->locals[type - loader->part->desc->types];
  return waits || alb_type_can_wait(loader, type);
}

bool alb_variable_can_wait(const alb_loader *loader, const alb_variable_desc *desc) {
  if (!is_lasting(loader) || !is_name(desc->name) || desc->attribute_count || desc->spelling)
    return false;
  const alb_type_desc *type = alb_local_desc(loader->part->desc, desc->type);
  if (!type) return builtin_of(desc->type) && alb_storage_fits(desc, builtin_of(desc->type));
  if (type->kind == ALB_KIND_ENUM) return desc->storage == ALB_STORAGE_INTEGER;
  return desc->storage == ALB_STORAGE_BYTES && desc->address && type->kind == ALB_KIND_ARRAY &&
         type->count && alb_type_can_wait(loader, type);
}
