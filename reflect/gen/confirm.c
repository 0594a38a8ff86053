/* Compiles one numbered line for each declaration, and reads from the errors which are wrong. */
#include "reflect/gen/confirm.h"

#include <stdlib.h>
#include <string.h>

#include "reflect/gen/blame.h"
#include "reflect/gen/emit/conditions.h"
#include "reflect/gen/model/standard.h"
#include "reflect/gen/model/subclass.h"

/* Whatever is still wrong after these fails by name when the generated C is compiled. */
enum { MAX_ROUNDS = 32 };

static void add_open(List *open, const List *decls) {
  foreach (Decl, decl, *decls)
    if (!decl->problem && (decl->role != ROLE_FUNCTION || decl->external) &&
        (!decl->callable || can_be_spelt(decl->type)))
      list_add(open, decl);
}

static void add_open_class(List *open, Class *class) {
  add_open(open, &class->bases);
  for (int i = 0; i < OPERATION_COUNT && !class->is_plain; i++)
    if (!class->operations[i].problem) list_add(open, &class->operations[i]);
}

List open_declarations(const Module *module) {
  List open = {0};
  foreach (Type, type, module->types) {
    if (type->builtin || is_derived(type) || type->decl.problem || !type->spelling) continue;
    list_add(&open, &type->decl);
    if (!type->standard) add_open(&open, &type->members);
    if (type->standard && !type->standard->code.problem) list_add(&open, &type->standard->code);
  }
  List classes = classes_after_parts(module);
  foreach (Type, type, classes)
    if (!type->decl.problem && type->spelling) add_open_class(&open, type->cxx);
  add_open(&open, &module->functions);
  add_open(&open, &module->variables);
  /* An error in a template is reported only once, and must be laid to the function that has it. */
  foreach (Type, type, module->types)
    if (subclass_of(type)) list_add(&open, &subclass_of(type)->decl);
  return open;
}

/* The address of a `dllimport` global is no constant, and its descriptor does not need one. */
static const char *use_on_target(const Options *options, const Module *module, const Decl *decl,
                                 const char *name) {
  if (options->compiler->is_for_windows && !module->is_cxx && decl->role == ROLE_GLOBAL)
    return format("const volatile void *%s(void) { return &%s; }", name, decl->c_name);
  return use_of(module, decl, name);
}

static void add_check(Text *file, const Options *options, const Module *module, const Decl *decl,
                      size_t line) {
  bool is_optional = decl->role == ROLE_MACRO && !decl->is_early;
  if (is_optional) text_add(file, "#ifdef %s\n", decl->c_name);
  text_add(file, "#line %zu \"" CHECK_FILE "\"\n%s %s\n%s", line,
           use_on_target(options, module, decl, format(USE_PREFIX "%zu", line)), assertion_of(decl),
           is_optional ? "#endif\n" : "");
}

const char *check_file(const Options *options, const Module *module, const List *decls) {
  Text file = {0};
  text_add(&file, "%s", emit_prologue(module, include_lines(options, NULL)));
  foreach (Decl, decl, *decls)
    if (decl->is_early) add_check(&file, options, module, decl, decl_index + 1);
  foreach (const char, name, module->shadows) text_add(&file, "#undef %s\n", name);
  foreach (Decl, decl, *decls)
    if (!decl->is_early) add_check(&file, options, module, decl, decl_index + 1);
  return text_string(&file);
}

static bool mentions_any(const char *message, const char *phrases) {
  List list = split(phrases, '|');
  foreach (const char, phrase, list)
    if (strstr(message, phrase)) return true;
  return false;
}

static bool is_mismatch(const char *message) {
  return message && strstr(message, "another type than albedo gen saw");
}

static bool is_reversed(const char *message) { return strstr(message, "storage order") != NULL; }

