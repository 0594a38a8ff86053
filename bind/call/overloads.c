/* Calls the overload that fits best. A choice is remembered by the Lua types and classes of the
   arguments in which the candidates differ, so that a usual call ranks nothing. */
#include "bind/call/overloads.h"

enum { MOST_LISTED = 24 };

/* ---- Remembered choices ---- */

/* Gives 0 for a value whose contents decide what it fits. */
static ALB_INLINE uintptr_t key_of(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER) return lua_isinteger(L, index) ? LUA_NUMTYPES + 1 : LUA_TNUMBER + 1;
  if (type != LUA_TUSERDATA) return type == LUA_TTABLE ? 0 : (uintptr_t)type + 1;
  const object *o = lua_rawlen(L, index) < sizeof(object) ? NULL : lua_touserdata(L, index);
  if (!o || o->tag != tag_for(o) || is_array(o)) return 0;
  return (uintptr_t)o->class | (o->flags & FLAG_READONLY);
}

static ALB_INLINE choice *find_place(const candidates *found, int count, const uintptr_t *keys,
                                     size_t used) {
  uintptr_t hash = (uintptr_t)count;
  for (size_t i = 0; i < used; i++) hash = 3 * hash + keys[i] + (keys[i] >> 6);
  for (;; hash++) {
    choice *place = &found->choices[hash & found->choice_mask];
    size_t same = 0;
    while (same < used && place->keys[same] == keys[same]) same++;
    if (ALB_LIKELY(same == used && place->count == count) || !place->plan) return place;
  }
}

/* Gives the place that has the choice for these arguments, or else a free one. */
static ALB_NOINLINE choice *find_choice(lua_State *L, const candidates *found, int count,
                                        uintptr_t keys[MAX_KEYS]) {
  size_t used = 0;
  for (const uint8_t *given = found->keyed[count]; *given; given++)
    keys[used++] = key_of(L, *given);
  return find_place(found, count, keys, used);
}

/* The same with no loop, for the usual overloads, which differ in at most two arguments. */
static ALB_INLINE const choice *find_quickly(lua_State *L, const candidates *found, int count) {
  const uint8_t *given = found->keyed[count];
  if (!given[0]) return find_place(found, count, NULL, 0);
  uintptr_t first = key_of(L, given[0]);
  if (!given[1]) return find_place(found, count, &first, 1);
  if (!given[2]) return find_place(found, count, (uintptr_t[]){first, key_of(L, given[1])}, 2);
  return find_choice(L, found, count, (uintptr_t[MAX_KEYS]){0});
}

/* A table that is half full starts again. */
static void remember(lua_State *L, candidates *found, int count, const call_plan *how) {
  if (count > MAX_KEYED_COUNT) return;
  if (found->keying[count] == KEYING_NOT_YET) alb_find_keyed(found, count);
  if (found->keying[count] == KEYING_IMPOSSIBLE) return;
  if (2 * found->choice_count > found->choice_mask) {
    memset(found->choices, 0, (found->choice_mask + 1) * sizeof(choice));
    found->choice_count = 0;
  }
  choice made = {.plan = how, .count = count}, *place = find_choice(L, found, count, made.keys);
  for (size_t i = 0; found->keyed[count][i]; i++)
    if (!made.keys[i]) return;
  found->choice_count += !place->plan;
  *place = made;
}

/* ---- Messages ---- */

static const char *why_skipped(const overload_set *set) {
  const alb_function *function = set->function;
  return function && !set->ctx->policy ? alb_why_skipped(function->module, NULL, function->name)
                                       : NULL;
}

static bool is_method(const call_plan *how) { return how->function->flags & ALB_FUNCTION_METHOD; }

static void add_arguments(luaL_Buffer *text, lua_State *L, int first, int count) {
  char name[ALB_SPELLING_SIZE];
  luaL_addchar(text, '(');
  for (int i = first; i < first + count; i++) {
    if (i > first) luaL_addstring(text, ", ");
    bool is_number = lua_type(L, i) == LUA_TNUMBER;
    luaL_addstring(text, !is_number            ? alb_value_name(L, i, name)
                         : lua_isinteger(L, i) ? "integer"
                                               : "float");
  }
  luaL_addchar(text, ')');
}

/* One operator serves many classes, so only those of its functions that take an operand count. */
static bool is_related(lua_State *L, const call_plan *how, int first, int count) {
  for (size_t p = 0; p < how->signature->count; p++) {
    const alb_type *type = how->signature->fields[p].type;
    for (int i = first; i < first + count; i++) {
      const object *o = alb_to_object(L, i);
      if (o && alb_inherits(o->class->type, type->target ? type->target : type)) return true;
    }
  }
  return false;
}

