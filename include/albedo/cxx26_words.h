/* The annotations and names of reflected declarations. Only <albedo/cxx26.h> may include
   the headers cxx26_*.h, and nothing in them is a promise. */
#ifndef ALBEDO_CXX26_WORDS_H
#define ALBEDO_CXX26_WORDS_H

#include <algorithm>
#include <meta>
#include <string>
#include <utility>
#include <vector>

#include "descriptor.h"

/* The formatter does not know C++26. */
/* clang-format off */

namespace alb {

struct word {
  static constexpr uint8_t skip = 200, name = 201; /* These two are applied here. */
  alb_attribute_desc attribute;
};

consteval word plain(uint8_t id) {
  word made = {};
  made.attribute.word = id;
  return made;
}

consteval word with_text(uint8_t id, std::string_view text) {
  word made = plain(id);
  made.attribute.text = std::define_static_string(text);
  return made;
}

template <class T> consteval void set_number(alb_attribute_desc &attribute, int index, T number) {
  if constexpr (std::is_enum_v<T>) {
    set_number(attribute, index, std::to_underlying(number));
  } else {
    attribute.numbers[index] = static_cast<long double>(number);
    if constexpr (std::is_integral_v<T>) {
      attribute.kinds[index] = number > 0 ? ALB_NUMBER_UINT : ALB_NUMBER_INT;
      attribute.integers[index] = static_cast<int64_t>(number);
    }
  }
}

consteval word with_numbers(uint8_t id, auto first, auto second) {
  word made = plain(id);
  set_number(made.attribute, 0, first);
  set_number(made.attribute, 1, second);
  return made;
}

} // namespace alb

namespace alb_cxx {
namespace {

using std::meta::info;
using words = std::vector<alb_attribute_desc>;

consteval words all_words_of(info entity) {
  words found;
  for (info annotation : annotations_of(entity))
    if (remove_cv(type_of(annotation)) == ^^alb::word)
      found.push_back(extract<alb::word>(annotation).attribute);
  return found;
}

consteval bool has_word(const words &list, uint8_t id) {
  return std::ranges::find(list, id, &alb_attribute_desc::word) != list.end();
}

consteval bool is_skipped(info entity) { return has_word(all_words_of(entity), alb::word::skip); }

/* Those that go into the descriptor. `parameter` counts from 1. */
consteval words words_of(info entity, size_t parameter = 0) {
  words found = all_words_of(entity);
  std::erase_if(found, [](const alb_attribute_desc &each) { return each.word >= alb::word::skip; });
  for (alb_attribute_desc &each : found) each.param = static_cast<uint8_t>(parameter);
  return found;
}

consteval alb_attribute_desc implied(uint8_t id, size_t parameter) {
  alb_attribute_desc made = alb::plain(id).attribute;
  made.param = static_cast<uint8_t>(parameter);
  return made;
}

/* ---- Names ---- */

consteval std::string own_name(info entity) {
  for (const alb_attribute_desc &each : all_words_of(entity))
    if (each.word == alb::word::name) return each.text;
  if (is_operator_function(entity)) return "operator" + std::string(symbol_of(operator_of(entity)));
  if (is_conversion_function(entity))
    return "operator " + std::string(display_string_of(return_type_of(entity)));
  return has_identifier(entity) ? std::string(identifier_of(entity)) : "";
}

consteval std::string full_name(info entity);

/* "phys::", or "". A plain enum and a nameless namespace add nothing. */
consteval std::string scope_of(info entity) {
  info parent = parent_of(entity);
  if (parent == ^^::) return "";
  bool is_plain_enum = is_type(parent) && is_enum_type(parent) && !is_scoped_enum_type(parent);
  if (is_plain_enum || (is_namespace(parent) && !has_identifier(parent))) return scope_of(parent);
  return full_name(parent) + "::";
}

consteval std::string full_name(info entity) {
  if (is_type(entity) && !is_type_alias(entity) && has_template_arguments(entity))
    return std::string(display_string_of(entity));
  return scope_of(entity) + own_name(entity);
}

/* ---- Constant data ---- */

consteval const char *lasting(std::string_view text) { return std::define_static_string(text); }

template <class T> consteval const T *lasting(const std::vector<T> &list) {
  return list.empty() ? nullptr : std::define_static_array(list).data();
}

/* The value of a variable template for these arguments. */
template <class T> consteval T value_of(info variable, std::vector<info> arguments) {
  return extract<T>(substitute(variable, arguments));
}

} // namespace
} // namespace alb_cxx

#endif
