/* Loads a descriptor's type table: first the names, so that entries may come in any order. */
#include <stdalign.h>

#include "reflect/registry/deferred.h"
#include "reflect/registry/load/load.h"

static alb_type *start_type(alb_loader *loader, alb_type *type, alb_kind kind) {
  if (!type || !alb_load_push(loader, &loader->module->declared, type)) return NULL;
  *type = (alb_type){.name = "", .doc = "", .kind = kind, .align = 1, .module = loader->module};
  if (kind == ALB_KIND_POINTER) {
    type->size = sizeof(void *);
    type->align = alignof(void *);
  }
  return type;
}

alb_type *alb_new_type(alb_loader *loader, alb_kind kind) {
  return start_type(loader, alb_load_array(loader, 1, sizeof(alb_type)), kind);
}

alb_type *alb_new_named_type(alb_loader *loader, alb_kind kind, const char *name) {
  alb_type *type = start_type(loader, alb_load_handle(loader, sizeof *type), kind);
  if (!type) return NULL;
  type->name = alb_load_name(loader, name);
  return type->name && alb_load_entry(loader, type->name, ALB_SYMBOL_TYPE, type) ? type : NULL;
}

static bool define_type(alb_loader *loader, alb_type *type, const alb_type_desc *desc);

/* A waiting type is made only of named types and other waiting ones, so it can be loaded at any
   time. */
static alb_type *load_waiting(alb_loader *loader, const alb_type_desc *desc) {
  alb_loader inner = *loader; /* to keep the place that messages name */
  size_t first = loader->module->declared.count;
  alb_type *type = alb_new_type(&inner, (alb_kind)desc->kind);
  if (!type) return NULL;
  if (!define_type(&inner, type, desc) || !alb_measure(&inner, type)) {
    alb_list_remove(&loader->module->declared, type);
    return NULL;
  }
  alb_find_traits(loader->module, first);
  return type;
}

alb_type *alb_load_own_signature(alb_loader *loader, const alb_function_desc *function) {
  alb_type_desc desc = *alb_local_desc(loader->part->desc, function->signature);
  desc.params_named = function->params_named;
  return load_waiting(loader, &desc);
}

static alb_type *local_type(alb_loader *loader, const alb_type_desc *desc) {
  alb_type **local = &loader->part->locals[desc - loader->part->desc->types];
  if (!*local) return *local = load_waiting(loader, desc);
  return alb_require_type(*local, loader->error);
}

static alb_type_use resolve(alb_loader *loader, alb_type_ref ref) {
  alb_type_use use = {0};
  for (int hops = 0; hops < ALB_MAX_DEPTH; hops++) {
    use.is_const |= (ref & ALB_T_CONST) != 0;
    ref &= ~(alb_type_ref)ALB_T_CONST;
    const alb_type_desc *desc = alb_local_desc(loader->part->desc, ref);
    if (desc && desc->kind == ALB_KIND_ALIAS) {
      ref = desc->target;
      continue;
    }
    use.type =
        desc ? local_type(loader, desc) : alb_builtin_in(loader->part->desc, alb_builtin(ref));
    if (!desc && !use.type) alb_reject(loader, "there is no type number %u", (unsigned)ref);
    return use;
  }
  alb_reject(loader, "aliases are nested more than %d deep", ALB_MAX_DEPTH);
  return use;
}

alb_type_use alb_load_use(alb_loader *loader, alb_type_ref ref, const char *spelling) {
  return spelling ? alb_parse_type(loader, spelling) : resolve(loader, ref);
}

static bool has_handle(const alb_type_desc *desc) {
  for (size_t i = 0; desc->attributes && i < desc->attribute_count; i++)
    if (desc->attributes[i].word == ALB_WORD_HANDLE) return true;
  return false;
}

static bool declare_type(alb_loader *loader, const alb_type_desc *desc, alb_type **out) {
  alb_kind kind = (alb_kind)desc->kind;
  alb_at(loader, desc->name, NULL);
  if (kind == ALB_KIND_ALIAS || alb_type_can_wait(loader, desc)) return true;
  if (kind == ALB_KIND_INT && has_handle(desc))
    kind = desc->flags & ALB_TYPE_SIGNED ? ALB_KIND_INT : ALB_KIND_UINT;
  else if (kind < ALB_KIND_ENUM || kind > ALB_KIND_ALIAS)
    return alb_reject(loader, "a descriptor cannot have kind %d", (int)kind);
  bool is_named = kind <= ALB_KIND_OPAQUE;
  *out = is_named ? alb_new_named_type(loader, kind, desc->name) : alb_new_type(loader, kind);
  if (*out && is_named) (*out)->is_handle = has_handle(desc);
  if (*out && alb_enum_can_wait(loader, desc)) (*out)->waiting = desc;
  return *out;
}

bool alb_declare_types(alb_loader *loader) {
  alb_part *part = loader->part;
  part->locals = alb_load_array(loader, part->desc->type_count, sizeof(alb_type *));
  if (!part->locals) return false;
  for (size_t i = 0; i < part->desc->type_count; i++)
    if (!declare_type(loader, &part->desc->types[i], &part->locals[i])) return false;
  return true;
}

