/* Between Lua values and C objects. Every stack index here is absolute. */
#ifndef ALBEDO_BIND_CONVERT_CONVERT_H
#define ALBEDO_BIND_CONVERT_CONVERT_H

#include "bind/convert/classes.h"
#include "bind/object/frame.h"
#include "bind/object/policy.h"
#include "bind/object/view.h"
#include "reflect/object/identity.h"
#include "reflect/object/list.h"

/* Room for any scalar or pointer. */
typedef union cell {
  int64_t integer;
  double real;
  void *pointer;
  float single;
  int32_t word;
  bool truth;
  long double widest;
} cell;

/* ---- number.c ---- */

/* Checks the value against the path's type, and against every annotation along the path. The result
   is in `real` for a float, and else in `integer`. */
cell alb_to_scalar(lua_State *L, int index, const error_path *where);
void alb_write_scalar(const error_path *where, void *at, cell value);
void alb_push_scalar(lua_State *L, const alb_type *type, const void *at);

void alb_push_number_field(lua_State *L, const alb_field *field, const void *at); /* any scalar */

/* Checks the numbers in a struct or array that is about to be copied to `where`. */
void alb_check_numbers(lua_State *L, const error_path *where, const char *bytes);

/* A count or an index from a script: an integer from 0 to ALB_MAX_SIZE. */
size_t alb_to_count(lua_State *L, int index, const error_path *where);

/* ---- members.c ---- */

/* Looks the key up by its text, and caches the result. Returns false if there is no such member. */
bool alb_find_member(lua_State *L, klass *class, int key, slot *out);
void alb_push_member_function(lua_State *L, const klass *class, uint32_t index);
/* It raises if there is a member of this name, but that was skipped or is hidden from a mod. */
void alb_raise_if_withheld(lua_State *L, const error_path *at, const klass *class, int key);
_Noreturn void alb_raise_no_member(lua_State *L, const error_path *at, const klass *class, int key);

static inline slot alb_require_member(lua_State *L, const error_path *at, klass *class, int key) {
  slot member;
  if (!alb_find_member(L, class, key, &member))
    alb_raise_no_member(L, at, class, lua_absindex(L, key));
  return member;
}

/* ---- read.c ---- */

void alb_push_field(lua_State *L, int record, const alb_field *field);
void alb_push_element(lua_State *L, int array, size_t index);

/* For a caller that has found the field active and unmasked, and has its bytes or its value. */
void alb_push_text(lua_State *L, const char *start, size_t capacity);
void alb_push_pointer_field(lua_State *L, int record, const object *o, const alb_field *field,
                            const void *pointer);

/* Pushes the value of the first usable field from `*index` on, and moves past it. Returns NULL at
   the end. A pointer that may be another member's bytes is not followed. */
const alb_field *alb_push_next_field(lua_State *L, int record, size_t *index);

/* Pushes a Lua value for C's: a struct or an array is copied. */
void alb_push_copy(lua_State *L, context *ctx, const alb_type *type, const void *at);

/* ---- pointer_out.c: from C to Lua ---- */

/* Gives the reference that it pushed; or NULL, if it pushed anything else. */
object *alb_push_pointer(lua_State *L, context *ctx, const alb_type *pointee, const void *pointer,
                         unsigned flags);

/* For a pointer with `len`: a string for characters, and else an array. */
void alb_push_counted(lua_State *L, context *ctx, const alb_type *type, const void *pointer,
                      size_t count);

/* Pushes the part of the object at `index` that has this address and type, if there is one. */
bool alb_push_part(lua_State *L, int index, const alb_type *type, const void *address);

/* If the reference on top points into the object at `index`, or into one of its containers, makes
   it keep that alive, and end when the container moves. */
void alb_tie_if_inside(lua_State *L, int index);

static inline bool alb_may_hold_elements(const alb_type *type) {
  return type->traits & (ALB_TRAIT_LENGTH | ALB_TRAIT_OWNS);
}

