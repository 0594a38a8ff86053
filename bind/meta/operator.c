/* Operators: each finds, among the functions marked with it, the one that takes its operands. */
#include "bind/meta/meta.h"
#include "reflect/registry/deferred.h"

typedef struct operator_info {
  const char *event, *symbol;
  int operands;
} operator_info;

static const operator_info operators[] = {
    {"__eq", "==", 2},  {"__add", "+", 2}, {"__sub", "-", 2},     {"__mul", "*", 2},
    {"__div", "/", 2},  {"__mod", "%", 2}, {"__pow", "^", 2},     {"__idiv", "//", 2},
    {"__band", "&", 2}, {"__bor", "|", 2}, {"__bxor", "~", 2},    {"__shl", "<<", 2},
    {"__shr", ">>", 2}, {"__unm", "-", 1}, {"__concat", "..", 2}, {"__bnot", "~", 1},
    {"__lt", "<", 2},   {"__le", "<=", 2}, {"__len", "#", 1}};

static const operator_info *const equality = &operators[0], *const product = &operators[3];

static bool implements(const alb_function *function, const operator_info *op) {
  const alb_attribute_desc *attribute =
      alb_attribute(&function->signature->result->attributes, ALB_WORD_OPERATOR, 0);
  return attribute && strcmp(attribute->text, op->symbol) == 0;
}

/* Pushes the plans of the operator's functions, as a list. */
static void push_candidates(lua_State *L, context *ctx, const operator_info *op) {
  if (alb_table_find(L, ctx, TABLE_OPERATORS, op)) return;
  lua_newtable(L);
  const alb_module *module;
  const alb_function *function;
  for (size_t m = 0; (module = alb_module_at(ctx->registry, m)); m++) {
    for (size_t f = 0; (function = alb_next_annotated(module, &f));) {
      if (!implements(function, op) || !alb_shows(ctx, ALB_SYMBOL_FUNCTION, function)) continue;
      alb_push_function(L, ctx, function);
      lua_pushlightuserdata(L, (void *)alb_current_plan(L, alb_plan_of(L, -1)));
      lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
      lua_pop(L, 1);
    }
  }
  alb_table_set(L, ctx, TABLE_OPERATORS, op);
}

/* 0 if the parameter cannot take the operand; more for a closer fit. */
static int fit(lua_State *L, int index, const alb_type *type) {
  const object *o = alb_to_object(L, index);
  const alb_type *record = type->kind == ALB_KIND_POINTER ? type->target : type;
  if (o) return o->class->type == record ? 3 : 2 * alb_derives_from(o->class->type, record);
  switch (lua_type(L, index)) {
  case LUA_TNUMBER:
    if (!is_number(type) || type->kind == ALB_KIND_BOOL) return 0;
    return (type->kind == ALB_KIND_FLOAT) != lua_isinteger(L, index) ? 3 : 2;
  case LUA_TTABLE:
    return alb_is_record(record) ? 1 + (alb_entry_count(L, index) == alb_positional_count(record))
                                 : 0;
  case LUA_TSTRING: return alb_points_to(type, ALB_KIND_CHAR) ? 3 : type->kind == ALB_KIND_ENUM;
  case LUA_TBOOLEAN: return 3 * (type->kind == ALB_KIND_BOOL);
  default: return 0;
  }
}

static int score(lua_State *L, const call_plan *how, int operands) {
  int total = how->visible == operands;
  for (size_t i = 0, index = 1; total && i < how->signature->count; i++)
    if (!how->params[i].hidden) total *= fit(L, (int)index++, how->signature->fields[i].type);
  return total;
}

static const call_plan *choose(lua_State *L, context *ctx, const operator_info *op) {
  const call_plan *best = NULL;
  int best_score = 0;
  push_candidates(L, ctx, op);
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
    const call_plan *how = lua_touserdata(L, -1);
    int its_score = score(L, how, op->operands);
    lua_pop(L, 1);
    if (its_score <= best_score) continue;
    best = how;
    best_score = its_score;
  }
  lua_pop(L, 2);
  return best;
}

