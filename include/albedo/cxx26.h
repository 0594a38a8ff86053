/* Describes C++ to the registry with C++26's reflection, and no generator; see docs/cpp26.md.

     ALB_REFLECT(engine, ^^phys);    defines `engine_reflect`, for alb_register

   It needs GCC 16, with -std=c++26 -freflection. */
#ifndef ALBEDO_CXX26_H
#define ALBEDO_CXX26_H

#ifndef __cpp_impl_reflection
#error "<albedo/cxx26.h> needs C++26's reflection: use GCC 16 with -std=c++26 -freflection"
#else

/* These would warn of the user's classes, or of tables in which zero means default. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#include "cxx26_members.h"
#pragma GCC diagnostic pop

/* clang-format off */

/* The annotations, as in `[[=alb::range(0, 100)]] float hull;`. Each means what it does in ALB(...). */
namespace alb {

inline constexpr word skip = plain(word::skip), hidden = plain(ALB_WORD_HIDDEN),
                      readonly = plain(ALB_WORD_READONLY), finite = plain(ALB_WORD_FINITE),
                      transient = plain(ALB_WORD_TRANSIENT), flags = plain(ALB_WORD_FLAGS),
                      out = plain(ALB_WORD_OUT), inout = plain(ALB_WORD_INOUT),
                      nullable = plain(ALB_WORD_NULLABLE), destroys = plain(ALB_WORD_DESTROYS),
                      clears = plain(ALB_WORD_CLEARS), retained = plain(ALB_WORD_RETAINED),
                      owned = plain(ALB_WORD_OWNED), unowned = plain(ALB_WORD_UNOWNED);

consteval word name(std::string_view text) { return with_text(word::name, text); }
consteval word was(std::string_view text) { return with_text(ALB_WORD_WAS, text); }
consteval word label(std::string_view text) { return with_text(ALB_WORD_LABEL, text); }
consteval word len(std::string_view name) { return with_text(ALB_WORD_LEN, name); }
consteval word tag(std::string_view field) { return with_text(ALB_WORD_TAG, field); }
consteval word borrowed(std::string_view parameter) {
  return with_text(ALB_WORD_BORROWED, parameter == "this" ? "self" : parameter);
}

consteval word len(int count) { return with_numbers(ALB_WORD_LEN, count, 0); }
consteval word version(int number) { return with_numbers(ALB_WORD_VERSION, number, 0); }
consteval word when(auto value) { return with_numbers(ALB_WORD_WHEN, value, 0); }
consteval word range(auto low, auto high) { return with_numbers(ALB_WORD_RANGE, low, high); }

} // namespace alb

/* Use it at file scope. Each argument after the name reflects a namespace, a class, an enum, a
   function or a variable. */
#define ALB_REFLECT(NAME, ...)                                                                     \
  static constexpr alb_cxx::tables alb_tables_##NAME = alb_cxx::reflect({__VA_ARGS__});            \
  extern "C" const alb_module_desc NAME##_reflect = {                                              \
      .version = ALB_DESCRIPTOR_VERSION,                                                           \
      .flags = ALB_MODULE_LASTING | ALB_MODULE_CHAR_,                                              \
      .name = #NAME,                                                                               \
      .types = alb_tables_##NAME.types,                                                            \
      .type_count = alb_tables_##NAME.type_count,                                                  \
      .functions = alb_cxx::function_table<alb_tables_##NAME>::entries,                            \
      .function_count = alb_tables_##NAME.function_count,                                          \
      .spelled_functions = nullptr,                                                                \
      .spelled_function_count = 0,                                                                 \
      .variables = alb_tables_##NAME.variables,                                                    \
      .variable_count = alb_tables_##NAME.variable_count,                                          \
      .parts = nullptr,                                                                            \
      .part_count = 0,                                                                             \
      .skipped = alb_tables_##NAME.skipped,                                                        \
      .cxx = &alb_tables_##NAME.cxx,                                                               \
      .library = nullptr,                                                                          \
      .build_id = nullptr,                                                                         \
      .packed = nullptr}

#endif
#endif
