/* The parts of an object: their userdata, and the checks that every use of one must pass. */
#ifndef ALBEDO_BIND_OBJECT_VIEW_H
#define ALBEDO_BIND_OBJECT_VIEW_H

#include "bind/object/link.h"

/* ---- view.c: each pushes the one userdata for that part of the object at `parent` ---- */

object *alb_push_field_view(lua_State *L, int parent, const alb_field *field);
object *alb_push_element_view(lua_State *L, int array, size_t index);

/* The same for a field whose user value holds no view. `o` is the object at `parent`. */
object *alb_add_field_view(lua_State *L, int parent, object *o, const alb_field *field,
                           int user_value);

/* alb_new_view makes a view that no cache knows, with `extra` bytes after its header. */
unsigned alb_view_flags(const object *parent, const alb_field *field); /* that a view starts with */
object *alb_new_view(lua_State *L, object_offset at, shape of, object_kind kind,
                     const alb_field *via, size_t extra);
object *alb_new_sequence(lua_State *L, object_offset at, const alb_field *field);

/* An object caches its views that are still in use. alb_get_cached replaces the key on top with the
   live view, or leaves the key if there is none. alb_set_cached pops a key and a view, and pushes
   the view again. */
object *alb_get_cached(lua_State *L, int parent);
void alb_set_cached(lua_State *L, int parent);

/* Replaces the object on top, which is no sequence, with a read-only view of it. */
void alb_make_const_view(lua_State *L);

/* Marks the element views from `first` on as gone. */
void alb_drop_element_views(lua_State *L, int array, size_t first, size_t end);

/* ---- error_path.c ---- */

error_path alb_field_path(const object *record, const alb_field *field);
error_path alb_element_path(const object *array, size_t index);
error_path alb_inner_path(lua_State *L, const error_path *outer, const alb_type *type,
                          const alb_field *field, size_t index);

/* `owner` is the address of the field's struct or union, and `via` the field that holds that. */
void alb_require_active(lua_State *L, const error_path *where, const alb_field *via,
                        const char *owner);
_Noreturn void alb_raise_untagged(lua_State *L, const error_path *where);
void alb_require_mutable(lua_State *L, const object *o,
                         const error_path *where); /* it is not const */
void alb_require_writable(lua_State *L, const object *o, const error_path *where);
void alb_require_copyable(lua_State *L, const error_path *where);

#endif
