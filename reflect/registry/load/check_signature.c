/* Resolves and checks the annotations on a function's parameters and result. */
#include <string.h>

#include "reflect/registry/annotations.h"
#include "reflect/registry/deferred.h"
#include "reflect/registry/formula.h"
#include "reflect/registry/load/load.h"

static bool takes_one_pointer(const alb_type *signature) {
  return signature->count == 1 && !signature->is_variadic &&
         signature->fields[0].type->kind == ALB_KIND_POINTER;
}

/* Whether the function's only parameter takes what `given` is or points to. A struct or a handle
   that is given by value may be taken either way. */
static bool accepts_just(const alb_function *function, const alb_type *given) {
  if (function->signature->count != 1 || function->signature->is_variadic) return false;
  const alb_type *taken = function->signature->fields[0].type;
  if (given->kind != ALB_KIND_POINTER)
    return alb_is_object(given) &&
           alb_same_type(given, taken->kind == ALB_KIND_POINTER ? taken->target : taken);
  return taken->kind == ALB_KIND_POINTER &&
         (taken->target->kind == ALB_KIND_VOID || alb_derives_from(given->target, taken->target));
}

/* Finds the only function that destroys this type or, failing that, its nearest base. One function
   may be listed under several names. */
static const alb_function *only_destroyer(const alb_module *module, const alb_type *given) {
  const alb_function *function, *found = NULL;
  bool by_pointer = given->kind == ALB_KIND_POINTER;
  for (const alb_type *type = by_pointer ? given->target : given; type && !found;
       type = by_pointer ? type->base : NULL) {
    for (size_t i = 0; (function = alb_next_annotated(module, &i));) {
      const alb_field *param = function->signature->fields;
      if (function->signature->count != 1 || function->signature->is_variadic ||
          !alb_has(param, ALB_WORD_DESTROYS) ||
          takes_one_pointer(function->signature) != by_pointer ||
          !alb_same_type(by_pointer ? param->type->target : param->type, type))
        continue;
      if (found && !alb_same_function(found, function)) return NULL;
      if (!found) found = function;
    }
  }
  return found;
}

/* `*out` is NULL if there is none. */
static bool find_function(const alb_loader *loader, const char *name, alb_function **out) {
  alb_symbol symbol = alb_symbols_named(&loader->module->value_names, name, strlen(name));
  bool is_function = symbol.kind == ALB_SYMBOL_FUNCTION;
  *out = is_function ? alb_symbol_item(loader->module, symbol, loader->error) : NULL;
  return *out || !is_function;
}

static bool link_owned(alb_loader *loader, alb_field *field, const alb_type *given) {
  const alb_attribute_desc *owned = alb_attribute(&field->attributes, ALB_WORD_OWNED, 0);
  if (!owned) return true;
  bool by_value = given && alb_is_object(given) && alb_given_type(field) && !owned->release &&
                  !alb_has(field, ALB_WORD_INOUT);
  if (!by_value &&
      (!given || given->kind != ALB_KIND_POINTER || given->target->kind == ALB_KIND_FUNCTION))
    return alb_misplaced(loader, ALB_WORD_OWNED, "a pointer result, or one given back by 'out'");
  field->release = owned->release;
  if (field->release) return true;
  if (!owned->text) {
    field->release_function = only_destroyer(loader->module, given);
    return field->release_function ||
           alb_misplaced(loader, ALB_WORD_OWNED, "the name of the function that frees it");
  }
  alb_function *function;
  if (!find_function(loader, owned->text, &function)) return false;
  if (!function || !accepts_just(function, given) ||
      (given->is_handle && takes_one_pointer(function->signature)))
    return alb_reject(loader, "'owned' names '%s', which is no function of just that %s",
                      owned->text, by_value ? "value" : "pointer");
  field->release_function = function;
  function->releases = true;
  function->unloads |= by_value;
  return true;
}

static bool gives_integer(const alb_function *function) {
  const alb_type *result = function->signature->target;
  return alb_is_scalar(result) && result->kind != ALB_KIND_FLOAT;
}

static bool has_plain_fields(const alb_type *type) {
  for (size_t i = 0; i < type->count; i++)
    if (alb_has(&type->fields[i], ALB_WORD_OWNED) || alb_has(&type->fields[i], ALB_WORD_LEN) ||
        alb_has(&type->fields[i], ALB_WORD_CONTAINER) || !type->fields[i].type->size)
      return false;
  return type->size && !type->base;
}

