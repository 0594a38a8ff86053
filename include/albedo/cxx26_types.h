/* Fills a reflected module's table of types. See cxx26_words.h. */
#ifndef ALBEDO_CXX26_TYPES_H
#define ALBEDO_CXX26_TYPES_H

#include "cxx26_code.h"

/* clang-format off */

namespace alb_cxx {
namespace {

constexpr auto in_public = std::meta::access_context::unprivileged();

/* In the order of their ALB_T_* numbers. */
constexpr info builtins[] = {^^void, ^^bool, ^^char, ^^signed char, ^^unsigned char, ^^short,
                             ^^unsigned short, ^^int, ^^unsigned, ^^long, ^^unsigned long,
                             ^^long long, ^^unsigned long long, ^^float, ^^double, ^^long double};

consteval info bare(info type) { return dealias(remove_cv(type)); }
consteval bool is_record(info type) { return is_class_type(type) || is_union_type(type); }
consteval info argument_of(info type, size_t index) { return dealias(template_arguments_of(type)[index]); }

/* A number behind `const T &` or `T &&` passes as a number. */
consteval info lowered(info type) {
  bool is_value = is_rvalue_reference_type(type) || is_const_type(remove_reference(type));
  return is_reference_type(type) && is_value && is_scalar_type(remove_reference(type))
             ? bare(remove_reference(type)) : dealias(type);
}

/* ---- What cannot be bound ---- */

consteval std::string problem_of(info type, bool is_held = true);

consteval std::string signature_problem(std::vector<info> types) {
  for (info type : types)
    if (!is_void_type(type) && !problem_of(type).empty()) return problem_of(type);
  return "";
}

consteval std::vector<info> parts_of(info signature) {
  std::vector<info> types = parameters_of(signature);
  types.push_back(return_type_of(signature));
  return types;
}

consteval bool is_known_standard(info type) {
  int kind = standard_kind(type);
  if (kind == ALB_STD_TUPLE)
    return std::ranges::none_of(template_arguments_of(type), std::meta::is_reference_type) &&
           signature_problem(template_arguments_of(type)).empty();
  if (!kind) return false;
  info first = argument_of(type, 0);
  if (kind <= ALB_STD_TEXT_VIEW) return first == ^^char;
  if (kind == ALB_STD_FUNCTION)
    return !is_reference_type(return_type_of(first)) && signature_problem(parts_of(first)).empty();
  if (kind == ALB_STD_MAP)
    return (is_arithmetic_type(first) || is_enum_type(first) || standard_kind(first) == ALB_STD_STRING) &&
           problem_of(argument_of(type, 1)).empty();
  if (kind == ALB_STD_UNIQUE && size_of(type) != sizeof(void *)) return false;
  if (kind >= ALB_STD_UNIQUE && !is_class_type(first)) return false;
  if (kind == ALB_STD_SPAN && extract<size_t>(template_arguments_of(type)[1]) != size_t(-1)) return false;
  return !(kind == ALB_STD_SEQUENCE && first == ^^bool) && problem_of(first).empty();
}

/* Why the type cannot be bound, or "". Behind a pointer, any class serves as an opaque type. */
consteval std::string problem_of(info type, bool is_held) {
  type = bare(type);
  if (is_reference_type(type)) return problem_of(remove_reference(type), false);
  if (is_pointer_type(type)) return problem_of(remove_pointer(type), false);
  if (is_array_type(type)) return problem_of(remove_extent(type));
  if (is_function_type(type)) {
    bool is_plain = std::ranges::all_of(parts_of(type), [](info part) {
      return !is_record(part) || (is_complete_type(part) && is_trivially_copyable_type(part));
    });
    return is_plain ? signature_problem(parts_of(type)) : "a callback cannot pass a class by value";
  }
  if (std::ranges::contains(builtins, type)) return "";
  std::string name(display_string_of(type));
  if (!is_record(type) && !is_enum_type(type)) return name + " is not supported";
  if (is_skipped(type)) return name + " is marked skip";
  if (!is_held || is_enum_type(type)) return "";
  if (!is_complete_type(type)) return name + " is incomplete";
  return is_standard(type) && !is_known_standard(type) ? name + " is not supported" : "";
}

/* ---- The table ---- */

struct type_table {
  std::vector<info> known; /* by place in `types`; a null reflection for what is not shared */
  std::vector<alb_type_desc> types;
  std::vector<info> on_heap; /* the classes that C++ may delete */
  std::vector<std::pair<info, alb_class_desc>> classes;
  std::string skipped;

