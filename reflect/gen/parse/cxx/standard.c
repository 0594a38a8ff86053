/* The types of the standard library that Albedo knows. Any other is opaque. They are told by their
   names alone, so it does not matter whose library it is. */
#include "reflect/gen/model/standard.h"

#include <string.h>

#include "reflect/gen/parse/cxx/cxx.h"
#include "reflect/gen/rules/rule.h"

/* One instantiation, as far as it has been read. */
typedef struct Reading {
  Parser *parser;
  CXType canonical;
  Origin origin;
  const char *template; /* "std::vector" */
  List arguments;       /* their spellings, less those that are the defaults */
} Reading;

static CXType argument_at(CXType type, unsigned index) {
  return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, index));
}

static unsigned argument_count(CXType type) {
  int count = clang_Type_getNumTemplateArguments(type);
  return count > 0 ? (unsigned)count : 0;
}

static const char *template_of(CXType type) {
  CXCursor declaration = clang_getTypeDeclaration(type);
  return type.kind == CXType_Record && is_instantiated(declaration)
             ? cxx_name(clang_getSpecializedCursorTemplate(declaration))
             : "";
}

static Ref read_argument(Reading *self, unsigned index) {
  CXType type = argument_at(self->canonical, index);
  Ref ref = read_type(self->parser, type, self->origin);
  if (type.kind == CXType_Record) complete_class(self->parser, resolve(ref).type, type);
  list_add(&self->arguments, (void *)(can_be_spelt(ref) ? spell_c(ref, "") : type_name(type)));
  return ref;
}

static bool is_default(const Reading *self, CXType argument) {
  const char *name = template_of(argument);
  if (equal(name, "std::allocator")) return true;
  return is_one_of(name,
                   "std::char_traits std::less std::hash std::equal_to std::default_delete") &&
         clang_equalTypes(argument_at(argument, 0), argument_at(self->canonical, 0));
}

/* Versions of libclang differ in whether they spell the default arguments. */
static void add_other_arguments(Reading *self) {
  unsigned end = argument_count(self->canonical);
  while (end > self->arguments.count && is_default(self, argument_at(self->canonical, end - 1)))
    end--;
  for (unsigned i = (unsigned)self->arguments.count; i < end; i++)
    list_add(&self->arguments, (void *)type_name(argument_at(self->canonical, i)));
}

static Type *refuse(const Reading *self, const char *reason) {
  const char *name = type_name(self->canonical);
  Type *type =
      unsupported_type(self->parser, format("%s is not supported%s%s", name ? name : self->template,
                                            *reason ? ": " : "", reason));
  type->is_standard = true;
  return type;
}

static Type *make_named(const Reading *self, alb_std_kind kind, const char *name, Ref target) {
  Type *type = new_type(self->parser->module, ALB_KIND_STRUCT);
  describe(self->parser, &type->decl, clang_getTypeDeclaration(self->canonical));
  type->decl.doc = NULL;
  type->spelling = type->decl.name = type->decl.c_name = name;
  new_standard(self->parser->module, type, kind)->target = target;
  return type;
}

static Type *make(const Reading *self, alb_std_kind kind, Ref target) {
  foreach (const char, argument, self->arguments)
    if (!argument) return refuse(self, "C++ has no name for one of its arguments");
  return make_named(self, kind, format("%s<%s>", self->template, join(&self->arguments, ", ")),
                    target);
}

static Ref pointer_to(const Reading *self, Ref target) {
  return (Ref){derived_type(self->parser->module, ALB_KIND_POINTER, target), false};
}

static Type *read_text(Reading *self, alb_std_kind kind) {
  Ref character = read_argument(self, 0);
  if (resolve(character).type->kind != ALB_KIND_CHAR) return NULL;
  add_other_arguments(self);
  if (self->arguments.count > 1) return make(self, kind, character);
  return make_named(self, kind, kind == ALB_STD_STRING ? "std::string" : "std::string_view",
                    character);
}

static Type *read_sequence(Reading *self, alb_std_kind kind) {
  Ref element = read_argument(self, 0);
  if (resolve(element).type->kind == ALB_KIND_BOOL && equal(self->template, "std::vector"))
    return refuse(self, "its elements are bits, which have no address");
  add_other_arguments(self);
  return make(self, kind, element);
}

/* libclang has no call for an argument that is a number. */
static const char *last_argument(const Reading *self) {
  const char *name = type_name(self->canonical), *comma = name ? strrchr(name, ',') : NULL;
  size_t digits = comma ? strspn(comma + 2, "0123456789") : 0;
  return digits && !comma[2 + digits + strspn(comma + 2 + digits, "UL") + 1]
             ? slice(comma + 2, digits)
             : NULL;
}

static Type *read_array(Reading *self, alb_std_kind kind) {
  Ref element = read_argument(self, 0);
  list_add(&self->arguments, (void *)last_argument(self));
  return make(self, kind, element);
}

static Type *read_span(Reading *self, alb_std_kind kind) {
  const char *extent = last_argument(self);
  if (extent && strlen(extent) < strlen("4294967295")) return refuse(self, "its length is fixed");
  return make(self, kind, read_argument(self, 0));
}

