/* Takes a short table of numbers for a parameter with `len`, and makes no garbage.

   The numbers go into an ordinary array, which the parameter then keeps as its *spare* for the next
   call. If C gives any script a pointer into that array, it is the script's, and is not used again.
 */
#include "bind/call/take.h"
#include "bind/convert/fill_numbers.h"

enum { MAX_SPARE_SIZE = 1024 };

/* A native reload makes each plan again, with no spare. A waiting call may still use the old one.
 */
static void hold_forgotten_spare(lua_State *L, context *ctx, const param_plan *param) {
  if (param->spare || !alb_table_find(L, ctx, TABLE_FUNCTIONS, param)) return;
  alb_hold_for_c(L, ctx);
  lua_pop(L, 1);
}

/* This may run finalizers. */
static ALB_NOINLINE taking make_spare(lua_State *L, param_plan *param, size_t count) {
  context *ctx = plan_of_param(param)->ctx;
  const alb_type *element = element_of(param->field->type);
  if (!count || count > MAX_SPARE_SIZE / element->size) return TAKE_REFUSED;
  hold_forgotten_spare(L, ctx, param);
  object *array = alb_new_value(L, ctx, (shape){element, count, true});
  alb_expose(L, lua_gettop(L));
  alb_table_set(L, ctx, TABLE_FUNCTIONS, param);
  lua_pop(L, 1);
  extension(array)->is_spare = true;
  param->spare = array;
  param->room = (uint16_t)count;
  return TAKE_AGAIN;
}

taking alb_take_table(lua_State *L, const param_plan *param, int index, argument *arg) {
  context *ctx = plan_of_param(param)->ctx;
  object *array = param->spare;
  if (!param->takes_table ||
      (array && alb_frame(ctx) && alb_frames_use(ctx->registry, alb_frame(ctx), array->address, 1)))
    return TAKE_REFUSED;
  /* A state that is closing finalizes the spare, which is then no longer exposed. */
  if (!array || !extension(array)->is_spare || (array->flags & FLAG_UNSEEN))
    return make_spare(L, (param_plan *)param, lua_rawlen(L, index));
  size_t count =
      alb_fill_number_list(L, index, extension(array)->element, array->address, param->room);
  if (count == NOT_FILLED && lua_rawlen(L, index) > param->room)
    return make_spare(L, (param_plan *)param, lua_rawlen(L, index));
  if (count == NOT_FILLED || !count || (!param->length_at && (int64_t)count != param->min))
    return TAKE_REFUSED;
  alb_charge(L, ctx, count * (1 + VALUE_WORK));
  if (count != extension(array)->count) alb_resize_spare(array, count);
  arg->value.pointer = array->address;
  arg->count = count;
  return TAKE_DONE;
}

void alb_write_back(lua_State *L, const call_plan *how, const argument *args) {
  for (const param_plan *param = how->params; param < how->result; param++, args++) {
    const alb_type *type = param->field->type;
    if (!param->takes_table || type->target_const || !lua_istable(L, param->given)) continue;
    const alb_type *element = element_of(type);
    for (size_t i = 0; i < args->count; i++) {
      alb_push_scalar(L, element, (const char *)args->value.pointer + i * element->size);
      lua_rawseti(L, param->given, (lua_Integer)i + 1);
    }
  }
}