static bool declare_alias(alb_loader *loader, const alb_type_desc *desc) {
  alb_at(loader, desc->name, NULL);
  alb_alias *alias = alb_load_array(loader, 1, sizeof *alias);
  if (!alias) return false;
  alias->ref = desc->target;
  const alb_type_desc *target = alb_local_desc(loader->part->desc, desc->target);
  if (!target || !alb_type_can_wait(loader, target)) {
    alias->type = resolve(loader, desc->target).type;
    if (!alias->type) return false;
  }
  alias->name = alb_load_name(loader, desc->name);
  return alias->name && alb_load_entry(loader, alias->name, ALB_SYMBOL_ALIAS, alias);
}

bool alb_declare_aliases(alb_loader *loader) {
  for (size_t i = 0; i < loader->part->desc->type_count; i++) {
    const alb_type_desc *desc = &loader->part->desc->types[i];
    if (desc->kind == ALB_KIND_ALIAS && !declare_alias(loader, desc)) return false;
  }
  return true;
}

static bool define_signature(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_type *result = resolve(loader, desc->target).type;
  if (!result || !alb_make_signature(loader, type, result, desc->count)) return false;
  type->is_variadic = desc->flags & ALB_TYPE_VARIADIC;
  type->thunk = type->is_variadic ? NULL : desc->thunk;
  for (size_t i = 0; i < desc->count; i++) {
    type->fields[i].type = resolve(loader, desc->params[i]).type;
    if (!type->fields[i].type) return false;
  }
  return alb_name_params(loader, type, desc->params_named) &&
         alb_load_signature_attributes(loader, type, desc->attributes, desc->attribute_count);
}

static bool define_derived(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_type_use target = resolve(loader, desc->target);
  type->target = target.type;
  type->target_const = target.is_const;
  type->is_reference = desc->flags & ALB_TYPE_REFERENCE;
  type->is_rvalue = desc->flags & ALB_TYPE_RVALUE;
  if (type->kind == ALB_KIND_ARRAY) type->count = desc->count;
  return target.type;
}

static bool define_opaque(alb_loader *loader, alb_type *type) {
  const alb_attribute_desc *given = alb_attribute(&type->attributes, ALB_WORD_BASE, 0);
  if (!given) return true;
  if (!given->text) return alb_misplaced(loader, ALB_WORD_BASE, "the name of a type");
  alb_type *base = alb_parse_type(loader, given->text).type;
  if (!base) return false;
  if (base->kind != ALB_KIND_OPAQUE || alb_derives_from(base, type))
    return alb_misplaced(loader, ALB_WORD_BASE,
                         "an opaque type that does not derive from this one");
  type->base = base;
  return true;
}

/* Even an enum that may wait can be loaded already, if an earlier entry has used it. */
static bool define_enum(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  if (type->size != 1 && type->size != 2 && type->size != 4 && type->size != 8)
    return alb_reject(loader, "an enum must have 1, 2, 4 or 8 bytes");
  return (type->waiting || type->fields || alb_load_enumerators(loader, type, desc)) &&
         alb_list_enumerators(loader, type, desc);
}

/* Scripts read the number as the field `value`. */
static bool define_integer(alb_loader *loader, alb_type *type) {
  alb_type *number = NULL;
  for (alb_type_ref ref = ALB_T_INT8; ref <= ALB_T_UINT64; ref++)
    if (alb_builtin(ref)->size == type->size && alb_builtin(ref)->kind == type->kind)
      number = alb_builtin(ref);
  if (!number) return alb_reject(loader, "an integer must have 1, 2, 4 or 8 bytes");
  type->fields = alb_load_array(loader, 1, sizeof(alb_field));
  if (!type->fields) return false;
  *type->fields = (alb_field){.name = "value", .doc = "", .type = number, .owner = type};
  type->count = 1;
  return true;
}

static bool define_named(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  type->doc = alb_lent_doc(desc->doc);
  if (!alb_load_attributes(loader, &type->attributes, desc->attributes, desc->attribute_count, 0))
    return false;
  if (type->kind == ALB_KIND_OPAQUE) return define_opaque(loader, type);
  if (!desc->align || (desc->align & (desc->align - 1)) || desc->align > ALB_MAX_ALIGN)
    return alb_reject(loader, "its alignment must be a power of two, at most %d", ALB_MAX_ALIGN);
  if (desc->size > ALB_MAX_SIZE)
    return alb_reject(loader, "it is larger than the limit of %d bytes", ALB_MAX_SIZE);
  type->size = desc->size;
  type->align = desc->align;
  type->is_signed = desc->flags & ALB_TYPE_SIGNED;
  type->partial = desc->flags & ALB_TYPE_PARTIAL;
  if (alb_is_integer(type)) return define_integer(loader, type);
  if (type->kind == ALB_KIND_ENUM) return define_enum(loader, type, desc);
  return alb_load_fields(loader, type, desc) && alb_define_standard(loader, type);
}

static bool define_type(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_at(loader, type->name, NULL);
  if (type->kind == ALB_KIND_ARRAY || type->kind == ALB_KIND_POINTER)
    return define_derived(loader, type, desc);
  if (desc->count && !desc->fields) return alb_reject(loader, "it has a count but no members");
  return type->kind == ALB_KIND_FUNCTION ? define_signature(loader, type, desc)
                                         : define_named(loader, type, desc);
}

bool alb_define_types(alb_loader *loader) {
  const alb_part *part = loader->part;
  for (size_t i = 0; i < part->desc->type_count; i++) {
    alb_type *type = part->locals[i];
    bool is_done = !type || type->target; /* it waits, or was loaded when an entry reached it */
    if (!is_done && !define_type(loader, type, &part->desc->types[i])) return false;
  }
  return true;
}