/* Pushes a line for each function. With a `cost`, only those that have it are listed. */
static void push_lines(lua_State *L, const overload_set *set, const candidates *found, int first,
                       int count, int cost) {
  char line[MESSAGE_SIZE / 2];
  const alb_function *last = NULL;
  int listed = 0;
  lua_pushliteral(L, "");
  for (size_t i = 0; i < found->count; i++) {
    const call_plan *how = found->plans[i];
    if (how->function == last || (!set->function && !is_related(L, how, first, count))) continue;
    if (cost != COST_NO_FIT && alb_rank_call(L, how, first, count).cost != cost) continue;
    last = how->function;
    if (++listed > MOST_LISTED) continue;
    lua_pushfstring(L, "\n\t%s", alb_spell_function(last, line, sizeof line));
    lua_concat(L, 2);
  }
  if (listed > MOST_LISTED) {
    lua_pushfstring(L, "\n\tand %d more", listed - MOST_LISTED);
    lua_concat(L, 2);
  }
  const char *reason = why_skipped(set);
  if (!reason || cost != COST_NO_FIT) return;
  lua_pushfstring(L, "\n\tand one that was skipped: %s", reason);
  lua_concat(L, 2);
}

static void add_no_operator(luaL_Buffer *text, lua_State *L, const overload_set *set, int count) {
  char left[ALB_SPELLING_SIZE], right[ALB_SPELLING_SIZE];
  if (count == 1)
    lua_pushfstring(L, "no operator %s for %s", set->symbol, alb_value_name(L, 1, left));
  else
    lua_pushfstring(L, "no operator for %s %s %s", alb_value_name(L, 1, left), set->symbol,
                    alb_value_name(L, 2, right));
  luaL_addvalue(text);
}

/* A method's first argument is left out of the message if it is plainly `self`. */
static void add_complaint(luaL_Buffer *text, lua_State *L, const overload_set *set,
                          const candidates *found, int first, int count, bool is_tie) {
  const object *self = count && found->count && set->function && is_method(found->plans[0])
                           ? alb_to_object(L, first)
                           : NULL;
  if (self && !alb_inherits(self->class->type, alb_receiver(found->plans[0]->function)))
    self = NULL;
  luaL_addstring(text, set->function ? set->function->name : set->cxx_name);
  luaL_addstring(text, is_tie ? ": the call is ambiguous for " : ": no overload takes ");
  add_arguments(text, L, first + !!self, count - !!self);
  if (self && (self->flags & FLAG_READONLY)) luaL_addstring(text, " on a const object");
}

_Noreturn static void raise_listing(lua_State *L, overload_set *set, int first, int count,
                                    int cost) {
  const candidates *found = alb_push_candidates(L, set);
  push_lines(L, set, found, first, count, cost);
  int lines = lua_gettop(L);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  if (!set->function && cost == COST_NO_FIT)
    add_no_operator(&text, L, set, count);
  else
    add_complaint(&text, L, set, found, first, count, cost != COST_NO_FIT);
  if (lua_rawlen(L, lines)) luaL_addstring(&text, "; the candidates are:");
  luaL_addstring(&text, lua_tostring(L, lines));
  luaL_pushresult(&text);
  alb_raise_top(L);
}

void alb_raise_no_overload(lua_State *L, overload_set *set) {
  raise_listing(L, set, 1, lua_gettop(L), COST_NO_FIT);
}

/* ---- Choosing ---- */

static bool is_same_code(const call_plan *a, const call_plan *b) {
  return a->function->module != b->function->module &&
         strcmp(a->function->name, b->function->name) == 0;
}

/* A choice is remembered only if no other values of these types could make another win. Two modules
   of one header have the same operators, which is no tie. */
const call_plan *alb_choose(lua_State *L, overload_set *set, int first, int count) {
  candidates *found = alb_push_candidates(L, set);
  const call_plan *best = NULL;
  fit best_fit = fixed_fit(COST_NO_FIT);
  int others_least = COST_NO_FIT;
  bool is_tie = false;
  for (size_t i = 0; i < found->count; i++) {
    const call_plan *how = found->plans[i];
    fit its = alb_rank_call(L, how, first, count);
    if (best && its.cost == best_fit.cost && is_same_code(how, best)) continue;
    bool wins = its.cost < best_fit.cost;
    int loser = wins ? best_fit.least : its.least;
    if (loser < others_least) others_least = loser;
    if (its.cost <= best_fit.cost) is_tie = best && !wins;
    if (wins) best = how, best_fit = its;
  }
  if (is_tie) raise_listing(L, set, first, count, best_fit.cost);
  if (best && first == 1 && best_fit.most < others_least) remember(L, found, count, best);
  lua_pop(L, 1);
  return best;
}

