/* The subclass through which C++ reaches a script's methods, with its constructors and its slots.
 */
#include "reflect/gen/model/subclass.h"

#include "reflect/gen/emit/cxx/cxx.h"
#include "reflect/gen/model/standard.h"

/* ---- One override ---- */

static const char *parameter_name(size_t index) { return format("alb_%zu", index); }

static const char *declaration(const Decl *method) {
  const Callable *callable = method->callable;
  List parameters = {0};
  foreach (Decl, parameter, type_of(method)->members)
    if (!parameter->is_this)
      list_add(&parameters, spell_c(declared_type(parameter), parameter_name(parameter_index)));
  const char *qualifiers = format("%s%s%s", callable->is_const ? " const" : "", callable->qualifier,
                                  callable->is_noexcept ? " noexcept" : "");
  if (starts_with(callable->own_name, "operator "))
    return format("%s()%s override", callable->own_name, qualifiers);
  return format("auto (%s)(%s)%s -> %s override", callable->own_name, join(&parameters, ", "),
                qualifiers, spell_c(callable->result, ""));
}

static const char *question(const Decl *method, size_t slot, const char *result) {
  Text letters = {0}, addresses = {0};
  foreach (Decl, parameter, type_of(method)->members) {
    if (parameter->is_this) continue;
    text_add(&letters, type_of(parameter)->is_reference ? "r" : "v");
    text_add(&addresses, ", (void *)__builtin_addressof(%s)", parameter_name(parameter_index));
  }
  return format("alb_cxx::ask(alb_script, %zu, %s, \"%s\"%s)", slot, result, text_string(&letters),
                text_string(&addresses));
}

static const char *base_call(const Decl *method) {
  List arguments = {0};
  foreach (Decl, parameter, type_of(method)->members) {
    const Type *type = resolve(declared_type(parameter)).type;
    const char *name = parameter_name(parameter_index);
    if (type->is_rvalue || is_record(type))
      name = format("static_cast<decltype(%s) &&>(%s)", name, name);
    if (!parameter->is_this) list_add(&arguments, name);
  }
  const char *object =
      equal(method->callable->qualifier, "&&") ? "alb_cxx::moved(*this)." : "this->";
  return format("(%s%s::%s)(%s)", object, method->scope->spelling, method->callable->own_name,
                join(&arguments, ", "));
}

/* The statement for when no method of the script's has run. */
static const char *otherwise(const Decl *method) {
  if (!method->callable->is_pure) return format("return %s;", base_call(method));
  const Type *result = resolve(method->callable->result).type;
  if (result->kind == ALB_KIND_VOID) return "";
  if (!result->is_reference)
    return format("return alb_cxx::fallback<%s>();",
                  spell_c(unqualified(method->callable->result), ""));
  return format("return static_cast<%s>(alb_cxx::spare<%s>());",
                spell_c(method->callable->result, ""), spell_c(unqualified(result->target), ""));
}

/* The base's method, or the move of an argument, may be `always_inline`. */
static const char *optimisation_of(const Decl *method) {
  bool may_inline = method->callable->has_attribute;
  foreach (Decl, parameter, type_of(method)->members) may_inline |= is_record(type_of(parameter));
  return may_inline ? "ALB_CXX_SMALL_" : "ALB_CXX_PLAIN_";
}

/* A number that is given by reference must outlive the call, so it is kept in the object. */
static const char * override(const Decl *method, size_t slot) {
  Ref ref = unqualified(type_of(method)->target);
  const Type *result = resolve(ref).type;
  const char *member = "", *local = "", *name = "alb_made", *given = name;
  if (is_record(result)) {
    local = format("alb_cxx::room<%s> alb_made; ", result->spelling);
    given = "alb_made.take()";
  } else if (result->is_reference) {
    local = format("%s; ", spell_c(result->target, "*alb_made"));
    given = format("static_cast<%s>(*alb_made)", spell_c(ref, ""));
  } else if (resolve(method->callable->result).type->is_reference) {
    name = format("alb_made_%zu", slot);
    member = format("mutable %s;\n  ", spell_c(ref, name));
    given = format("static_cast<%s>(%s)", spell_c(method->callable->result, ""), name);
  } else if (result->kind != ALB_KIND_VOID) {
    local = format("%s; ", spell_c(ref, name));
  }
  bool is_void = result->kind == ALB_KIND_VOID;
  return format("  %s%s %s {\n    %sif (%s) return %s;\n    %s\n  }\n", member,
                optimisation_of(method), declaration(method), local,
                question(method, slot, is_void ? "nullptr" : format("&%s", name)),
                is_void ? "" : given, otherwise(method));
}

/* ---- The class ---- */

