/* A lasting descriptor is loaded bit by bit. In whatever order, that must give what copying it at
   once gives, and nothing but memory may fail after it is registered. */
/* Fixtures: registry/deferred */
#include "tests/unit/support/script.h"

#include <stdlib.h>
#include <string.h>

#include "deferred_views.h"
#include "depot.h"
#include "reflect/registry/deferred.h"

enum { MAX_ENTRIES = 128, SEEDS = 200 };

static uint64_t seed;

static size_t pick(size_t count) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(seed >> 33) % count;
}

static alb_module_desc variant(const char *name, bool is_lasting) {
  alb_module_desc desc = deferred_reflect;
  desc.name = name;
  if (!is_lasting) desc.flags = 0;
  return desc;
}

static size_t loaded_functions(const char *name) {
  alb_outline outline;
  size_t count = 0;
  for (size_t i = 0; alb_outline_at(alb_find_module(the.registry, name), i, &outline); i++)
    count += outline.function != NULL;
  return count;
}

/* ---- Tests ---- */

enum { ANNOTATED = 3, NAMED_BY_ANNOTATIONS = 1 };

TEST(plain_entries_wait) {
  add_module(&deferred_reflect);
  assert_int_equal(loaded_functions("deferred"), ANNOTATED + NAMED_BY_ANNOTATIONS);
  assert_true(alb_find_function(the.registry, "truck_scrap", NULL)->releases);
  assert_non_null(alb_find_function(the.registry, "crate_weigh", NULL));
  assert_int_equal(loaded_functions("deferred"), ANNOTATED + NAMED_BY_ANNOTATIONS + 1);

  const alb_module *module = alb_find_module(the.registry, "deferred");
  size_t before = the.memory.bytes;
  assert_ok(alb_preload(module, &the.error));
  assert_true(the.memory.bytes > before);
  assert_int_equal(loaded_functions("deferred"), deferred_reflect.function_count);
  assert_fails(alb_preload(NULL, &the.error), ALB_ERROR_ARGUMENT, "no module");
}

/* Its Load is the fixture's, but it defines Truck. Its Route is a stranger, and its Grade not. */
static const alb_module_desc *const garage = MODULE(
    "garage", TYPES(STRUCT("Truck", 4, FIELDS(FIELD("int", "wheels", 0))),
                    {.name = "Route",
                     .kind = ALB_KIND_ENUM,
                     .size = 4,
                     .align = 4,
                     LIST(alb_enumerator_desc, enumerators, count, {.name = "ROUTE_SEA"})},
                    {.name = "Grade",
                     .kind = ALB_KIND_ENUM,
                     .size = 4,
                     .align = 4,
                     .doc = "The garage's.",
                     LIST(alb_enumerator_desc, enumerators, count,
                          {.name = "GRADE_GOOD", .value = 1}, {.name = "GRADE_POOR", .value = 2})},
                    {.name = "Load",
                     .kind = ALB_KIND_STRUCT,
                     .size = sizeof(Load),
                     .align = _Alignof(Load),
                     FIELDS(FIELD("Truck *", "truck", 0))}));

/* Registers and unloads modules, and uses entries between, in the same way in both registries. */
static void play_at_random(alb_registry *eager) {
  const alb_module_desc lazy_descs[] = {variant("one", true), variant("two", true), *garage};
  const alb_module_desc eager_descs[] = {variant("one", false), variant("two", false), *garage};
  for (int step = 0; step < 6; step++) {
    size_t which = pick(COUNT(lazy_descs));
    const char *name = lazy_descs[which].name;
    if (alb_find_module(eager, name)) {
      assert_ok(alb_unload(eager, name, &the.error));
      assert_ok(alb_unload(the.registry, name, &the.error));
    } else {
      assert_ok(alb_register(eager, &eager_descs[which], &the.error));
      add_module(&lazy_descs[which]);
    }
    for (size_t uses = pick(12); uses > 0; uses--) {
      way how = (way)pick(WAYS);
      name = lazy_descs[pick(COUNT(lazy_descs))].name;
      if (alb_find_module(eager, name)) compare_entry(eager, name, how, pick(entry_count(how)));
    }
  }
  for (size_t i = 0; alb_module_at(eager, i); i++)
    compare_all(eager, alb_module_at(eager, i)->name);
}

