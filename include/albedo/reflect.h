/* The registry: a C program's types, functions and variables, at run time. It needs no Lua.

   Nothing here aborts, exits or prints. A function that can fail returns a status or NULL, and
   fills its `error` unless that is NULL. A registry, with all that is attached to it, is for one
   thread at a time. Handles and names from it stay valid until it is destroyed, even after
   their module is unloaded; a doc is valid until the next unload. A native reload keeps fewer: see
   <albedo/reload.h>. */
#ifndef ALBEDO_REFLECT_H
#define ALBEDO_REFLECT_H

#include "descriptor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ALB_VERSION "0.2.0"

#if defined(_WIN32) && defined(ALB_BUILDING_DLL)
#define ALB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ALB_API __attribute__((visibility("default")))
#else
#define ALB_API
#endif

typedef struct alb_registry alb_registry;
typedef struct alb_module alb_module;
typedef struct alb_type alb_type;
typedef struct alb_field alb_field; /* also a parameter, or an enumerator */
typedef struct alb_function alb_function;
typedef struct alb_variable alb_variable; /* a global or a constant */
typedef struct alb_attributes alb_attributes;

/* ---- Errors ---- */

typedef enum alb_status {
  ALB_OK,
  ALB_ERROR_MEMORY,
  ALB_ERROR_ARGUMENT,    /* the caller passed something wrong */
  ALB_ERROR_DESCRIPTOR,  /* a descriptor contradicts itself, or passes a limit */
  ALB_ERROR_VERSION,     /* a descriptor or saved data is from a newer build */
  ALB_ERROR_DUPLICATE,   /* a name is taken, or two names have one id */
  ALB_ERROR_NOT_FOUND,   /* no such name or id */
  ALB_ERROR_AMBIGUOUS,   /* a bare name fits several modules */
  ALB_ERROR_UNAVAILABLE, /* its module is unloaded, its library lacks it, or it is destroyed */
  ALB_ERROR_UNSUPPORTED, /* libffi cannot make this call */
  ALB_ERROR_SCRIPT,      /* Lua code raised an error */
  ALB_ERROR_DATA,        /* it cannot be saved or loaded: it is damaged, wrong, or past a limit */
  ALB_ERROR_FILE,        /* the system could not read or write a file */
  ALB_ERROR_EXCEPTION    /* C++ threw; the message has the exception's type and its what() */
} alb_status;

typedef struct alb_error {
  alb_status status;
  char message[1024]; /* cut short if need be */
} alb_error;

/* ---- Registry and modules ---- */

/* As Lua's allocator: frees when `new_size` is 0, and allocates when `block` is NULL. */
typedef void *(*alb_allocator)(void *context, void *block, size_t old_size, size_t new_size);

/* A NULL allocator means the C library's. Returns NULL when out of memory. */
ALB_API alb_registry *alb_registry_create(alb_allocator allocator, void *context);

/* Lua states that use the registry keep it until they close, so the order does not matter. */
ALB_API void alb_registry_destroy(alb_registry *registry);

/* Registers a module whole, or not at all. Its functions, globals, containers and docs must stay
   loaded until it is unloaded. So must a descriptor marked ALB_MODULE_LASTING, as generated ones
   are; any other is copied at once. The same descriptor may be registered again, and then takes as
   many unloads. */
ALB_API alb_status alb_register(alb_registry *registry, const alb_module_desc *module,
                                alb_error *error);

/* The plain functions, constants and enums of a lasting descriptor are checked when it is
   registered, but copied when they are first looked up or listed. That can run out of memory, and
   may then be tried again. This copies them all now, so that neither can. */
ALB_API alb_status alb_preload(const alb_module *module, alb_error *error);

/* After this nothing calls into the module's code, which includes its finalizers, or reads its
   descriptor. Types that another module shares stay. */
ALB_API alb_status alb_unload(alb_registry *registry, const char *module, alb_error *error);

/* Adds a function that is known only at run time to `module`, which is made if need be.
   `signature` is C text, such as "float(const Vec3 *v, int n)". Calls go through libffi. */
ALB_API alb_status alb_register_function(alb_registry *registry, const char *module,
                                         const char *name, const char *signature,
                                         alb_address address, alb_error *error);

