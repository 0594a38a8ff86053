/* Checks the annotations on functions, callbacks and their parameters. */
#include "reflect/gen/model/check.h"
#include "reflect/gen/model/script.h"

static bool is_writable(const Type *pointer) { return !resolve(pointer->target).is_const; }

static void check_output(const Word *word, const Decl *parameter) {
  const Type *type = type_of(parameter), *target = pointee(type);
  if (!target || !needs(is_writable(type), word, "a pointer to something that is not const"))
    return;
  bool is_bytes = target->kind == ALB_KIND_VOID && find_word(parameter, ALB_WORD_LEN);
  needs(has_size(target) || is_bytes, word, "a pointer to something with a size");
  if (word->kind->id == ALB_WORD_OUT)
    needs(!find_word(parameter, ALB_WORD_INOUT), word, "no 'inout' beside it");
}

/* `counted` is NULL for the result. */
static void check_count(Checker *checker, Word *word, const Type *signature, const Decl *counted) {
  const Type *type = counted ? type_of(counted) : resolve(signature->target).type;
  const Decl *count = check_length(checker, word, type, signature, counted);
  bool is_given_back =
      !counted || (find_word(counted, ALB_WORD_OUT) && pointee(type) && pointee(pointee(type)));
  foreach (Decl, operand, word->operands)
    needs(is_given_back || !find_word(operand, ALB_WORD_OUT), word,
          "a count that is known before the call: use 'inout'");
  if (!count) return;
  const Type *number =
      is_output(count) && pointee(type_of(count)) ? pointee(type_of(count)) : type_of(count);
  if (!needs(is_integer(number), word, "to name an integer, or an 'inout' pointer to one")) return;
  needs(is_given_back || !find_word(count, ALB_WORD_OUT), word,
        "a count that is known before the call: use 'inout'");
}

static void check_holder(Word *word, const Type *signature, const Decl *decl) {
  const Decl *holder = link_sibling(word, signature, decl);
  if (holder)
    needs(pointee(type_of(holder)) || is_by_value(type_of(holder)), word,
          "to name a pointer or a struct");
}

static const char ownable[] =
    "a pointer result, or one given back by 'out'; or a struct or a handle in its place";

static bool gives_object(const Decl *parameter) {
  const Type *given = is_output(parameter) ? pointee(type_of(parameter)) : NULL;
  return is_data_pointer(given) || (is_by_value(given) && !find_word(parameter, ALB_WORD_INOUT) &&
                                    !find_word(parameter, ALB_WORD_LEN) && !parameter->array_count);
}

static void check_parameter_word(Checker *checker, const Type *signature, const Decl *parameter,
                                 Word *word) {
  const Type *type = type_of(parameter);
  switch (word->kind->id) {
  case ALB_WORD_OUT:
  case ALB_WORD_INOUT: check_output(word, parameter); break;
  case ALB_WORD_LEN: check_count(checker, word, signature, parameter); break;
  case ALB_WORD_NULLABLE:
    needs(pointee(type) || is_handle(type) || type->is_destroyed, word,
          "a pointer, a handle, or a struct that a function destroys");
    break;
  case ALB_WORD_REQUIRES:
    if (needs((is_data_pointer(type) || is_by_value(type)) && !is_output(parameter), word,
              "a pointer to data that is passed, a struct or a handle"))
      check_requirement(checker, word, type);
    break;
  case ALB_WORD_BORROWED:
    if (needs(is_data_pointer(type) || is_by_value(type), word,
              "a pointer to data, a struct or a handle") &&
        needs(!find_word(parameter, ALB_WORD_OWNED), word, "no 'owned' beside it"))
      check_holder(word, signature, parameter);
    break;
  case ALB_WORD_RETAINED:
    if (needs(pointee(type) || is_by_value(type), word, "a pointer, a struct or a handle") &&
        word->argument)
      check_holder(word, signature, parameter);
    break;
  case ALB_WORD_OWNED:
    if (needs(gives_object(parameter), word, ownable)) check_release(checker, word, pointee(type));
    break;
  default: break;
  }
}