TEST(any_order_of_use_gives_the_eager_view) {
  for (uint64_t i = 1; i <= SEEDS; i++) {
    seed = i;
    assert_int_equal(open_registry(NULL), 0);
    alb_registry *eager = alb_registry_create(NULL, NULL);
    play_at_random(eager);
    alb_registry_destroy(eager);
    assert_int_equal(close_registry(NULL), 0);
  }
}

TEST(a_waiting_function_is_a_method_of_the_completed_type) {
  add_module(&deferred_reflect);
  add_module(garage);
  alb_outline outline;
  const alb_module *module = alb_find_module(the.registry, "deferred");
  for (size_t i = 0; alb_outline_at(module, i, &outline); i++) {
    const alb_function *function = alb_function_at(module, i);
    assert_string_equal(outline.name, function->name);
    assert_ptr_equal(outline.receiver, alb_receiver(function));
    assert_true(outline.address == function->address && outline.unchecked == function->unchecked);
    if (strcmp(outline.name, "truck_wheels") == 0)
      assert_ptr_equal(outline.receiver, type_named("garage.Truck"));
  }
}

/* ---- Descriptors with a fault ---- */

typedef struct tables {
  alb_module_desc module;
  alb_type_desc types[MAX_ENTRIES];
  alb_function_desc functions[MAX_ENTRIES];
  alb_variable_desc variables[MAX_ENTRIES];
  alb_type_ref params[MAX_ENTRIES];
  alb_enumerator_desc enumerators[MAX_ENTRIES];
} tables;

static tables *copy_tables(void) {
  const alb_module_desc *desc = &deferred_reflect;
  tables *copy = malloc(sizeof *copy);
  assert_true(desc->type_count <= MAX_ENTRIES);
  copy->module = *desc;
  copy->module.types = memcpy(copy->types, desc->types, desc->type_count * sizeof *desc->types);
  copy->module.functions =
      memcpy(copy->functions, desc->functions, desc->function_count * sizeof *desc->functions);
  copy->module.variables =
      memcpy(copy->variables, desc->variables, desc->variable_count * sizeof *desc->variables);
  return copy;
}

static alb_type_ref any_ref(void) {
  return (alb_type_ref)(pick(3) ? ALB_T_LOCAL + pick(deferred_reflect.type_count + 1)
                                : pick(ALB_T_UINTPTR + 2));
}

static const char *any_name(void) {
  return (const char *[]){NULL, "", "GRADE_POOR", "crate_weigh", "DEPOT_BAYS", "Bay"}[pick(6)];
}

static void spoil_type(tables *copy, alb_type_desc *type) {
  if (type->kind == ALB_KIND_ENUM && pick(2)) {
    type->size = (uint32_t)pick(9);
  } else if (type->kind == ALB_KIND_ENUM) {
    type->enumerators =
        memcpy(copy->enumerators, type->enumerators, type->count * sizeof *type->enumerators);
    copy->enumerators[pick(type->count)].name = any_name();
  } else if (type->kind == ALB_KIND_FUNCTION && type->count && pick(2)) {
    type->params = memcpy(copy->params, type->params, type->count * sizeof *type->params);
    copy->params[pick(type->count)] = any_ref();
  } else if (type->kind == ALB_KIND_POINTER && pick(2)) {
    type->kind = ALB_KIND_ARRAY;
    type->count = pick(2) ? 2 : UINT32_MAX;
  } else if (type->kind != ALB_KIND_ARRAY) { /* a constant's bytes would be overread */
    type->target = any_ref();
  }
}

static void spoil(tables *copy) {
  alb_function_desc *function = &copy->functions[pick(copy->module.function_count)];
  alb_variable_desc *variable = &copy->variables[pick(copy->module.variable_count)];
  bool has_address =
      variable->storage == ALB_STORAGE_BYTES || variable->storage == ALB_STORAGE_GLOBAL;
  switch (pick(10)) {
  case 0: function->signature = any_ref(); break;
  case 1: *(pick(2) ? &function->name : &variable->name) = any_name(); break;
  case 2: variable->storage = (uint8_t[]){ALB_STORAGE_INTEGER, ALB_STORAGE_REAL, 9}[pick(3)]; break;
  case 3:
    has_address ? (void)(variable->address = NULL) : (void)(variable->type = any_ref());
    break;
  default: spoil_type(copy, &copy->types[pick(copy->module.type_count)]);
  }
}

