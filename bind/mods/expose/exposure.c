/* Reads the names that the game exposes, and finds the rule for an item. */
#include "bind/mods/expose/exposure.h"

#include <stdio.h>

#include "reflect/registry/deferred.h"

enum { NAME_SIZE = 256 };

typedef struct rule {
  bool hides, is_field;
  const char *module; /* the registry's copy of its name; NULL for any */
  char name[];        /* a pattern, or Owner.field */
} rule;

static size_t rule_size(const char *name) { return sizeof(rule) + strlen(name) + 1; }

static bool fits(const char *pattern, const char *name) {
  const char *star = NULL, *resume = NULL;
  while (*name) {
    if (*pattern == '*') {
      star = ++pattern;
      resume = name;
    } else if (*pattern == *name) {
      pattern++;
      name++;
    } else if (star) {
      pattern = star;
      name = ++resume;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}

/* ---- Finding ---- */

static ruling ruling_of(const rule *r) { return r->hides ? RULING_HIDDEN : RULING_SHOWN; }

static const alb_type *type_in(const alb_registry *registry, const char *module, const char *name,
                               alb_error *error) {
  char full[4 * NAME_SIZE];
  (void)snprintf(full, sizeof full, "%s%s%s", module ? module : "", module ? "." : "", name);
  return alb_find_type(registry, full, error);
}

/* Modules share types, so a type's own module does not tell. */
static bool reaches_type(const exposure *self, const rule *r, const alb_type *type) {
  const alb_type *found = r->module ? type_in(self->registry, r->module, type->name, NULL) : type;
  return found && alb_completed(found) == alb_completed(type);
}

ruling alb_rule_on_name(const exposure *self, const alb_module *module, const char *name) {
  for (size_t i = self->rules.count; i--;) {
    const rule *r = self->rules.items[i];
    if (!r->is_field && fits(r->name, name) &&
        (!r->module || (module && strcmp(r->module, module->name) == 0)))
      return ruling_of(r);
  }
  return RULING_NONE;
}

ruling alb_rule_on_type(const exposure *self, const alb_type *type) {
  for (size_t i = self->rules.count; i--;) {
    const rule *r = self->rules.items[i];
    if (!r->is_field && fits(r->name, type->name) && reaches_type(self, r, type))
      return ruling_of(r);
  }
  return RULING_NONE;
}

ruling alb_rule_on_field(const exposure *self, const alb_field *field) {
  const char *owner = field->declarer ? field->declarer : field->owner ? field->owner->name : "";
  const char *name = field->declarer ? alb_last_part(field->name) : field->name;
  size_t length = strlen(owner);
  for (size_t i = length ? self->rules.count : 0; i--;) {
    const rule *r = self->rules.items[i];
    if (r->is_field && strncmp(r->name, owner, length) == 0 && r->name[length] == '.' &&
        strcmp(r->name + length + 1, name) == 0 &&
        (field->declarer || reaches_type(self, r, field->owner)))
      return ruling_of(r);
  }
  return RULING_NONE;
}

const char *alb_constructor_name(const char *class, char buffer[ALB_CONSTRUCTOR_SIZE]) {
  const char *own = alb_last_part(class);
  (void)snprintf(buffer, ALB_CONSTRUCTOR_SIZE, "%s::%.*s", class, (int)strcspn(own, "<"), own);
  return buffer;
}

bool alb_shows_module(const exposure *self, const char *name) {
  for (size_t i = 0; i < self->modules.count; i++)
    if (strcmp(self->modules.items[i], name) == 0) return true;
  return false;
}

/* ---- Adding ---- */

/* One of the game's names, as it is worked out. */
typedef struct request {
  exposure *self;
  const char *word, *module;
  char name[2 * NAME_SIZE];
  bool hides, is_field, found;
  suggestion search;
  alb_error *error;
} request;

/* By names alone, so that nothing is loaded. */
static alb_symbol first_match(request *r, const alb_symbols *symbols) {
  if (!strchr(r->name, '*')) return alb_symbols_named(symbols, r->name, strlen(r->name));
  for (size_t i = 0; i < symbols->capacity; i++) {
    alb_symbol symbol = symbols->slots[i];
    if (symbol.kind && fits(r->name, alb_symbol_name(symbols->module, symbol))) return symbol;
  }
  return (alb_symbol){0};
}

/* The registry has constructors under their class's name, while a rule names them as C++ does. */
static alb_symbol match_constructor(const request *r, const alb_module *module) {
  size_t length = (size_t)(alb_last_part(r->name) - r->name);
  alb_symbol symbol =
      length ? alb_symbols_named(&module->value_names, r->name, length - 2) : (alb_symbol){0};
  char name[ALB_CONSTRUCTOR_SIZE];
  bool fits_it = symbol.kind == ALB_SYMBOL_FUNCTION &&
                 fits(r->name, alb_constructor_name(alb_symbol_name(module, symbol), name));
  return fits_it ? symbol : (alb_symbol){0};
}

/* One overload that can be checked is enough. */
static alb_status check_function(request *r, const alb_module *module, size_t index) {
  alb_error why;
  do {
    const alb_function *function = alb_require_function(module, index, r->error);
    if (!function) return ALB_ERROR_MEMORY;
    if (!alb_is_barred(r->self, alb_judge_function(function, &why))) return ALB_OK;
  } while ((index = alb_next_overload(module, index)));
  return alb_fail(r->error, ALB_ERROR_ARGUMENT, "cannot expose %s, which is unchecked: %s", r->word,
                  why.message);
}

static alb_status look_in(request *r, const alb_module *module) {
  bool is_type = first_match(r, &module->type_names).kind;
  alb_symbol value = first_match(r, &module->value_names);
  if (module->is_cxx && !value.kind) value = match_constructor(r, module);
  bool is_call = value.kind == ALB_SYMBOL_FUNCTION && !(is_type && module->is_cxx);
  alb_status status = is_call && !r->hides && !strchr(r->name, '*')
                          ? check_function(r, module, value.index)
                          : ALB_OK;
  if (status || (!value.kind && !is_type)) return status;
  r->found = true;
  exposure *self = r->self;
  bool listed = r->hides || alb_shows_module(self, module->name) ||
                alb_list_push(&self->registry->memory, &self->modules, (void *)module->name);
  return listed ? ALB_OK : alb_out_of_memory(r->error);
}

static alb_status no_such_name(request *r) {
  char hint[HINT_SIZE];
  const alb_module *module;
  r->search.wanted = r->name;
  for (size_t i = 0; (module = alb_module_at(r->self->registry, i)); i++) {
    alb_consider_symbols(&r->search, &module->value_names);
    alb_consider_symbols(&r->search, &module->type_names);
  }
  return alb_fail(r->error, ALB_ERROR_NOT_FOUND,
                  "'%s' names no type, function, global, constant or root%s", r->word,
                  alb_hint(&r->search, hint));
}

static alb_status check_name(request *r) {
  const alb_registry *registry = r->self->registry;
  const alb_type *type = type_in(registry, r->module, r->name, NULL);
  if (type && alb_is_object(type)) /* it may be another name for it */
    (void)snprintf(r->name, sizeof r->name, "%s", type->name);
  r->found = type;
  const alb_module *module;
  alb_status status = ALB_OK;
  for (size_t i = 0; !status && (module = alb_module_at(registry, i)); i++)
    if (!r->module || r->module == module->name) status = look_in(r, module);
  const char *root;
  for (size_t i = 0; !r->module && (root = alb_root_at(registry, i)); i++)
    r->found |= fits(r->name, root);
  return status || r->found ? status : no_such_name(r);
}

/* The rule is for the struct that declares the field, which may be a base. */
static alb_status check_field(request *r) {
  char *dot = strrchr(r->name, '.'), hint[HINT_SIZE];
  *dot = '\0';
  const alb_type *type = type_in(r->self->registry, r->module, r->name, r->error);
  if (!type) return r->error->status;
  const alb_field *field = alb_is_record(type) ? alb_find_field(type, dot + 1) : NULL;
  r->search.wanted = dot + 1;
  alb_consider_fields(&r->search, type);
  if (!field)
    return alb_fail(r->error, ALB_ERROR_NOT_FOUND, "%s has no field '%s'%s", type->name, dot + 1,
                    alb_hint(&r->search, hint));
  (void)snprintf(r->name, sizeof r->name, "%s.%s",
                 field->declarer ? field->declarer : field->owner->name, field->name);
  return ALB_OK;
}

static void take_module(request *r) {
  char *dot = strchr(r->name, '.');
  if (!dot) return;
  *dot = '\0';
  const alb_module *module = alb_find_module(r->self->registry, r->name);
  *dot = '.';
  if (!module) return;
  r->module = module->name;
  memmove(r->name, dot + 1, strlen(dot));
}

static alb_status add_rule(exposure *self, const char *word, alb_error *error) {
  request r = {.self = self, .word = word, .hides = *word == '-', .error = error};
  (void)snprintf(r.name, sizeof r.name, "%s", word + r.hides);
  take_module(&r);
  r.is_field = strchr(r.name, '.') && !alb_find_root(self->registry, r.name).address;
  alb_status status = r.is_field ? check_field(&r) : check_name(&r);
  if (status) return status;
  const alb_memory *memory = &self->registry->memory;
  rule *made =
      alb_list_reserve(memory, &self->rules, 1) ? alb_allocate(memory, rule_size(r.name)) : NULL;
  if (!made) return alb_out_of_memory(error);
  *made = (rule){r.hides, r.is_field, r.module};
  memcpy(made->name, r.name, strlen(r.name) + 1);
  alb_list_push(memory, &self->rules, made);
  return ALB_OK;
}

static void drop_rules(exposure *self, size_t keep) {
  while (self->rules.count > keep) {
    rule *last = self->rules.items[--self->rules.count];
    alb_free(&self->registry->memory, last, rule_size(last->name));
  }
}

alb_status alb_add_rules(exposure *self, const char *names, alb_error *error) {
  static const char spaces[] = " ,\t\r\n";
  size_t rules = self->rules.count, modules = self->modules.count;
  alb_error why = {0};
  alb_status status = ALB_OK;
  while (!status && *(names += strspn(names, spaces))) {
    char word[NAME_SIZE];
    size_t length = strcspn(names, spaces);
    (void)snprintf(word, sizeof word, "%.*s", (int)(length < NAME_SIZE ? length : NAME_SIZE),
                   names);
    status = length < NAME_SIZE ? add_rule(self, word, &why)
                                : alb_fail(&why, ALB_ERROR_ARGUMENT, "'%.40s...' is over %d bytes",
                                           word, NAME_SIZE - 1);
    names += length;
  }
  memset(self->verdicts, 0, sizeof self->verdicts);
  if (!status) return ALB_OK;
  drop_rules(self, rules);
  self->modules.count = modules;
  return alb_fail(error, status, "%s", why.message);
}

void alb_free_rules(exposure *self) {
  drop_rules(self, 0);
  alb_list_free(&self->registry->memory, &self->rules);
  alb_list_free(&self->registry->memory, &self->modules);
}