bool alb_link_handle(alb_loader *loader, const alb_type *type) {
  const char *name = alb_attribute(&type->attributes, ALB_WORD_HANDLE, 0)->text;
  alb_at(loader, type->name, NULL);
  if (type->kind == ALB_KIND_ENUM || !has_plain_fields(type))
    return alb_misplaced(loader, ALB_WORD_HANDLE, "an integer, or a struct of plain fields");
  alb_function *test = NULL;
  if (!name) return true;
  if (!find_function(loader, name, &test)) return false;
  return (test && accepts_just(test, type) && gives_integer(test)) ||
         alb_reject(loader,
                    "'handle' names '%s', which is no function of just that id that gives "
                    "a bool or an integer",
                    name);
}

static bool link_holder(alb_loader *loader, alb_field *field, alb_word word) {
  if (!alb_link_sibling(loader, field, word, &field->holder)) return false;
  if (!alb_has(field, word) || !field->holder) return true;
  if (field->holder->type->kind == ALB_KIND_POINTER || alb_is_object(field->holder->type))
    return true;
  return alb_misplaced(loader, word, "to name a pointer or a struct");
}

static const void *find_test(alb_loader *loader, const alb_field *param, const char *name) {
  alb_function *test;
  if (!find_function(loader, name, &test)) return NULL;
  const alb_type *result = test ? test->signature->target : NULL;
  if (result && accepts_just(test, param->type) &&
      (result->kind == ALB_KIND_POINTER || gives_integer(test)))
    return test;
  alb_reject(loader,
             "'requires' names '%s', which is no function of just that pointer that gives "
             "an integer or a pointer",
             name);
  return NULL;
}

static const void *find_lender(alb_loader *loader, const alb_field *field, const char *name) {
  const alb_field *lender = alb_find_field(field->owner, name);
  if (lender && lender != field) return lender;
  alb_reject(loader, "'borrowed' names '%s', which is no other parameter", name);
  return NULL;
}

/* Resolves the names in `requires` and `borrowed`, which may each appear several times. */
static bool link_named(alb_loader *loader, alb_field *field) {
  if (!alb_has(field, ALB_WORD_REQUIRES) && !alb_has(field, ALB_WORD_BORROWED)) return true;
  field->named = alb_load_array(loader, field->attributes.count, sizeof *field->named);
  for (size_t i = 0; field->named && i < field->attributes.count; i++) {
    const alb_attribute_desc *use = &field->attributes.items[i];
    if (use->word != ALB_WORD_REQUIRES && use->word != ALB_WORD_BORROWED) continue;
    field->named[i] =
        (use->word == ALB_WORD_REQUIRES ? find_test : find_lender)(loader, field, use->text);
    if (!field->named[i]) return false;
  }
  return field->named;
}

static bool check_output(alb_loader *loader, const alb_field *param) {
  if (!alb_is_output(param)) return true;
  alb_word word = alb_has(param, ALB_WORD_OUT) ? ALB_WORD_OUT : ALB_WORD_INOUT;
  const alb_type *target = param->type->target;
  bool is_bytes = target->kind == ALB_KIND_VOID && alb_has(param, ALB_WORD_LEN);
  if (param->type->target_const || (!target->size && !is_bytes))
    return alb_misplaced(loader, word, "a pointer to something writable that has a size");
  return true;
}

/* Only `T **` can give back an array whose length is not known before the call. */
static bool check_length(alb_loader *loader, const alb_field *param) {
  if (!alb_is_counted_later(param)) return true;
  if (alb_has(param, ALB_WORD_OUT) && param->type->target->kind == ALB_KIND_POINTER) return true;
  return alb_misplaced(loader, ALB_WORD_LEN, "a count that is known before the call: use 'inout'");
}

static bool link_param(alb_loader *loader, alb_field *param) {
  for (size_t i = 0; param->type->kind != ALB_KIND_POINTER && i < param->attributes.count; i++) {
    alb_word word = (alb_word)param->attributes.items[i].word;
    bool needs_object = alb_word_needs_object(word) || word == ALB_WORD_NULLABLE;
    if (alb_word_needs_pointer(word) || (needs_object && !alb_is_object(param->type)))
      return alb_misplaced(loader, word, "a pointer");
  }
  alb_add_checks(&param->checks, &param->attributes);
  return alb_link_length(loader, param) && check_length(loader, param) &&
         check_output(loader, param) && alb_link_elements(loader, param) &&
         link_owned(loader, param, alb_is_output(param) ? param->type->target : NULL) &&
         link_holder(loader, param, ALB_WORD_BORROWED) &&
         link_holder(loader, param, ALB_WORD_RETAINED) && link_named(loader, param);
}

