/* Support for the C++ that `albedo gen` writes. Only generated code may include this header, and
   nothing in it is a promise. */
#ifndef ALBEDO_CXX_INTERNAL_H
#define ALBEDO_CXX_INTERNAL_H

#include <new>
#include <type_traits>

#include "descriptor.h"

#ifdef __cpp_exceptions
#include <cxxabi.h>
#include <exception>
#include <stdlib.h>
#include <string.h>
#include <typeinfo>
#endif

#define ALB_CXX_THUNK_(name) void name(alb_address, void *alb_result, void *const *alb_args)

/* A thunk that several functions share. */
#define ALB_CXX_SHARED_THUNK_(name) \
  void name(alb_address alb_call, void *alb_result, void *const *alb_args)
#define ALB_CXX_BRANCH_ reinterpret_cast<const alb_guarded *>(alb_call)->branch

/* These mark functions that only pass their arguments on, which gcc then compiles in a fraction of
   the time. It inlines only what is cheap to run into them, so all other code keeps the user's
   level. Before gcc 12, the attribute would also reset the user's other flags.

   ALB_CXX_FORWARDS_  is for what is often called. Without `expensive-optimizations`, gcc would
                      round a * b + c otherwise than in the user's own code. The passes that it
                      turns off find nothing in such functions.
   ALB_CXX_PLAIN_     is for what is rarely called.
   ALB_CXX_SMALL_     is for what is rarely called, and may call an `always_inline` function. The
                      intrinsics in such a function may not compile without optimisation. */
#if __GNUC__ >= 12 && !defined __clang__ && defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__
#define ALB_CXX_FORWARDS_                                                                \
  __attribute__((__optimize__("O1", "optimize-sibling-calls", "expensive-optimizations", \
                              "no-tree-pta", "no-tree-dominator-opts", "no-thread-jumps")))
#define ALB_CXX_PLAIN_ __attribute__((__optimize__("O0")))
#else
#define ALB_CXX_FORWARDS_
#define ALB_CXX_PLAIN_ __attribute__((__cold__))
#endif
#define ALB_CXX_SMALL_ ALB_CXX_FORWARDS_ __attribute__((__cold__))

/* gcc would not inline a helper into a function of those kinds. */
#define ALB_CXX_INLINE_ __attribute__((__always_inline__)) inline