static const char *problem_from(const Module *module, const Decl *decl, const char *message) {
  if (module->is_cxx && !is_mismatch(message)) return format("it does not compile: %s", message);
  const char *name = *decl->c_name ? decl->c_name : "its type";
  if (is_reversed(message)) return format("%s has a reversed byte order", name);
  if (is_mismatch(message))
    return format("the C%s compiler and the parser give %s different types",
                  module->is_cxx ? "++" : "", name);
  if (mentions_any(message,
                   "undeclared|no member named|undefined type|incomplete type|unknown type"))
    return format("the headers hide %s from the C compiler", name);
  if (decl->role == ROLE_MACRO && strstr(message, "constant")) return "it is not a constant";
  return format("the C compiler refuses %s: %s", name, message);
}

static bool is_typedef(const Decl *decl) {
  return decl->role == ROLE_TYPE && decl->type.type->kind == ALB_KIND_ALIAS;
}

/* The Blame of each declaration, or NULL if there is no error at all. */
static const Blame *ask(const Options *options, const Module *module, const List *decls) {
  const char *messages;
  if (!decls->count ||
      compiler_accepts(options->compiler, check_file(options, module, decls), &messages))
    return NULL;
  return blame_lines(messages, decls->count);
}

static bool is_number(const Decl *decl) {
  const Type *type = type_of(decl);
  return decl->role != ROLE_FUNCTION && type->builtin && type->kind != ALB_KIND_VOID;
}

static void retype(Decl *decl, Type *type) {
  Type *alias = decl->type.type;
  Ref ref = {type, resolve(decl->type).is_const};
  if (is_typedef(decl))
    alias->target = alias->resolved = ref;
  else
    decl->type = ref;
}

/* A copy of the declaration, as if its type were this number. */
static Decl *guess(const Module *module, const Decl *decl, Type *number) {
  Decl *copy = memcpy(NEW(Decl), decl, sizeof *decl);
  if (is_typedef(decl)) copy->type.type = memcpy(NEW(Type), decl->type.type, sizeof(Type));
  retype(copy, number);
  copy->condition = condition_of(module, copy);
  return copy;
}

/* Where the compiler sees another number, as `float` for `int`, this finds which by trying each.
   The declaration then has the compiler's type, and no problem. */
static void adopt_numbers(const Options *options, Module *module, const List *wrong) {
  static const alb_type_ref numbers[] = {ALB_T_BOOL,  ALB_T_SCHAR,  ALB_T_UCHAR,  ALB_T_CHAR,
                                         ALB_T_SHORT, ALB_T_USHORT, ALB_T_INT,    ALB_T_UINT,
                                         ALB_T_LLONG, ALB_T_ULLONG, ALB_T_LONG,   ALB_T_ULONG,
                                         ALB_T_FLOAT, ALB_T_DOUBLE, ALB_T_LDOUBLE};
  List guesses = {0};
  foreach (Decl, decl, *wrong)
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
      list_add(&guesses, guess(module, decl, builtin_type(module, numbers[i])));
  const Blame *errors = ask(options, module, &guesses);
  for (size_t i = 0; errors && i < guesses.count; i++) {
    Decl *decl = wrong->items[i / COUNT_OF(numbers)];
    if (errors[i].error || !decl->problem) continue;
    retype(decl, builtin_type(module, numbers[i % COUNT_OF(numbers)]));
    decl->problem = NULL;
  }
}

/* What is declared with the typedef must not be taken for the struct that it names. */
static void detach(Module *module, Decl *alias) {
  Type *unusable = new_type(module, ALB_KIND_OPAQUE);
  unusable->decl.problem = alias->problem;
  retype(alias, unusable);
}

/* With f(int) beside f(int, int = 0), a call picks one only by its address or by all arguments. */
static bool tell_from_overloads(Decl *decl, const char *error) {
  if (!decl->callable || decl->callable->is_ambiguous || !strstr(error, "ambiguous")) return false;
  foreach (Decl, parameter, type_of(decl)->members) parameter->has_default = false;
  return decl->callable->is_ambiguous = true;
}

/* Tells whether any was wrong. While a typedef is wrong, the errors of other declarations may only
   be that typedef's, so they wait for the next round. */
