/* Prints all that the registry says of its modules. */
#include "host.h"

static void print_attribute(const alb_attribute_desc *use) {
  bool has_key = use->word == ALB_WORD_META || use->word == ALB_WORD_REQUIRES;
  printf(" @%d(%s", use->word, has_key && use->key ? use->key : "");
  printf(";%s;%Lg;%Lg", use->text ? use->text : "", use->numbers[0], use->numbers[1]);
  if (use->word == ALB_WORD_CONTAINER) printf(";%d", use->container == &stack_interface);
  printf(")");
}

static void end_line(const alb_attributes *attributes, const char *doc) {
  const alb_attribute_desc *use;
  for (int word = ALB_WORD_META; word <= ALB_WORD_CAPACITY; word++)
    for (size_t i = 0; (use = alb_attribute(attributes, (alb_word)word, i)); i++)
      print_attribute(use);
  printf("%s%s\n", *doc ? " -- " : "", doc);
}

static const char *spell(const alb_type *type) {
  static char text[200];
  return alb_type_spell(type, text, sizeof text);
}

static void print_fields(const alb_type *type) {
  const alb_field *field;
  for (size_t i = 0; (field = alb_field_at(type, i)); i++) {
    printf("  %s", alb_field_name(field));
    if (alb_type_kind(type) == ALB_KIND_ENUM)
      printf(" = %lld", (long long)alb_field_value(field));
    else
      printf(": %s%s", alb_field_is_const(field) ? "const " : "", spell(alb_field_type(field)));
    if (alb_field_bit_width(field))
      printf(" bits %u+%u", alb_field_bit_offset(field), alb_field_bit_width(field));
    end_line(alb_field_attributes(field), alb_field_doc(field));
  }
}

static void print_module(const alb_module *module) {
  const alb_type *type;
  const alb_function *function;
  const alb_variable *variable;
  printf("module %s\n", alb_module_name(module));
  for (size_t i = 0; (type = alb_type_at(module, i)); i++) {
    printf("type %s: id %016llx, kind %d, count %zu", alb_type_name(type),
           (unsigned long long)alb_type_id(type), alb_type_kind(type), alb_type_count(type));
    if (alb_type_base(type)) printf(", base %s", alb_type_name(alb_type_base(type)));
    end_line(alb_type_attributes(type), alb_type_doc(type));
    print_fields(type);
  }
  for (size_t i = 0; (function = alb_function_at(module, i)); i++) {
    type = alb_function_signature(function);
    printf("function %s: %s", alb_function_name(function), spell(alb_type_target(type)));
    end_line(alb_type_attributes(type), alb_function_doc(function));
    print_fields(type);
  }
  for (size_t i = 0; (variable = alb_variable_at(module, i)); i++) {
    printf("%s %s: %s", alb_variable_is_const(variable) ? "constant" : "variable",
           alb_variable_name(variable), spell(alb_variable_type(variable)));
    end_line(alb_variable_attributes(variable), alb_variable_doc(variable));
  }
}

void list_modules(char **args) {
  (void)args;
  const alb_module *module;
  for (size_t i = 0; (module = alb_module_at(registry, i)); i++) print_module(module);
}
