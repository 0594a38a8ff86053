/* As much of Chipmunk as the sample's simulation uses, bound the usual way. It checks types, but
   not lifetimes, subtypes or what each function requires. */
#include <chipmunk/chipmunk.h>
#include <lauxlib.h>
#include <string.h>

static int box(lua_State *L, void *pointer, const char *type) {
  *(void **)lua_newuserdatauv(L, sizeof pointer, 0) = pointer;
  luaL_setmetatable(L, type);
  return 1;
}

static void *unbox(lua_State *L, int index, const char *type) {
  return *(void **)luaL_checkudata(L, index, type);
}

static cpVect to_vect(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  lua_rawgeti(L, index, 1);
  lua_rawgeti(L, index, 2);
  cpVect vect = {luaL_checknumber(L, -2), luaL_checknumber(L, -1)};
  lua_pop(L, 2);
  return vect;
}

static int push_vect(lua_State *L, cpVect vect) {
  lua_createtable(L, 0, 2);
  lua_pushnumber(L, vect.x);
  lua_setfield(L, -2, "x");
  lua_pushnumber(L, vect.y);
  lua_setfield(L, -2, "y");
  return 1;
}

#define SPACE(index) unbox(L, index, "cpSpace")
#define BODY(index) unbox(L, index, "cpBody")
#define SHAPE(index) unbox(L, index, "cpShape")
#define JOINT(index) unbox(L, index, "cpConstraint")
#define ARBITER(index) unbox(L, index, "cpArbiter")
#define NUMBER(index) luaL_checknumber(L, index)
#define VECT(index) to_vect(L, index)

/* Each defines a function for Lua: one with no result, and one that gives an object. */
#define DOES(name, call) \
  static int name(lua_State *L) { return (call), 0; }
#define GIVES(name, type, call) \
  static int name(lua_State *L) { return box(L, call, type); }

GIVES(space_new, "cpSpace", cpSpaceNew())
GIVES(body_new, "cpBody", cpBodyNew(NUMBER(1), NUMBER(2)))
GIVES(segment_shape_new, "cpShape", cpSegmentShapeNew(BODY(1), VECT(2), VECT(3), NUMBER(4)))
GIVES(circle_shape_new, "cpShape", cpCircleShapeNew(BODY(1), NUMBER(2), VECT(3)))
GIVES(box_shape_new, "cpShape", cpBoxShapeNew(BODY(1), NUMBER(2), NUMBER(3), NUMBER(4)))
GIVES(pin_joint_new, "cpConstraint", cpPinJointNew(BODY(1), BODY(2), VECT(3), VECT(4)))
GIVES(get_static_body, "cpBody", cpSpaceGetStaticBody(SPACE(1)))
GIVES(add_body, "cpBody", cpSpaceAddBody(SPACE(1), BODY(2)))
GIVES(add_shape, "cpShape", cpSpaceAddShape(SPACE(1), SHAPE(2)))
GIVES(add_constraint, "cpConstraint", cpSpaceAddConstraint(SPACE(1), JOINT(2)))
GIVES(add_wildcard_handler, "cpCollisionHandler",
      cpSpaceAddWildcardHandler(SPACE(1), (cpCollisionType)luaL_checkinteger(L, 2)))
DOES(set_gravity, cpSpaceSetGravity(SPACE(1), VECT(2)))
DOES(step, cpSpaceStep(SPACE(1), NUMBER(2)))
DOES(remove_body, cpSpaceRemoveBody(SPACE(1), BODY(2)))
DOES(remove_shape, cpSpaceRemoveShape(SPACE(1), SHAPE(2)))
DOES(remove_constraint, cpSpaceRemoveConstraint(SPACE(1), JOINT(2)))
DOES(set_position, cpBodySetPosition(BODY(1), VECT(2)))
DOES(set_friction, cpShapeSetFriction(SHAPE(1), NUMBER(2)))
DOES(set_collision_type,
     cpShapeSetCollisionType(SHAPE(1), (cpCollisionType)luaL_checkinteger(L, 2)))
DOES(set_restitution, cpArbiterSetRestitution(ARBITER(1), NUMBER(2)))
DOES(free_space, cpSpaceFree(SPACE(1)))
DOES(free_body, cpBodyFree(BODY(1)))
DOES(free_shape, cpShapeFree(SHAPE(1)))
DOES(free_constraint, cpConstraintFree(JOINT(1)))

static int get_position(lua_State *L) { return push_vect(L, cpBodyGetPosition(BODY(1))); }

static int get_radius(lua_State *L) {
  lua_pushnumber(L, cpCircleShapeGetRadius(SHAPE(1)));
  return 1;
}

static int get_count(lua_State *L) {
  lua_pushinteger(L, cpArbiterGetCount(ARBITER(1)));
  return 1;
}

static int get_shapes(lua_State *L) {
  cpShape *a = NULL, *b = NULL;
  cpArbiterGetShapes(ARBITER(1), &a, &b);
  return box(L, a, "cpShape") + box(L, b, "cpShape");
}

/* The one handler's function is in the registry, under this variable's address. */
static lua_State *handling;

static cpBool pre_solve(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
  lua_State *L = handling;
  (void)data;
  lua_rawgetp(L, LUA_REGISTRYINDEX, (void *)&handling);
  box(L, arbiter, "cpArbiter");
  box(L, space, "borrowed cpSpace");
  cpBool collides = lua_pcall(L, 2, 1, 0) == LUA_OK && lua_tointeger(L, -1);
  lua_pop(L, 1);
  return collides;
}

static int set_handler(lua_State *L) {
  cpCollisionHandler *handler = unbox(L, 1, "cpCollisionHandler");
  luaL_argcheck(L, strcmp(luaL_checkstring(L, 2), "pre_solve_func") == 0, 2, "no such field");
  handling = L;
  handler->preSolveFunc = pre_solve;
  lua_rawsetp(L, LUA_REGISTRYINDEX, (void *)&handling);
  return 0;
}

static void define(lua_State *L, const char *type, const luaL_Reg *methods) {
  luaL_newmetatable(L, type);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

#define NAMED(function) \
  { #function, function }
#define LIST(...) ((const luaL_Reg[]){__VA_ARGS__, {NULL, NULL}})

int luaopen_chipmunk_hand(lua_State *L) {
  define(L, "cpSpace",
         LIST(NAMED(set_gravity), NAMED(get_static_body), NAMED(add_body), NAMED(add_shape),
              NAMED(add_constraint), NAMED(add_wildcard_handler), NAMED(step), NAMED(remove_body),
              NAMED(remove_shape), NAMED(remove_constraint), {"__gc", free_space}));
  define(L, "borrowed cpSpace", LIST({NULL, NULL}));
  define(L, "cpBody", LIST(NAMED(set_position), NAMED(get_position), {"free", free_body}));
  define(L, "cpShape",
         LIST(NAMED(set_friction), NAMED(set_collision_type), NAMED(get_radius),
              {"free", free_shape}));
  define(L, "cpConstraint", LIST({"free", free_constraint}));
  define(L, "cpArbiter", LIST(NAMED(get_shapes), NAMED(set_restitution), NAMED(get_count)));
  define(L, "cpCollisionHandler", LIST({"__newindex", set_handler}));
  lua_newtable(L);
  luaL_setfuncs(L,
                LIST(NAMED(space_new), NAMED(body_new), NAMED(segment_shape_new),
                     NAMED(circle_shape_new), NAMED(box_shape_new), NAMED(pin_joint_new)),
                0);
  return 1;
}