static bool takes_object(const alb_type *signature, size_t index) {
  if (index >= signature->count) return false;
  const alb_type *type = signature->fields[index].type;
  return alb_is_object(type->kind == ALB_KIND_POINTER ? type->target : type);
}

static bool takes_record(const alb_type *signature, size_t index) {
  const alb_type *type = signature->fields[index].type;
  return type->kind == ALB_KIND_POINTER && alb_is_record(type->target);
}

/* A hook of saving takes one or two pointers to structs. `migrate` then takes the version. */
static bool is_saving_hook(const alb_type *signature, alb_word word) {
  size_t structs = signature->count - (word == ALB_WORD_MIGRATE);
  alb_kind result = signature->target->kind;
  return !signature->is_variadic && (structs == 2 || (structs == 1 && word != ALB_WORD_SAVE)) &&
         takes_record(signature, 0) && takes_record(signature, structs - 1) &&
         (word != ALB_WORD_MIGRATE || signature->fields[structs].type->kind == ALB_KIND_INT) &&
         (result == ALB_KIND_VOID || result == ALB_KIND_BOOL);
}

/* A hook, operator or property must have the signature with which Albedo will call it. */
static bool check_shape(alb_loader *loader, const alb_type *signature) {
  const alb_field *result = signature->result;
  bool has_receiver = takes_object(signature, 0);
  for (alb_word word = ALB_WORD_INIT; word <= ALB_WORD_FINALIZE; word++)
    if (alb_has(result, word) && !(has_receiver && takes_one_pointer(signature)))
      return alb_misplaced(loader, word, "a function of one pointer to a struct");
  for (alb_word word = ALB_WORD_SAVE; word <= ALB_WORD_MIGRATE; word++)
    if (alb_has(result, word) && !is_saving_hook(signature, word))
      return alb_misplaced(loader, word, "a function of the shape that docs/saving.md gives");
  for (alb_word word = ALB_WORD_GET; word <= ALB_WORD_SET; word++)
    if (alb_has(result, word) && !has_receiver)
      return alb_misplaced(loader, word, "a function whose first parameter is a struct");
  if (alb_has(result, ALB_WORD_DEFAULTS) && (signature->count || !alb_is_record(result->type)))
    return alb_misplaced(loader, ALB_WORD_DEFAULTS, "a function of nothing that gives a struct");
  if (alb_has(result, ALB_WORD_METHOD) && !has_receiver)
    return alb_misplaced(loader, ALB_WORD_METHOD, "a function whose first parameter is a struct");
  if (alb_has(result, ALB_WORD_OPERATOR) && !has_receiver && !takes_object(signature, 1))
    return alb_misplaced(loader, ALB_WORD_OPERATOR, "a struct as one of its operands");
  return true;
}

static bool link_format(alb_loader *loader, alb_field *result) {
  if (!alb_link_sibling(loader, result, ALB_WORD_FORMAT, &result->format)) return false;
  const alb_field *text = result->format;
  return !text ||
         (result->owner->is_variadic && alb_points_to(text->type, ALB_KIND_CHAR) &&
          text->type->target_const && !alb_has(text, ALB_WORD_LEN)) ||
         alb_misplaced(loader, ALB_WORD_FORMAT,
                       "a variadic function, and to name a const char * with no 'len'");
}

bool alb_link_signature(alb_loader *loader, alb_type *signature) {
  alb_field *result = signature->result;
  for (size_t i = 0; i < signature->count; i++) {
    alb_field *param = &signature->fields[i];
    alb_at(loader, result->name, param->name);
    if (param->attributes.words && !link_param(loader, param)) return false;
  }
  alb_at(loader, result->name, NULL);
  return !result->attributes.words ||
         (alb_link_length(loader, result) && alb_link_elements(loader, result) &&
          link_owned(loader, result, result->type) &&
          link_holder(loader, result, ALB_WORD_BORROWED) && link_named(loader, result) &&
          link_format(loader, result) && check_shape(loader, signature));
}
