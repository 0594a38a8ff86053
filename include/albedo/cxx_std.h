/* Fills the tables of <albedo/descriptor_std.h> for the types of the standard library. Only
   generated code may include this header, and nothing in it is a promise.

   Each template takes the whole type, so this includes none of the headers that define those. */
#ifndef ALBEDO_CXX_STD_H
#define ALBEDO_CXX_STD_H

#include <stdlib.h>
#include <string.h>
#include <utility>

#include "cxx_internal.h"
#include "descriptor_std.h"

/* In these tables zero means default, and a thunk need not use its arguments. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace alb_cxx {
namespace {

template <class T> T &as(const void *at) { return *static_cast<T *>(const_cast<void *>(at)); }

template <class T> void *untyped(T &object) {
  return const_cast<void *>(static_cast<const volatile void *>(__builtin_addressof(object)));
}

/* Gives `Code::thunk`, which is compiled only if it is wanted. */
template <class Code, bool is_wanted> struct thunk_if : none {};
template <class Code> struct thunk_if<Code, true> : Code {};

template <class C> size_t count_of(void *at, size_t) { return as<C>(at).size(); }
template <class C> void *element_of(void *at, size_t, size_t index) {
  return untyped(as<C>(at)[index]);
}

template <class T, bool is_allowed>
using can_move = std::integral_constant<bool, is_allowed &&__is_constructible(T, T &&)>;

/* Each template below has a `code`. Its last argument is false if a part of that did not compile.
 */
#define ALB_CXX_CODE_(...) \
  static constexpr alb_std_code make() { return {__VA_ARGS__}; }

template <class Template> struct code { static const alb_std_code table; };
template <class Template> const alb_std_code code<Template>::table = Template::make();

/* Only the part that reads, for a type whose other code needs a symbol that nothing defines. */
template <class Template> struct reading {
  ALB_CXX_CODE_(Template::make().kind, 0, Template::make().container)
};

/* ---- Strings and views ---- */

template <class S, alb_std_kind kind, bool> struct text {
  static ALB_CXX_THUNK_(put) {
    fill(as<S>(alb_result), static_cast<const char *>(alb_args[0]), as<size_t>(alb_args[1]),
         std::integral_constant<bool, kind == ALB_STD_STRING>());
  }
  static void fill(S &string, const char *bytes, size_t length, std::true_type) {
    string.assign(bytes, length);
  }
  static void fill(S &view, const char *bytes, size_t length, std::false_type) {
    view = S(bytes, length);
  }
  ALB_CXX_CODE_(kind, 0, {count_of<S>, element_of<S>}, put)
};

template <class S, bool all> using string = text<S, ALB_STD_STRING, all>;
template <class S, bool all> using string_view = text<S, ALB_STD_TEXT_VIEW, all>;

template <class S, bool> struct span {
  static ALB_CXX_THUNK_(put) {
    as<S>(alb_result) = S(static_cast<typename S::pointer>(alb_args[0]), as<size_t>(alb_args[1]));
  }
  ALB_CXX_CODE_(ALB_STD_SPAN, 0, {count_of<S>, element_of<S>}, put)
};

/* ---- Containers ---- */

template <class C, bool> struct array {
  ALB_CXX_CODE_(ALB_STD_ARRAY, 0, {count_of<C>, element_of<C>})
};

template <class C, bool all> struct sequence {
  typedef typename C::value_type T;
  struct put {
    static ALB_CXX_THUNK_(thunk) {
      T *first = static_cast<T *>(alb_args[0]);
      for (size_t i = 0; i < as<size_t>(alb_args[1]); i++)
        as<C>(alb_result).emplace_back(std::move(first[i]));
    }
  };
  static void erase(void *at, const void *, size_t count) {
    while (count--) as<C>(at).pop_back();
  }
  ALB_CXX_CODE_(ALB_STD_SEQUENCE, 0, {count_of<C>, element_of<C>},
                thunk_if<put, can_move<T, all>::value>::thunk, erase)
};

template <class C, bool all> struct optional {
  typedef typename std::remove_const<typename C::value_type>::type T;
  static size_t count(void *at, size_t) { return as<C>(at).has_value(); }
  static void *get(void *at, size_t, size_t) { return untyped(*as<C>(at)); }
  struct put {
    static ALB_CXX_THUNK_(thunk) { as<C>(alb_result).emplace(std::move(as<T>(alb_args[0]))); }
  };
  static void erase(void *at, const void *, size_t count) {
    if (count) as<C>(at).reset();
  }
  ALB_CXX_CODE_(ALB_STD_OPTIONAL, 0, {count, get}, thunk_if<put, can_move<T, all>::value>::thunk,
                erase)
};