static Type *read_map(Reading *self, alb_std_kind kind) {
  Ref key = read_argument(self, 0), value = read_argument(self, 1);
  const Type *given = resolve(key).type;
  if (standard_kind(given) == ALB_STD_STRING)
    key = pointer_to(self, (Ref){builtin_type(self->parser->module, ALB_T_CHAR), true});
  else if (!given->builtin && given->kind != ALB_KIND_ENUM)
    return refuse(self, "a key must be a number, an enum or a std::string");
  add_other_arguments(self);
  Type *type = make(self, kind, value);
  if (type->standard) type->standard->key = key;
  return type;
}

static Type *read_tuple(Reading *self, alb_std_kind kind) {
  List members = {0};
  for (unsigned i = 0; i < argument_count(self->canonical); i++) {
    Decl *member = NEW(Decl);
    const char *name =
        equal(self->template, "std::pair") ? i ? "second" : "first" : format("item%u", i + 1);
    *member = (Decl){.role = ROLE_FIELD, .name = name, .c_name = name};
    member->type = read_argument(self, i);
    if (type_of(member)->is_reference) return refuse(self, "it holds a reference");
    list_add(&members, member);
  }
  Type *type = make(self, kind, (Ref){0});
  foreach (Decl, member, members) {
    member->owner = &type->decl;
    member->place = type->decl.place;
  }
  if (type->standard) type->members = members;
  return type;
}

/* As with RefConst<T>, whose argument does not say so. */
static bool gives_const(CXType pointer) {
  CXCursor pattern = pattern_of(clang_getTypeDeclaration(pointer));
  List members = clang_Cursor_isNull(pattern) ? (List){0} : children_of(pattern);
  bool is_const = false;
  foreach (CXCursor, member, members) {
    if (!equal(name_of(*member), "operator->")) continue;
    is_const = clang_isConstQualifiedType(clang_getPointeeType(clang_getCursorResultType(*member)));
    if (!is_const) break;
  }
  return is_const;
}

static Type *read_pointer(Reading *self, alb_std_kind kind) {
  Ref object = read_argument(self, 0);
  const Type *held = resolve(object).type;
  if (!is_record(held) && held->kind != ALB_KIND_OPAQUE)
    return refuse(self, "it must point to one object of a class");
  add_other_arguments(self);
  object.is_const |= kind == ALB_STD_COUNTED && gives_const(self->canonical);
  Type *type = make(self, kind, pointer_to(self, object));
  if (type->standard)
    type->standard->deletes =
        self->arguments.count == 1 && (kind != ALB_STD_SHARED || is_record(held));
  return type;
}

/* Its signature takes the std::function itself first. */
static Type *read_function(Reading *self, alb_std_kind kind) {
  Module *module = self->parser->module;
  Type *declared = resolve(read_argument(self, 0)).type;
  if (declared->kind != ALB_KIND_FUNCTION || declared->is_variadic) return NULL;
  if (resolve(declared->target).type->is_reference) return refuse(self, "it returns a reference");
  lower_references(declared);
  Decl *first = NEW(Decl);
  *first = (Decl){.role = ROLE_PARAMETER, .name = "", .c_name = ""};
  add_words(first, "userdata", (Place){0});
  first->type = pointer_to(self, (Ref){builtin_type(module, ALB_T_VOID), false});
  Type *signature = derived_type(module, ALB_KIND_FUNCTION, declared->target);
  signature->is_standard = true;
  list_add(&signature->members, first);
  list_extend(&signature->members, &declared->members);
  declared->members = (List){0};
  foreach (Decl, parameter, signature->members) parameter->owner = &signature->decl;
  Type *type = make(self, kind, pointer_to(self, signature->decl.type));
  signature->decl.owner = &type->decl;
  return type;
}

static const struct {
  const char *templates;
  Type *(*read)(Reading *self, alb_std_kind kind);
  alb_std_kind kind;
} readers[] = {{"std::basic_string", read_text, ALB_STD_STRING},
               {"std::basic_string_view", read_text, ALB_STD_TEXT_VIEW},
               {"std::vector std::deque", read_sequence, ALB_STD_SEQUENCE},
               {"std::array", read_array, ALB_STD_ARRAY},
               {"std::span", read_span, ALB_STD_SPAN},
               {"std::map std::unordered_map", read_map, ALB_STD_MAP},
               {"std::optional", read_sequence, ALB_STD_OPTIONAL},
               {"std::pair std::tuple", read_tuple, ALB_STD_TUPLE},
               {"std::unique_ptr", read_pointer, ALB_STD_UNIQUE},
               {"std::shared_ptr", read_pointer, ALB_STD_SHARED},
               {"std::function", read_function, ALB_STD_FUNCTION}};

Type *read_standard_type(Parser *parser, CXType canonical, Origin origin) {
  Reading self = {parser,
                  canonical,
                  {origin.decl, NULL, NEW(List), origin.depth},
                  .template = template_of(canonical)};
  for (size_t i = 0; *self.template && i < COUNT_OF(readers); i++)
    if (is_one_of(self.template, readers[i].templates))
      return readers[i].read(&self, readers[i].kind);
  foreach (Rule, rule, *parser->rules)
    if (rule->kind == RULE_COUNTED && equal(rule->instance, self.template) &&
        argument_count(canonical) == 1) {
      rule->is_used = true;
      return read_pointer(&self, ALB_STD_COUNTED);
    }
  return NULL;
}
