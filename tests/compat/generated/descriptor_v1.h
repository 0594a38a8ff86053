/* Version 1 of the descriptor's tables, as a module that was compiled with release 0.1.0 has them.
   Given to the compiler with -include, this stands in for today's two headers. */
#define ALBEDO_CONTAINER_H
#define ALBEDO_DESCRIPTOR_H
#define ALB_DESCRIPTOR_VERSION 1
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
typedef struct alb_container { size_t (*count)(void *field, size_t size); void *(*get)(void *field,
  size_t size, size_t index); bool (*resize)(void *field, size_t size, size_t count); const void
  *(*key)(void *field, size_t size, size_t index); void *(*find)(void *field, size_t size, const
  void *key); void *(*insert)(void *field, size_t size, const void *key); void (*remove)(void
  *field, size_t size, const void *key); } alb_container;  typedef void (*alb_address)(void);
typedef void (*alb_thunk)(alb_address function, void *result, void *const *args);
typedef uint32_t alb_type_ref; enum { ALB_T_VOID, ALB_T_BOOL, ALB_T_CHAR, ALB_T_SCHAR, ALB_T_UCHAR,
  ALB_T_SHORT, ALB_T_USHORT, ALB_T_INT, ALB_T_UINT, ALB_T_LONG, ALB_T_ULONG, ALB_T_LLONG,
  ALB_T_ULLONG, ALB_T_FLOAT, ALB_T_DOUBLE, ALB_T_LDOUBLE, ALB_T_INT8, ALB_T_UINT8, ALB_T_INT16,
  ALB_T_UINT16, ALB_T_INT32, ALB_T_UINT32, ALB_T_INT64, ALB_T_UINT64, ALB_T_SIZE, ALB_T_PTRDIFF,
  ALB_T_INTPTR, ALB_T_UINTPTR, ALB_T_LOCAL = 64, ALB_T_CONST = 1 << 30 };
typedef enum alb_kind { ALB_KIND_VOID, ALB_KIND_BOOL, ALB_KIND_CHAR, ALB_KIND_INT, ALB_KIND_UINT,
  ALB_KIND_FLOAT, ALB_KIND_ENUM, ALB_KIND_STRUCT, ALB_KIND_UNION, ALB_KIND_OPAQUE, ALB_KIND_ARRAY,
  ALB_KIND_POINTER, ALB_KIND_FUNCTION, ALB_KIND_ALIAS } alb_kind;
typedef enum alb_word { ALB_WORD_META = 1, ALB_WORD_WAS, ALB_WORD_HIDDEN, ALB_WORD_VERSION,
  ALB_WORD_FINITE, ALB_WORD_READONLY, ALB_WORD_RANGE, ALB_WORD_LEN, ALB_WORD_OWNED, ALB_WORD_BASE,
  ALB_WORD_TAG, ALB_WORD_WHEN, ALB_WORD_TRANSIENT, ALB_WORD_NET_TRANSIENT, ALB_WORD_LABEL,
  ALB_WORD_GROUP, ALB_WORD_STEP, ALB_WORD_COLOR, ALB_WORD_NORMALIZED, ALB_WORD_FLAGS, ALB_WORD_OPEN,
  ALB_WORD_OUT, ALB_WORD_INOUT, ALB_WORD_NULLABLE, ALB_WORD_DESTROYS, ALB_WORD_RETAINED,
  ALB_WORD_USERDATA, ALB_WORD_BORROWED, ALB_WORD_INIT, ALB_WORD_FINALIZE, ALB_WORD_OPERATOR,
  ALB_WORD_GET, ALB_WORD_SET, ALB_WORD_CONTAINER, ALB_WORD_ELEMENT, ALB_WORD_KEY, ALB_WORD_SCOPED,
  ALB_WORD_METHOD, ALB_WORD_REQUIRES, ALB_WORD_CLEARS, ALB_WORD_DETACHED, ALB_WORD_SAVE,
  ALB_WORD_LOAD, ALB_WORD_MIGRATE, ALB_WORD_CAPACITY } alb_word;
typedef struct alb_attribute_desc { long double numbers[2]; const char *text; union { const char
  *key; const alb_container *container; void (*release)(void *object); }; uint8_t word; uint8_t
  param; } alb_attribute_desc;
typedef struct alb_field_desc { const char *name; const char *doc; const char *spelling; long long
  (*read_bits)(const void *object); const alb_attribute_desc *attributes; uint32_t attribute_count;
  alb_type_ref type; uint32_t offset; uint32_t size; } alb_field_desc;
typedef struct alb_enumerator_desc { const char *name; long long value; const char *doc; const
  alb_attribute_desc *attributes; uint32_t attribute_count; } alb_enumerator_desc;
enum { ALB_TYPE_SIGNED = 1, ALB_TYPE_PARTIAL = 2, };
typedef struct alb_type_desc { const char *name; const char *doc; union { const alb_field_desc
  *fields; const alb_enumerator_desc *enumerators; const alb_type_ref *params; }; alb_thunk thunk;
  const alb_attribute_desc *attributes; uint32_t attribute_count; uint32_t count; uint32_t size;
  uint32_t align; alb_type_ref target; uint8_t kind; uint8_t flags; const char *params_named; }
  alb_type_desc;
enum { ALB_FUNCTION_UNCHECKED = 1 };
typedef struct alb_function_desc { const char *name; alb_address address; const char *params_named;
  const char *doc; const alb_attribute_desc *attributes; uint16_t attribute_count; uint8_t flags;
  alb_type_ref signature; } alb_function_desc;
typedef struct alb_spelled_function_desc { alb_function_desc function; const char *spelling;
  alb_thunk thunk; } alb_spelled_function_desc;
typedef enum alb_storage { ALB_STORAGE_GLOBAL, ALB_STORAGE_INTEGER, ALB_STORAGE_REAL,
  ALB_STORAGE_BYTES } alb_storage;
typedef struct alb_variable_desc { const char *name; union { const volatile void *address; long long
  integer; double real; }; const char *doc; const char *spelling; const alb_attribute_desc
  *attributes; uint16_t attribute_count; uint8_t storage; alb_type_ref type; } alb_variable_desc;
enum { ALB_MODULE_LASTING = 1 };
typedef struct alb_module_desc { uint32_t version; uint32_t flags; const char *name; const
  alb_type_desc *types; size_t type_count; const alb_function_desc *functions; size_t
  function_count; const alb_spelled_function_desc *spelled_functions; size_t spelled_function_count;
  const alb_variable_desc *variables; size_t variable_count; const struct alb_module_desc *const
  *parts; size_t part_count; } alb_module_desc;
