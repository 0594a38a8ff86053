/* Between Lua values and C objects. Every stack index here is absolute. */
#ifndef ALBEDO_BIND_CONVERT_CONVERT_H
#define ALBEDO_BIND_CONVERT_CONVERT_H

#include "bind/object/link.h"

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

static inline bool is_bytes(const alb_type *type) {
  return type->kind == ALB_KIND_VOID || (alb_is_integer(type) && type->size == 1);
}

/* With `len`, a `void *` counts bytes. */
static inline const alb_type *element_of(const alb_type *type) {
  return type->target->kind == ALB_KIND_VOID ? alb_builtin(ALB_T_UINT8) : type->target;
}

static inline unsigned const_flags(bool is_const) { return is_const ? FLAGS_CONST : 0; }

/* ---- site.c ---- */

error_path alb_field_path(const object *record, const alb_field *field);
error_path alb_element_path(const object *array, size_t index);
error_path alb_inner_path(lua_State *L, const error_path *outer, const alb_type *type,
                          const alb_field *field, size_t index);

/* `owner` is the address of the field's struct or union, and `via` the field that holds that. */
void alb_require_active(lua_State *L, const error_path *where, const alb_field *via,
                        const char *owner);
_Noreturn void alb_raise_untagged(lua_State *L, const error_path *where);
void alb_require_writable(lua_State *L, const object *o, const error_path *where);
void alb_require_copyable(lua_State *L, const error_path *where);

/* ---- number.c ---- */

/* Checks the value against the site's type and against every annotation around it. The result is
   in `real` for a float, and else in `integer`. */
cell alb_to_scalar(lua_State *L, int index, const error_path *where);
void alb_write_scalar(const error_path *where, void *at, cell value);
void alb_push_scalar(lua_State *L, const alb_type *type, const void *at);

void alb_push_number_field(lua_State *L, const alb_field *field, const void *at); /* any scalar */

/* Checks the numbers in a struct or array that is about to be copied to the site. */
void alb_check_numbers(lua_State *L, const error_path *where, const char *bytes);

/* A count or an index from a script: an integer from 0 to ALB_MAX_SIZE. */
size_t alb_to_count(lua_State *L, int index, const error_path *where);

/* ---- view.c: each pushes the one userdata for that part of the object at `parent` ---- */

object *alb_push_field_view(lua_State *L, int parent, const alb_field *field);
object *alb_push_element_view(lua_State *L, int array, size_t index);

/* A view that no cache knows, with `extra` bytes after its header. */
unsigned alb_view_flags(const object *parent, const alb_field *field); /* that a view starts with */
object *alb_new_view(lua_State *L, object_offset at, shape of, object_kind kind,
                     const alb_field *via, size_t extra);
object *alb_new_sequence(lua_State *L, object_offset at, const alb_field *field);

/* The table of views that an object made and that are still in use. The first pushes the live
   view under the key on top, which it replaces; if there is none it leaves the key. The second
   takes a key and a view, and leaves the view. */
object *alb_get_cached(lua_State *L, int parent);
void alb_set_cached(lua_State *L, int parent);

/* Replaces the object on top, which is no sequence, with a read-only view of it. */
void alb_make_const_view(lua_State *L);

/* Marks the element views from `first` on as gone. */
void alb_drop_element_views(lua_State *L, int array, size_t first, size_t end);

/* ---- read.c ---- */

void alb_push_field(lua_State *L, int record, const alb_field *field);
void alb_push_element(lua_State *L, int array, size_t index);

/* Pushes the value of the first usable field from `*index` on, and moves past it. NULL at the
   end. A pointer that may be another member's bytes is not followed. */
const alb_field *alb_push_next_field(lua_State *L, int record, size_t *index);

/* Pushes a Lua value for C's: a struct or an array is copied. */
void alb_push_copy(lua_State *L, context *ctx, const alb_type *type, const void *at);

/* ---- pointer_out.c: from C to Lua ---- */

void alb_push_pointer(lua_State *L, context *ctx, const alb_type *pointee, const void *pointer,
                      unsigned flags);

/* For a pointer with `len`: a string for characters, and else an array. */
void alb_push_counted(lua_State *L, context *ctx, const alb_type *type, const void *pointer,
                      size_t count);

/* Pushes the part of the object at `index` that has this address and type, if there is one. */
bool alb_push_part(lua_State *L, int index, const alb_type *type, const void *address);

/* If the reference on top points into the object at `index`, or into one of its containers, makes
   it keep that alive, and end when the container moves. */
