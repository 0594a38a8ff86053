/* The thunks that call functions of C++. The compiler picks each overload by its arguments' types,
   so a type that the parser saw wrongly is converted or refused, and is never misread. */
#include "reflect/gen/emit/cxx/cxx.h"
#include "reflect/gen/model/standard.h"

/* A pointer to the place where a thunk has a value of this type. */
static const char *pointer_to_stored(Ref ref, bool is_const) {
  const Type *type = resolve(ref).type;
  if (type->is_reference) return spell_c(type->target, "**");
  return spell_c((Ref){unqualified(ref).type, is_const}, "*");
}

static const char *argument(const Decl *parameter, size_t index) {
  const Type *type = type_of(parameter), *declared = resolve(declared_type(parameter)).type;
  bool is_lowered = declared->is_reference && !type->is_reference;
  const char *value =
      format("%s(%s)alb_args[%zu]", type->is_reference ? "**" : "*",
             pointer_to_stored(parameter->type, is_lowered && !declared->is_rvalue), index);
  if (declared->is_rvalue)
    return format("static_cast<%s>(%s)", spell_c(declared->target, "&&"), value);
  if (!is_record(type) || (type->cxx && type->cxx->is_plain)) return value;
  if ((type->standard && standard_kind(type) != ALB_STD_TUPLE) ||
      (type->cxx && type->cxx->operations[OPERATION_COPY].problem))
    return format("static_cast<%s &&>(%s)", type->spelling, value);
  return format("static_cast<alb_cxx::passed<%s>>(%s)", type->spelling, value);
}

/* The first `count` arguments of a call, less `this`. */
static const char *thunk_arguments(const Type *signature, size_t count) {
  List parts = {0};
  foreach (Decl, parameter, signature->members)
    if (parameter_index < count && !parameter->is_this)
      list_add(&parts, format("\n      %s", argument(parameter, parameter_index)));
  return join(&parts, ",");
}

static const char *store_result(Ref ref, const char *call) {
  const Type *type = resolve(ref).type;
  if (type->kind == ALB_KIND_VOID) return format("%s;", call);
  if (is_record(type)) return format("::new (alb_result) %s(%s);", type->spelling, call);
  if (type->is_reference)
    call = format("%s(%s)", type->is_rvalue ? "alb_cxx::address" : "__builtin_addressof", call);
  if (pointee(type) && type->qualifiers) call = format("(%s)%s", spell_c(type->target, "*"), call);
  return format("*(%s)alb_result = %s;", pointer_to_stored(ref, false), call);
}

const char *pointer_call(const Type *signature) {
  return store_result(signature->target,
                      format("((%s)alb_callee)(%s)", spell_c(signature->decl.type, "*"),
                             thunk_arguments(signature, signature->members.count)));
}

const char *exact_address(const Decl *function) {
  const Callable *callable = function->callable;
  const char *scope = callable->kind == CALL_METHOD ? scope_prefix(function->c_name) : "";
  return format("static_cast<auto (%s*)%s -> %s>(&%s)", scope, callable->canonical,
                spell_c(callable->result, ""), function->c_name);
}

/* The parentheses keep a macro of the same name from expanding. */
static const char *callee(const Decl *function) {
  const Callable *callable = function->callable;
  if (callable->kind == CALL_FRIEND) return callable->own_name;
  if (callable->kind != CALL_METHOD)
    return format("(%s)", callable->is_ambiguous ? exact_address(function) : function->c_name);
  const Decl *self = type_of(function)->members.items[0];
  const char *object = format("(**(%s)alb_args[0])", pointer_to_stored(self->type, false));
  if (equal(callable->qualifier, "&&"))
    object = format("static_cast<%s>%s", spell_c(type_of(self)->target, "&&"), object);
  if (callable->is_ambiguous) return format("(%s.*%s)", object, exact_address(function));
  return format("(%s.%s)", object, callable->own_name);
}

static const char *statement(const Decl *function, const char *subclass, size_t count) {
  const Type *signature = type_of(function), *class = function->scope;
  const char *passed = thunk_arguments(signature, count);
  if (!is_call(function, CALL_CONSTRUCTOR))
    return store_result(signature->target, format("%s(%s)", callee(function), passed));
  if (subclass) {
    const char *made = format("static_cast<%s *>(new %s(%s))", class->spelling, subclass, passed);
    return format("*(%s **)alb_result = %s;", class->spelling, with_count(class, made));
  }
  return pointee(resolve(signature->target).type)
             ? store_result(signature->target,
                            with_count(class, format("new %s(%s)", class->spelling, passed)))
             : format("::new (alb_result) %s(%s);", class->spelling, passed);
}

const char *call_statement(const Decl *function, const char *subclass) {
  const List *parameters = &type_of(function)->members;
  Text text = {0};
  foreach (Decl, parameter, *parameters)
    if (parameter->has_default)
      text_add(&text, "if (!alb_args[%zu]) %s\n    else ", parameter_index,
               statement(function, subclass, parameter_index));
  return format("%s%s", text_string(&text), statement(function, subclass, parameters->count));
}

const char *call_thunk(const Decl *function, const char *subclass, const char *name) {
  return format("static ALB_CXX_THUNK_(%s) { %s }", name, call_statement(function, subclass));
}

static bool is_copy_operation(const Decl *function) {
  const Type *signature = type_of(function), *class = function->scope;
  if (!is_call(function, CALL_CONSTRUCTOR) || signature->members.count != 1 ||
      resolve(signature->target).type != class || class->cxx->operations[OPERATION_COPY].problem)
    return false;
  const Decl *source = signature->members.items[0];
  const Type *type = type_of(source);
  return type->is_reference && !type->is_rvalue && !type->qualifiers && pointee(type) == class &&
         resolve(type->target).is_const && !source->has_default;
}

/* As call_statement, in the form that is cheapest to compile. */
static const char *final_statement(const Decl *function) {
  if (!is_copy_operation(function)) return call_statement(function, NULL);
  const char *class = function->scope->spelling;
  return format("alb_cxx::copy_to<%s>(alb_result, (void *const *)alb_args[0], "
                "(alb_cxx::copy<%s> *)0);",
                class, class);
}

Branch callable_branch(Tables *tables, const Decl *function) {
  if (is_variadic(function)) return (Branch){exact_address(function), 0};
  const char *key = format("%p", (const void *)function->callable);
  Branch *branch = map_get(&tables->branches, key);
  if (branch) return *branch;
  map_set(&tables->branches, key, branch = NEW(Branch));
  return *branch = add_branch(tables, &tables->calls, function, final_statement(function));
}

/* A copy of an argument or a default argument may throw, even if the function cannot. */
static bool cannot_throw(const Decl *function) {
  foreach (Decl, parameter, type_of(function)->members) {
    const Type *type = type_of(parameter);
    if (parameter->has_default || (is_record(type) && !(type->cxx && type->cxx->is_pod)))
      return false;
  }
  return function->callable->is_noexcept && !find_word(function, ALB_WORD_OWNED);
}

void add_callable_flags(List *flags, const Decl *function) {
  if (is_variadic(function)) return;
  list_add(flags, "ALB_FUNCTION_THUNK");
  if (is_call(function, CALL_METHOD)) list_add(flags, "ALB_FUNCTION_METHOD");
  if (is_call(function, CALL_CONSTRUCTOR)) list_add(flags, "ALB_FUNCTION_CONSTRUCTOR");
  if (cannot_throw(function)) list_add(flags, "ALB_FUNCTION_NOEXCEPT");
}