  consteval void skip(std::string name, std::string reason) {
    skipped += name + '\0' + reason + '\0';
  }

  consteval alb_type_ref add(info type, alb_type_desc entry) {
    known.push_back(type);
    types.push_back(entry);
    return static_cast<alb_type_ref>(ALB_T_LOCAL + types.size() - 1);
  }

  static consteval alb_type_desc entry_of(alb_kind kind, alb_type_ref target = 0) {
    alb_type_desc entry = {};
    entry.kind = kind;
    entry.target = target;
    return entry;
  }

  static consteval void annotate(auto &entry, const words &list) {
    entry.attributes = lasting(list);
    entry.attribute_count = static_cast<uint16_t>(list.size());
  }

  /* `name` is for a type that has none. */
  consteval alb_type_ref ref(info type, std::string name = "") {
    alb_type_ref qualifier = is_const_type(type) && !is_array_type(type) ? ALB_T_CONST : 0;
    type = is_array_type(type) ? dealias(type) : bare(type);
    if (auto at = std::ranges::find(builtins, type); at != std::end(builtins))
      return qualifier | static_cast<alb_type_ref>(at - builtins);
    if (auto at = std::ranges::find(known, type); at != known.end())
      return qualifier | static_cast<alb_type_ref>(ALB_T_LOCAL + (at - known.begin()));
    if (is_record(type) || is_enum_type(type)) return qualifier | add_named(type, name);
    if (is_function_type(type)) return add_signature(return_type_of(type), parameters_of(type));
    return qualifier | add(type, derived(type, name));
  }

  consteval alb_type_desc derived(info type, std::string name) {
    if (is_array_type(type)) {
      alb_type_desc entry = entry_of(ALB_KIND_ARRAY, ref(remove_extent(type), name));
      entry.count = static_cast<uint32_t>(extent(type));
      return entry;
    }
    info target = is_pointer_type(type) ? remove_pointer(type) : remove_reference(type);
    alb_type_desc entry = entry_of(ALB_KIND_POINTER, ref(target, name));
    if (is_reference_type(type)) entry.flags = ALB_TYPE_REFERENCE;
    if (is_rvalue_reference_type(type)) entry.flags |= ALB_TYPE_RVALUE;
    return entry;
  }

  consteval alb_type_ref passed(info type) { return ref(bare(lowered(type))); }

  consteval alb_type_ref add_signature(info result, std::vector<info> parameters, words list = {}) {
    std::vector<alb_type_ref> refs;
    for (info parameter : parameters) refs.push_back(passed(parameter));
    alb_type_desc entry = entry_of(ALB_KIND_FUNCTION, passed(result));
    entry.params = lasting(refs);
    entry.count = static_cast<uint32_t>(refs.size());
    annotate(entry, list);
    return add({}, entry);
  }

  /* Its place is taken first, since its members may lead back to it. */
  consteval alb_type_ref add_named(info type, std::string name) {
    alb_type_ref place = add(type, {});
    if (has_identifier(type) || has_template_arguments(type)) name = full_name(type);
    if (type == dealias(^^std::string)) name = "std::string";
    if (type == dealias(^^std::string_view)) name = "std::string_view";
    alb_type_desc entry = entry_of(ALB_KIND_OPAQUE);
    if (problem_of(type).empty()) {
      entry = is_enum_type(type) ? enum_entry(type) : record_entry(type, name, place);
      entry.size = static_cast<uint32_t>(size_of(type));
      entry.align = static_cast<uint32_t>(alignment_of(type));
      annotate(entry, words_of(type));
    }
    entry.name = lasting(name.empty() ? "alb_unnamed_" + number_text(place) : name);
    types[place - ALB_T_LOCAL] = entry;
    return place;
  }

