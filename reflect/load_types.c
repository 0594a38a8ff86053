/* Loads a descriptor's type table: first the names, so that entries may come in any order. */
#include <stdalign.h>

#include "reflect/load.h"

alb_type *alb_new_type(alb_loader *loader, alb_kind kind) {
  alb_type *type = alb_load_array(loader, 1, sizeof *type);
  if (!type || !alb_load_push(loader, &loader->module->declared, type)) return NULL;
  *type = (alb_type){.name = "", .doc = "", .kind = kind, .align = 1, .module = loader->module};
  if (kind == ALB_KIND_POINTER) {
    type->size = sizeof(void *);
    type->align = alignof(void *);
  }
  return type;
}

alb_type *alb_new_named_type(alb_loader *loader, alb_kind kind, const char *name) {
  alb_type *type = alb_new_type(loader, kind);
  if (!type) return NULL;
  type->name = alb_load_name(loader, name);
  if (!type->name || !alb_load_symbol(loader, type->name, ALB_SYMBOL_TYPE, type)) return NULL;
  return alb_load_push(loader, &loader->module->types, type) ? type : NULL;
}

static alb_use resolve(alb_loader *loader, alb_type_ref ref) {
  alb_use use = {0};
  for (int hops = 0; hops < ALB_MAX_DEPTH; hops++) {
    use.is_const |= (ref & ALB_T_CONST) != 0;
    ref &= ~(alb_type_ref)ALB_T_CONST;
    size_t index = ref - ALB_T_LOCAL;
    bool is_local = ref >= ALB_T_LOCAL && index < loader->part->desc->type_count;
    use.type = is_local ? loader->part->locals[index] : alb_builtin(ref);
    if (use.type) return use;
    if (!is_local) {
      alb_reject(loader, "there is no type number %u", (unsigned)ref);
      return use;
    }
    ref = loader->part->desc->types[index].target;
  }
  alb_reject(loader, "aliases are nested more than %d deep", ALB_MAX_DEPTH);
  return use;
}

alb_use alb_load_use(alb_loader *loader, alb_type_ref ref, const char *spelling) {
  return spelling ? alb_parse_type(loader, spelling) : resolve(loader, ref);
}

static bool declare_type(alb_loader *loader, const alb_type_desc *desc, alb_type **out) {
  alb_kind kind = (alb_kind)desc->kind;
  alb_at(loader, desc->name, NULL);
  if (kind == ALB_KIND_ALIAS) return true;
  if (kind < ALB_KIND_ENUM || kind > ALB_KIND_ALIAS)
    return alb_reject(loader, "a descriptor cannot have kind %d", (int)kind);
  bool is_named = kind <= ALB_KIND_OPAQUE;
  *out = is_named ? alb_new_named_type(loader, kind, desc->name) : alb_new_type(loader, kind);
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

bool alb_declare_aliases(alb_loader *loader) {
  for (size_t i = 0; i < loader->part->desc->type_count; i++) {
    const alb_type_desc *desc = &loader->part->desc->types[i];
    if (desc->kind != ALB_KIND_ALIAS) continue;
    alb_at(loader, desc->name, NULL);
    alb_type *type = resolve(loader, desc->target).type;
    const char *name = type ? alb_load_name(loader, desc->name) : NULL;
    if (!name || !alb_load_symbol(loader, name, ALB_SYMBOL_ALIAS, type)) return false;
  }
  return true;
}

static bool define_signature(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_type *result = resolve(loader, desc->target).type;
  if (!result || !alb_make_signature(loader, type, result, desc->count)) return false;
  type->thunk = desc->thunk;
  for (size_t i = 0; i < desc->count; i++) {
    type->fields[i].type = resolve(loader, desc->params[i]).type;
    if (!type->fields[i].type) return false;
  }
  return alb_name_params(loader, type, desc->params_named) &&
         alb_load_signature_attributes(loader, type, desc->attributes, desc->attribute_count);
}

static bool define_derived(alb_loader *loader, alb_type *type, const alb_type_desc *desc) {
  alb_use target = resolve(loader, desc->target);
  type->target = target.type;
  type->target_const = target.is_const;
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
  return type->kind == ALB_KIND_ENUM ? alb_load_enumerators(loader, type, desc)
                                     : alb_load_fields(loader, type, desc);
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
  for (size_t i = 0; i < part->desc->type_count; i++)
    if (part->locals[i] && !define_type(loader, part->locals[i], &part->desc->types[i]))
      return false;
  return true;
}