/* Registration before main: ALB_QUEUE of <albedo/describe.h> only queues a descriptor, and
   alb_register_queued empties the queue into a registry. It stops at a module that fails, which
   is dropped; the rest stay queued. */
typedef struct alb_queued {
  const alb_module_desc *module;
  struct alb_queued *next;
} alb_queued;
ALB_API void alb_queue(alb_queued *entry);
ALB_API alb_status alb_register_queued(alb_registry *registry, alb_error *error);

/* ---- Look-up ----
   A name is bare ("Vec3") or has its module ("game.Vec3"). Built-in types have their C names. */

ALB_API const alb_module *alb_find_module(const alb_registry *registry, const char *name);
ALB_API const alb_type *alb_find_type(const alb_registry *registry, const char *name,
                                      alb_error *error);
ALB_API const alb_type *alb_find_type_id(const alb_registry *registry, uint64_t id,
                                         alb_error *error);
ALB_API const alb_function *alb_find_function(const alb_registry *registry, const char *name,
                                              alb_error *error);
ALB_API const alb_variable *alb_find_variable(const alb_registry *registry, const char *name,
                                              alb_error *error);

/* Also finds the fields of base types. NULL if there is none. */
ALB_API const alb_field *alb_find_field(const alb_type *type, const char *name);

/* ---- Iteration ----
   In the order of declaration. Each returns NULL past the end. The three that take a module also
   do if memory runs out, which alb_preload rules out. An unloaded module lists only what had been
   copied. */

ALB_API const alb_module *alb_module_at(const alb_registry *registry, size_t index);
ALB_API const alb_type *alb_type_at(const alb_module *module, size_t index); /* named types */
ALB_API const alb_function *alb_function_at(const alb_module *module, size_t index);
ALB_API const alb_variable *alb_variable_at(const alb_module *module, size_t index);

/* The fields of a struct or union, the enumerators of an enum, or the parameters of a signature. */
ALB_API const alb_field *alb_field_at(const alb_type *type, size_t index);

/* ---- Descriptions ----
   A missing name or doc is "". */

ALB_API const char *alb_module_name(const alb_module *module);

ALB_API const char *alb_type_name(const alb_type *type); /* "" for pointers, arrays, signatures */
ALB_API uint64_t alb_type_id(const alb_type *type);      /* the XXH3-64 of its name */
ALB_API alb_kind alb_type_kind(const alb_type *type);
ALB_API size_t alb_type_size(const alb_type *type);
ALB_API size_t alb_type_align(const alb_type *type);
ALB_API size_t alb_type_count(const alb_type *type); /* of fields, or of an array's elements */
ALB_API const char *alb_type_doc(const alb_type *type);
ALB_API const alb_type *alb_type_base(const alb_type *type);   /* or NULL */
ALB_API const alb_type *alb_type_target(const alb_type *type); /* pointee, element or result */
ALB_API bool alb_type_target_is_const(const alb_type *type);
ALB_API const alb_attributes *alb_type_attributes(const alb_type *type);

/* Writes the type as C would ("const Vec3 *"), cut to fit, and returns `buffer`. */
ALB_API const char *alb_type_spell(const alb_type *type, char *buffer, size_t size);

ALB_API const char *alb_field_name(const alb_field *field);
ALB_API const alb_type *alb_field_type(const alb_field *field);
ALB_API size_t alb_field_offset(const alb_field *field);
ALB_API unsigned alb_field_bit_offset(const alb_field *field); /* from `offset`, lowest bit first */
ALB_API unsigned alb_field_bit_width(const alb_field *field);  /* 0 unless it is a bit-field */
ALB_API bool alb_field_is_const(const alb_field *field);
ALB_API int64_t alb_field_value(const alb_field *enumerator);
ALB_API const char *alb_field_doc(const alb_field *field);
ALB_API const alb_attributes *alb_field_attributes(const alb_field *field);

ALB_API const char *alb_function_name(const alb_function *function);
ALB_API const char *alb_function_doc(const alb_function *function);
/* NULL if it is unavailable, or is a C++ function, which only alb_call can call. */
ALB_API alb_address alb_function_address(const alb_function *function);
/* Its parameters carry this function's names and attributes; its own attributes are the
   function's. */
ALB_API const alb_type *alb_function_signature(const alb_function *function);