  static consteval std::string number_text(size_t number) {
    return (number > 9 ? number_text(number / 10) : "") + static_cast<char>('0' + number % 10);
  }

  consteval alb_type_desc enum_entry(info type) {
    std::vector<alb_enumerator_desc> list;
    for (info each : enumerators_of(type)) {
      if (is_skipped(each)) continue;
      list.push_back({lasting(full_name(each)), value_of<long long>(^^integer_v, {reflect_constant(each)}), nullptr, nullptr, 0});
      annotate(list.back(), words_of(each));
    }
    alb_type_desc entry = entry_of(ALB_KIND_ENUM);
    entry.enumerators = lasting(list);
    entry.count = static_cast<uint32_t>(list.size());
    entry.flags = is_signed_type(underlying_type(type)) ? ALB_TYPE_SIGNED : 0;
    return entry;
  }

  /* ---- Classes ---- */

  consteval alb_field_desc field_entry(info member, std::string name, size_t bit) {
    alb_field_desc field = {};
    info type = type_of(member);
    field.name = lasting(own_name(member));
    field.type = ref(type, name);
    if (is_bit_field(member)) {
      bool is_signed = is_signed_type(is_enum_type(type) ? underlying_type(type) : type);
      field.read_bits = value_of<decltype(field.read_bits)>(^^bits_v,
          {std::meta::reflect_constant(bit), std::meta::reflect_constant(bit_size_of(member)),
           std::meta::reflect_constant(is_signed)});
    } else {
      field.offset = static_cast<uint32_t>(bit / 8);
    }
    words list = words_of(member);
    if (has_word(list, ALB_WORD_OWNED)) deletes(list, type);
    annotate(field, list);
    return field;
  }

  /* `owned` on a pointer to a class means `delete`. */
  consteval void deletes(words &list, info pointer) {
    if (!is_pointer_type(pointer) || !is_class_type(remove_pointer(pointer))) return;
    info target = bare(remove_pointer(pointer));
    on_heap.push_back(target);
    for (alb_attribute_desc &each : list)
      if (each.word == ALB_WORD_OWNED) each.release = value_of<void (*)(void *)>(^^release_v, {target});
  }

  /* Tells whether those are all its members. Those of an anonymous union count as its own. */
  consteval bool add_fields(std::vector<alb_field_desc> &fields, info type, std::string owner, size_t bit) {
    bool is_whole = true;
    for (info member : nonstatic_data_members_of(type, everything)) {
      size_t at = bit + static_cast<size_t>(offset_of(member).total_bits());
      std::string name = owner + "." + own_name(member), problem = problem_of(type_of(member));
      if (is_reference_type(type_of(member))) problem = "it is a reference";
      if (is_skipped(member)) problem = "it is marked skip";
      if (!is_public(member)) is_whole = false;
      else if (!has_identifier(member)) is_whole &= add_fields(fields, type_of(member), owner, at);
      else if (problem.empty()) fields.push_back(field_entry(member, name, at));
      else skip(name, problem), is_whole = false;
    }
    return is_whole;
  }

  consteval void add_tuple_fields(std::vector<alb_field_desc> &fields, info type) {
    bool is_pair = identifier_of(template_of(type)) == "pair";
    for (info member : template_arguments_of(type)) {
      alb_field_desc field = {};
      field.name = lasting(!is_pair ? "item" + number_text(fields.size() + 1) : fields.empty() ? "first" : "second");
      field.type = ref(member);
      fields.push_back(field);
    }
  }

