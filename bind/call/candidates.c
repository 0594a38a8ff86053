/* Finds the plans that an overloaded name or an operator may call. */
#include "bind/call/overloads.h"
#include "reflect/registry/deferred.h"

enum { FEWEST_CHOICES = 8, MOST_CHOICES = 256 };

/* Each `add` function appends to the list on top. */
static void add_function(lua_State *L, context *ctx, const alb_function *function) {
  if ((function->flags & ALB_FUNCTION_PROTECTED) || !alb_shows(ctx, ALB_SYMBOL_FUNCTION, function))
    return;
  const alb_type *signature = alb_function_signature(function);
  for (size_t count = alb_required_count(function); count <= signature->count; count++) {
    const alb_type *shorter = alb_loaded(L, alb_shorter_signature(function, count));
    lua_pushlightuserdata(L, (void *)alb_plan_for(L, ctx, function, shorter));
    append_to_list(L);
  }
}

/* After a native reload, the module that has the name is another than the function's own. */
static bool find_first(const context *ctx, const alb_function *function, const alb_module **module,
                       size_t *index) {
  *module = alb_find_module(ctx->registry, function->module->name);
  if (!*module) return false;
  alb_symbol first =
      alb_symbols_named(&(*module)->value_names, function->name, strlen(function->name));
  *index = first.index;
  return first.kind == ALB_SYMBOL_FUNCTION;
}

/* A function that has gone stays the one candidate, so that calling it says why it cannot run. */
static void add_overloads(lua_State *L, context *ctx, const alb_function *function) {
  const alb_module *module;
  size_t index = 0;
  if (!find_first(ctx, function, &module, &index)) {
    lua_pushlightuserdata(L, (void *)alb_plan_for(L, ctx, function, function->signature));
    append_to_list(L);
    return;
  }
  do add_function(L, ctx, alb_loaded(L, alb_function_at(module, index)));
  while ((index = alb_next_overload(module, index)));
}

bool alb_shows_overload(lua_State *L, const context *ctx, const alb_function *function) {
  const alb_module *module;
  size_t index = 0;
  if (!function->module->is_cxx || !find_first(ctx, function, &module, &index))
    return alb_shows(ctx, ALB_SYMBOL_FUNCTION, function);
  do {
    function = alb_loaded(L, alb_function_at(module, index));
    if (!(function->flags & ALB_FUNCTION_PROTECTED) &&
        alb_shows(ctx, ALB_SYMBOL_FUNCTION, function))
      return true;
  } while ((index = alb_next_overload(module, index)));
  return false;
}

static bool implements(const alb_outline *outline, const overload_set *set) {
  const alb_function *function = outline->function;
  const alb_attribute_desc *word =
      function ? alb_attribute(&function->signature->result->attributes, ALB_WORD_OPERATOR, 0)
               : NULL;
  if (word) return strcmp(word->text, set->symbol) == 0;
  size_t length = strlen(outline->name), wanted = strlen(set->cxx_name);
  return length >= wanted && strcmp(outline->name + length - wanted, set->cxx_name) == 0 &&
         strlen(alb_last_part(outline->name)) == wanted;
}

static void add_operators(lua_State *L, const overload_set *set) {
  const alb_module *module;
  alb_outline outline;
  for (size_t m = 0; (module = alb_module_at(set->ctx->registry, m)); m++)
    for (size_t f = 0; alb_outline_at(module, f, &outline); f++)
      if (implements(&outline, set))
        add_function(L, set->ctx, alb_loaded(L, alb_function_at(module, f)));
}

/* ---- Which arguments tell the candidates apart ---- */

static const alb_field *parameter_for(const call_plan *how, int given) {
  for (size_t i = 0; i < how->signature->count; i++)
    if (how->params[i].given == given) return &how->signature->fields[i];
  return NULL;
}

static bool rank_alike(const alb_field *a, const alb_field *b) {
  if (!a || !b || a->attributes.words != b->attributes.words) return false;
  const alb_type *first = a->type, *second = b->type;
  return first == second ||
         (first->kind == ALB_KIND_POINTER && second->kind == ALB_KIND_POINTER &&
          first->target == second->target && first->target_const == second->target_const &&
          first->is_reference == second->is_reference && first->is_rvalue == second->is_rvalue);
}

static bool may_take(const call_plan *how, int count) {
  for (int given = count + 1; given <= how->visible; given++)
    if (!alb_has(parameter_for(how, given), ALB_WORD_NULLABLE) &&
        !alb_takes_standard(parameter_for(how, given)))
      return false;
  return count <= how->visible || how->signature->is_variadic;
}

static bool differ_in(const candidates *found, int count, int given) {
  const call_plan *first = NULL;
  for (size_t i = 0; i < found->count; i++) {
    const call_plan *how = found->plans[i];
    if (!may_take(how, count)) continue;
    if (first && !rank_alike(parameter_for(first, given), parameter_for(how, given))) return true;
    first = how;
  }
  return false;
}

void alb_find_keyed(candidates *found, int count) {
  size_t keys = 0;
  found->keying[count] = KEYING_DONE;
  for (int given = 1; given <= count; given++) {
    if (!differ_in(found, count, given)) continue;
    if (keys == MAX_KEYS)
      found->keying[count] = KEYING_IMPOSSIBLE;
    else
      found->keyed[count][keys++] = (uint8_t)given;
  }
}

/* Replaces the list on top. */
static candidates *pack(lua_State *L) {
  size_t count = lua_rawlen(L, -1), choices = FEWEST_CHOICES;
  while (choices < 4 * count && choices < MOST_CHOICES) choices *= 2;
  size_t head = sizeof(candidates) + count * sizeof(call_plan *);
  size_t size = head + choices * sizeof(choice);
  candidates *found = memset(lua_newuserdatauv(L, size, 0), 0, size);
  found->count = count;
  found->choices = (choice *)(void *)((char *)found + head);
  found->choice_mask = choices - 1;
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -2, (lua_Integer)i + 1);
    found->plans[i] = lua_touserdata(L, -1);
    lua_pop(L, 1);
  }
  lua_remove(L, -2);
  return found;
}

candidates *alb_push_candidates(lua_State *L, overload_set *set) {
  context *ctx = set->ctx;
  alb_require_open(L, ctx);
  alb_need_stack(L, LUA_MINSTACK);
  if (set->found && set->epoch == ctx->registry->epoch) {
    alb_table_get(L, ctx, TABLE_FUNCTIONS, &set->found);
    return set->found;
  }
  unsigned epoch = ctx->registry->epoch;
  lua_newtable(L);
  if (set->function)
    add_overloads(L, ctx, set->function);
  else
    add_operators(L, set);
  candidates *found = pack(L);
  alb_table_set(L, ctx, TABLE_FUNCTIONS, &set->found);
  set->epoch = epoch;
  return set->found = found;
}
