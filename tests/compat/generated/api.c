/* The functions, enum values and struct layouts of release 0.1.0. This compiles only while
   today's headers agree. The offsets are those of 64-bit Linux. */
#include <albedo/bind.h>
#include <albedo/inspect.h>
#include <albedo/mods.h>
#include <albedo/reflect.h>
#include <albedo/reload.h>
#include <albedo/serial.h>

#define VALUE(name, value) _Static_assert(name == (value), #name " has another value");
#define LAYOUT(condition, name) \
  _Static_assert(sizeof(long) != 8 || sizeof(long double) != 16 || (condition), name " has moved");
#define SIZE(type, size) LAYOUT(sizeof(type) == (size), "the end of " #type)
#define MEMBER(type, name, offset, ...) \
  LAYOUT(offsetof(type, name) == (offset), #type "." #name) \
  _Static_assert(_Generic(&((type *)0)->name, __VA_ARGS__: 1, default: 0), #name " has another type");

alb_registry *alb_registry_create(alb_allocator allocator, void *context);
void alb_registry_destroy(alb_registry *registry);
alb_status alb_register(alb_registry *registry, const alb_module_desc *module, alb_error *error);
alb_status alb_preload(const alb_module *module, alb_error *error);
alb_status alb_unload(alb_registry *registry, const char *module, alb_error *error);
alb_status alb_register_function(alb_registry *registry, const char *module, const char *name, const char *signature, alb_address address, alb_error *error);
void alb_queue(alb_queued *entry);
alb_status alb_register_queued(alb_registry *registry, alb_error *error);
const alb_module *alb_find_module(const alb_registry *registry, const char *name);
const alb_type *alb_find_type(const alb_registry *registry, const char *name, alb_error *error);
const alb_type *alb_find_type_id(const alb_registry *registry, uint64_t id, alb_error *error);
const alb_function *alb_find_function(const alb_registry *registry, const char *name, alb_error *error);
const alb_variable *alb_find_variable(const alb_registry *registry, const char *name, alb_error *error);
const alb_field *alb_find_field(const alb_type *type, const char *name);
const alb_module *alb_module_at(const alb_registry *registry, size_t index);
const alb_type *alb_type_at(const alb_module *module, size_t index);
const alb_function *alb_function_at(const alb_module *module, size_t index);
const alb_variable *alb_variable_at(const alb_module *module, size_t index);
const alb_field *alb_field_at(const alb_type *type, size_t index);
const char *alb_module_name(const alb_module *module);
const char *alb_type_name(const alb_type *type);
uint64_t alb_type_id(const alb_type *type);
alb_kind alb_type_kind(const alb_type *type);
size_t alb_type_size(const alb_type *type);
size_t alb_type_align(const alb_type *type);
size_t alb_type_count(const alb_type *type);
const char *alb_type_doc(const alb_type *type);
const alb_type *alb_type_base(const alb_type *type);
const alb_type *alb_type_target(const alb_type *type);
bool alb_type_target_is_const(const alb_type *type);
const alb_attributes *alb_type_attributes(const alb_type *type);
const char *alb_type_spell(const alb_type *type, char *buffer, size_t size);
const char *alb_field_name(const alb_field *field);
const alb_type *alb_field_type(const alb_field *field);
size_t alb_field_offset(const alb_field *field);
unsigned alb_field_bit_offset(const alb_field *field);
unsigned alb_field_bit_width(const alb_field *field);
bool alb_field_is_const(const alb_field *field);
int64_t alb_field_value(const alb_field *enumerator);
const char *alb_field_doc(const alb_field *field);
const alb_attributes *alb_field_attributes(const alb_field *field);
const char *alb_function_name(const alb_function *function);
const char *alb_function_doc(const alb_function *function);
alb_address alb_function_address(const alb_function *function);
const alb_type *alb_function_signature(const alb_function *function);
const char *alb_variable_name(const alb_variable *variable);
const alb_type *alb_variable_type(const alb_variable *variable);
bool alb_variable_is_const(const alb_variable *variable);
void *alb_variable_address(const alb_variable *variable);
const char *alb_variable_doc(const alb_variable *variable);
const alb_attributes *alb_variable_attributes(const alb_variable *variable);
const alb_attribute_desc *alb_attribute(const alb_attributes *attributes, alb_word word, size_t index);
void *alb_create(alb_registry *registry, const char *name, const alb_type **type, alb_error *error);
const alb_type *alb_created_type(const alb_registry *registry, const void *object);
void alb_destroy(alb_registry *registry, const alb_type *type, void *object);
alb_status alb_call(const alb_registry *registry, const char *name, const alb_value *args, size_t count, const alb_value *result, alb_error *error);
alb_status alb_set_root(alb_registry *registry, const char *name, const alb_type *type, void *object, alb_error *error);
alb_value alb_find_root(const alb_registry *registry, const char *name);
const char *alb_root_at(const alb_registry *registry, size_t index);
void alb_invalidate(alb_registry *registry, const alb_type *type, const void *object);
void alb_invalidate_range(alb_registry *registry, const void *start, size_t size);
void alb_invalidate_id(alb_registry *registry, const alb_resolver *resolver, uint64_t id);
alb_status alb_lua_open(struct lua_State *L, alb_registry *registry, alb_error *error);
int luaopen_albedo(struct lua_State *L);
int luaopen_albedo_inspect(struct lua_State *L);
alb_registry *alb_lua_registry(struct lua_State *L);
alb_status alb_lua_push_module(struct lua_State *L, const char *name, alb_error *error);
alb_status alb_lua_push(struct lua_State *L, const alb_type *type, const void *object, unsigned flags, alb_error *error);
alb_status alb_lua_push_id(struct lua_State *L, const alb_type *type, const alb_resolver *resolver, uint64_t id, unsigned flags, alb_error *error);
void *alb_lua_to(struct lua_State *L, int index, const alb_type *type, unsigned flags, alb_error *error);
alb_status alb_lua_call(struct lua_State *L, const alb_lua_arg *args, size_t count, const alb_value *result, alb_error *error);
void alb_lua_on_error(struct lua_State *L, alb_lua_error_handler handler, void *context);
void alb_lua_claim_thread(struct lua_State *L);
alb_inspector *alb_inspector_start(alb_registry *registry, const alb_inspector_options *options, alb_error *error);
const char *alb_inspector_url(const alb_inspector *inspector);
alb_status alb_inspector_expose(alb_inspector *inspector, const char *function, alb_error *error);
size_t alb_inspector_poll(alb_inspector *inspector);
void alb_inspector_stop(alb_inspector *inspector);
alb_mods *alb_mods_create(alb_registry *registry, const alb_mods_options *options, alb_error *error);
void alb_mods_destroy(alb_mods *mods);
alb_status alb_mods_expose(alb_mods *mods, const char *names, alb_error *error);
alb_status alb_mods_load(alb_mods *mods, const char *folder, alb_error *error);
alb_status alb_mods_poll(alb_mods *mods, alb_error *error);
alb_status alb_mods_reload(alb_mods *mods, const char *name, alb_error *error);
alb_status alb_mods_disable(alb_mods *mods, const char *name, const char *reason, alb_error *error);
const alb_mod_info *alb_mod_at(const alb_mods *mods, size_t index);
void alb_mods_tick(alb_mods *mods, double dt);
alb_status alb_mods_emit(alb_mods *mods, const char *event, const alb_event_arg *args, size_t count, alb_error *error);
const char *alb_mods_save(alb_mods *mods, alb_error *error);
alb_status alb_mods_restore(alb_mods *mods, const char *text, alb_error *error);
alb_reloader *alb_reloader_open(alb_registry *registry, const char *module, const char *path, const alb_reloader_options *options, alb_error *error);
alb_status alb_reloader_poll(alb_reloader *reloader, bool *reloaded, alb_error *error);
void alb_reloader_close(alb_reloader *reloader);
void alb_bytes_free(alb_registry *registry, alb_bytes *bytes);
alb_status alb_encode(alb_registry *registry, const alb_type *type, const void *object, const alb_serial_options *options, alb_bytes *out, alb_error *error);
alb_status alb_save(alb_registry *registry, const char *path, const alb_type *type, const void *object, const alb_serial_options *options, alb_error *error);
alb_status alb_decode(alb_registry *registry, const void *data, size_t size, const alb_type *type, void *object, const alb_serial_options *options, alb_error *error);
alb_status alb_load(alb_registry *registry, const char *path, const alb_type *type, void *object, const alb_serial_options *options, alb_error *error);
void *alb_decode_new(alb_registry *registry, const void *data, size_t size, const alb_type *type, const alb_serial_options *options, alb_error *error);
void *alb_load_new(alb_registry *registry, const char *path, const alb_type *type, const alb_serial_options *options, alb_error *error);
void alb_release(alb_registry *registry, const alb_type *type, void *object);
alb_status alb_dump(alb_registry *registry, const void *data, size_t size, const alb_serial_options *options, alb_bytes *out, alb_error *error);
alb_file_watch *alb_watch_file(alb_registry *registry, const char *path, const alb_type *type, void *object, const alb_serial_options *options, alb_error *error);
alb_status alb_poll_file(alb_file_watch *watch, bool *applied, alb_error *error);
void alb_unwatch_file(alb_file_watch *watch);

typedef void (*alb_address)(void);
typedef void (*alb_thunk)(alb_address function, void *result, void *const *args);
typedef uint32_t alb_type_ref;
typedef void *(*alb_allocator)(void *context, void *block, size_t old_size, size_t new_size);
typedef void (*alb_lua_error_handler)(void *context, const char *message);

VALUE(ALB_T_VOID, 0)
VALUE(ALB_T_BOOL, 1)
VALUE(ALB_T_CHAR, 2)
VALUE(ALB_T_SCHAR, 3)
VALUE(ALB_T_UCHAR, 4)
VALUE(ALB_T_SHORT, 5)
VALUE(ALB_T_USHORT, 6)
VALUE(ALB_T_INT, 7)
VALUE(ALB_T_UINT, 8)
VALUE(ALB_T_LONG, 9)
VALUE(ALB_T_ULONG, 10)
VALUE(ALB_T_LLONG, 11)
VALUE(ALB_T_ULLONG, 12)
VALUE(ALB_T_FLOAT, 13)
VALUE(ALB_T_DOUBLE, 14)
VALUE(ALB_T_LDOUBLE, 15)
VALUE(ALB_T_INT8, 16)
VALUE(ALB_T_UINT8, 17)
VALUE(ALB_T_INT16, 18)
VALUE(ALB_T_UINT16, 19)
VALUE(ALB_T_INT32, 20)
VALUE(ALB_T_UINT32, 21)
VALUE(ALB_T_INT64, 22)
VALUE(ALB_T_UINT64, 23)
VALUE(ALB_T_SIZE, 24)
VALUE(ALB_T_PTRDIFF, 25)
VALUE(ALB_T_INTPTR, 26)
VALUE(ALB_T_UINTPTR, 27)
VALUE(ALB_T_LOCAL, 64)
VALUE(ALB_T_CONST, 1073741824)
VALUE(ALB_KIND_VOID, 0)
VALUE(ALB_KIND_BOOL, 1)
VALUE(ALB_KIND_CHAR, 2)
VALUE(ALB_KIND_INT, 3)
VALUE(ALB_KIND_UINT, 4)
VALUE(ALB_KIND_FLOAT, 5)
VALUE(ALB_KIND_ENUM, 6)
VALUE(ALB_KIND_STRUCT, 7)
VALUE(ALB_KIND_UNION, 8)
VALUE(ALB_KIND_OPAQUE, 9)
VALUE(ALB_KIND_ARRAY, 10)
VALUE(ALB_KIND_POINTER, 11)
VALUE(ALB_KIND_FUNCTION, 12)
VALUE(ALB_KIND_ALIAS, 13)
VALUE(ALB_WORD_META, 1)
VALUE(ALB_WORD_WAS, 2)
VALUE(ALB_WORD_HIDDEN, 3)
VALUE(ALB_WORD_VERSION, 4)
VALUE(ALB_WORD_FINITE, 5)
VALUE(ALB_WORD_READONLY, 6)
VALUE(ALB_WORD_RANGE, 7)
VALUE(ALB_WORD_LEN, 8)
VALUE(ALB_WORD_OWNED, 9)
VALUE(ALB_WORD_BASE, 10)
VALUE(ALB_WORD_TAG, 11)
VALUE(ALB_WORD_WHEN, 12)
VALUE(ALB_WORD_TRANSIENT, 13)
VALUE(ALB_WORD_NET_TRANSIENT, 14)
VALUE(ALB_WORD_LABEL, 15)
VALUE(ALB_WORD_GROUP, 16)
VALUE(ALB_WORD_STEP, 17)
VALUE(ALB_WORD_COLOR, 18)
VALUE(ALB_WORD_NORMALIZED, 19)
VALUE(ALB_WORD_FLAGS, 20)
VALUE(ALB_WORD_OPEN, 21)
VALUE(ALB_WORD_OUT, 22)
VALUE(ALB_WORD_INOUT, 23)
VALUE(ALB_WORD_NULLABLE, 24)
VALUE(ALB_WORD_DESTROYS, 25)
VALUE(ALB_WORD_RETAINED, 26)
VALUE(ALB_WORD_USERDATA, 27)
VALUE(ALB_WORD_BORROWED, 28)
VALUE(ALB_WORD_INIT, 29)
VALUE(ALB_WORD_FINALIZE, 30)
VALUE(ALB_WORD_OPERATOR, 31)
VALUE(ALB_WORD_GET, 32)
VALUE(ALB_WORD_SET, 33)
VALUE(ALB_WORD_CONTAINER, 34)
VALUE(ALB_WORD_ELEMENT, 35)
VALUE(ALB_WORD_KEY, 36)
VALUE(ALB_WORD_SCOPED, 37)
VALUE(ALB_WORD_METHOD, 38)
VALUE(ALB_WORD_REQUIRES, 39)
VALUE(ALB_WORD_CLEARS, 40)
VALUE(ALB_WORD_DETACHED, 41)
VALUE(ALB_WORD_SAVE, 42)
VALUE(ALB_WORD_LOAD, 43)
VALUE(ALB_WORD_MIGRATE, 44)
VALUE(ALB_WORD_CAPACITY, 45)
VALUE(ALB_TYPE_SIGNED, 1)
VALUE(ALB_TYPE_PARTIAL, 2)
VALUE(ALB_FUNCTION_UNCHECKED, 1)
VALUE(ALB_STORAGE_GLOBAL, 0)
VALUE(ALB_STORAGE_INTEGER, 1)
VALUE(ALB_STORAGE_REAL, 2)
VALUE(ALB_STORAGE_BYTES, 3)
VALUE(ALB_MODULE_LASTING, 1)
VALUE(ALB_OK, 0)
VALUE(ALB_ERROR_MEMORY, 1)
VALUE(ALB_ERROR_ARGUMENT, 2)
VALUE(ALB_ERROR_DESCRIPTOR, 3)
VALUE(ALB_ERROR_VERSION, 4)
VALUE(ALB_ERROR_DUPLICATE, 5)
VALUE(ALB_ERROR_NOT_FOUND, 6)
VALUE(ALB_ERROR_AMBIGUOUS, 7)
VALUE(ALB_ERROR_UNAVAILABLE, 8)
VALUE(ALB_ERROR_UNSUPPORTED, 9)
VALUE(ALB_ERROR_SCRIPT, 10)
VALUE(ALB_ERROR_DATA, 11)
VALUE(ALB_ERROR_FILE, 12)
VALUE(ALB_LUA_REFERENCE, 0)
VALUE(ALB_LUA_CONST, 1)
VALUE(ALB_LUA_COPY, 2)
VALUE(ALB_LUA_SCOPED, 4)
VALUE(ALB_MOD_RUNNING, 1)
VALUE(ALB_MOD_OUTDATED, 2)
VALUE(ALB_MOD_DISABLED, 3)
VALUE(ALB_EVENT_CONST, 1)
VALUE(ALB_EVENT_SCOPED, 2)
VALUE(ALB_FORMAT_BINARY, 0)
VALUE(ALB_FORMAT_JSON, 1)
VALUE(ALB_SERIAL_NETWORK, 1)
VALUE(ALB_SERIAL_MERGE, 2)

SIZE(alb_container, 56)
MEMBER(alb_container, count, 0, size_t (**)(void *field, size_t size))
MEMBER(alb_container, get, 8, void *(**)(void *field, size_t size, size_t index))
MEMBER(alb_container, resize, 16, bool (**)(void *field, size_t size, size_t count))
MEMBER(alb_container, key, 24, const void *(**)(void *field, size_t size, size_t index))
MEMBER(alb_container, find, 32, void *(**)(void *field, size_t size, const void *key))
MEMBER(alb_container, insert, 40, void *(**)(void *field, size_t size, const void *key))
MEMBER(alb_container, remove, 48, void (**)(void *field, size_t size, const void *key))

SIZE(alb_error, 1028)
MEMBER(alb_error, status, 0, alb_status *)
MEMBER(alb_error, message, 4, char (*)[1024])

SIZE(alb_queued, 16)
MEMBER(alb_queued, module, 0, const alb_module_desc **)
MEMBER(alb_queued, next, 8, struct alb_queued **)

SIZE(alb_value, 16)
MEMBER(alb_value, type, 0, const alb_type **)
MEMBER(alb_value, address, 8, void **)

SIZE(alb_resolver, 16)
MEMBER(alb_resolver, resolve, 0, void *(**)(void *context, uint64_t id))
MEMBER(alb_resolver, context, 8, void **)

SIZE(alb_lua_arg, 24)
MEMBER(alb_lua_arg, type, 0, const alb_type **)
MEMBER(alb_lua_arg, object, 8, const void **)
MEMBER(alb_lua_arg, flags, 16, unsigned *)

SIZE(alb_inspector_options, 88)
MEMBER(alb_inspector_options, port, 0, unsigned *)
MEMBER(alb_inspector_options, token, 8, const char **)
MEMBER(alb_inspector_options, widgets, 16, const char **)

MEMBER(alb_mod_info, name, 0, const char **)
MEMBER(alb_mod_info, version, 8, const char **)
MEMBER(alb_mod_info, folder, 16, const char **)
MEMBER(alb_mod_info, state, 24, alb_mod_state *)
MEMBER(alb_mod_info, reason, 32, const char **)
MEMBER(alb_mod_info, file, 40, const char **)
MEMBER(alb_mod_info, traceback, 48, const char **)
MEMBER(alb_mod_info, line, 56, int *)

SIZE(alb_mods_options, 152)
MEMBER(alb_mods_options, context, 0, void **)
MEMBER(alb_mods_options, print, 8, void (**)(void *context, const char *mod, const char *text))
MEMBER(alb_mods_options, report, 16, void (**)(void *context, const alb_mod_info *mod))
MEMBER(alb_mods_options, spawn, 24, void *(**)(void *context, const alb_type *type, void *object, alb_error *error))
MEMBER(alb_mods_options, object_id, 32, uint64_t (**)(void *context, const alb_type *type, const void *object))
MEMBER(alb_mods_options, find_object, 40, void *(**)(void *context, const alb_type *type, uint64_t id))
MEMBER(alb_mods_options, identify, 48, const alb_resolver *(**)(void *context, const alb_type *type, const void *object, uint64_t *id))
MEMBER(alb_mods_options, memory_limit, 56, size_t *)
MEMBER(alb_mods_options, time_limit, 64, double *)
MEMBER(alb_mods_options, instruction_limit, 72, uint64_t *)
MEMBER(alb_mods_options, seed, 80, uint64_t *)

SIZE(alb_event_arg, 24)
MEMBER(alb_event_arg, type, 0, const char **)
MEMBER(alb_event_arg, object, 8, const void **)
MEMBER(alb_event_arg, flags, 16, unsigned *)

SIZE(alb_reloader_options, 64)
MEMBER(alb_reloader_options, on_warning, 0, void (**)(void *context, const char *message))
MEMBER(alb_reloader_options, context, 8, void **)

SIZE(alb_serial_options, 128)
MEMBER(alb_serial_options, format, 0, alb_format *)
MEMBER(alb_serial_options, flags, 4, unsigned *)
MEMBER(alb_serial_options, max_size, 8, size_t *)
MEMBER(alb_serial_options, max_depth, 16, size_t *)
MEMBER(alb_serial_options, max_count, 24, size_t *)
MEMBER(alb_serial_options, max_memory, 32, size_t *)
MEMBER(alb_serial_options, max_kept_text, 40, size_t *)
MEMBER(alb_serial_options, warn, 48, void (**)(void *context, const char *message))
MEMBER(alb_serial_options, context, 56, void **)

SIZE(alb_bytes, 24)
MEMBER(alb_bytes, data, 0, char **)
MEMBER(alb_bytes, size, 8, size_t *)
MEMBER(alb_bytes, capacity, 16, size_t *)

/* A later version may have other tables. descriptor_v1.h checks that these still load. */
#if ALB_DESCRIPTOR_VERSION == 1
SIZE(alb_attribute_desc, 64)
MEMBER(alb_attribute_desc, numbers, 0, long double (*)[2])
MEMBER(alb_attribute_desc, text, 32, const char **)
MEMBER(alb_attribute_desc, key, 40, const char **)
MEMBER(alb_attribute_desc, container, 40, const alb_container **)
MEMBER(alb_attribute_desc, release, 40, void (**)(void *object))
MEMBER(alb_attribute_desc, word, 48, uint8_t *)
MEMBER(alb_attribute_desc, param, 49, uint8_t *)

SIZE(alb_field_desc, 56)
MEMBER(alb_field_desc, name, 0, const char **)
MEMBER(alb_field_desc, doc, 8, const char **)
MEMBER(alb_field_desc, spelling, 16, const char **)
MEMBER(alb_field_desc, read_bits, 24, long long (**)(const void *object))
MEMBER(alb_field_desc, attributes, 32, const alb_attribute_desc **)
MEMBER(alb_field_desc, attribute_count, 40, uint32_t *)
MEMBER(alb_field_desc, type, 44, alb_type_ref *)
MEMBER(alb_field_desc, offset, 48, uint32_t *)
MEMBER(alb_field_desc, size, 52, uint32_t *)

SIZE(alb_enumerator_desc, 40)
MEMBER(alb_enumerator_desc, name, 0, const char **)
MEMBER(alb_enumerator_desc, value, 8, long long *)
MEMBER(alb_enumerator_desc, doc, 16, const char **)
MEMBER(alb_enumerator_desc, attributes, 24, const alb_attribute_desc **)
MEMBER(alb_enumerator_desc, attribute_count, 32, uint32_t *)

SIZE(alb_type_desc, 72)
MEMBER(alb_type_desc, name, 0, const char **)
MEMBER(alb_type_desc, doc, 8, const char **)
MEMBER(alb_type_desc, fields, 16, const alb_field_desc **)
MEMBER(alb_type_desc, enumerators, 16, const alb_enumerator_desc **)
MEMBER(alb_type_desc, params, 16, const alb_type_ref **)
MEMBER(alb_type_desc, thunk, 24, alb_thunk *)
MEMBER(alb_type_desc, attributes, 32, const alb_attribute_desc **)
MEMBER(alb_type_desc, attribute_count, 40, uint32_t *)
MEMBER(alb_type_desc, count, 44, uint32_t *)
MEMBER(alb_type_desc, size, 48, uint32_t *)
MEMBER(alb_type_desc, align, 52, uint32_t *)
MEMBER(alb_type_desc, target, 56, alb_type_ref *)
MEMBER(alb_type_desc, kind, 60, uint8_t *)
MEMBER(alb_type_desc, flags, 61, uint8_t *)
MEMBER(alb_type_desc, params_named, 64, const char **)

SIZE(alb_function_desc, 48)
MEMBER(alb_function_desc, name, 0, const char **)
MEMBER(alb_function_desc, address, 8, alb_address *)
MEMBER(alb_function_desc, params_named, 16, const char **)
MEMBER(alb_function_desc, doc, 24, const char **)
MEMBER(alb_function_desc, attributes, 32, const alb_attribute_desc **)
MEMBER(alb_function_desc, attribute_count, 40, uint16_t *)
MEMBER(alb_function_desc, flags, 42, uint8_t *)
MEMBER(alb_function_desc, signature, 44, alb_type_ref *)

SIZE(alb_spelled_function_desc, 64)
MEMBER(alb_spelled_function_desc, function, 0, alb_function_desc *)
MEMBER(alb_spelled_function_desc, spelling, 48, const char **)
MEMBER(alb_spelled_function_desc, thunk, 56, alb_thunk *)

SIZE(alb_variable_desc, 48)
MEMBER(alb_variable_desc, name, 0, const char **)
MEMBER(alb_variable_desc, address, 8, const volatile void **)
MEMBER(alb_variable_desc, integer, 8, long long *)
MEMBER(alb_variable_desc, real, 8, double *)
MEMBER(alb_variable_desc, doc, 16, const char **)
MEMBER(alb_variable_desc, spelling, 24, const char **)
MEMBER(alb_variable_desc, attributes, 32, const alb_attribute_desc **)
MEMBER(alb_variable_desc, attribute_count, 40, uint16_t *)
MEMBER(alb_variable_desc, storage, 42, uint8_t *)
MEMBER(alb_variable_desc, type, 44, alb_type_ref *)

SIZE(alb_module_desc, 96)
MEMBER(alb_module_desc, version, 0, uint32_t *)
MEMBER(alb_module_desc, flags, 4, uint32_t *)
MEMBER(alb_module_desc, name, 8, const char **)
MEMBER(alb_module_desc, types, 16, const alb_type_desc **)
MEMBER(alb_module_desc, type_count, 24, size_t *)
MEMBER(alb_module_desc, functions, 32, const alb_function_desc **)
MEMBER(alb_module_desc, function_count, 40, size_t *)
MEMBER(alb_module_desc, spelled_functions, 48, const alb_spelled_function_desc **)
MEMBER(alb_module_desc, spelled_function_count, 56, size_t *)
MEMBER(alb_module_desc, variables, 64, const alb_variable_desc **)
MEMBER(alb_module_desc, variable_count, 72, size_t *)
MEMBER(alb_module_desc, parts, 80, const struct alb_module_desc *const **)
MEMBER(alb_module_desc, part_count, 88, size_t *)
#endif
