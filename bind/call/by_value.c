/* What a general call does for the handles and the resources that it takes, and for the structs and
   handles that it gives. */
#include "bind/call/cxx.h"

/* ---- Arguments ---- */

static bool calls(const call_plan *how, const alb_function *test) {
  if (!test) return false;
  return how->function ? alb_same_function(how->function, test) : how->address == test->address;
}

static bool is_validity_test(const call_plan *how) {
  const alb_type *first = how->signature->count == 1 ? how->signature->fields->type : NULL;
  if (first && first->kind == ALB_KIND_POINTER) first = first->target;
  return first && calls(how, first->is_valid);
}

bool alb_asks_of_ended_id(lua_State *L, const call_plan *how) {
  if (!is_validity_test(how) || lua_gettop(L) != 1) return false;
  object *o = alb_to_object(L, 1);
  return o ? is_handle(o) && calls(how, o->class->type->is_valid) && !alb_resolve(o)
           : lua_isnil(L, 1);
}

void alb_pass_handle(call *c, argument *arg, const error_path *where) {
  if (lua_isnil(c->L, arg->given) && alb_has(where->field, ALB_WORD_NULLABLE)) {
    alb_new_box(c->L, c->plan->ctx, where->type);
  } else {
    alb_require_id(c->L, arg->given, where);
    lua_pushvalue(c->L, arg->given);
  }
}

static bool is_writable_pointer(const alb_field *param) {
  return param->type->kind == ALB_KIND_POINTER && !param->type->target_const;
}

/* The resource that a parameter takes, by value or by a pointer to one; or NULL. */
static const alb_type *resource_taken(const alb_field *param) {
  const alb_type *type = param->type->kind == ALB_KIND_POINTER ? param->type->target : param->type;
  return type->is_resource && !alb_has(param, ALB_WORD_LEN) ? type : NULL;
}

/* C may free what the copy points to, and the original would not know. */
static void check_writable_copy(call *c, const alb_field *param, alb_master *master, object *copy) {
  context *ctx = c->plan->ctx;
  error_path where = alb_argument_path(c, param);
  if (master->is_owned || alb_room_at(ctx, alb_resolve(copy)))
    alb_raise_at(c->L, &where,
                 "C cannot change this copy of a resource: pass the %s that it is from",
                 master->type->name);
  alb_invalidate(ctx->registry, master->type, master->bytes);
}

/* C may free what a script has put in it, or put in what nothing would track. */
static void check_writable_value(call *c, const alb_field *param, const char *bytes) {
  const alb_type *type = param->type->target;
  error_path where = alb_argument_path(c, param);
  if (!(type->traits & ALB_TRAIT_FINALIZE) && alb_room_at(c->plan->ctx, bytes))
    alb_raise_at(c->L, &where, "C cannot change this %s: no function returned it", type->name);
}

/* A call that took the resource by value has a copy of its own, which could not follow. */
static void check_not_passed(call *c, const alb_field *param, const alb_master *master) {
  context *ctx = c->plan->ctx;
  error_path where = alb_argument_path(c, param);
  for (const frame *outer = alb_frame(ctx); outer; outer = outer->outer)
    for (size_t i = 0; outer->signature && i < outer->signature->count; i++)
      if (outer->signature->fields[i].type == master->type &&
          alb_master_of(ctx->registry, master->type, outer->args[i]) == master)
        alb_raise_at(c->L, &where, "C cannot change this %s: a C call in progress is using it",
                     master->type->name);
}

void alb_find_resource(call *c, const alb_field *param) {
  argument *arg = argument_for(c, param);
  const alb_type *type = resource_taken(param);
  object *o = type ? object_for(c, param) : NULL;
  const char *bytes = o ? alb_pointer_to(c->L, arg->source, NULL) : NULL;
  alb_master *master = bytes ? alb_master_of(c->plan->ctx->registry, type, bytes) : NULL;
  bool is_changed = bytes && is_writable_pointer(param) && !destroys_by_value(c, param);
  if (is_changed && !master) check_writable_value(c, param, bytes);
  if (is_changed && master) check_not_passed(c, param, master);
  if (!master || master->bytes == bytes) return;
  if (is_changed) {
    check_writable_copy(c, param, master, o);
    return;
  }
  arg->header = alb_push_master(c->L, c->plan->ctx, master);
  arg->object = lua_gettop(c->L);
}

static bool is_omitted(const call *c, const argument *arg) { return lua_isnil(c->L, arg->given); }

