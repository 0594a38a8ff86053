/* Turns descriptors into a module. A step that fails sets the loader's error, and gives false or
   NULL. Nothing is visible in the registry until the last step has passed. */
#ifndef ALBEDO_REFLECT_REGISTRY_LOAD_LOAD_H
#define ALBEDO_REFLECT_REGISTRY_LOAD_LOAD_H

#include "reflect/registry/model.h"

/* A type as it is used: with or without `const`. */
typedef struct alb_type_use {
  alb_type *type;
  bool is_const;
} alb_type_use;

typedef struct alb_part {
  const alb_module_desc *desc;
  alb_type **locals; /* by index; NULL for an alias, and for an unnamed type that waits */
} alb_part;

typedef struct alb_loader {
  alb_registry *registry;
  alb_module *module;
  alb_arena *arena;
  alb_error *error;
  alb_part *part;           /* the descriptor that type indices refer to */
  const char *owner, *item; /* the place that a message names */
  bool foreign_names;       /* spelled names may be other modules', and none may be new */
} alb_loader;

static inline alb_loader alb_loader_for(const alb_module *owner, alb_error *error) {
  alb_module *module = (alb_module *)owner;
  return (alb_loader){module->registry, module, &module->arena, error, module->lasting, "", "", 0};
}

/* load.c */
bool alb_reject(alb_loader *loader, const char *format, ...) ALB_PRINTF(2);
void alb_at(alb_loader *loader, const char *owner, const char *item);
void *alb_load_array(alb_loader *loader, size_t count, size_t size);
void *alb_load_handle(alb_loader *loader, size_t size); /* for what outlives a native reload */
const char *alb_load_text(alb_loader *loader, const char *text); /* "" for NULL */
const char *alb_load_name(alb_loader *loader, const char *name); /* must be there */
bool alb_load_push(alb_loader *loader, alb_list *list, void *item);

/* upgrade.c: gives the descriptor itself, or a copy if it has the layout of an older version. */
const alb_module_desc *alb_upgrade(alb_loader *loader, const alb_module_desc *old);

/* unpack.c: gives the descriptor itself, or a copy if it has packed entries. */
const alb_module_desc *alb_unpack_descriptor(alb_loader *loader, const alb_module_desc *desc);
uint8_t alb_packed_branch(const alb_module_desc *unpacked, const alb_function_desc *function);

/* names.c */
/* Puts an item, or NULL for one that waits, in the module's list of its kind, and names it. */
bool alb_load_entry(alb_loader *loader, const char *name, alb_symbol_kind kind, void *item);
bool alb_list_enumerators(alb_loader *loader, alb_type *type, const alb_type_desc *desc);

/* Docs can be most of a module's size, so they are not copied. An unload forgets them. */
static inline const char *alb_lent_doc(const char *doc) { return doc ? doc : ""; }

/* Gives NULL for a built-in type, and for an index that is out of range. */
static inline const alb_type_desc *alb_local_desc(const alb_module_desc *module, alb_type_ref ref) {
  ref &= ~(alb_type_ref)ALB_T_CONST;
  size_t index = ref - ALB_T_LOCAL;
  return ref >= ALB_T_LOCAL && index < module->type_count ? &module->types[index] : NULL;
}

/* defer.c: whether an entry of the part in hand may wait for its first use. */
bool alb_type_can_wait(const alb_loader *loader, const alb_type_desc *desc); /* an unnamed one */
bool alb_enum_can_wait(const alb_loader *loader, const alb_type_desc *desc);
bool alb_function_can_wait(const alb_loader *loader, const alb_function_desc *desc);
bool alb_variable_can_wait(const alb_loader *loader, const alb_variable_desc *desc);

/* types.c */
alb_type *alb_new_type(alb_loader *loader, alb_kind kind);
alb_type *alb_new_named_type(alb_loader *loader, alb_kind kind, const char *name);
alb_type_use alb_load_use(alb_loader *loader, alb_type_ref ref, const char *spelling);
/* Loads a waiting signature for one function alone, with that function's parameter names. */
alb_type *alb_load_own_signature(alb_loader *loader, const alb_function_desc *function);
bool alb_declare_types(alb_loader *loader);
bool alb_declare_aliases(alb_loader *loader);
bool alb_define_types(alb_loader *loader);

/* fields.c */
bool alb_load_field_desc(alb_loader *loader, alb_field *field, const alb_field_desc *desc);
bool alb_load_fields(alb_loader *loader, alb_type *record, const alb_type_desc *desc);
bool alb_load_enumerators(alb_loader *loader, alb_type *type, const alb_type_desc *desc);

/* standard.c: after the type's own fields have been loaded. */
bool alb_define_standard(alb_loader *loader, alb_type *type);

/* classes.c */
bool alb_declare_classes(alb_loader *loader);
size_t alb_count_base_fields(const alb_loader *loader, const alb_type *record);
bool alb_load_base_fields(alb_loader *loader, alb_type *record); /* they come first */
bool alb_qualify_field(alb_loader *loader, alb_field *field); /* an inherited one that is hidden */
/* Gives false if `next` is no overload of `first`. */
bool alb_add_overload(alb_loader *loader, alb_symbol first, alb_symbol next);
bool alb_finish_cxx_function(alb_loader *loader, alb_function *function,
                             const alb_function_desc *desc);

enum { ALB_CXX_FLAGS = 0xFF & ~(ALB_FUNCTION_UNCHECKED | ALB_FUNCTION_DOUBTFUL) };

/* values.c */
alb_function *alb_load_function(alb_loader *loader, const alb_function_desc *desc,
                                const char *spelling, alb_thunk thunk);
alb_variable *alb_load_variable(alb_loader *loader, const alb_variable_desc *desc);
bool alb_storage_fits(const alb_variable_desc *desc, const alb_type *type);
bool alb_load_values(alb_loader *loader);

/* signature.c */
bool alb_make_signature(alb_loader *loader, alb_type *signature, alb_type *result, size_t count);
bool alb_name_params(alb_loader *loader, alb_type *signature, const char *names);
alb_type *alb_copy_signature(alb_loader *loader, const alb_type *shared, const char *names);

/* type_parser.c */
alb_type_use alb_parse_type(alb_loader *loader, const char *spelling);

/* layout.c: gives sizes, and refuses what no C type could be. */
bool alb_measure(alb_loader *loader, alb_type *type);

/* attributes.c: copies those that belong to parameter `param`, or to the thing itself for 0. */
bool alb_load_attributes(alb_loader *loader, alb_attributes *out, const alb_attribute_desc *descs,
                         size_t count, size_t param);
bool alb_load_signature_attributes(alb_loader *loader, alb_type *signature,
                                   const alb_attribute_desc *descs, size_t count);
bool alb_misplaced(alb_loader *loader, alb_word word, const char *needs);
bool alb_link_sibling(alb_loader *loader, const alb_field *field, alb_word word, alb_field **out);
bool alb_link_length(alb_loader *loader, alb_field *field);
bool alb_link_elements(alb_loader *loader, alb_field *field); /* `terminated` and `indexed` */

/* formula.c */
bool alb_link_formula(alb_loader *loader, alb_field *field, const alb_attribute_desc *len);

/* check_fields.c and check_signature.c: resolve and check what the annotations say. */
bool alb_link_record(alb_loader *loader, alb_type *record);
bool alb_link_signature(alb_loader *loader, alb_type *signature);
bool alb_link_handle(alb_loader *loader, const alb_type *type);

/* unify.c: replaces each type that an earlier module has too. */
bool alb_unify(alb_loader *loader);

#endif