/* `float v[3]` says len(3). */
static void add_implied_length(Decl *parameter) {
  if (!parameter->array_count || find_word(parameter, ALB_WORD_LEN) ||
      find_word(parameter, ALB_WORD_TERMINATED))
    return;
  if (pointee(type_of(parameter))->kind == ALB_KIND_OPAQUE) return;
  Word *word = NEW(Word);
  *word = (Word){.kind = word_kind(ALB_WORD_LEN), .numbers = {parameter->array_count}};
  list_add(&parameter->words, word);
}

/* Takes len(result) off the parameter, which keeps a `len` for the room in its array. */
static void take_trimming(const Type *signature, size_t index) {
  Decl *parameter = signature->members.items[index];
  const Decl *next = list_at(&signature->members, index + 1);
  List others = {0};
  Word *trimming = NULL;
  foreach (Word, word, parameter->words) {
    if (!trimming && is_trimming(word) && !find_sibling(signature, "result"))
      trimming = word;
    else
      list_add(&others, word);
  }
  if (!trimming) return;
  parameter->words = others;
  parameter->is_trimmed = true;
  needs(find_word(parameter, ALB_WORD_OUT) && is_integer(resolve(signature->target).type), trimming,
        "an 'out' array, and an integer as the result");
  if (find_word(parameter, ALB_WORD_LEN) || parameter->array_count) return;
  if (needs(next && *next->c_name && is_integer(type_of(next)), trimming,
            "the room in the array: an integer parameter just after it, or a second 'len'"))
    add_words(parameter, format("len(%s)", next->c_name), trimming->place);
}

static void check_parameters(Checker *checker, const Type *signature, unsigned place) {
  for (size_t i = 0; i < signature->members.count; i++) take_trimming(signature, i);
  foreach (Decl, parameter, signature->members) check_common(checker, parameter, place);
  foreach (Decl, parameter, signature->members) {
    foreach (Word, word, parameter->words)
      check_parameter_word(checker, signature, parameter, word);
    add_implied_length(parameter);
    const Type *type = type_of(parameter);
    check_contents(parameter, is_output(parameter) ? pointee(type) : type);
  }
}

static void check_borrowed(Word *word, const Decl *decl, const Type *signature) {
  const Type *result = resolve(signature->target).type;
  if (needs(pointee(result) || is_by_value(result), word, "a pointer or a struct as the result") &&
      needs(!find_word(decl, ALB_WORD_OWNED), word, "no 'owned' beside it"))
    check_holder(word, signature, NULL);
}

static void check_result(Checker *checker, const Decl *decl, const Type *signature) {
  const Type *result = resolve(signature->target).type;
  foreach (Word, word, decl->words) {
    if (word->kind->id == ALB_WORD_LEN) check_count(checker, word, signature, NULL);
    if (word->kind->id == ALB_WORD_BORROWED) check_borrowed(word, decl, signature);
    if (word->kind->id == ALB_WORD_OWNED &&
        needs(is_data_pointer(result) || is_by_value(result), word, ownable))
      check_release(checker, word, result);
  }
  check_contents(decl, result);
}

void check_callback(Checker *checker, Type *signature) {
  check_common(checker, &signature->decl, ON_CALLBACK);
  check_parameters(checker, signature, ON_CALLBACK_PARAMETER);
  check_result(checker, &signature->decl, signature);
}

static Type *object_at(const Type *signature, size_t index) {
  const Decl *parameter = list_at(&signature->members, index);
  return parameter ? object_of(type_of(parameter)) : NULL;
}

static const char *role_key(const Decl *function, const char *role) {
  return format("%s of %s", role, object_at(type_of(function), 0)->decl.name);
}

static void claim_role(Checker *checker, const Word *word, const Decl *function, const char *role) {
  const char *key = role_key(function, role);
  const Decl *other = map_get(&checker->roles, key);
  if (other && other != function) error_at(word->place, "%s is already the %s", other->name, key);
  map_set(&checker->roles, key, function);
}

