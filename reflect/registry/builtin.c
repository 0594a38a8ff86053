/* C's own types, shared by every registry and never written. */
#include <stdalign.h>

#include "reflect/base/text.h"
#include "reflect/registry/model.h"

#define SCALAR(type, its_kind, signedness)                                          \
  {                                                                                 \
    .name = #type, .doc = "", .kind = (its_kind), .size = sizeof(type), .depth = 1, \
    .align = alignof(type), .is_signed = (signedness)                               \
  }
#define SIGNED(type) SCALAR(type, ALB_KIND_INT, true)
#define UNSIGNED(type) SCALAR(type, ALB_KIND_UINT, false)
#define REAL(type) SCALAR(type, ALB_KIND_FLOAT, true)

static const alb_type builtins[] = {
    [ALB_T_VOID] = {.name = "void", .doc = "", .kind = ALB_KIND_VOID, .align = 1, .depth = 1},
    [ALB_T_BOOL] = SCALAR(bool, ALB_KIND_BOOL, false),
    [ALB_T_CHAR] = SCALAR(char, ALB_KIND_CHAR, (char)-1 < (char)1),
    [ALB_T_SCHAR] = SIGNED(signed char),
    [ALB_T_UCHAR] = UNSIGNED(unsigned char),
    [ALB_T_SHORT] = SIGNED(short),
    [ALB_T_USHORT] = UNSIGNED(unsigned short),
    [ALB_T_INT] = SIGNED(int),
    [ALB_T_UINT] = UNSIGNED(unsigned int),
    [ALB_T_LONG] = SIGNED(long),
    [ALB_T_ULONG] = UNSIGNED(unsigned long),
    [ALB_T_LLONG] = SIGNED(long long),
    [ALB_T_ULLONG] = UNSIGNED(unsigned long long),
    [ALB_T_FLOAT] = REAL(float),
    [ALB_T_DOUBLE] = REAL(double),
    [ALB_T_LDOUBLE] = REAL(long double),
    [ALB_T_INT8] = SIGNED(int8_t),
    [ALB_T_UINT8] = UNSIGNED(uint8_t),
    [ALB_T_INT16] = SIGNED(int16_t),
    [ALB_T_UINT16] = UNSIGNED(uint16_t),
    [ALB_T_INT32] = SIGNED(int32_t),
    [ALB_T_UINT32] = UNSIGNED(uint32_t),
    [ALB_T_INT64] = SIGNED(int64_t),
    [ALB_T_UINT64] = UNSIGNED(uint64_t),
    [ALB_T_SIZE] = UNSIGNED(size_t),
    [ALB_T_PTRDIFF] = SIGNED(ptrdiff_t),
    [ALB_T_INTPTR] = SIGNED(intptr_t),
    [ALB_T_UINTPTR] = UNSIGNED(uintptr_t),
};

enum { BUILTIN_COUNT = sizeof builtins / sizeof *builtins };

alb_type *alb_builtin(alb_type_ref ref) {
  return ref < BUILTIN_COUNT ? (alb_type *)&builtins[ref] : NULL;
}

alb_type *alb_builtin_in(const alb_module_desc *module, alb_type *type) {
  static const alb_type other_char = SCALAR(char, ALB_KIND_CHAR, (char)-1 > (char)0);
  uint32_t flag = other_char.is_signed ? ALB_MODULE_SIGNED_CHAR : ALB_MODULE_UNSIGNED_CHAR;
  return type == &builtins[ALB_T_CHAR] && (module->flags & flag) ? (alb_type *)&other_char : type;
}

alb_type *alb_builtin_named(const char *name, size_t length) {
  if (alb_spells(name, length, "unsigned")) return alb_builtin(ALB_T_UINT);
  if (alb_spells(name, length, "_Bool")) return alb_builtin(ALB_T_BOOL);
  for (alb_type_ref ref = 0; ref < BUILTIN_COUNT; ref++)
    if (alb_spells(name, length, builtins[ref].name)) return alb_builtin(ref);
  return NULL;
}

alb_type *alb_builtin_with_id(uint64_t id) {
  for (alb_type_ref ref = 0; ref < BUILTIN_COUNT; ref++)
    if (alb_type_id(&builtins[ref]) == id) return alb_builtin(ref);
  return NULL;
}