/* How a map's key is passed, and how one is remembered with no allocation. */
template <class K, bool = __is_class(K)> struct map_key {
  K last;
  static K from(const void *key) {
    K value;
    memcpy(&value, key, sizeof value);
    return value;
  }
  const void *show(const K &key) { return &key; }
  bool remember(const K &key) { return last = key, true; }
  K recall() const { return last; }
};

template <class K> struct map_key<K, true> {
  const char *shown;
  size_t length;
  char last[256];
  static K from(const void *key) { return K(as<const char *>(key)); }
  const void *show(const K &key) { return &(shown = key.c_str()); }
  bool remember(const K &key) {
    length = key.size();
    return length <= sizeof last && memcpy(last, key.data(), length);
  }
  K recall() const { return K(last, length); }
};

#ifdef __cpp_exceptions
#define ALB_CXX_OR_ELSE_(statement, otherwise) \
  try {                                        \
    statement;                                 \
  } catch (const std::exception &) {           \
    otherwise;                                 \
  }
#else
#define ALB_CXX_OR_ELSE_(statement, otherwise) statement;
#endif

template <class C, bool all> struct map {
  typedef typename C::mapped_type T;
  typedef typename C::iterator iterator;
  typedef map_key<typename C::key_type> key_rules;

  /* Albedo asks for entries by index, in order. The last one is found again by its key, since the
     map may have changed and an iterator would then dangle. */
  struct position {
    const C *map;
    size_t index, size;
    key_rules key;
  };
  static position &last() {
    static thread_local position known;
    return known;
  }
  static iterator resume(C &entries, size_t index) {
    position &known = last();
    iterator at = entries.end();
    if (!index || known.map != &entries || known.size != entries.size() || known.index > index)
      return at;
    ALB_CXX_OR_ELSE_(at = entries.find(known.key.recall()), (void)0)
    for (size_t i = known.index; i < index && at != entries.end(); i++) ++at;
    return at;
  }
  static iterator entry(C &entries, size_t index) {
    iterator at = resume(entries, index);
    if (at == entries.end()) {
      at = entries.begin();
      for (size_t i = 0; i < index; i++) ++at;
    }
    position &known = last();
    known.map = known.key.remember(at->first) ? &entries : nullptr;
    known.index = index;
    known.size = entries.size();
    return at;
  }

  static void *get(void *at, size_t, size_t index) {
    return untyped(entry(as<C>(at), index)->second);
  }
  static const void *key(void *at, size_t, size_t index) {
    return last().key.show(entry(as<C>(at), index)->first);
  }
  static void *find(void *at, size_t, const void *key) {
    iterator found = as<C>(at).end();
    ALB_CXX_OR_ELSE_(found = as<C>(at).find(key_rules::from(key)), (void)0)
    return found == as<C>(at).end() ? nullptr : untyped(found->second);
  }
  struct put {
    static ALB_CXX_THUNK_(thunk) {
      last().map = nullptr;
      as<C>(alb_result).emplace(key_rules::from(alb_args[2]), std::move(as<T>(alb_args[0])));
    }
  };
  static void erase(void *at, const void *key, size_t) {
    last().map = nullptr;
    ALB_CXX_OR_ELSE_(as<C>(at).erase(key_rules::from(key)), (void)0)
  }
  ALB_CXX_CODE_(ALB_STD_MAP, 0, {count_of<C>, get, nullptr, key, find},
                thunk_if<put, can_move<T, all>::value>::thunk, erase)
};

/* ---- Pairs and tuples ---- */

/* Finding a member only adds to the address, so the bytes need hold no tuple. */
template <class T, size_t count> struct member_offsets {
  static size_t at(char *bytes, size_t index) {
    using std::get;
    if (index != count - 1) return member_offsets<T, count - 1>::at(bytes, index);
    return static_cast<size_t>(static_cast<char *>(untyped(get<count - 1>(as<T>(bytes)))) - bytes);
  }
};
template <class T> struct member_offsets<T, 0> {
  static size_t at(char *, size_t) { return 0; }
};

template <class T, bool> struct tuple {
  static size_t offset(size_t index) {
    alignas(T) static char bytes[sizeof(T)];
    return member_offsets<T, std::tuple_size<T>::value>::at(bytes, index);
  }
  ALB_CXX_CODE_(ALB_STD_TUPLE, 0, {}, nullptr, nullptr, offset)
};