/* True if it was refused. */
static bool compare_verdicts(tables *copy) {
  alb_module_desc copied = copy->module;
  copied.flags = 0;
  alb_error wanted = {0};
  alb_registry *eager = alb_registry_create(NULL, NULL);
  alb_status status = alb_register(eager, &copied, &wanted);
  assert_int_equal(alb_register(the.registry, &copy->module, &the.error), status);
  if (status == ALB_OK) {
    compare_all(eager, "deferred");
  } else {
    assert_string_equal(the.error.message, wanted.message);
    assert_null(alb_module_at(the.registry, 0));
  }
  alb_registry_destroy(eager);
  return status != ALB_OK;
}

TEST(a_fault_is_refused_at_registration_in_the_same_words) {
  enum { TRIES = 5 * SEEDS };
  size_t refused = 0;
  for (uint64_t i = 1; i <= TRIES; i++) {
    seed = i;
    assert_int_equal(open_registry(NULL), 0);
    tables *copy = copy_tables();
    spoil(copy);
    refused += compare_verdicts(copy);
    assert_int_equal(close_registry(NULL), 0);
    free(copy);
  }
  assert_in_range(refused, TRIES / 4, 3 * TRIES / 4);
}

TEST(what_was_handed_out_outlives_the_descriptor) {
  tables *copy = copy_tables();
  char name[] = "a_name_that_goes";
  size_t last = copy->module.function_count - 1;
  copy->functions[0].name = name;
  add_module(&copy->module);
  const alb_module *module = alb_find_module(the.registry, "deferred");
  const alb_function *function = alb_function_at(module, 0);
  const alb_variable *text = alb_find_variable(the.registry, "DEPOT_NAME", NULL);
  const alb_type *weather = type_named("Weather"), *planner = type_named("Planner");
  assert_ok(alb_unload(the.registry, "deferred", &the.error));
  memset(copy, 0xFF, sizeof *copy);
  free(copy);
  name[0] = 'X';

  assert_string_equal(alb_function_name(function), "a_name_that_goes");
  assert_string_equal(alb_field_name(alb_field_at(alb_function_signature(function), 0)), "crate");
  assert_string_equal(alb_variable_address(text), DEPOT_NAME);
  assert_string_equal(alb_field_name(alb_field_at(weather, 1)), "WEATHER_FOUL");
  assert_string_equal(alb_type_doc(weather), "");
  assert_null(planner->target->thunk);
  assert_ok(alb_preload(module, &the.error));
  assert_ptr_equal(alb_function_at(module, 0), function);
  assert_null(alb_function_at(module, last));
  for (size_t i = 0; alb_type_at(module, i); i++)
    assert_true(alb_type_at(module, i)->kind != ALB_KIND_ENUM || alb_type_at(module, i)->count);
}

TEST(a_refused_addition_keeps_the_types_that_it_loaded) {
  add_module(&deferred_reflect);
  assert_fails(alb_register_function(the.registry, "deferred", "bad", "int(Planner, Grade",
                                     (alb_address)depot_bay, &the.error),
               ALB_ERROR_DESCRIPTOR, "expected ',' or ')'");
  const alb_type *signature = type_named("Planner")->target;
  assert_non_null(signature->thunk);
  assert_ok(alb_unload(the.registry, "deferred", &the.error));
  assert_null(signature->thunk);
}

/* ---- Running out of memory ---- */

static void refuse_memory(bool refuses) {
  the.memory.fail_from = the.memory.requests + 1;
  the.memory.fail_to = refuses ? SIZE_MAX : 0;
}

static size_t use_up(alb_arena *arena) {
  size_t words = 0;
  refuse_memory(true);
  while (alb_arena_array(arena, 1, sizeof(void *))) words++;
  refuse_memory(false);
  return words;
}

