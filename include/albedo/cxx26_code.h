/* The code that a reflected module's tables point to. Each piece is a variable template, so that
   the functions which fill the tables can ask for it by a reflection. See cxx26_words.h. */
#ifndef ALBEDO_CXX26_CODE_H
#define ALBEDO_CXX26_CODE_H

#include "cxx26_words.h"
#include "cxx_std.h"

/* clang-format off */

namespace alb_cxx {
namespace {

constexpr auto everything = std::meta::access_context::unchecked();

consteval bool is_standard(info type) {
  if (!is_class_type(type)) return false;
  info scope = parent_of(type);
  while (scope != ^^:: && scope != ^^::std) scope = parent_of(scope);
  return scope != ^^::;
}

/* The kind of a standard type that Albedo knows, or 0. Its name tells, so no header is needed. */
consteval int standard_kind(info type) {
  constexpr std::pair<std::string_view, alb_std_kind> kinds[] = {
      {"basic_string", ALB_STD_STRING}, {"basic_string_view", ALB_STD_TEXT_VIEW},
      {"vector", ALB_STD_SEQUENCE},     {"deque", ALB_STD_SEQUENCE},
      {"array", ALB_STD_ARRAY},         {"span", ALB_STD_SPAN},
      {"map", ALB_STD_MAP},             {"unordered_map", ALB_STD_MAP},
      {"optional", ALB_STD_OPTIONAL},   {"pair", ALB_STD_TUPLE},
      {"tuple", ALB_STD_TUPLE},         {"unique_ptr", ALB_STD_UNIQUE},
      {"shared_ptr", ALB_STD_SHARED},   {"function", ALB_STD_FUNCTION}};
  if (!is_standard(type) || !has_template_arguments(type)) return 0;
  for (auto [name, kind] : kinds)
    if (identifier_of(template_of(type)) == name) return kind;
  return 0;
}

consteval bool is_list(int kind) { return kind >= ALB_STD_SEQUENCE && kind <= ALB_STD_OPTIONAL; }

/* A std::vector claims to be copyable whatever it holds, and so does a class that holds one. */
consteval bool can_copy(info type, std::vector<info> outer = {}) {
  type = dealias(remove_cv(remove_all_extents(type)));
  if (!is_class_type(type) || !is_complete_type(type) || std::ranges::contains(outer, type))
    return true;
  if (!is_copy_constructible_type(type)) return false;
  outer.push_back(type);
  if (is_standard(type)) {
    if (!has_template_arguments(type) || standard_kind(type) >= ALB_STD_UNIQUE) return true;
    for (info argument : template_arguments_of(type))
      if (is_type(argument) && !is_empty_type(argument) && !can_copy(argument, outer)) return false;
    return true;
  }
  for (info member : members_of(type, everything))
    if (is_copy_constructor(member) && is_user_provided(member)) return true;
  for (info part : subobjects_of(type, everything))
    if (!can_copy(type_of(part), outer)) return false;
  return true;
}

/* ---- Calls ---- */

/* Albedo made an argument of a standard type for the call, so it is moved. */
template <class A> decltype(auto) argument(void *at) {
  constexpr info type = dealias(^^A);
  if constexpr (std::is_class_v<A> && (!can_copy(type) || (standard_kind(type) && standard_kind(type) != ALB_STD_TUPLE)))
    return std::move(as<std::remove_cv_t<A>>(at));
  else
    return slot<A>::read(at);
}

template <class R> void store(void *result, auto call) {
  using Plain = std::remove_cvref_t<R>;
  if constexpr (std::is_void_v<R>)
    call();
  else if constexpr (std::is_reference_v<R> && !(std::is_scalar_v<Plain> && std::is_const_v<std::remove_reference_t<R>>))
    as<std::remove_reference_t<R> *>(result) = address(call());
  else
    ::new (result) Plain(call());
}

template <info function, size_t index>
using parameter_type = [:type_of(parameters_of(function)[index]):];

template <info function, bool is_on_heap, size_t... index>
void call_with(void *result, void *const *self, std::index_sequence<index...>) {
  if constexpr (is_constructor(function)) {
    using T = [:parent_of(function):];
    if constexpr (is_on_heap)
      as<T *>(result) = new T(argument<parameter_type<function, index>>(self[index])...);
    else
      ::new (result) T(argument<parameter_type<function, index>>(self[index])...);
  } else if constexpr (is_class_member(function) && !is_static_member(function)) {
    using T = [:parent_of(function):];
    using R = [:return_type_of(function):];
    store<R>(result, [&]() -> R {
      return as<T *>(self[0])->[:function:](argument<parameter_type<function, index>>(self[index + 1])...);
    });
  } else {
    using R = [:return_type_of(function):];
    store<R>(result, [&]() -> R {
      return [:function:](argument<parameter_type<function, index>>(self[index])...);
    });
  }
}

/* It calls with the arguments before the first that was left out, from `count` on. */
template <info function, bool is_on_heap, size_t count = 0> ALB_CXX_THUNK_(call) {
  constexpr size_t total = parameters_of(function).size();
  constexpr size_t first = is_class_member(function) && !is_static_member(function) && !is_constructor(function);
  if constexpr (count == total) {
    call_with<function, is_on_heap>(alb_result, alb_args, std::make_index_sequence<count>());
  } else {
    if constexpr (has_default_argument(parameters_of(function)[count]))
      if (!alb_args[first + count])
        return call_with<function, is_on_heap>(alb_result, alb_args, std::make_index_sequence<count>());
    call<function, is_on_heap, count + 1>(nullptr, alb_result, alb_args);
  }
}

template <info function, bool is_on_heap> constexpr alb_thunk thunk_v = call<function, is_on_heap>;

/* ---- Classes ---- */

template <class T, bool copies> consteval alb_class_desc class_code() {
  alb_class_desc made = {};
  made.flags = flags<T>();
  made.construct = construct<T>::thunk;
  made.destroy = destroy<T>::thunk;
  if constexpr (copies) made.copy = copy<T>::thunk, made.assign = assign<T>::thunk;
  /* A class with a destructor of its own is moved by its copy constructor. */
  if constexpr (copies || is_standard(^^T) || !std::is_copy_constructible_v<T> || std::is_nothrow_move_constructible_v<T>)
    made.move = move<T>::thunk;
  return made;
}

template <class T, bool copies> constexpr alb_class_desc class_v = class_code<T, copies>();
template <class T> constexpr alb_heap_desc heap_v = {create<T>::thunk, create_moved<T>::thunk, deleter<T>::run};
template <class T> constexpr void (*release_v)(void *) = deleter<T>::run;
template <class T, class Base> constexpr void *(*cast_v)(void *, bool) = cast<T, Base>;

template <size_t first, size_t width, bool is_signed> long long read_bits(const void *object) {
  unsigned long long bits = 0;
  for (size_t i = 0; i < 64 && (is_signed || i < width); i++) {
    size_t bit = first + std::min(i, width - 1);
    bits |= (static_cast<const unsigned char *>(object)[bit / 8] >> bit % 8 & 1ULL) << i;
  }
  return static_cast<long long>(bits);
}

template <size_t first, size_t width, bool is_signed>
constexpr long long (*bits_v)(const void *) = read_bits<first, width, is_signed>;

template <class T, int kind> consteval const alb_std_code *standard_code() {
  if constexpr (kind == ALB_STD_STRING) return &code<string<T, true>>::table;
  else if constexpr (kind == ALB_STD_TEXT_VIEW) return &code<string_view<T, true>>::table;
  else if constexpr (kind == ALB_STD_SEQUENCE) return &code<sequence<T, true>>::table;
  else if constexpr (kind == ALB_STD_ARRAY) return &code<array<T, true>>::table;
  else if constexpr (kind == ALB_STD_SPAN) return &code<span<T, true>>::table;
  else if constexpr (kind == ALB_STD_MAP) return &code<map<T, true>>::table;
  else if constexpr (kind == ALB_STD_OPTIONAL) return &code<optional<T, true>>::table;
  else if constexpr (kind == ALB_STD_TUPLE) return &code<tuple<T, true>>::table;
  else if constexpr (kind == ALB_STD_UNIQUE) return &code<unique<T, true>>::table;
  else if constexpr (kind == ALB_STD_SHARED) return &code<shared<T, true>>::table;
  else return &code<function<T, true>>::table;
}

template <class T, int kind> constexpr const alb_std_code *standard_v = standard_code<T, kind>();

/* ---- Values ---- */

template <info value> constexpr long long integer_v = static_cast<long long>([:value:]);
template <info value> constexpr double real_v = static_cast<double>([:value:]);
template <info variable> constexpr const volatile void *address_v = __builtin_addressof([:variable:]);
template <info value>
constexpr bool is_constant_v = requires { typename std::bool_constant<([:value:] == [:value:])>; };

} // namespace
} // namespace alb_cxx

#endif