static bool settle(const Options *options, Module *module, const List *decls, const Blame *errors) {
  bool has_wrong_typedef = false, found = false;
  List numbers = {0};
  foreach (Decl, decl, *decls)
    has_wrong_typedef |= errors[decl_index].error && is_typedef(decl) && !module->is_cxx;
  foreach (Decl, decl, *decls) {
    const char *error = errors[decl_index].error;
    if (!error || (has_wrong_typedef && !is_typedef(decl))) continue;
    if (!tell_from_overloads(decl, error)) decl->problem = problem_from(module, decl, error);
    if (is_mismatch(error) && is_number(decl)) list_add(&numbers, decl);
    if (is_reversed(error) && is_typedef(decl)) detach(module, decl);
    found = true;
  }
  adopt_numbers(options, module, &numbers);
  return found;
}

/* The library reads the target's usual `long double`. */
static void confirm_long_double(const Compiler *compiler, Module *module) {
  foreach (const char, flag, compiler->flags)
    if (is_one_of(flag, "-mlong-double-64 -mlong-double-128"))
      builtin_type(module, ALB_T_LDOUBLE)->decl.problem =
          format("long double is not supported with %s", flag);
}

/* ---- C++, in which a round is slow ---- */

/* Whether it may need a template in which the compiler has already reported an error. */
static bool may_need_template(const Decl *decl) {
  const Callable *callable = decl->callable;
  if (!callable) return decl->role == ROLE_OPERATION || decl->role == ROLE_SUBCLASS;
  return callable->is_instantiated || callable->is_implicit || copies_objects(decl);
}

/* The declarations that the last round may have got wrong. */
static List still_in_doubt(const List *decls, const Blame *errors) {
  List doubtful = {0};
  foreach (Decl, decl, *decls)
    if (!decl->problem &&
        (errors[decl_index].error || (errors[decls->count].is_indirect && may_need_template(decl))))
      list_add(&doubtful, decl);
  return doubtful;
}

/* Finds the declarations that fail, when the errors name none. */
static void bisect(const Options *options, Module *module, List decls, int *runs) {
  const Blame *errors = ask(options, module, &decls);
  if (!errors) return;
  if (decls.count == 1 || ++*runs > MAX_ROUNDS) {
    foreach (Decl, decl, decls)
      decl->problem = problem_from(module, decl, errors[decls.count].error);
    return;
  }
  List halves[2] = {{0}};
  foreach (Decl, decl, decls) list_add(&halves[decl_index >= decls.count / 2], decl);
  bisect(options, module, halves[0], runs);
  bisect(options, module, halves[1], runs);
}

/* A function that copies a class may have taken the blame for that class's copy. It is asked about
   again once that is settled, since its thunk can move the argument instead. */
static void postpone_copiers(const List *decls, List *postponed) {
  foreach (Decl, decl, *decls)
    if (decl->problem && decl->callable && copies_objects(decl)) {
      decl->problem = NULL;
      list_add(postponed, decl);
    }
}

/* `postponed` is NULL if nothing may wait. */
static void confirm_cxx(const Options *options, Module *module, List decls, List *postponed) {
  const Blame *errors;
  for (int round = 0; round < MAX_ROUNDS && (errors = ask(options, module, &decls)); round++) {
    if (!settle(options, module, &decls, errors)) break;
    spread_failed_operations(module);
    List doubtful = still_in_doubt(&decls, errors);
    if (postponed) postpone_copiers(&decls, postponed);
    decls = doubtful;
    foreach (Decl, decl, decls) decl->condition = condition_of(module, decl);
  }
  const char *messages;
  int runs = 0;
  if (errors &&
      compiler_accepts(options->compiler, check_file(options, module, &(List){0}), &messages))
    bisect(options, module, decls, &runs);
}

void confirm_declarations(const Options *options, Module *module) {
  confirm_long_double(options->compiler, module);
  spread_failed_operations(module);
  for (int round = 1;; round++) {
    List decls = open_declarations(module);
    foreach (Decl, decl, decls) decl->condition = condition_of(module, decl);
    if (round > MAX_ROUNDS || !options->compiler->answers) return;
    if (module->is_cxx) {
      List postponed = {0};
      confirm_cxx(options, module, decls, &postponed);
      confirm_cxx(options, module, postponed, NULL);
      return;
    }
    const Blame *errors = ask(options, module, &decls);
    if (!errors || !settle(options, module, &decls, errors)) return;
  }
}