/* The inner namespace keeps each module's copies out of its exported symbols. */
namespace alb_cxx {
namespace {

template <class A, class B>
using alike = std::is_same<const volatile typename std::remove_reference<A>::type,
                           const volatile typename std::remove_reference<B>::type>;

template <class T, bool = __is_enum(T)> struct is_signed : std::is_signed<T> {};
template <class T> struct is_signed<T, true> : std::is_signed<__underlying_type(T)> {};

/* An argument by value is copied if it can be, and is otherwise moved. */
template <class T>
using passed = typename std::conditional<__is_constructible(T, T &), T &, T &&>::type;

template <class T> typename std::remove_reference<T>::type *address(T &&object) {
  return __builtin_addressof(object);
}

/* It converts to any pointer, as `void *` does in C. */
struct any_pointer {
  void *pointer;
  template <class T> operator T *() const { return static_cast<T *>(pointer); }
};

template <class T> void release(void *object) { delete static_cast<T *>(object); }

/* ---- The members of alb_class_desc ---- */

template <class T>
using has_plain_copy = std::integral_constant<bool, __is_trivially_copyable(T) &&
                                                        __is_trivially_constructible(T, const T &)>;

/* The standard traits about destructors take libstdc++ a millisecond for each class. */
template <class T> T &any_object();
template <class T, class = void> struct can_destroy : std::false_type {};
template <class T> struct can_destroy<T, decltype(any_object<T>().~T())> : std::true_type {};
#ifdef __clang__
#define ALB_CXX_TRIVIAL_DESTROY_(T) __is_trivially_destructible(T)
#else
#define ALB_CXX_TRIVIAL_DESTROY_(T) (can_destroy<T>::value && __has_trivial_destructor(T))
#endif

template <class T> constexpr uint16_t flags() {
  return (__is_trivially_constructible(T) ? ALB_CLASS_TRIVIAL_CONSTRUCT : 0) |
         (ALB_CXX_TRIVIAL_DESTROY_(T) ? ALB_CLASS_TRIVIAL_DESTROY : 0) |
         (has_plain_copy<T>::value ? ALB_CLASS_TRIVIAL_COPY : 0) |
#ifdef __cpp_rtti
         (__is_polymorphic(T) ? ALB_CLASS_DYNAMIC : 0) |
#endif
         (__is_abstract(T) ? ALB_CLASS_ABSTRACT : 0);
}

struct none {
  static constexpr alb_thunk thunk = nullptr;
};

/* Defines a template whose `thunk` runs the statement, or is null unless the condition holds. */
#define ALB_CXX_OPERATION_(name, condition, statement)                             \
  template <class T, bool = (condition)> struct name : none {};                    \
  template <class T> struct name<T, true> {                                        \
    ALB_CXX_FORWARDS_ __attribute__((__noinline__)) static ALB_CXX_THUNK_(thunk) { \
      (void)alb_args;                                                              \
      statement;                                                                   \
    }                                                                              \
  }

ALB_CXX_OPERATION_(construct, __is_constructible(T) && !__is_trivially_constructible(T),
                   ::new (alb_result) T());
ALB_CXX_OPERATION_(destroy,
                   !__is_abstract(T) && can_destroy<T>::value && !ALB_CXX_TRIVIAL_DESTROY_(T),
                   static_cast<T *>(alb_result)->~T());
ALB_CXX_OPERATION_(copy, __is_constructible(T, const T &) && !has_plain_copy<T>::value,
                   ::new (alb_result) T(*static_cast<const T *>(alb_args[0])));
ALB_CXX_OPERATION_(move, __is_constructible(T, T &&) && !has_plain_copy<T>::value,
                   ::new (alb_result) T(static_cast<T &&>(*static_cast<T *>(alb_args[0]))));
ALB_CXX_OPERATION_(assign,
                   !__is_abstract(T) && __is_assignable(T &, const T &) &&
                       !has_plain_copy<T>::value,
                   *static_cast<T *>(alb_result) = *static_cast<const T *>(alb_args[0]));

/* A script's call of the copy constructor shares the code of `copy`, if the class has that. */
template <class T> ALB_CXX_INLINE_ void copy_to(void *result, void *const *source, const none *) {
  ::new (result) T(*static_cast<const T *>(*source));
}

template <class T> ALB_CXX_INLINE_ void copy_to(void *result, void *const *source, const void *) {
  copy<T>::thunk(nullptr, result, source);
}

template <class T, class Base> ALB_CXX_INLINE_ void *cast_down(Base *, std::false_type) {
  return nullptr;
}

#ifdef __cpp_rtti
template <class T, class Base> ALB_CXX_INLINE_ void *cast_down(Base *object, std::true_type) {
  return dynamic_cast<T *>(object);
}
#else
template <class T, class Base> ALB_CXX_INLINE_ void *cast_down(Base *, std::true_type) {
  return nullptr;
}
#endif

template <class T, class Base> ALB_CXX_FORWARDS_ void *cast(void *object, bool down) {
  if (down) return cast_down<T>(static_cast<Base *>(object), std::is_polymorphic<Base>());
  return static_cast<Base *>(static_cast<T *>(object));
}

/* ---- The guard ---- */

#ifdef __cpp_exceptions
/* A Lua that was compiled as C++ throws its errors, and those must go on to its own handler. So
   must what is not of C++, such as the end of a thread. */
inline void report_exception(alb_guarded *call, const char *what) {
  const std::type_info *type =
      what || std::current_exception() ? abi::__cxa_current_exception_type() : nullptr;
  if (!type || strstr(type->name(), "lua_longjmp")) throw;
  char *name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
  call->caught(call, name ? name : type->name(), what);
  free(name);
}

inline void guard(alb_address guarded, void *result, void *const *args) {
  alb_guarded *call = reinterpret_cast<alb_guarded *>(guarded);
  try {
    call->thunk(guarded, result, args);
  } catch (const std::exception &exception) {
    report_exception(call, exception.what());
  } catch (const char *text) {
    report_exception(call, text);
  } catch (...) {
    report_exception(call, nullptr);
  }
}
#else
constexpr alb_thunk guard = nullptr;
#endif

} // namespace
} // namespace alb_cxx

#endif