_Noreturn static void no_operator(lua_State *L, const operator_info *op) {
  char left[ALB_SPELLING_SIZE], right[ALB_SPELLING_SIZE];
  if (op->operands == 1)
    alb_raise(L, "no operator %s for %s", op->symbol, alb_value_name(L, 1, left));
  alb_raise(L, "no operator for %s %s %s", alb_value_name(L, 1, left), op->symbol,
            alb_value_name(L, 2, right));
}

static int compare(lua_State *L, object *a, object *b) {
  lua_settop(L, 2);
  bool alive = a && b && alb_resolve(a) && alb_resolve(b);
  bool same = alive && alb_same_object(a, b);
  const call_plan *how = alive && !same ? choose(L, a->class->ctx, equality) : NULL;
  if (how) return alb_call_with(L, how);
  lua_pushboolean(L, same);
  return 1;
}

/* Which function an operator calls for two kinds of operand. */
typedef struct choice {
  const operator_info *op;
  uintptr_t left, right;
  const call_plan *plan;
  bool swaps;
} choice;

enum { CHOICES = 32 };

/* Operands of one kind fit every parameter alike. It is 0 for a table, whose entries matter. */
static ALB_INLINE uintptr_t kind_of(lua_State *L, int index, const object *o) {
  if (o) return (uintptr_t)o->class;
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER && lua_isinteger(L, index)) return LUA_NUMTYPES + 2;
  return type == LUA_TTABLE ? 0 : (uintptr_t)type + 2;
}

static choice *place_of(const context *ctx, const choice *wanted) {
  uintptr_t bits = (uintptr_t)wanted->op + wanted->left + 3 * wanted->right;
  return &ctx->choices[(uint32_t)bits * UINT32_C(0x9E3779B1) / (UINT32_MAX / CHOICES + 1)];
}

static void remember(lua_State *L, context *ctx, const choice *made) {
  if (!ctx->choices) {
    size_t size = CHOICES * sizeof(choice);
    choice *choices = memset(lua_newuserdatauv(L, size, 0), 0, size);
    alb_table_set(L, ctx, TABLE_OPERATORS, ctx);
    lua_pop(L, 1);
    ctx->choices = choices;
  }
  *place_of(ctx, made) = *made;
}

static ALB_NOINLINE int choose_and_call(lua_State *L, context *ctx, choice made) {
  lua_settop(L, made.op->operands);
  made.plan = choose(L, ctx, made.op);
  made.swaps = !made.plan && made.op == product && lua_type(L, 1) == LUA_TNUMBER;
  if (made.swaps) {
    lua_insert(L, 1); /* 2 * v is v * 2 */
    made.plan = choose(L, ctx, made.op);
    if (!made.plan) lua_insert(L, 1);
  }
  if (!made.plan) no_operator(L, made.op);
  if (made.left && made.right) remember(L, ctx, &made);
  return alb_call_with(L, made.plan);
}

static int operate(lua_State *L) {
  const operator_info *op = lua_touserdata(L, lua_upvalueindex(1));
  object *a = alb_to_object(L, 1), *b = alb_to_object(L, 2);
  if (op == equality) return compare(L, a, b);
  context *ctx = (a ? a : b)->class->ctx;
  choice wanted = {op, kind_of(L, 1, a), kind_of(L, 2, b), NULL, false};
  const choice *known = ctx->choices ? place_of(ctx, &wanted) : NULL;
  if (!known || known->op != op || known->left != wanted.left || known->right != wanted.right)
    return choose_and_call(L, ctx, wanted);
  if (op->operands == 1) lua_settop(L, 1);
  if (known->swaps) lua_insert(L, 1);
  return alb_call_with(L, known->plan);
}

/* Every class shares one closure for each operator. */
void alb_set_operator_metamethods(lua_State *L, context *ctx, bool for_arrays) {
  size_t count = for_arrays ? 1 : sizeof operators / sizeof *operators;
  for (const operator_info *op = operators; op < operators + count; op++) {
    if (!alb_table_find(L, ctx, TABLE_FUNCTIONS, op)) {
      lua_pushlightuserdata(L, (void *)op);
      lua_pushcclosure(L, operate, 1);
      alb_table_set(L, ctx, TABLE_FUNCTIONS, op);
    }
    lua_setfield(L, -2, op->event);
  }
}