ALB_API const char *alb_variable_name(const alb_variable *variable);
ALB_API const alb_type *alb_variable_type(const alb_variable *variable);
ALB_API bool alb_variable_is_const(const alb_variable *variable);
ALB_API void *alb_variable_address(const alb_variable *variable); /* NULL if unavailable */
ALB_API const char *alb_variable_doc(const alb_variable *variable);
ALB_API const alb_attributes *alb_variable_attributes(const alb_variable *variable);

/* The index-th use of `word`, or NULL. descriptor.h says which members each word uses. */
ALB_API const alb_attribute_desc *alb_attribute(const alb_attributes *attributes, alb_word word,
                                                size_t index);

/* ---- Objects and calls ---- */

/* Makes an object of the named type: zeroed, then the `init` hooks of its members and its own.
   `type`, unless NULL, receives its type. */
ALB_API void *alb_create(alb_registry *registry, const char *name, const alb_type **type,
                         alb_error *error);

/* The type that the factory made at this address, which may derive from a pointer's; else NULL.
   It is no test of life: an owner may have freed an object that was loaded. */
ALB_API const alb_type *alb_created_type(const alb_registry *registry, const void *object);

/* Runs the `finalize` hooks, invalidates the object and frees it. It is the only way to free what
   alb_create made; for those objects `type` may be a base, or NULL. */
ALB_API void alb_destroy(alb_registry *registry, const alb_type *type, void *object);

/* An object and its type. */
typedef struct alb_value {
  const alb_type *type;
  void *address;
} alb_value;

/* A direct base of the object's type, and the address of that part of it; all zero past the last.
   Only a C++ class can have several. With a NULL address this gives just the type. */
ALB_API alb_value alb_base_at(alb_value object, size_t index);

/* Calls the named function after checking the types. A parameter `T *` takes a value of type T,
   or of a type derived from it, and is passed its address. `result` may be NULL, and its `type`
   may be NULL for a pointer result, which has no name to look up.

   C++ overloads have one name, and alb_function_at lists them all. The one that fits the arguments
   best is called, and default arguments may be left out. A class that is the result is constructed
   at `result`, which must hold no object yet. A constructor has its class's name. */
ALB_API alb_status alb_call(const alb_registry *registry, const char *name, const alb_value *args,
                            size_t count, const alb_value *result, alb_error *error);

/* ---- Roots ----
   The objects from which the inspector and native reload start. A root ends with its object. */

/* Names a struct or union, in place of any that had the name. A NULL object removes the name.
   `type` may be NULL for an object of the factory's. */
ALB_API alb_status alb_set_root(alb_registry *registry, const char *name, const alb_type *type,
                                void *object, alb_error *error);

/* Where the root is now: a native reload may move it. All zero if there is none. */
ALB_API alb_value alb_find_root(const alb_registry *registry, const char *name);

/* The roots' names, oldest first, each valid until the next alb_set_root. NULL past the end. */
ALB_API const char *alb_root_at(const alb_registry *registry, size_t index);

/* ---- Lifetimes ----
   Call one of these when you free or move an object that a script may have seen, just before or
   just after. Every Lua state sees it at once. They allocate nothing, and cannot fail. */

/* Ends the object, its members, types derived from it at this address, and all that is `borrowed`
   from it. A NULL type ends whatever starts at the address. */
ALB_API void alb_invalidate(alb_registry *registry, const alb_type *type, const void *object);

/* Ends every object that starts in these bytes: for pools and arenas. */
ALB_API void alb_invalidate_range(alb_registry *registry, const void *start, size_t size);

/* Ends a handle, or a resource that is passed by value, given any copy of it. */
ALB_API void alb_invalidate_value(alb_registry *registry, const alb_type *type, const void *value);

/* Finds objects that move. `resolve` gives the present address, or NULL once the id is gone.
   The resolver itself must not move; alb_invalidate(registry, NULL, resolver) ends all its ids. */
typedef struct alb_resolver {
  void *(*resolve)(void *context, uint64_t id);
  void *context;
} alb_resolver;

/* Ends one id for good, even if the resolver later gives it to another object. */
ALB_API void alb_invalidate_id(alb_registry *registry, const alb_resolver *resolver, uint64_t id);

#ifdef __cplusplus
}
#endif

#endif