/* ---- Smart pointers ---- */

template <class T, bool deletes> struct deleting { static constexpr uint8_t flags = 0; };
template <class T> struct deleting<T, true> {
  static constexpr uint8_t flags =
      ALB_STD_DELETES | (__has_virtual_destructor(T) ? ALB_STD_DELETES_DERIVED : 0);
};

template <class P, bool deletes> struct unique {
  static_assert(sizeof(P) == sizeof(void *), "its deleter has a state");
  typedef typename P::element_type T;
  static ALB_CXX_THUNK_(adopt) { ::new (alb_result) P(static_cast<T *>(alb_args[0])); }
  static void release(void *at) { as<P>(at).release(); }
  ALB_CXX_CODE_(ALB_STD_UNIQUE, deleting<T, deletes>::flags, {}, nullptr, nullptr, nullptr, adopt,
                release)
};

template <class P, bool> struct shared;
template <template <class> class Pointer, class T, bool deletes>
struct shared<Pointer<T>, deletes> {
  typedef Pointer<T> P;
  typedef Pointer<const void> Keeper;
  static_assert(sizeof(Keeper) <= sizeof(alb_std_keeper), "it is too large");

  static size_t count(void *at, size_t) { return static_cast<size_t>(as<P>(at).use_count()); }
  /* A pointer that owns nothing can be given any address, which is then looked for in its bytes. */
  static size_t offset(size_t) {
    static max_align_t mark;
    T *address = reinterpret_cast<T *>(&mark);
    P probe(Keeper(), address);
    size_t found = 0;
    while (memcmp(reinterpret_cast<char *>(&probe) + found, &address, sizeof address))
      found += sizeof address;
    return found;
  }
  static void own(void *at, T *object, std::true_type) { ::new (at) P(object); }
  static void own(void *at, T *, std::false_type) { ::new (at) P(); }
  static ALB_CXX_THUNK_(adopt) {
    T *object = static_cast<T *>(alb_args[0]);
    if (!alb_args[1]) return own(alb_result, object, std::integral_constant<bool, deletes>());
    ::new (alb_result) P(as<Keeper>(alb_args[1]), object);
    as<Keeper>(alb_args[1]).~Keeper();
  }
  static void keep(const void *at, alb_std_keeper *keeper) { ::new (keeper) Keeper(as<P>(at)); }
  ALB_CXX_CODE_(ALB_STD_SHARED, deleting<T, deletes>::flags, {count}, nullptr, nullptr, offset,
                adopt, nullptr, keep)
};

template <class P, class T, bool> struct counted {
  static_assert(sizeof(P) == sizeof(T *), "a counted pointer must hold only its pointer");
  static ALB_CXX_THUNK_(adopt) { ::new (alb_result) P(static_cast<T *>(alb_args[0])); }
  ALB_CXX_CODE_(ALB_STD_COUNTED, deleting<T, true>::flags, {}, nullptr, nullptr, nullptr, adopt)
};

/* A script's constructor holds one count, with a pointer that is never destroyed until the end. */
template <class P, class T> T *add_count(T *object) {
  alignas(P) char bytes[sizeof(P)];
  ::new (static_cast<void *>(bytes)) P(object);
  return object;
}

template <class P, class Held, class T> void drop_count(void *object) {
  Held *held = static_cast<T *>(object);
  P pointer;
  memcpy(static_cast<void *>(&pointer), &held, sizeof held);
}

/* ---- What `new` makes for them ---- */

template <class T, class = void> struct create : none {};
template <class T> struct create<T, decltype(void(new T()))> {
  static ALB_CXX_THUNK_(thunk) { as<T *>(alb_result) = new T(); }
};

template <class T, class = void> struct create_moved : none {};
template <class T> struct create_moved<T, decltype(void(new T(std::declval<T>())))> {
  static ALB_CXX_THUNK_(thunk) { as<T *>(alb_result) = new T(std::move(as<T>(alb_args[0]))); }
};

template <class T, class = void> struct deleter { static constexpr void (*run)(void *) = nullptr; };
template <class T> struct deleter<T, decltype(delete std::declval<T *>())> {
  static void run(void *object) { delete static_cast<T *>(object); }
};

/* ---- Functions ---- */

/* How a value lies for a thunk: see descriptor.h. */
template <class A, class Plain = typename std::decay<A>::type,
          bool = std::is_reference<A>::value &&
                 !(std::is_scalar<typename std::remove_reference<A>::type>::value &&
                   (std::is_rvalue_reference<A>::value ||
                    std::is_const<typename std::remove_reference<A>::type>::value))>