/* A quick test. It gives false only if alb_tie_if_inside would do nothing. */
static inline bool alb_may_lie_in(const object *part, const object *whole) {
  const alb_type *type = whole->class->type;
  if (part->kind != KIND_REFERENCE || extension(part)->parent) return false;
  return !type || !type->size || alb_may_hold_elements(type) ||
         whole->class->ctx->registry->mappings ||
         (uintptr_t)part->address - (uintptr_t)whole->address < type->size;
}

/* ---- pointer_in.c: from Lua to C ---- */

typedef enum pointer_use {
  USE_PASSED, /* for one call: nil needs `nullable` */
  USE_KEPT    /* for longer: strings are copied, and what can move is refused */
} pointer_use;

/* Checks that the value suits the pointer at `where`, and pushes what that will point into. */
void alb_push_pointee(lua_State *L, context *ctx, int index, const error_path *where,
                      pointer_use use);

/* The same for a pointer with `len`, for which a table becomes an array. Returns the count. */
size_t alb_push_elements(lua_State *L, context *ctx, int index, const error_path *where,
                         pointer_use use);

/* The present count of what alb_push_elements pushed. */
size_t alb_count_of(lua_State *L, int pointee, const error_path *where);

/* ---- copy.c ---- */

/* Copies a value of the path's type with its links, whole or not at all. */
void alb_copy(lua_State *L, object_offset to, object_offset from, const error_path *where);

/* Links the pointers in a value that C has just filled. */
void alb_relink(lua_State *L, int index);

/* The same for a part of an object. */
void alb_relink_at(lua_State *L, object_offset at, const alb_type *type);

/* ---- replace.c: C++ objects ---- */

/* Whether a list takes a new element by moving it in. If not, it is copied over a default one. */
static inline bool alb_is_moved_in(const alb_type *element) {
  return alb_runs_operations(element) || element->standard;
}

void alb_assign_class(lua_State *L, object_offset to, object_offset from, const error_path *where);

/* Pushes a copy that a copy constructor makes: of the object at `source`, or for 0 of `bytes`. */
object *alb_push_clone(lua_State *L, context *ctx, int source, const void *bytes,
                       const error_path *where);

/* Pops a value that no script has seen, and moves it to a place, whose old value ends. */
void alb_replace_with_staged(lua_State *L, object_offset at, const error_path *where);
void alb_require_replaceable(lua_State *L, object_offset at, const error_path *where);

/* Links the pointers in the standard containers that a value holds. */
void alb_relink_lists(lua_State *L, object_offset at, const alb_type *type);

/* ---- standard.c: standard.h has the rest ---- */

/* If the value on top is of a standard type, replaces it with what scripts have in its place. */
void alb_unwrap(lua_State *L);

/* The same for a value that C++ has returned. A tuple then becomes a table. */
void alb_unwrap_result(lua_State *L);

/* ---- entry.c: the entries of a map. `index` and `name` are of a script's key. ---- */

/* Checks the key, and leaves it in one form for each C value. */
cell alb_to_key(lua_State *L, const object *map, int index);
void *alb_find_value(lua_State *L, object *map, const cell *key); /* or NULL */

/* An entry that is no struct is held as an array of one. */
object *alb_push_entry(lua_State *L, int map, int index, const cell *key);

void alb_set_entry(lua_State *L, int map, int name, int value,
                   const error_path *outer);     /* nil removes */
void alb_push_map_keys(lua_State *L, int index); /* as a list */

/* ---- handle.c: ids that are passed by value. reflect/object/identity.h has the scheme ---- */

alb_master *alb_require_new_master(lua_State *L, const context *ctx, const alb_type *type);

/* Pushes this state's one reference to a master copy. */
object *alb_push_master(lua_State *L, context *ctx, alb_master *master);

typedef enum id_source {
  ID_ISSUED, /* C gave it just now, so it is no stale copy */
  ID_READ
} id_source;

/* Pushes the one value for these bytes; or nil for the zero id, if that is known to be invalid. */
void alb_push_id(lua_State *L, context *ctx, const alb_type *type, const void *bytes,
                 id_source source);