static void check_hook(Checker *checker, const Word *word, const Decl *function) {
  const Type *signature = type_of(function);
  const Type *type = signature->members.count == 1 ? type_of(signature->members.items[0]) : NULL;
  if (!needs(type && pointee(type) && is_record(pointee(type)) && is_writable(type), word,
             "a function of one pointer to a struct that is not const"))
    return;
  claim_role(checker, word, function, word->kind->name);
  if (is_one_of(word->kind->name, "finalize")) pointee(type)->has_finalizer = true;
}

static bool is_struct_pointer(const Decl *parameter, bool writable) {
  const Type *type = parameter ? type_of(parameter) : NULL;
  return type && pointee(type) && is_record(pointee(type)) && is_writable(type) == writable;
}

static void check_saving_hook(Checker *checker, const Word *word, const Decl *function) {
  const Type *signature = type_of(function);
  const List *parameters = &signature->members;
  alb_kind result = resolve(signature->target).type->kind;
  bool saves = word->kind->id == ALB_WORD_SAVE, migrates = word->kind->id == ALB_WORD_MIGRATE;
  size_t structs = parameters->count - migrates;
  bool fits =
      is_struct_pointer(list_at(parameters, 0), !saves) &&
      (structs == 2 ? is_struct_pointer(parameters->items[1], saves) : structs == 1 && !saves) &&
      (!migrates || type_of(parameters->items[structs])->kind == ALB_KIND_INT) &&
      (result == ALB_KIND_VOID || result == ALB_KIND_BOOL);
  const char *shape = saves      ? "(const T *, Saved *)"
                      : migrates ? "(T *, const Old *, int version) or (T *, int version)"
                                 : "(T *, const Saved *) or (T *)";
  if (needs(fits, word, format("a function of %s that gives bool or void", shape)))
    claim_role(checker, word, function, word->kind->name);
}

static bool has_result(const Type *signature) {
  bool gives = resolve(signature->target).type->kind != ALB_KIND_VOID;
  foreach (Decl, parameter, signature->members) gives |= is_output(parameter);
  return gives;
}

static bool has_field(const Type *type, const char *name) {
  const Decl *field = find_sibling(type, name);
  if (field && equal(field->name, name)) return true;
  return base_of(type) && has_field(base_of(type), name);
}

static void check_property(Checker *checker, const Word *word, const Decl *function) {
  const Type *signature = type_of(function), *object = object_at(signature, 0);
  size_t count = script_parameters(signature).count;
  bool is_getter = word->kind->id == ALB_WORD_GET;
  bool fits = is_getter ? count == 1 && has_result(signature) : count == 2;
  if (!needs(object && fits, word,
             is_getter ? "a function of one struct, with a result"
                       : "a function of a struct and a value"))
    return;
  Type *receiver = type_of(signature->members.items[0]);
  bool leads_elsewhere = is_handle(receiver) || receiver->is_destroyed || holds_pointer(receiver);
  if (!is_getter)
    needs(pointee(receiver) ? is_writable(receiver) : leads_elsewhere, word,
          "a pointer that is not const first, or a handle");
  needs(is_identifier(word->text), word, "an identifier as the property's name");
  if (has_field(object, word->text))
    error_at(word->place, "%s already has a field '%s'", object->decl.name, word->text);
  claim_role(checker, word, function, format("%s(\"%s\")", word->kind->name, word->text));
}

static bool gives_struct(const Type *signature) {
  List outputs = script_outputs(signature);
  const Type *type = resolve(signature->target).type;
  if (type->kind == ALB_KIND_VOID && outputs.count && !find_word(outputs.items[0], ALB_WORD_LEN))
    type = pointee(type_of(outputs.items[0]));
  return type && is_record(type) && !is_handle(type) && !type->is_destroyed;
}

void warn_of_lost_writes(const Checker *checker, const Decl *function) {
  const Word *get = find_word(function, ALB_WORD_GET);
  if (!get || find_word(function, ALB_WORD_LIVE) || !receiver_of(function) ||
      !gives_struct(type_of(function)) ||
      !map_get(&checker->roles, role_key(function, format("set(\"%s\")", get->text))))
    return;
  warn_at(get->place, format("a write to a field of %s.%s changes only a copy: mark %s live",
                             receiver_of(function)->decl.name, get->text, function->c_name));
}