/* A pure method that a script cannot have is still overridden, or no object could be made. */
static const char *definition(const Type *type, const char *name, List *slots) {
  Text text = {0};
  text_add(&text,
           "namespace {\nstruct %s final : %s {\n  typedef %s alb_base;\n"
           "  template <class... A> ALB_CXX_SMALL_ explicit %s(A &&...a)\n"
           "      : alb_base(static_cast<A &&>(a)...) {}\n  ALB_CXX_PLAIN_ ~%s() = default;\n"
           "  alb_cxx::overrider alb_script;\n",
           name, type->spelling, type->spelling, name, name);
  foreach (Decl, method, type->cxx->subclass->virtuals) {
    if (is_bound_for_subclass(method)) {
      text_add(&text, "%s", override(method, slots->count));
      list_add(slots, method);
    } else if (method->callable->is_pure) {
      text_add(&text, "  %s { %s }\n", declaration(method), otherwise(method));
    }
  }
  return format("%s};\n}\n", text_string(&text));
}

/* A counted object is released as any other of its class is. */
static const char *class_functions(const Type *type, const char *name) {
  const char *release = counted_pointer_of(type)
                            ? release_of(type, type->cxx->subclass->constructors.items[0])
                            : format("alb_cxx::release_derived<%s, %s>", name, type->spelling);
  return format("alb_cxx::overrider_of<%s, %s>, %s", name, type->spelling, release);
}

const char *use_of_subclass(const Type *type, const char *variable) {
  const char *name = format("%s_class", variable);
  Text text = {0}, thunks = {0};
  text_add(&text, "%s", definition(type, name, &(List){0}));
  foreach (Decl, constructor, type->cxx->subclass->constructors) {
    if (!is_bound_for_subclass(constructor)) continue;
    const char *thunk = format("%s_new_%zu", variable, constructor_index);
    text_add(&text, "%s", call_thunk(constructor, name, thunk));
    text_add(&thunks, "%s, ", thunk);
  }
  return format("%s alb_thunk %s[] = {%snullptr};", text_string(&text), variable,
                text_string(&thunks));
}

/* ---- Its entries ---- */

/* The table's own functions come first, and then those that only subclasses need. */
static size_t add_entry(Tables *tables, const char *entry) {
  list_add(&tables->more_functions, entry);
  return tables->function_places.count + tables->more_functions.count - 1;
}

static const char *entry_for(Tables *tables, const Decl *function, const Type *signature,
                             const char *name, Branch branch, const char *flags) {
  flags = format("ALB_FUNCTION_THUNK | %s", flags);
  return packed_function(tables, &(FunctionEntry){name, branch, flags, signature, function, NULL});
}

static const char *slot_of(Tables *tables, const Decl *method) {
  const char *key = format("%p", (const void *)method);
  const char *place = map_get(&tables->function_places, key);
  key = format("slot %s", key);
  if (!place) place = map_get(&tables->shared_code, key);
  if (!place) {
    const char *name = format("%s::%s", method->scope->decl.name, own_name(method->name));
    place = format(
        "%zu", add_entry(tables, entry_for(tables, method, type_of(method), name, (Branch){"0", 0},
                                           "ALB_FUNCTION_METHOD | ALB_FUNCTION_PROTECTED")));
    map_set(&tables->shared_code, key, place);
  }
  return method->callable->is_pure ? format("%s | ALB_SLOT_PURE", place) : place;
}

static void add_constructor(Tables *tables, const Decl *constructor, const char *class) {
  const Type *type = constructor->scope;
  Branch branch = {"0", 0};
  if (!constructor->external->is_broken)
    branch =
        add_branch(tables, &tables->rare_calls, constructor, call_statement(constructor, class));
  Type signature = *type_of(constructor);
  signature.target = type->cxx->subclass->pointer;
  add_entry(tables, entry_for(tables, NULL, &signature, format("%s::<subclass>", type->decl.name),
                              branch, "ALB_FUNCTION_CONSTRUCTOR"));
}

const char *subclass_member(Tables *tables, const Type *type) {
  const Subclass *subclass = subclass_of(type);
  if (!subclass) return "";
  const char *name = format("%s_subclass_%zu", tables->prefix, type->id);
  List methods = {0}, slots = {0};
  text_add(&tables->code, "%s\n", definition(type, name, &methods));
  foreach (Decl, method, methods) list_add(&slots, slot_of(tables, method));
  foreach (Decl, constructor, subclass->constructors)
    if (is_bound_for_subclass(constructor)) add_constructor(tables, constructor, name);
  const char *listed = slots.count ? constant_array(tables, "uint32_t", &slots) : "nullptr";
  text_add(&tables->code, "static const alb_subclass_desc %s_desc = {\n    %s, %s, %zu};\n\n", name,
           class_functions(type, name), listed, slots.count);
  return format("\n     .subclass = &%s_desc,", name);
}