bool alb_is_null_id(const alb_type *type, const void *bytes);

/* Whether any bytes that a script can give an id are checked before C gets them. */
static inline bool alb_can_make_id(const alb_type *type) {
  return type->is_valid && !(type->traits & ALB_TRAIT_POINTER);
}

/* Raises unless the value at `index` is a handle of the site's type, and has not ended. */
object *alb_require_id(lua_State *L, int index, const error_path *where);

/* Raises unless C may be given this id. */
void alb_check_id(lua_State *L, const context *ctx, const error_path *where, const void *bytes);

/* Checks the ids in a struct, or in an array of `count`. A zero id there stands for none. */
void alb_check_ids(lua_State *L, const context *ctx, const error_path *where, const char *bytes,
                   size_t count);

void alb_store_id(lua_State *L, object_offset at, int value, const error_path *where);

/* Visits the handles and resources in a value, but not those within them. */
typedef struct identity_walk {
  void (*visit)(struct identity_walk *walk, const alb_type *type, const char *bytes);
} identity_walk;
void alb_walk_identities(identity_walk *walk, shape of, const char *bytes);

/* ---- resource.c: copies of resources and of owned handles ---- */

void alb_open_copies(lua_State *L, context *ctx);
void alb_close_copies(context *ctx);

/* The two halves of a copy that holds handles or resources. The first pushes what the second pops.
   Afterwards the destination keeps each alive, and its copy of a resource ends with that. */
void alb_begin_copy(lua_State *L, object_offset to, object_offset from, const error_path *where);
void alb_end_copy(lua_State *L, object_offset to, const alb_type *type);

/* The same for a value that C has just filled. Its ids are new, even if they were destroyed. */
void alb_adopt_copies(lua_State *L, int index);

/* The same for one master copy that C may copy into the object at `holder`. */
void alb_track_copy(lua_State *L, int holder, alb_master *master);

/* For after C was given the master copy to write: its other copies follow it. */
void alb_update_copies(alb_registry *registry, alb_master *master, bool by_c);

/* These go around a script's edit that may free what the field at `at` owns. The field is `o`, or
   is in it. The first raises if the field is in a copy of a struct, as the original would not know.
 */
void alb_require_original(lua_State *L, object *o, const char *at, const error_path *where);
void alb_follow_edit(object *o);

/* The resource that the object is, or is a copy or a part of; or NULL. */
alb_master *alb_resource_around(object *o);

/* Makes the numbers or bytes on top, which a pointer in the object at `holder` led to, end with the
   resource or the borrowed struct that holds that pointer. */
void alb_end_with_holder(lua_State *L, int holder);

/* ---- live.c: structs that a `live` property gives ---- */

/* Replaces the struct on top, which is the property at `key` of the object at `owner`. */
void alb_make_live(lua_State *L, int owner, int key);

/* False unless the object at `index` is such a struct, or a part of one. Else it gets the property
   anew, and pushes three values, of which the last is that part of it, to write to. */
bool alb_open_live(lua_State *L, int index);

/* Sets the property. `part` is the index of the last of those three. */
void alb_commit_live(lua_State *L, int part);

/* ---- indexed.c: arrays that an enum indexes ---- */

const alb_type *alb_index_type(const object *array); /* the enum, or NULL */

/* The position, from 0, for the key at `key`. It raises unless that is below `count`. */
size_t alb_to_position(lua_State *L, int key, const alb_type *index, size_t count,
                       const char *array);

/* The first position from `position` on that has a key: `position` itself if `index` is NULL. */
size_t alb_next_position(const alb_type *index, size_t position, size_t count);

/* ---- formula.c: fields whose `len` is arithmetic ---- */

/* Whether a field in such arithmetic may still be set. No array that it counts has been given. */
bool alb_is_open_operand(const alb_field *operand, const char *owner);

/* For an array of `count` that is about to be stored at `to`. Gives the value that the arithmetic's
   one field must then take, or -1 if all stay as they are. */
int64_t alb_fit_formula(lua_State *L, object_offset to, const error_path *where, size_t count);