static alb_module *register_with_a_new_chunk(void) {
  assert_int_equal(open_registry(NULL), 0);
  add_module(&deferred_reflect);
  alb_module *module = (alb_module *)alb_find_module(the.registry, "deferred");
  use_up(&module->arena);
  assert_non_null(alb_arena_array(&module->arena, 1, sizeof(void *)));
  return module;
}

/* The arena and the list of types ask the allocator only when they are full. So to fail each of
   their allocations, leave them a little more room each time. */
static void leave_room(size_t words, size_t types) {
  static size_t chunk_words;
  if (!chunk_words) {
    chunk_words = use_up(&register_with_a_new_chunk()->arena);
    assert_int_equal(close_registry(NULL), 0);
  }
  alb_module *module = register_with_a_new_chunk();
  if (words < chunk_words) alb_arena_array(&module->arena, chunk_words - words, sizeof(void *));
  alb_list *declared = &module->declared;
  if (types < SIZE_MAX) alb_list_reserve(&the.registry->memory, declared, types);
  while (declared->capacity - declared->count > types)
    declared->items[declared->count++] = declared->items[0];
  the.memory.refusals = 0;
}

/* False once there is room enough. */
static bool fail_and_retry(const alb_registry *eager, way how, size_t i) {
  static view unused;
  refuse_memory(true);
  alb_status status = look(the.registry, "deferred", how, i, &unused);
  refuse_memory(false);
  bool was_refused = the.memory.refusals;
  if (!was_refused) assert_int_not_equal(status, ALB_ERROR_MEMORY);
  if (was_refused && status != ALB_OK) assert_int_equal(status, ALB_ERROR_MEMORY);
  compare_entry(eager, "deferred", how, i);
  assert_ok(alb_unload(the.registry, "deferred", &the.error));
  assert_int_equal(close_registry(NULL), 0);
  return was_refused;
}

TEST(each_allocation_of_a_first_use_may_fail) {
  alb_module_desc copied = variant("deferred", false);
  alb_registry *eager = alb_registry_create(NULL, NULL);
  assert_ok(alb_register(eager, &copied, &the.error));
  size_t failures = 0;
  for (way how = TYPE; how < WAYS; how++) {
    for (size_t i = 0; i < entry_count(how); i++) {
      for (size_t words = 0; leave_room(words, SIZE_MAX), fail_and_retry(eager, how, i); words++)
        failures++;
      for (size_t types = 0; leave_room(SIZE_MAX, types), fail_and_retry(eager, how, i); types++)
        failures++;
    }
  }
  assert_true(failures > 1000);
  alb_registry_destroy(eager);
}

TEST(after_a_preload_nothing_needs_memory) {
  leave_room(0, 0);
  const alb_module *module = alb_find_module(the.registry, "deferred");
  refuse_memory(true);
  assert_null(alb_function_at(module, 0));
  assert_fails(alb_preload(module, &the.error), ALB_ERROR_MEMORY, "not enough memory");
  refuse_memory(false);
  assert_ok(alb_preload(module, &the.error));
  size_t bytes = the.memory.bytes;
  use_up(&((alb_module *)module)->arena);
  refuse_memory(true);
  for (size_t i = 0; i < deferred_reflect.function_count; i++)
    assert_non_null(alb_function_at(module, i));
  for (size_t i = 0; i < deferred_reflect.variable_count; i++)
    assert_non_null(alb_variable_at(module, i));
  for (size_t i = 0; deferred_reflect.types[i].name; i++)
    type_named(deferred_reflect.types[i].name);
  assert_int_equal(the.memory.bytes, bytes);
  assert_int_equal(close_registry(NULL), 0);
}

/* ---- Scripts ---- */

