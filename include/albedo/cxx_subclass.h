/* Support for the subclasses that `albedo gen` writes. Only generated code may include this header,
   and nothing in it is a promise. */
#ifndef ALBEDO_CXX_SUBCLASS_H
#define ALBEDO_CXX_SUBCLASS_H

#include <stdarg.h>

#include "cxx_internal.h"

namespace alb_cxx {
namespace {

/* It is a member, so it tells Albedo of the object's end before the base's destructor runs. */
struct overrider : alb_overrider {
  overrider() : alb_overrider() {}
  overrider(const overrider &) = delete;
  ~overrider() {
    if (call) call(this, ALB_SLOT_DESTRUCTOR, nullptr, nullptr);
  }
};

/* Runs the script's method, if it has one. There is a letter for each argument that follows: `v`
   for the address of a value, and `r` for that of a reference's object. Albedo knows `this`
   already. One function serves every override, so that each is only a call. */
inline bool ask(const overrider &asked, uint32_t slot, void *result, const char *letters, ...) {
  if (!asked.call) return false;
  void *objects[65], *args[65];
  objects[0] = nullptr;
  args[0] = objects;
  va_list given;
  va_start(given, letters);
  for (int i = 1; *letters; i++, letters++) {
    objects[i] = va_arg(given, void *);
    args[i] = *letters == 'r' ? &objects[i] : objects[i];
  }
  va_end(given);
  return asked.call(const_cast<overrider *>(&asked), slot, result, args);
}

template <class T> T &&moved(T &object) { return static_cast<T &&>(object); }

/* Albedo constructs a result here. */
template <class T> union room {
  T value;
  room() {}
  ~room() {}
  T take() {
    struct ender {
      T &ended;
      ~ender() { ended.~T(); }
    } end = {value};
    return static_cast<T &&>(end.ended);
  }
};

/* What a pure virtual method gives when the script's has failed. */
template <class T, typename std::enable_if<__is_constructible(T), int>::type = 0> T fallback() {
  return T();
}

template <class T, typename std::enable_if<!__is_constructible(T), int>::type = 0> T fallback() {
  static_assert(__is_trivially_copyable(T), "a pure virtual method's result has no default value");
  room<T> zeros;
  __builtin_memset(static_cast<void *>(&zeros), 0, sizeof zeros);
  return zeros.value;
}

template <class T> T &spare() {
  static T object(fallback<T>());
  return object;
}

/* The members of alb_subclass_desc. */
template <class T, class Base> ALB_CXX_PLAIN_ alb_overrider *overrider_of(void *object) {
  return &static_cast<T *>(static_cast<Base *>(object))->alb_script;
}

template <class T, class Base> ALB_CXX_PLAIN_ void release_derived(void *object) {
  delete static_cast<T *>(static_cast<Base *>(object));
}

} // namespace
} // namespace alb_cxx

#endif