struct slot {
  typedef Plain type;
  void *address;
  explicit slot(typename std::remove_reference<A>::type &value) : address(untyped(value)) {}
  void *get() { return address; }
  static typename std::conditional<__is_constructible(Plain, Plain &) && __is_class(Plain), Plain &,
                                   Plain &&>::type
  read(void *at) {
    return static_cast<decltype(read(at))>(as<Plain>(at));
  }
};

template <class A, class Plain> struct slot<A, Plain, true> {
  void *address;
  explicit slot(typename std::remove_reference<A>::type &value) : address(untyped(value)) {}
  void *get() { return &address; }
  static A read(void *at) {
    return static_cast<A>(*as<typename std::remove_reference<A>::type *>(at));
  }
};

template <size_t...> struct indices {};
template <size_t count, size_t... later>
struct count_up : count_up<count - 1, count - 1, later...> {};
template <size_t... all> struct count_up<0, all...> { typedef indices<all...> type; };

/* C++ may drop its last copy on any thread, and after Albedo has gone. */
struct callee_user {
  alb_std_callee *target;
  explicit callee_user(alb_std_callee *used) : target(used) {
    __atomic_add_fetch(&target->users, 1, __ATOMIC_RELAXED);
  }
  callee_user(const callee_user &other) : callee_user(other.target) {}
  callee_user &operator=(const callee_user &) = delete;
  ~callee_user() {
    if (!__atomic_sub_fetch(&target->users, 1, __ATOMIC_ACQ_REL)) target->release(target);
  }
};

/* If the script fails, C++ gets a value that is constructed by default. */
template <class R> struct returning {
  typedef typename std::remove_const<R>::type T;
  struct room {
    alignas(T) char bytes[sizeof(T)];
    bool is_filled;
    ~room() {
      if (is_filled) as<T>(bytes).~T();
    }
  };
  static T from(alb_std_callee *target, void *const *args) {
    room result = {};
    result.is_filled = target->call && target->call(target, result.bytes, args);
    if (result.is_filled) return std::move(as<T>(result.bytes));
    return T();
  }
  template <class Call> static void store(void *result, Call call) { ::new (result) T(call()); }
};

template <> struct returning<void> {
  static void from(alb_std_callee *target, void *const *args) {
    char unused[1];
    if (target->call) target->call(target, unused, args);
  }
  template <class Call> static void store(void *, Call call) { call(); }
};

template <class F, bool> struct function;
template <template <class> class Function, class R, class... A, bool all>
struct function<Function<R(A...)>, all> {
  typedef Function<R(A...)> F;

  struct script : callee_user {
    explicit script(alb_std_callee *used) : callee_user(used) {}
    /* The script may replace the very function that is running, so this holds a count of its own.
     */
    R operator()(A... arguments) const { return run(callee_user(*this), slot<A>(arguments)...); }
    static R run(callee_user user, slot<A>... slots) {
      void *self = nullptr, *args[] = {&self, slots.get()...};
      return returning<R>::from(user.target, args);
    }
  };

  static size_t count(void *at, size_t) { return static_cast<bool>(as<F>(at)); }
  static void *get(void *at, size_t, size_t) {
#ifdef __cpp_rtti
    if (script *own = as<F>(at).template target<script>()) return own->target;
#endif
    return (void)at, nullptr;
  }
  template <size_t... index> static void call(void *result, void *const *args, indices<index...>) {
    returning<R>::store(result,
                        [args] { return (*as<F *>(args[0]))(slot<A>::read(args[index + 1])...); });
  }
  static ALB_CXX_THUNK_(invoke) {
    call(alb_result, alb_args, typename count_up<sizeof...(A)>::type());
  }
  static ALB_CXX_THUNK_(bind) {
    alb_std_callee *callee = static_cast<alb_std_callee *>(calloc(1, sizeof *callee));
    if (!callee) return;
    callee->release = free;
    script made(callee);
    ::new (alb_result) F(made);
    callee->users++;
    as<alb_std_callee *>(alb_args[0]) = callee;
  }
  ALB_CXX_CODE_(ALB_STD_FUNCTION, 0, {count, get}, nullptr, nullptr, nullptr, nullptr, nullptr,
                nullptr, invoke, bind)
};

} // namespace
} // namespace alb_cxx

#pragma GCC diagnostic pop

#endif