static const char *const questions[] = {
    "local names = {}\n"
    "for name, value in pairs(m) do\n"
    "  names[#names + 1] = name .. '=' .. (type(value) == 'function' and 'f' or tostring(value))\n"
    "end\n"
    "table.sort(names); return table.concat(names, ' ')",
    "return m.Crate():weigh() + m.Crate():route()",
    "return m.Crate() + m.Crate()",
    "return m.Crate():wiegh()",
    "return m.crate_tear",
    "return m.WEATHER_FOWL",
    "return m.ROUTE_ROAD .. m.SIZE_LARGE .. m.SHIFT_NIGHT",
    "return m.WEATHER_FOUL .. m.DEPOT_NAME .. m.DEPOT_WORST .. m.Weather[0]",
    "return albedo.type 'Planer'",
    "m.DEPOT_BAYS = 1",
    "return m.crate_tare(1)",
    "local c = m.Crate(); c:arm(); return c.inspect == m.crate_check",
    "return m.depot_plan(function(_, grade) return grade end, m.Crate())",
    "local truck = m.truck_hire(); m.truck_scrap(truck); return truck:wheels()"};

static void answer(size_t question, view *out) {
  (void)luaL_dostring(L, questions[question]);
  out->length = 0;
  add(out, "%s", luaL_tolstring(L, -1, NULL));
  lua_settop(L, 0);
}

TEST(scripts_see_the_same) {
  static view wanted, got;
  alb_module_desc copied = variant("deferred", false);
  for (size_t i = 0; i < COUNT(questions); i++) {
    assert_int_equal(open_states(&copied), 0);
    answer(i, &wanted);
    close_states(NULL);
    assert_int_equal(open_states(&deferred_reflect), 0);
    answer(i, &got);
    close_states(NULL);
    assert_string_equal(got.text, wanted.text);
  }
}

TEST(a_script_loads_only_the_functions_that_it_uses) {
  assert_int_equal(open_states(&deferred_reflect), 0);
  size_t before = loaded_functions("deferred");
  run(L, "c = m.Crate(); for _ = 1, 50 do assert(c:weigh() == 7 and c + c == 14) end");
  assert_raises(L, "c:taer()", "did you mean 'tare'");
  assert_raises(L, "m.depot_pan()", "did you mean 'depot_plan'");
  assert_int_equal(loaded_functions("deferred"), before + 1);
  assert_lua(L, "c:arm() == nil and c.inspect(c) == 0");
  assert_int_equal(loaded_functions("deferred"), before + 3);
  close_states(NULL);
}

TEST(a_value_from_before_an_unload_is_named_as_such) {
  assert_int_equal(open_states(&deferred_reflect), 0);
  run(L, "old = m.Crate()");
  assert_ok(alb_unload(the.registry, "deferred", &the.error));
  add_module(&deferred_reflect);
  run(L, "package.loaded.deferred = nil; m = require 'deferred'; assert(m.Crate():weigh() == 7)");
  assert_raises(L, "m.crate_tare(old)", "which is from before its module was unloaded");
  close_states(NULL);
}

TEST(a_script_may_try_again_when_there_is_memory) {
  static const char *const uses[] = {"assert(m.depot_bay() == 3)", "assert(c:weigh() == 7)",
                                     "assert(m.DEPOT_BAYS == 12)", "assert(m.Weather[1])",
                                     "assert(c.inspect(c) == 0)",  "for _ in pairs(m) do end"};
  for (size_t i = 0; i < COUNT(uses); i++) {
    assert_int_equal(open_states(&deferred_reflect), 0);
    run(L, "c = m.Crate(); c:arm()");
    use_up(&((alb_module *)alb_find_module(the.registry, "deferred"))->arena);
    refuse_memory(true);
    assert_raises(L, uses[i], "not enough memory");
    refuse_memory(false);
    run(L, uses[i]);
    close_states(NULL);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      registry_test(plain_entries_wait),
      cmocka_unit_test(any_order_of_use_gives_the_eager_view),
      registry_test(a_waiting_function_is_a_method_of_the_completed_type),
      cmocka_unit_test(a_fault_is_refused_at_registration_in_the_same_words),
      registry_test(what_was_handed_out_outlives_the_descriptor),
      registry_test(a_refused_addition_keeps_the_types_that_it_loaded),
      cmocka_unit_test(each_allocation_of_a_first_use_may_fail),
      cmocka_unit_test(after_a_preload_nothing_needs_memory),
      cmocka_unit_test(scripts_see_the_same),
      cmocka_unit_test(a_script_loads_only_the_functions_that_it_uses),
      cmocka_unit_test(a_value_from_before_an_unload_is_named_as_such),
      cmocka_unit_test(a_script_may_try_again_when_there_is_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