  consteval alb_type_desc record_entry(info type, std::string name, alb_type_ref place) {
    std::vector<alb_field_desc> fields;
    alb_type_desc entry = entry_of(is_union_type(type) ? ALB_KIND_UNION : ALB_KIND_STRUCT);
    if (standard_kind(type) == ALB_STD_TUPLE) add_tuple_fields(fields, type);
    if (!is_standard(type) && !add_fields(fields, type, name, 0)) entry.flags = ALB_TYPE_PARTIAL;
    entry.fields = lasting(fields);
    entry.count = static_cast<uint32_t>(fields.size());
    add_class(type, place);
    return entry;
  }

  consteval alb_std_desc standard_entry(info type) {
    int kind = standard_kind(type);
    alb_std_desc entry = {value_of<const alb_std_code *>(^^standard_v, {type, std::meta::reflect_constant(kind)}), 0, 0};
    if (kind == ALB_STD_TUPLE) return entry;
    info first = argument_of(type, 0);
    if (kind == ALB_STD_FUNCTION) {
      std::vector<info> parameters = parameters_of(first);
      parameters.insert(parameters.begin(), ^^void *);
      alb_type_ref signature = add_signature(return_type_of(first), parameters, {implied(ALB_WORD_USERDATA, 1)});
      entry.target = add({}, entry_of(ALB_KIND_POINTER, signature));
    } else if (kind == ALB_STD_MAP) {
      entry.key = ref(is_class_type(first) ? ^^const char * : first);
      entry.target = ref(argument_of(type, 1));
    } else {
      if (kind >= ALB_STD_UNIQUE) on_heap.push_back(bare(first));
      entry.target = ref(kind >= ALB_STD_UNIQUE ? add_pointer(first) : first);
    }
    return entry;
  }

  static consteval bool has_implicit_destructor(info type) {
    if (is_standard(type)) return standard_kind(type) == ALB_STD_TUPLE;
    return std::ranges::none_of(members_of(type, everything), [](info member) {
      return is_special_member_function(member) && !is_default_constructor(member) && is_user_provided(member);
    });
  }

  static consteval bool holds_pointer(info written) {
    info type = remove_all_extents(dealias(written));
    if (is_reference_type(type)) return true;
    if (is_pointer_type(type)) return !is_function_type(remove_pointer(type));
    if (!is_class_type(type) && !is_union_type(type)) return false;
    for (info part : subobjects_of(type, everything))
      if (holds_pointer(type_of(part))) return true;
    return false;
  }

  /* Albedo copies a standard container element by element. */
  consteval void add_class(info type, alb_type_ref place) {
    bool copies = !is_list(standard_kind(type)) && can_copy(type);
    alb_class_desc entry = value_of<alb_class_desc>(^^class_v, {type, std::meta::reflect_constant(copies)});
    entry.type = place;
    if (has_implicit_destructor(type)) entry.flags |= ALB_CLASS_IMPLICIT_DESTROY;
    if (holds_pointer(type)) entry.flags |= ALB_CLASS_HOLDS_POINTER;
    std::vector<alb_base_desc> bases;
    for (info base : is_standard(type) ? std::vector<info>() : bases_of(type, in_public))
      if (!is_standard(type_of(base)) && problem_of(type_of(base)).empty())
        bases.push_back({value_of<void *(*)(void *, bool)>(^^cast_v, {type, type_of(base)}), ref(type_of(base)), is_virtual(base)});
    entry.bases = lasting(bases);
    entry.base_count = static_cast<uint16_t>(bases.size());
    if (is_standard(type)) entry.standard = lasting(std::vector{standard_entry(type)});
    classes.push_back({type, entry});
  }

  consteval bool is_on_heap(info type) const {
    return std::ranges::any_of(on_heap, [=](info deleted) { return deleted == type || is_base_of_type(deleted, type); });
  }
};

} // namespace
} // namespace alb_cxx

#endif
