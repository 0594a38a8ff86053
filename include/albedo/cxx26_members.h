/* Walks reflected namespaces and classes, and makes a module's tables. See cxx26_words.h. */
#ifndef ALBEDO_CXX26_MEMBERS_H
#define ALBEDO_CXX26_MEMBERS_H

#include "cxx26_types.h"

/* clang-format off */

namespace alb_cxx {
namespace {

/* A constant expression cannot cast a thunk to an alb_address, so function_table does that. */
struct function_entry {
  alb_function_desc rest;
  alb_thunk thunk;
};

struct tables {
  const alb_type_desc *types;
  size_t type_count;
  const function_entry *functions;
  size_t function_count;
  const alb_variable_desc *variables;
  size_t variable_count;
  const char *skipped;
  alb_cxx_desc cxx;
};

template <const tables &all, class = std::make_index_sequence<all.function_count>> struct function_table;
template <const tables &all, size_t... i> struct function_table<all, std::index_sequence<i...>> {
  static inline const alb_function_desc entries[sizeof...(i) + 1] = {
      {all.functions[i].rest.name, reinterpret_cast<alb_address>(all.functions[i].thunk),
       all.functions[i].rest.params_named, nullptr, all.functions[i].rest.attributes,
       all.functions[i].rest.attribute_count, all.functions[i].rest.flags,
       all.functions[i].rest.signature}...};
};

consteval bool is_method(info function) {
  return is_class_member(function) && !is_static_member(function) && !is_constructor(function);
}

/* These have nothing to offer a script, so they get no reason either. */
consteval bool is_passed_over(info function) {
  using enum std::meta::operators;
  if (is_deleted(function) || is_destructor(function) || is_move_constructor(function) ||
      is_assignment(function) || is_literal_operator(function))
    return true;
  if (is_copy_constructor(function)) return !can_copy(parent_of(function)) || is_abstract_type(parent_of(function));
  if (is_constructor(function)) return is_abstract_type(parent_of(function));
  return is_operator_function(function) &&
         std::ranges::contains(std::vector{op_new, op_delete, op_array_new, op_array_delete}, operator_of(function));
}

consteval std::string function_problem(info function) {
  if (is_skipped(function)) return "it is marked skip";
  if (is_vararg_function(function)) return "it is variadic";
  if (is_rvalue_reference_qualified(function)) return "it is only for an rvalue";
  std::vector<info> types;
  for (info parameter : parameters_of(function)) {
    if (is_explicit_object_parameter(parameter)) return "it has an explicit object parameter";
    types.push_back(type_of(parameter));
  }
  if (!is_constructor(function)) types.push_back(return_type_of(function));
  return signature_problem(types);
}

/* A script has no object to pass for `int &` or `std::string &`, so it gets the new value back. */
consteval bool is_inout(info type) {
  if (!is_lvalue_reference_type(type) || is_const_type(remove_reference(type))) return false;
  info target = bare(remove_reference(type));
  int kind = standard_kind(target);
  return is_scalar_type(target) || (kind && (!is_list(kind) || kind == ALB_STD_OPTIONAL));
}

struct module_builder : type_table {
  std::vector<info> walked, constructors;
  std::vector<function_entry> functions;
  std::vector<alb_variable_desc> variables;

  /* ---- Functions ---- */

  consteval words parameter_words(info parameter, size_t position) {
    words list = words_of(parameter, position);
    info type = type_of(parameter);
    if (is_inout(type) && !has_word(list, ALB_WORD_OUT) && !has_word(list, ALB_WORD_INOUT))
      list.push_back(implied(ALB_WORD_INOUT, position));
    if (has_word(list, ALB_WORD_DESTROYS) && is_pointer_type(type)) on_heap.push_back(bare(remove_pointer(type)));
    return list;
  }

  /* `destroys` and `clears` on a method speak of its object. */
  consteval words function_words(info function, info result) {
    words list = words_of(function);
    for (alb_attribute_desc &each : list)
      if (each.word == ALB_WORD_DESTROYS || each.word == ALB_WORD_CLEARS) each.param = 1;
    if (has_word(list, ALB_WORD_DESTROYS)) on_heap.push_back(parent_of(function));
    if (is_constructor(function) && is_pointer_type(result) && !has_word(list, ALB_WORD_OWNED))
      list.push_back(implied(ALB_WORD_OWNED, 0));
    if (has_word(list, ALB_WORD_OWNED)) deletes(list, result);
    return list;
  }

