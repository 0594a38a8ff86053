/* What a call asks of the handles that it is given, and what it does to their owners. */
#include "bind/call/call.h"
#include "bind/object/link.h"
#include "reflect/object/ffi.h"

/* A pointer counts as 0 or 1. */
static int64_t run_test(const alb_function *test, void *pointer) {
  cell result;
  bool by_pointer = test->signature->fields->type->kind == ALB_KIND_POINTER;
  void *args[] = {by_pointer ? (void *)&pointer : pointer};
  alb_invoke(test->signature, test->address, &result, args, NULL);
  const alb_type *type = test->signature->target;
  return type->kind == ALB_KIND_POINTER ? result.pointer != NULL : alb_load_integer(type, &result);
}

bool alb_meets_requirements(const alb_field *param, void *pointer) {
  for (size_t i = 0; i < param->attributes.count; i++) {
    const alb_attribute_desc *use = &param->attributes.items[i];
    if (use->word != ALB_WORD_REQUIRES) continue;
    const alb_function *test = param->named[i];
    if (!test->address || !test->signature->thunk || !alb_meets(use, run_test(test, pointer)))
      return false;
  }
  return true;
}

static void prepare_test(call *c, const alb_function *test) {
  alb_error error;
  if (!test->address)
    alb_raise(c->L, "%s: it is checked by %s, which is missing from its library", c->plan->name,
              test->name);
  if (!test->signature->thunk && alb_foreign_prepare(test->signature, &error) != ALB_OK)
    alb_raise_error(c->L, &error);
}

static void check_requirements(call *c, const alb_field *param, void *pointer) {
  for (size_t i = 0; i < param->attributes.count; i++) {
    const alb_attribute_desc *use = &param->attributes.items[i];
    if (use->word != ALB_WORD_REQUIRES) continue;
    const alb_function *test = param->named[i];
    prepare_test(c, test);
    int64_t given = run_test(test, pointer);
    if (alb_meets(use, given)) continue;
    error_path where = alb_argument_path(c, param);
    char name[ALB_SPELLING_SIZE];
    alb_raise_at(
        c->L, &where, "expected a %s for which %s is %s, got one for which it is %lld",
        alb_spell(param->type->target ? param->type->target : param->type, false, false, name),
        test->name, use->key ? use->key : "true", (long long)given);
  }
}

/* The object that the script gave for a parameter, or NULL. */
static object *handle_for(call *c, const alb_field *param) {
  const argument *arg = argument_for(c, param);
  return arg->given ? object_for(c, param) : NULL;
}

/* The address of what the script gave, or NULL. */
static void *address_for(call *c, const alb_field *param) {
  object *o = handle_for(c, param);
  if (param->type->kind == ALB_KIND_POINTER) return argument_for(c, param)->value.pointer;
  return o ? alb_resolve(o) : NULL;
}

void alb_check_required(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    void *pointer = alb_has(param, ALB_WORD_REQUIRES) ? address_for(c, param) : NULL;
    if (pointer) check_requirements(c, param, pointer);
  }
}

void alb_check_cleared(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    if (!alb_has(param, ALB_WORD_CLEARS) || !handle_for(c, param)) continue;
    error_path where = alb_argument_path(c, param);
    alb_require_unused(c->L, &where, handle_for(c, param), "clear");
  }
}

void alb_clear_handles(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++)
    if (alb_has(param, ALB_WORD_CLEARS) && handle_for(c, param) && address_for(c, param))
      alb_end_children(c->plan->ctx->registry, (uintptr_t)address_for(c, param));
}

/* The first argument that it is borrowed from is also kept alive. An earlier owner is never
   replaced. */
void alb_borrow(call *c, const alb_field *field) {
  lua_State *L = c->L;
  alb_registry *registry = c->plan->ctx->registry;
  object *child = alb_to_object(L, -1);
  if (!child || child->kind != KIND_REFERENCE) return;
  bool had_owner = alb_owner_of(registry, watch_of(child)->address);
  for (size_t i = 0; i < field->attributes.count; i++) {
    if (field->attributes.items[i].word != ALB_WORD_BORROWED) continue;
    int source = argument_for(c, field->named[i])->object;
    object *lender = source ? alb_to_object(L, source) : NULL;
    if (!lender) continue;
    if (had_owner || !alb_owner_of(registry, watch_of(child)->address)) {
      alb_adopt(L, source, NULL);
    } else if (child->address && alb_resolve(lender)) {
      alb_watch owner = alb_watch_for(lender, NULL);
      if (!alb_set_owner(registry, watch_of(child), &owner, false)) alb_raise_memory(L);
    }
  }
}

static void detach(call *c, int index) {
  object *o = lua_touserdata(c->L, index);
  bool was_pinned = o->flags & FLAG_PINNED;
  alb_clear_owners(c->plan->ctx->registry, watch_of(o)->address);
  alb_unpin(c->L, index);
  alb_cool(o);
  alb_cool(parent_of(o));
  alb_forget_owner(o);
  extension(o)->parent = NULL;
  lua_pushnil(c->L);
  lua_setiuservalue(c->L, index, USER_PARENT);
  if (was_pinned) alb_pin(c->L, index);
}

void alb_move_handles(call *c) {
  for (const alb_field *param = c->signature->fields; param < c->signature->result; param++) {
    bool is_borrowed = alb_has(param, ALB_WORD_BORROWED);
    const object *o =
        is_borrowed || alb_has(param, ALB_WORD_DETACHED) ? handle_for(c, param) : NULL;
    if (!o || o->kind != KIND_REFERENCE || !o->address || (o->flags & FLAG_INNER)) continue;
    detach(c, argument_for(c, param)->object);
    if (!is_borrowed) continue;
    lua_pushvalue(c->L, argument_for(c, param)->object);
    alb_borrow(c, param);
    lua_pop(c->L, 1);
  }
}