/* ---- store.c ---- */

void alb_store(lua_State *L, target to, int value, const error_path *where);

/* `record` is the struct's place, and `via` the field that holds it. */
void alb_store_member(lua_State *L, target record, const alb_field *via, int value,
                      const error_path *where);

void alb_assign_field(lua_State *L, int record, const alb_field *field, int value);

/* ---- tag.c ---- */

void alb_store_tag(lua_State *L, object *holder, const error_path *where, char *at, int64_t value);

/* ---- construct.c ---- */

/* Fills a fresh struct or array from a table. */
void alb_fill(lua_State *L, object_offset at, int table, const error_path *where);
size_t alb_positional_count(const alb_type *type); /* the values in a full list for a struct */
size_t alb_entry_count(lua_State *L, int table);
size_t alb_list_length(lua_State *L, const context *ctx, int table,
                       const error_path *where); /* refuses other keys */

/* Pushes a new value of the path's type, set from the `count` Lua values from `first`. */
object *alb_construct(lua_State *L, context *ctx, int first, int count, const error_path *where);

/* The same for a handle, whatever its bytes: pushes the one value for it. */
void alb_construct_id(lua_State *L, context *ctx, int first, int count, const error_path *where);

/* Pushes a box, as alb_new_box, that holds the value at `index`. */
object *alb_construct_from(lua_State *L, context *ctx, int index, const error_path *where);

/* Pushes a new array from a table, a string or another array. The path's type is not used. */
object *alb_construct_array(lua_State *L, context *ctx, const alb_type *element, int from,
                            const error_path *where);

/* Converts the Lua value at `index` to a result for C, and gives its bytes. Pushes what the caller
   must keep alive before it hands them over, or nil. */
const void *alb_stage_result(lua_State *L, context *ctx, int index, const error_path *where,
                             cell *scalar);

/* ---- initializer.c: macros that are brace initializers ---- */

void alb_push_initializer(lua_State *L, const alb_item_desc *items);

/* If the table is such a macro, pushes an ordinary one for the path's type, and gives its index.
   Any other table's index comes back as it is. */
int alb_plain_table(lua_State *L, int table, const error_path *where);

/* ---- sequence.c ---- */

void alb_store_sequence(lua_State *L, target to, int value, const error_path *where);

/* ---- resize.c ---- */

bool alb_can_resize(const object *array, bool growing);
void alb_resize(lua_State *L, int array, size_t count);
void alb_append(lua_State *L, int array, int value, const error_path *where);

/* An edit of a sequence or a map, which is final at once. Hooks may call back into Lua. */
typedef struct list_edit {
  alb_edit edit;
  alb_cursor list;
  object *sequence;
  void *args[1];
  alb_error error;
} list_edit;

/* Raises if a C call in progress is using the elements. Allocate nothing between this and the edit.
 */
void alb_start_list_edit(lua_State *L, object *sequence, list_edit *out);

void alb_enter_list_edit(struct frame *call, lua_State *L, list_edit *self);

/* Whether a C call in progress was given the object, or one of which it is a part. */
bool alb_is_held_in_use(object *o);

/* Whether a C call in progress is using any memory that the value owns. */
bool alb_owns_memory_in_use(context *ctx, const alb_cursor *value);

/* ---- callback.c ---- */

void alb_open_callbacks(lua_State *L, context *ctx);
void alb_close_callbacks(context *ctx);

/* Pushes the callback for a Lua function. `drop_userdata` leaves out its `void *` parameter. */
void alb_push_callback(lua_State *L, context *ctx, int function, const error_path *where,
                       bool drop_userdata);
bool alb_push_callback_at(lua_State *L, context *ctx, const void *code);

/* Pushes a Lua function for C's. If it came from a field, `holder` is that field's struct. */
void alb_push_function_pointer(lua_State *L, context *ctx, const alb_type *signature,
                               const void *pointer, int holder);

/* plan.c: the C function that the Lua function at `index` calls, if it has this signature. */
void *alb_c_function(lua_State *L, int index, const alb_type *signature);

#endif
