/* The default opener, which gives a state saving and native reload. */
#include "bind/api/api.h"
#include "bind/serial/serial.h"

#ifdef ALB_NO_RELOAD
static const state_features features = {alb_add_saving, NULL};
#else
#include "bind/reload/reload.h"
static const state_features features = {alb_add_saving, &alb_lua_participant};
#endif

alb_status alb_lua_open(lua_State *L, alb_registry *registry, alb_error *error) {
  return alb_open_state(L, registry, &features, error);
}

int luaopen_albedo(lua_State *L) {
  if (alb_is_other_lua(L)) return luaL_error(L, ALB_OTHER_LUA);
  context *ctx = alb_context(L);
  if (ctx) {
    alb_push_library(L, ctx);
    alb_add_saving(L, ctx);
  } else {
    alb_open_context(L, NULL, &features);
  }
  return 1;
}