static void check_defaults(Checker *checker, const Word *word, const Decl *function) {
  const Type *type = resolve(type_of(function)->target).type;
  if (!needs(!type_of(function)->members.count && is_record(type) && !is_handle(type), word,
             "a function of nothing that gives a struct"))
    return;
  const char *key = format("defaults of %s", type->decl.name);
  const Decl *other = map_get(&checker->roles, key);
  if (other) error_at(word->place, "%s is already the %s", other->name, key);
  map_set(&checker->roles, key, function);
}

static const char *method_role(const Decl *function) {
  return format("method(\"%s\")", method_name(function));
}

static void check_method(Checker *checker, const Word *word, const Decl *function) {
  const Type *object = object_at(type_of(function), 0);
  if (!needs(object, word, "a function whose first parameter is a struct")) return;
  needs(is_identifier(word->text), word, "an identifier as the method's name");
  if (has_field(object, word->text))
    error_at(word->place, "%s already has a field '%s'", object->decl.name, word->text);
  claim_role(checker, word, function, method_role(function));
}

void check_implied_method(const Checker *checker, const Decl *function) {
  if (find_word(function, ALB_WORD_METHOD) || !method_name(function)) return;
  const Decl *other = map_get(&checker->roles, role_key(function, method_role(function)));
  if (other && !variadic_gives_way(function, other))
    error_at(find_word(other, ALB_WORD_METHOD)->place, "%s is already %s's method '%s'",
             function->name, receiver_of(function)->decl.name, method_name(function));
}

static void check_operator(const Word *word, const Decl *function) {
  static const char operators[] = "+ - * / % ^ // & | ~ << >> .. == < <= #";
  const Type *signature = type_of(function);
  if (!needs(is_one_of(word->text, operators), word, format("one of %s", operators))) return;
  size_t count = script_parameters(signature).count;
  if (equal(word->text, "#"))
    needs(count == 1, word, "one operand for #");
  else if (is_one_of(word->text, "- ~"))
    needs(count == 1 || count == 2, word, format("one or two operands for %s", word->text));
  else
    needs(count == 2, word, format("two operands for %s", word->text));
  needs(object_at(signature, 0) || object_at(signature, 1), word,
        "a struct as one of its operands");
  needs(has_result(signature), word, "a function with a result");
}

static void check_format(Word *word, const Type *signature) {
  const Decl *text = needs(signature->is_variadic, word, "a variadic function")
                         ? link_sibling(word, signature, NULL)
                         : NULL;
  if (text)
    needs(is_c_string(type_of(text)) && !find_word(text, ALB_WORD_LEN), word,
          "to name a const char * with no 'len'");
}

void check_function(Checker *checker, Decl *function) {
  const Type *signature = type_of(function);
  check_common(checker, function, ON_FUNCTION);
  if (signature->decl.owner == function) check_parameters(checker, signature, ON_PARAMETER);
  check_result(checker, function, signature);
  foreach (Word, word, function->words) {
    if (word->kind->id == ALB_WORD_FORMAT) check_format(word, signature);
    if (is_one_of(word->kind->name, "init finalize save load migrate") &&
        !needs(!signature->is_variadic, word, "a function that is not variadic"))
      continue;
    if (is_one_of(word->kind->name, "init finalize")) check_hook(checker, word, function);
    if (is_one_of(word->kind->name, "save load migrate"))
      check_saving_hook(checker, word, function);
    if (is_one_of(word->kind->name, "get set")) check_property(checker, word, function);
    if (word->kind->id == ALB_WORD_LIVE)
      needs(find_word(function, ALB_WORD_GET) && gives_struct(signature), word,
            "a 'get' function that gives a struct");
    if (word->kind->id == ALB_WORD_DEFAULTS) check_defaults(checker, word, function);
    if (word->kind->id == ALB_WORD_METHOD) check_method(checker, word, function);
    if (word->kind->id == ALB_WORD_OPERATOR) check_operator(word, function);
  }
}