  consteval void add_call(info function, std::string name, info result) {
    std::vector<info> passed_types;
    std::string names = is_method(function) ? "self" : "";
    if (is_method(function))
      passed_types.push_back(add_pointer(is_const(function) ? add_const(parent_of(function)) : parent_of(function)));
    words list = function_words(function, result);
    for (info parameter : parameters_of(function)) {
      names += (passed_types.empty() ? "" : ",") + own_name(parameter) + (has_default_argument(parameter) ? "=" : "");
      passed_types.push_back(type_of(parameter));
      list.append_range(parameter_words(parameter, passed_types.size()));
    }
    bool makes_on_heap = is_constructor(function) && is_pointer_type(result);
    function_entry entry = {{}, value_of<alb_thunk>(^^thunk_v, {reflect_constant(function), std::meta::reflect_constant(makes_on_heap)})};
    entry.rest.name = lasting(name);
    entry.rest.params_named = lasting(names);
    entry.rest.signature = add_signature(result, passed_types);
    entry.rest.flags = ALB_FUNCTION_THUNK | (is_method(function) ? ALB_FUNCTION_METHOD : 0) |
                       (is_constructor(function) ? ALB_FUNCTION_CONSTRUCTOR : 0);
    annotate(entry.rest, list);
    functions.push_back(entry);
  }

  /* A constructor waits until it is known whether C++ may delete its objects. */
  consteval void add_function(info function) {
    if (is_passed_over(function)) return;
    std::string name = full_name(is_constructor(function) ? parent_of(function) : function);
    std::string problem = function_problem(function);
    if (!problem.empty()) return is_constructor(function) ? void() : skip(name, problem);
    if (!is_constructor(function)) return add_call(function, name, return_type_of(function));
    constructors.push_back(function);
    for (info parameter : parameters_of(function)) passed(type_of(parameter));
  }

  /* ---- Variables ---- */

  consteval void add_variable(info variable) {
    info type = type_of(variable), reflection = reflect_constant(variable);
    std::string problem = is_reference_type(type) ? "it is a reference" : problem_of(type);
    if (has_thread_storage_duration(variable)) problem = "it is thread-local";
    if (is_skipped(variable)) problem = "it is marked skip";
    if (!problem.empty()) return skip(full_name(variable), problem);
    alb_variable_desc entry = {};
    entry.name = lasting(full_name(variable));
    entry.type = ref(type, full_name(variable) + ".type");
    bool is_number = is_arithmetic_type(type) || is_enum_type(type);
    if (!is_number || !is_const_type(type) || !value_of<bool>(^^is_constant_v, {reflection})) {
      entry.address = value_of<const volatile void *>(^^address_v, {reflection});
    } else if (is_floating_point_type(type)) {
      entry.storage = ALB_STORAGE_REAL;
      entry.real = value_of<double>(^^real_v, {reflection});
    } else {
      entry.storage = ALB_STORAGE_INTEGER;
      entry.integer = value_of<long long>(^^integer_v, {reflection});
    }
    annotate(entry, words_of(variable));
    variables.push_back(entry);
  }

  /* ---- Scopes ---- */

  consteval void add_alias(info alias) {
    info target = bare(alias);
    if (!(is_record(target) || is_enum_type(target)) || !problem_of(target).empty()) return;
    alb_type_desc entry = entry_of(ALB_KIND_ALIAS, ref(target, full_name(alias)));
    entry.name = lasting(full_name(alias));
    if (std::string_view(types[entry.target - ALB_T_LOCAL].name) != entry.name) add({}, entry);
  }

  consteval void add_entity(info entity) {
    if (std::ranges::contains(walked, entity)) return;
    walked.push_back(entity);
    if (is_function(entity)) return add_function(entity);
    if (is_variable(entity)) return add_variable(entity);
    if (is_type_alias(entity)) return add_alias(entity);
    if (is_type(entity) && is_skipped(entity)) return skip(full_name(entity), "it is marked skip");
    if (is_type(entity) && is_record(entity) && !has_identifier(entity) && !has_template_arguments(entity)) return;
    if (is_type(entity)) ref(entity);
    bool has_members = is_type(entity) ? is_record(entity) && is_complete_type(entity)
                                       : is_namespace(entity) && !is_namespace_alias(entity);
    if (has_members)
      for (info member : members_of(entity, in_public)) add_entity(member);
  }

  /* A class that is only used gets its constructors, which may bring in more classes. Its methods
     are left alone, since those of a template may not compile. */
  consteval void add_used_classes() {
    for (size_t i = 0; i < classes.size(); i++) {
      info type = classes[i].first;
      if (is_standard(type) || !(has_identifier(type) || has_template_arguments(type))) continue;
      for (info member : members_of(type, in_public))
        if (is_constructor(member)) add_entity(member);
    }
  }

  consteval tables finish() {
    add_used_classes();
    for (info constructor : constructors) {
      info type = parent_of(constructor);
      add_call(constructor, full_name(type), is_on_heap(type) ? add_pointer(type) : type);
    }
    std::vector<alb_class_desc> entries;
    for (auto [type, entry] : classes) {
      if (is_on_heap(type)) entry.heap = lasting(std::vector{value_of<alb_heap_desc>(^^heap_v, {type})});
      entries.push_back(entry);
    }
    return {lasting(types), types.size(), lasting(functions), functions.size(), lasting(variables),
            variables.size(), lasting(skipped), {guard, lasting(entries), entries.size()}};
  }
};

consteval tables reflect(std::initializer_list<info> entities) {
  module_builder builder;
  for (info entity : entities) builder.add_entity(is_type(entity) ? dealias(entity) : entity);
  return builder.finish();
}

} // namespace
} // namespace alb_cxx

#endif
