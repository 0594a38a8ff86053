/* A plain call of any plan. */
#include "bind/call/plain_call.h"

void alb_finish_plain_call(frame *running, context *ctx) {
  finish(ALB_OUTER(plain_call, running, running), ctx, EFFECT_ANY);
}

int alb_call_refused(lua_State *L, const call_plan *how) {
  lua_settop(L, how->visible);
  return how->destroyed ? alb_call_plan(L, how) : alb_call_generally(L, how);
}

static ALB_NOINLINE int give_up(lua_State *L, const call_plan *how) {
  lua_settop(L, how->visible);
  return -1;
}

int alb_call_plainly(lua_State *L, const call_plan *how, bool gives_up) {
  plain_call c;
  void *result = reserve_results(L, how, EFFECT_ANY, &c);
  if (!ALB_LIKELY(take_arguments(L, how, 0, c.args, c.addresses)) ||
      (how->destroyed && !prepare_to_destroy(how, how->last_destroyed, &c)))
    return gives_up ? give_up(L, how) : alb_call_refused(L, how);
  run(L, how, EFFECT_ANY, &c, result);
  if (how->writes_back) alb_write_back(L, how, c.args);
  how->result->give(L, &c.scalar, how->result);
  for (const param_plan *param = how->outputs; param; param = param->next_output)
    param->give(L, &c.args[param->position].pointee, param);
  return how->result_count;
}

/* Missing arguments become nil, which each parameter judges for itself. */
int alb_call_with_any_count(lua_State *L, const call_plan *how) {
  if (how->plain_count < 0 || lua_gettop(L) > how->plain_count) return alb_call_plan(L, how);
  alb_need_stack(L, how->plain_count + LUA_MINSTACK);
  lua_settop(L, how->plain_count);
  return alb_call_plainly(L, how, false);
}

bool alb_call_into(lua_State *L, const call_plan *how, int base, void *result) {
  plain_call c;
  if (lua_gettop(L) - base != how->plain_count || how->outputs || how->destroyed ||
      how->writes_back || !take_arguments(L, how, base, c.args, c.addresses))
    return false;
  run(L, how, EFFECT_NONE, &c, result);
  return true;
}