/* A nil at the end that nothing takes stands for a default argument. */
static const call_plan *choose_for_stack(lua_State *L, overload_set *set) {
  for (int count = lua_gettop(L);; count--) {
    const call_plan *how = alb_choose(L, set, 1, count);
    if (how) lua_settop(L, count);
    if (how || !count || !lua_isnil(L, count)) return how;
  }
}

/* A function that has only default arguments words its own errors. */
const call_plan *alb_require_choice(lua_State *L, overload_set *set) {
  const call_plan *how = choose_for_stack(L, set);
  if (how) return how;
  const candidates *found = alb_push_candidates(L, set);
  lua_pop(L, 1);
  if (!found->count && set->function && set->ctx->policy)
    set->ctx->policy->refuse(L, set->ctx, ALB_SYMBOL_FUNCTION, set->function);
  if (!found->count || found->plans[0]->function != found->plans[found->count - 1]->function ||
      why_skipped(set))
    alb_raise_no_overload(L, set);
  size_t i = 0;
  while (i + 1 < found->count && found->plans[i]->visible < lua_gettop(L)) i++;
  return found->plans[i];
}

static ALB_NOINLINE int call_if_it_fits(lua_State *L, const call_plan *how, int count) {
  return alb_rank_call(L, how, 1, count).cost < COST_NO_FIT ? alb_call_with(L, how) : -1;
}

/* The other arguments have no keys, so the plan may still refuse them. */
static ALB_INLINE int call_remembered(lua_State *L, const overload_set *set) {
  int count = lua_gettop(L);
  const alb_registry *registry = set->ctx->registry;
  if (!ALB_LIKELY(count <= MAX_KEYED_COUNT && registry && set->epoch == registry->epoch)) return -1;
  const call_plan *how = find_quickly(L, set->found, count)->plan;
  if (!how) return -1;
  return how->plain_count == count ? alb_call_plainly(L, how, true)
                                   : call_if_it_fits(L, how, count);
}

int alb_try_overloads(lua_State *L, overload_set *set) {
  int results = call_remembered(L, set);
  if (results >= 0) return results;
  const call_plan *how = alb_choose(L, set, 1, lua_gettop(L));
  return how ? alb_call_with(L, how) : -1;
}

int alb_call_overloads(lua_State *L, overload_set *set) {
  int results = call_remembered(L, set);
  return results >= 0 ? results : alb_call_with(L, alb_require_choice(L, set));
}

/* ---- Sets and their closures ---- */

static int call_own_set(lua_State *L) {
  overload_set *set = lua_touserdata(L, lua_upvalueindex(1));
  int results = call_remembered(L, set);
  return ALB_LIKELY(results >= 0) ? results : alb_call_with(L, alb_require_choice(L, set));
}

/* The key is one past what it stands for, since a function's own address leads to its plan. The
   epoch 0 is older than any module. */
static overload_set *push_closure(lua_State *L, const void *subject, overload_set wanted) {
  const char *key = (const char *)subject + 1;
  alb_need_stack(L, LUA_MINSTACK);
  if (!alb_table_find(L, wanted.ctx, TABLE_FUNCTIONS, key)) {
    overload_set *set = lua_newuserdatauv(L, sizeof *set, 0);
    *set = wanted;
    alb_table_set(L, wanted.ctx, TABLE_FUNCTIONS, set);
    lua_pushcclosure(L, call_own_set, 1);
    alb_table_set(L, wanted.ctx, TABLE_FUNCTIONS, key);
  }
  return alb_to_overloads(L, -1);
}

overload_set *alb_to_overloads(lua_State *L, int index) {
  if (lua_tocfunction(L, index) != call_own_set) return NULL;
  lua_getupvalue(L, index, 1);
  overload_set *set = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return set;
}

overload_set *alb_overloads_of(lua_State *L, context *ctx, const alb_function *function) {
  overload_set *set = push_closure(L, function, (overload_set){ctx, .function = function});
  lua_pop(L, 1);
  return set;
}

overload_set *alb_operator_overloads(lua_State *L, context *ctx, const char *cxx_name,
                                     const char *symbol) {
  overload_set *set =
      push_closure(L, cxx_name, (overload_set){ctx, .cxx_name = cxx_name, .symbol = symbol});
  lua_pop(L, 1);
  return set;
}

void alb_push_overloads(lua_State *L, context *ctx, const alb_function *function) {
  const alb_module *module = function->module;
  size_t first =
      module->is_cxx
          ? alb_symbols_named(&module->value_names, function->name, strlen(function->name)).index
          : 0;
  if (!alb_next_overload(module, first) &&
      alb_required_count(function) == function->signature->count) {
    alb_push_function(L, ctx, function);
    return;
  }
  function = alb_loaded(L, alb_function_at(module, first));
  push_closure(L, function, (overload_set){ctx, .function = function});
}