/* A copy becomes zero when its resource ends. */
static void check_resource(call *c, const alb_field *param, const char *bytes) {
  const alb_master *master = alb_master_of(c->plan->ctx->registry, param->type, bytes);
  error_path where = alb_argument_path(c, param);
  if (!master && !alb_has(param, ALB_WORD_NULLABLE) && alb_key_is_zero(param->type, bytes))
    alb_raise_at(c->L, &where, "this %s is empty: it was destroyed, or never held anything",
                 param->type->name);
}

/* The game's own structs may well hold stale ids. */
static void check_ids(call *c, const alb_field *param, const char *bytes) {
  const argument *arg = argument_for(c, param);
  const context *ctx = c->plan->ctx;
  bool by_pointer = param->type->kind == ALB_KIND_POINTER;
  error_path where = alb_argument_path(c, param), id = where;
  id.type = by_pointer ? param->type->target : param->type;
  size_t count = alb_has(param, ALB_WORD_LEN) ? arg->count : 1;
  if (id.type->is_handle && !is_writable_pointer(param))
    for (size_t i = 0; i < count; i++) alb_check_id(c->L, ctx, &id, bytes + i * id.type->size);
  else if (id.type->is_handle || !by_pointer || alb_room_at(ctx, bytes))
    alb_check_ids(c->L, ctx, &where, bytes, count);
}

void alb_check_identities(call *c) {
  if (is_validity_test(c->plan)) return;
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    const argument *arg = argument_for(c, param);
    if (!arg->given || !arg->source || is_omitted(c, arg)) continue;
    bool by_pointer = param->type->kind == ALB_KIND_POINTER;
    const char *bytes = by_pointer ? arg->value.pointer : c->addresses[arg - c->args];
    if (param->type->is_resource) check_resource(c, param, bytes);
    if (bytes && ((by_pointer ? param->type->target : param->type)->traits & ALB_TRAIT_HANDLE))
      check_ids(c, param, bytes);
  }
}

void alb_update_resources(call *c) {
  alb_registry *registry = c->plan->ctx->registry;
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    const argument *arg = argument_for(c, param);
    if (!arg->given || !is_writable_pointer(param) || !param->type->target->is_resource) continue;
    alb_master *master = alb_master_at(registry, arg->value.pointer);
    if (master && master->type->is_resource) alb_update_copies(registry, master, true);
  }
}

/* ---- Results ---- */

/* C writes such a result straight into a new master copy. */
static bool needs_master(const alb_field *field, const alb_type *type) {
  return alb_has(field, ALB_WORD_OWNED) ||
         (type->is_resource && !(type->traits & ALB_TRAIT_FINALIZE));
}

static bool is_lent(const alb_field *field) {
  return alb_has(field, ALB_WORD_BORROWED) || alb_has(field, ALB_WORD_UNOWNED);
}

/* Numbers alone stay good, whatever becomes of the lender. An `unowned` struct has no lender, but
   what it owns is not the script's either. */
static bool ends_with_lender(const alb_field *field, const alb_type *type) {
  if (is_lent(field) && (type->traits & (ALB_TRAIT_OWNS | ALB_TRAIT_FINALIZE))) return true;
  if (alb_has(field, ALB_WORD_BORROWED) && alb_is_like_iterator(type)) return true;
  return alb_has(field, ALB_WORD_BORROWED) && !type->is_handle &&
         (type->traits & (ALB_TRAIT_POINTER | ALB_TRAIT_FINALIZE | ALB_TRAIT_RESOURCE));
}

void alb_reserve_value(call *c, const alb_field *field) {
  lua_State *L = c->L;
  context *ctx = c->plan->ctx;
  argument *arg = argument_for(c, field);
  const alb_type *type = alb_given_type(field);
  if (alb_has(field, ALB_WORD_OWNED)) {
    alb_reserve_owned(L, ctx, shape_of(type), const_flags(type->is_handle));
    arg->owned = lua_gettop(L);
  }
  if (needs_master(field, type))
    alb_push_master(L, ctx, alb_require_new_master(L, ctx, type));
  else if (type->is_handle && type->size <= sizeof(cell) && type->align <= _Alignof(cell))
    return;
  else if (ends_with_lender(field, type))
    alb_new_value(L, ctx, (shape){type, 1, true});
  else
    alb_new_box(L, ctx, type);
  arg->source = lua_gettop(L);
  unsigned delicate = ALB_TRAIT_FINALIZE | (field == c->signature->result ? 0 : ALB_TRAIT_POINTER);
  if (type->traits & delicate) alb_expose(L, arg->source);
  /* C++ assigns to an output, so that must have been constructed. */
  if (field != c->signature->result && alb_runs_operations(type))
    alb_start_value(L, lua_touserdata(L, arg->source));
}