void alb_tie_if_inside(lua_State *L, int index);
bool alb_may_hold_elements(const alb_type *type);

/* ---- pointer_in.c: from Lua to C ---- */

typedef enum pointer_use {
  USE_PASSED, /* for one call: nil needs `nullable` */
  USE_KEPT    /* for longer: strings are copied, and what can move is refused */
} pointer_use;

/* Checks the value for a pointer site, and pushes what the pointer will point into. */
void alb_push_pointee(lua_State *L, context *ctx, int index, const error_path *where,
                      pointer_use use);

/* As that, for a pointer with `len`: a table becomes an array. Gives the count. */
size_t alb_push_elements(lua_State *L, context *ctx, int index, const error_path *where,
                         pointer_use use);

/* The count of what alb_push_elements pushed, now. */
size_t alb_count_of(lua_State *L, int pointee, const error_path *where);

/* The pointer for what those pushed. It allocates nothing, so call it last. */
void *alb_pointer_to(lua_State *L, int pointee, const error_path *where);

/* ---- store.c ---- */

/* A place to write. A fresh one is in a value that no script has seen, which is filled in where
   it stands. Any other changes whole or not at all. */
typedef struct target {
  object_offset at;
  bool fresh;
} target;

void alb_store(lua_State *L, target to, int value, const error_path *where);

/* `record` is the struct's place, and `via` the field that holds it. */
void alb_store_member(lua_State *L, target record, const alb_field *via, int value,
                      const error_path *where);

void alb_assign_field(lua_State *L, int record, const alb_field *field, int value);

/* tag.c */
void alb_write_tag(lua_State *L, const context *ctx, const error_path *where, char *at,
                   int64_t value);

/* ---- construct.c ---- */

/* Fills a fresh struct or array from a table. */
void alb_fill(lua_State *L, object_offset at, int table, const error_path *where);
size_t alb_positional_count(const alb_type *type); /* the values in a full list for a struct */
size_t alb_entry_count(lua_State *L, int table);
size_t alb_list_length(lua_State *L, int table, const error_path *where);

/* Pushes a new value of the site's type, set from the `count` Lua values from `first`. */
object *alb_construct(lua_State *L, context *ctx, int first, int count, const error_path *where);

/* Pushes a box, as alb_new_box, that holds the value at `index`. */
object *alb_construct_from(lua_State *L, context *ctx, int index, const error_path *where);

/* Pushes a new array from a table, a string or another array. The site's type is not used. */
object *alb_construct_array(lua_State *L, context *ctx, const alb_type *element, int from,
                            const error_path *where);

/* ---- sequence.c ---- */

void alb_store_sequence(lua_State *L, target to, int value, const error_path *where);
bool alb_can_resize(const object *array);
void alb_resize(lua_State *L, int array, size_t count);
void alb_append(lua_State *L, int array, int value, const error_path *where);
void alb_require_still(lua_State *L, object *sequence); /* before its elements move */

/* Where a user's container has its elements; no count unless they are evenly spaced. */
typedef struct footprint {
  uintptr_t first, stride;
  size_t count;
} footprint;

/* When a script changes a container, these end the pointers that C gave into it. */
footprint alb_footprint(object *container);
void alb_vacate(const object *container, const void *element);
void alb_vacate_if_moved(object *container, footprint before);

/* ---- bulk.c ---- */

int alb_gather(lua_State *L);
int alb_scatter(lua_State *L);

/* ---- map.c: the metamethods of an array that is a map ---- */

int alb_index_map(lua_State *L);
int alb_newindex_map(lua_State *L);
int alb_pairs_map(lua_State *L);
void alb_push_map_keys(lua_State *L, int index); /* as a list */

/* ---- callback.c ---- */

/* Pushes the callback for a Lua function. `drop_userdata` leaves out its `void *` parameter. */
void alb_push_callback(lua_State *L, context *ctx, int function, const error_path *where,
                       bool drop_userdata);
bool alb_push_callback_at(lua_State *L, context *ctx, const void *code);
void *alb_callback_code(lua_State *L, int index);

/* Pushes a Lua function for C's. If it came from a field, `holder` is that field's struct. */
void alb_push_function_pointer(lua_State *L, context *ctx, const alb_type *signature,
                               const void *pointer, int holder);

/* plan.c: the C function that the Lua function at `index` calls, if it has this signature. */
void *alb_c_function(lua_State *L, int index, const alb_type *signature);

#endif