static char *bytes_of(call *c, const argument *arg) {
  return arg->source ? ((object *)lua_touserdata(c->L, arg->source))->address
                     : (char *)&arg->pointee;
}

/* An id that scripts know already keeps its master copy. A resource with a known key is another
   reference to a counted one if Lua owns that too, and else it has taken the old one's place. */
static alb_master *take_ownership(alb_registry *registry, alb_master *made) {
  const alb_type *type = made->type;
  alb_master *known = alb_find_master(registry, type, made->bytes);
  if (known && type->is_handle && !alb_has_ended(known)) return known;
  if (known && type->is_handle) alb_unlist_master(registry, known);
  if (known && type->is_resource && !known->is_owned) alb_invalidate(registry, type, known->bytes);
  alb_list_master(registry, made);
  return made;
}

void alb_secure_value(call *c, const alb_field *field) {
  alb_registry *registry = c->plan->ctx->registry;
  const argument *arg = argument_for(c, field);
  const alb_type *type = alb_given_type(field);
  if (!needs_master(field, type)) {
    if (arg->source && !is_lent(field)) alb_make_finalizable(c->L, arg->source);
    return;
  }
  alb_master *made = alb_master_at(registry, bytes_of(c, arg));
  if (!made || (type->is_handle && alb_is_null_id(type, made->bytes))) return;
  if (arg->owned) {
    alb_master *master = take_ownership(registry, made);
    master->is_owned = true;
    alb_fill_owned(c->L, arg->owned, master->bytes, 1, field);
  } else if (!alb_find_master(registry, type, made->bytes)) {
    made->is_lent = is_lent(field);
    alb_list_master(registry, made);
  }
}

/* The script gets a reference into the value at `box`, because a reference can be ended. */
static void push_borrowed(call *c, const alb_field *field, int box) {
  lua_State *L = c->L;
  context *ctx = c->plan->ctx;
  const object *value = lua_touserdata(L, box);
  alb_expose(L, box);
  object *result =
      alb_push_reference(L, ctx, shape_of(alb_shape(value).type), value->address, FLAG_INNER);
  alb_set_parent(L, -1, box);
  extension(result)->is_borrowed = true;
  bool is_first = true;
  for (size_t i = 0; i < field->attributes.count; i++) {
    bool names_lender = field->attributes.items[i].word == ALB_WORD_BORROWED;
    object *lender = names_lender ? object_for(c, field->named[i]) : NULL;
    if (!lender || !alb_resolve(lender)) continue;
    int index = argument_for(c, field->named[i])->object;
    alb_expose(L, index);
    if (is_first && !(lender->flags & FLAG_MOVES)) alb_hold(L, ctx, box, index, NULL);
    is_first = false;
    alb_require(L, lender);
    alb_watch owner = alb_watch_for(lender, NULL);
    if (result->address && !alb_set_owner(ctx->registry, watch_of(result), &owner, false))
      alb_raise_memory(L);
  }
}

static void push_own(call *c, const alb_field *field) {
  lua_pushvalue(c->L, argument_for(c, field)->source);
  if (field == c->signature->result && c->args->source && alb_gives_iterator(c->plan))
    alb_keep_source_of_iterator(c->L, c->args->source);
}

/* Whether C has given a resource that scripts hold already. The result is then a copy of that. */
static bool is_copy(const alb_registry *registry, const alb_type *type, const char *bytes) {
  const alb_master *known = alb_find_master(registry, type, bytes);
  return known && known->bytes != bytes;
}

void alb_push_value(call *c, const alb_field *field) {
  lua_State *L = c->L;
  context *ctx = c->plan->ctx;
  const argument *arg = argument_for(c, field);
  const alb_type *type = alb_given_type(field);
  const char *bytes = bytes_of(c, arg);
  if (!bytes) alb_raise_gone(L, NULL, lua_touserdata(L, arg->source));
  if (type->is_handle) {
    alb_push_id(L, ctx, type, bytes, ID_ISSUED);
  } else if (!needs_master(field, type)) {
    alb_relink(L, arg->source);
    ends_with_lender(field, type) ? push_borrowed(c, field, arg->source) : push_own(c, field);
    return;
  } else if (!arg->owned && is_copy(ctx->registry, type, bytes)) {
    alb_push_copy(L, ctx, type, bytes);
  } else {
    lua_pushvalue(L, arg->source);
  }
  if (alb_has(field, ALB_WORD_BORROWED)) alb_borrow(c, field);
}
