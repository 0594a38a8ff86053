/* A seeded random walk, against a model. Two Lua states and two mods store pointers in one world.
   The game moves, copies and overwrites them, saves and loads, and is reloaded with other layouts.
   WALK_SEEDS and WALK_FIRST choose other seeds. */
/* Fixtures: links/fleet */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier) */

#include "tests/unit/reload/reload_support.h"

#include <albedo/mods.h>
#include <albedo/serial.h>
#include <sys/stat.h>

enum { STEPS = 60, AUTHORS = 4, FIRST_MOD = 2, NOBODY = -1 };
enum { HERO, FIXED, LIST, BOX, CHILD = 8, GROUPS, MOST_IDS = 32 + STEPS, PETS = 2, SEATS = 4 };
enum { LABEL, AIM, COLUMNS };

static const char script[] =
    "local albedo, m, held = require 'albedo', require 'fleet', {}\n"
    "local root = mod and mod.root or function(name) return _G[name] end\n"
    "local w, shared = root 'world', m.Point { x = 1000 }\n"
    "local function list(g)\n"
    "  if g < 4 then return g == 1 and w.fixed or g == 2 and w.list or w.box end\n"
    "  return (g < 6 and w.crates[g - 3] or w.shelf[g - 5]).slots\n"
    "end\n"
    "local act = {\n"
    "  function(s, n) s.label = tostring(n) end,\n"
    "  function(s, n) s.aim = n == 1000 and shared or m.Point { x = n } end,\n"
    "  function(s) s.label = nil end,\n"
    "  function(s, n) s.aim = w.homes[n] end,\n"
    "  function(s, n) s.pet = root('pet' .. n) end,\n"
    "  function(_, n) w.think = function() return n end end,\n"
    "  function(_, n, g) table.insert(list(g), { id = n % 1000, label = tostring(n) }) end,\n"
    "  function(_, _, g) albedo.resize(list(g), #list(g) - 1) end,\n"
    "  function() collectgarbage() end,\n"
    "  function(_, n) held[n] = m.ticket_open(n) end,\n"
    "  function(_, n) m.ticket_tear(held[n]) end,\n"
    "  function(_, n, open) assert(albedo.valid(held[n]) == (open == 1), 'a ticket') end,\n"
    "}\n"
    "function perform(what, n, g, i, s)\n"
    "  if what <= 5 then s = s or g == 0 and w.hero or g == 8 and w.child or list(g)[i + 1] end\n"
    "  act[what](s, n, g)\n"
    "end\n"
    "if mod then mod.on(mod.name, perform) end\n";

enum { SET_LABEL = 1, SET_AIM, CLEAR_LABEL, AIM_HOME, SET_PET, SET_THINK };
enum { APPEND = SET_THINK + 1, POP, COLLECT, OPEN_TICKET, TEAR_TICKET, CHECK_TICKET };
enum { SHARED = 1000 };

/* ---- The model. Each value is a number, and NULL is 0. ---- */

typedef struct stack {
  int base, count;
  struct write {
    int author, value;
  } writes[AUTHORS];
  bool is_copied; /* The game has copied a script's value from here, or to here. */
  bool is_loose;  /* Another script has then covered that, and may be undone straight to `base`. */
} stack;

static struct model {
  stack fields[MOST_IDS][COLUMNS], think;
  struct pet_field {
    int pet, author;
  } pets[MOST_IDS];
  int generations[SEATS], tickets[AUTHORS][SEATS];
  int ids, values;
} model;

static void withdraw(stack *field, int author) {
  int kept = 0;
  for (int i = 0; i < field->count; i++)
    if (field->writes[i].author != author) field->writes[kept++] = field->writes[i];
  field->count = kept;
}

static void push(stack *field, int author, int value) {
  withdraw(field, author);
  field->is_loose |= field->is_copied && field->count;
  field->writes[field->count++] = (struct write){author, value};
}

static int shown(const stack *field) {
  return field->count ? field->writes[field->count - 1].value : field->base;
}

static int saved(const stack *field) {
  for (int i = field->count; i--;)
    if (field->writes[i].author < FIRST_MOD) return field->writes[i].value;
  return field->base;
}

static bool may_hold(const stack *field, int value) {
  for (int i = 0; field->is_loose && i < field->count; i++)
    if (field->writes[i].value == value) return true;
  return field->is_loose && value == field->base;
}

/* ---- The game, which is known only by reflection, since its layout changes ---- */

static lua_State *states[FIRST_MOD];
static alb_mods *mods;
static uint64_t randomness;
static long seed;
static int step, layout;
static char mod_paths[2][2][160];

static struct {
  char *(*slot)(void *world, int group, int index);
  void (*resize)(void *world, int group, int change);
  size_t size, id, columns[COLUMNS], pet, x, number;
} game;

static int draw(int count) {
  randomness = randomness * 6364136223846793005U + 1442695040888963407U;
  return (int)((randomness >> 33) % (unsigned)count);
}

static alb_address function(const char *name) {
  return alb_function_address(alb_find_function(the.registry, name, NULL));
}

static size_t offset(const char *type, const char *field) {
  return alb_field_offset(alb_find_field(type_named(type), field));
}

static void learn_layout(void) {
  game.slot = (char *(*)(void *, int, int))function("world_slot");
  game.resize = (void (*)(void *, int, int))function("world_resize");
  game.size = alb_type_size(type_named("Slot"));
  game.id = offset("Slot", "id");
  game.columns[LABEL] = offset("Slot", "label");
  game.columns[AIM] = offset("Slot", "aim");
  game.pet = offset("Slot", "pet");
  game.x = offset("Point", "x");
  game.number = offset("Pet", "number");
}

static int *int_at(char *object, size_t at) { return (int *)(void *)(object + at); }
static char **pointer_at(char *object, size_t at) { return (char **)(void *)(object + at); }
static int id_of(char *slot) { return *int_at(slot, game.id); }

static int value_of(char *slot, int column) {
  char *pointer = *pointer_at(slot, game.columns[column]);
  if (!pointer) return 0;
  return column == LABEL ? (int)strtol(pointer, NULL, 10) : *int_at(pointer, game.x);
}

static int count_of(int group) {
  int count = 0;
  while (game.slot(root("world"), group, count)) count++;
  return count;
}

typedef struct place {
  int group, index;
  char *slot;
} place;

static place pick(int first_group, int end_group) {
  int group = first_group + draw(end_group - first_group), index = draw(count_of(group));
  return (place){group, index, game.slot(root("world"), group, index)};
}

/* Start with a zeroed place. */
static bool next_slot(void *world, place *at) {
  for (at->index += at->slot != NULL; at->group < GROUPS; at->group++, at->index = 0)
    if ((at->slot = game.slot(world, at->group, at->index))) return true;
  return false;
}

static void expect(const char *what, int id, int expected, int got) {
  if (expected != got)
    fail_msg("seed %ld, step %d: %s of %d is %d, not %d", seed, step, what, id, got, expected);
}

static void check_slots(void *world, int (*view)(const stack *)) {
  for (place at = {0}; next_slot(world, &at);) {
    int id = id_of(at.slot);
    for (int column = 0; column < COLUMNS; column++) {
      const stack *field = &model.fields[id][column];
      int value = value_of(at.slot, column);
      if (!may_hold(field, value)) expect(column ? "aim" : "label", id, view(field), value);
    }
    char *pet = *pointer_at(at.slot, game.pet);
    if (view == shown) expect("pet", id, model.pets[id].pet, pet ? *int_at(pet, game.number) : 0);
  }
}

static void check(void) {
  check_slots(root("world"), shown);
  int (*think)(void *) = *(int (**)(void *))field_of("world", "think");
  expect("think", 0, shown(&model.think), think(root("world")));
}

/* ---- The scripts ---- */

static const char *name_of(int mod) { return mod == FIRST_MOD ? "a" : "b"; }
static const char *pet_name(int pet) { return pet == 1 ? "pet1" : "pet2"; }

static void report(void *context, const alb_mod_info *mod) {
  (void)context;
  if (*mod->traceback) fail_msg("seed %ld, step %d: %s", seed, step, mod->reason);
}

/* Half the time, an element comes as a plain pointer. */
static void perform(int author, int what, int number, place at) {
  bool by_pointer = at.slot && at.group >= FIXED && at.group <= BOX && draw(2);
  if (author >= FIRST_MOD) {
    alb_event_arg args[] = {{"int", &what, 0},
                            {"int", &number, 0},
                            {"int", &at.group, 0},
                            {"int", &at.index, 0},
                            {"Slot", at.slot, 0}};
    assert_ok(alb_mods_emit(mods, name_of(author), args, 4 + by_pointer, &the.error));
    return;
  }
  lua_State *state = states[author];
  lua_getglobal(state, "perform");
  for (int i = 0; i < 4; i++) lua_pushinteger(state, (int[]){what, number, at.group, at.index}[i]);
  if (by_pointer)
    assert_ok(alb_lua_push(state, type_named("Slot"), at.slot, ALB_LUA_REFERENCE, &the.error));
  if (lua_pcall(state, 4 + by_pointer, 0, 0))
    fail_msg("seed %ld, step %d: %s", seed, step, lua_tostring(state, -1));
}

static void open_state(int author) {
  lua_State *state = states[author] = luaL_newstate();
  luaL_requiref(state, "_G", luaopen_base, 1);
  luaL_requiref(state, "package", luaopen_package, 1);
  luaL_requiref(state, "table", luaopen_table, 1);
  lua_settop(state, 0);
  assert_ok(alb_lua_open(state, the.registry, &the.error));
  if (draw(2)) lua_gc(state, LUA_GCGEN, 0, 0);
  set_global(state, "world", "World", root("world"));
  for (int pet = 1; pet <= PETS; pet++)
    set_global(state, pet_name(pet), "Pet", root(pet_name(pet)));
  run(state, script);
}

static void forget_author(int author) {
  for (int id = 0; id < model.ids; id++) {
    for (int column = 0; column < COLUMNS; column++) withdraw(&model.fields[id][column], author);
    if (model.pets[id].author == author) model.pets[id].author = NOBODY;
  }
  withdraw(&model.think, author);
  memset(model.tickets[author], 0, sizeof *model.tickets);
}

/* ---- The steps ---- */

/* Slots that share a value and trade places also trade their pasts, so those must be alike. */
static void script_stores(int author) {
  place at = pick(0, GROUPS);
  int column = draw(COLUMNS);
  stack *field = &model.fields[id_of(at.slot)][column];
  bool shares = column == AIM && !field->count && !field->base && !field->is_copied && draw(2);
  int value = shares ? SHARED : ++model.values;
  perform(author, column == AIM ? SET_AIM : SET_LABEL, value, at);
  push(field, author, value);
}

static void script_stores_for_good(int author) {
  place at = pick(0, GROUPS);
  int id = id_of(at.slot), what = CLEAR_LABEL + draw(3), number = 1 + draw(2);
  perform(author, what, number, at);
  if (what == CLEAR_LABEL) model.fields[id][LABEL] = (stack){0};
  if (what == AIM_HOME) model.fields[id][AIM] = (stack){.base = -number};
  if (what == SET_PET) model.pets[id] = (struct pet_field){number, author};
}

/* All mods share one hook, which starts afresh once a state has covered it. */
static void script_overrides(int author) {
  stack *think = &model.think;
  bool is_covered = think->count && think->writes[think->count - 1].author < FIRST_MOD;
  for (int mod = FIRST_MOD; author >= FIRST_MOD && is_covered && mod < AUTHORS; mod++)
    withdraw(think, mod);
  perform(author, SET_THINK, ++model.values, (place){0});
  push(think, author, model.values);
}

static void script_resizes(int author) {
  place at = {LIST + draw(2), 0, NULL};
  if (count_of(at.group) > 1 && draw(2)) {
    perform(author, POP, 0, at);
    return;
  }
  int id = model.ids++;
  perform(author, APPEND, 2000 + id, at);
  push(&model.fields[id][LABEL], author, 2000 + id);
}

static void script_uses_ticket(int author) {
  int seat = draw(SEATS), *held = &model.tickets[author][seat], *now = &model.generations[seat];
  if (*held) perform(author, CHECK_TICKET, seat, (place){*held == *now, 0, NULL});
  bool tears = *held && *held == *now;
  perform(author, tears ? TEAR_TICKET : OPEN_TICKET, seat, (place){0});
  if (tears)
    ++*now;
  else
    *held = *now |= 1;
}

static void script_collects(int author) { perform(author, COLLECT, 0, (place){0}); }

static void script_restarts(int author) {
  if (author < FIRST_MOD) {
    lua_close(states[author]);
    open_state(author);
  } else {
    if (draw(2)) assert_ok(alb_mods_disable(mods, name_of(author), "", &the.error));
    assert_ok(alb_mods_reload(mods, name_of(author), &the.error));
    alb_mods_tick(mods, 1);
  }
  forget_author(author);
}

static void swap_slots(char *a, char *b) {
  char spare[64];
  memcpy(spare, a, game.size);
  memmove(a, b, game.size);
  memcpy(b, spare, game.size);
}

static void game_swaps(int kind) {
  place first = kind < 2 ? pick(HERO, BOX + 1) : pick(BOX + 1, CHILD);
  place second = kind < 2 ? pick(HERO, BOX + 1) : pick(first.group, first.group + 1);
  swap_slots(first.slot, second.slot);
  if (kind == 3) ((void (*)(void *))function("world_swap_crates"))(root("world"));
}

static char *resize(int group, int change) {
  int count = count_of(group);
  const char *old = game.slot(root("world"), group, 0);
  alb_invalidate_range(the.registry, old, (size_t)count * game.size);
  game.resize(root("world"), group, change);
  return game.slot(root("world"), group, count + change - 1);
}

static void game_removes(int unused) {
  (void)unused;
  place at = pick(LIST, CHILD);
  int count = count_of(at.group);
  if (count == 1) return;
  swap_slots(at.slot, game.slot(root("world"), at.group, count - 1));
  resize(at.group, -1);
}

static bool can_copy(int id) {
  for (const stack *field = model.fields[id]; field < model.fields[id] + COLUMNS; field++)
    if (field->count > 1 || field->is_loose || shown(field) == SHARED) return false;
  return true;
}

static void game_appends(int copies) {
  place at = pick(LIST, CHILD);
  char *added = resize(at.group, 1), *source = game.slot(root("world"), at.group, at.index);
  int id = model.ids++;
  for (int column = 0; copies && can_copy(id_of(source)) && column < COLUMNS; column++) {
    stack *field = &model.fields[id_of(source)][column];
    *pointer_at(added, game.columns[column]) = *pointer_at(source, game.columns[column]);
    field->is_copied |= field->count;
    model.fields[id][column] = *field;
  }
  *int_at(added, game.id) = id;
}

static void game_writes(int label) {
  static char labels[][3] = {"-1", "-2", "-3", "-4"};
  char *slot = pick(0, GROUPS).slot;
  *pointer_at(slot, game.columns[LABEL]) = labels[label];
  model.fields[id_of(slot)][LABEL] = (stack){.base = -1 - label};
}

static void make_pet(int pet) {
  char *made = alb_create(the.registry, "Pet", NULL, &the.error);
  *int_at(made, game.number) = pet;
  assert_ok(alb_set_root(the.registry, pet_name(pet), NULL, made, &the.error));
}

/* The game itself clears what a script that has gone has left. */
static void game_destroys_pet(int number) {
  int pet = 1 + number % PETS;
  for (place at = {0}; next_slot(root("world"), &at);) {
    struct pet_field *field = &model.pets[id_of(at.slot)];
    if (field->pet == pet && field->author == NOBODY) *pointer_at(at.slot, game.pet) = NULL;
    if (field->pet == pet) field->pet = 0;
  }
  alb_destroy(the.registry, NULL, root(pet_name(pet)));
  make_pet(pet);
  for (int i = 0; i < FIRST_MOD; i++)
    set_global(states[i], pet_name(pet), "Pet", root(pet_name(pet)));
}

static void reset_think(void) {
  *(alb_address *)field_of("world", "think") = function("world_think");
  model.think = (stack){0};
}

static void load(const alb_bytes *bytes) {
  assert_ok(alb_decode(the.registry, bytes->data, bytes->size, type_named("World"), root("world"),
                       NULL, &the.error));
  for (place at = {0}; next_slot(root("world"), &at);)
    for (int column = 0; column < COLUMNS; column++)
      model.fields[id_of(at.slot)][column] = (stack){.base = value_of(at.slot, column)};
  memset(model.pets, 0, sizeof model.pets);
  reset_think();
  assert_ok(alb_mods_restore(mods, alb_mods_save(mods, &the.error), &the.error));
  for (int mod = FIRST_MOD; mod < AUTHORS; mod++) forget_author(mod);
}

/* A plain state's own struct cannot be saved. */
static void game_saves(int kind) {
  bool must_fail = false, may_fail = false;
  for (place at = {0}; next_slot(root("world"), &at);) {
    const stack *aim = &model.fields[id_of(at.slot)][AIM];
    if (saved(aim) > 0) *(aim->is_loose ? &may_fail : &must_fail) = true;
  }
  const alb_type *type = type_named("World");
  alb_bytes bytes;
  alb_error error;
  bool failed = alb_encode(the.registry, type, root("world"), NULL, &bytes, &error);
  if (!may_fail) expect("a failed save", 0, must_fail, failed);
  if (failed) return;
  void *copy = alb_decode_new(the.registry, bytes.data, bytes.size, type, NULL, &the.error);
  assert_non_null(copy);
  check_slots(copy, saved);
  alb_release(the.registry, type, copy);
  if (!kind) load(&bytes);
  alb_bytes_free(the.registry, &bytes);
}

static void game_reloads(int unused) {
  (void)unused;
  if (draw(8)) return;
  layout = !layout;
  reload_to(layout ? "fleet-1" : "fleet-0");
  learn_layout();
}

/* Each takes a number below AUTHORS. */
static void (*const steps[])(int) = {script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores,
                                     script_stores_for_good,
                                     script_stores_for_good,
                                     script_overrides,
                                     script_overrides,
                                     script_resizes,
                                     script_resizes,
                                     script_uses_ticket,
                                     script_uses_ticket,
                                     script_collects,
                                     script_restarts,
                                     game_swaps,
                                     game_swaps,
                                     game_swaps,
                                     game_swaps,
                                     game_removes,
                                     game_appends,
                                     game_writes,
                                     game_destroys_pet,
                                     game_saves,
                                     game_reloads};

static void start_world(void) {
  model = (struct model){0};
  memset(alb_variable_address(alb_find_variable(the.registry, "seats", NULL)), 0,
         SEATS * sizeof(int32_t));
  void *world = alb_create(the.registry, "World", NULL, &the.error);
  assert_ok(alb_set_root(the.registry, "world", NULL, world, &the.error));
  ((void (*)(void *))function("world_fill"))(world);
  for (place at = {0}; next_slot(world, &at);) *int_at(at.slot, game.id) = model.ids++;
  for (int i = 0; i < 12; i++) game_writes(draw(4));
  reset_think();
  for (int pet = 1; pet <= PETS; pet++) make_pet(pet);
  for (int author = 0; author < FIRST_MOD; author++) open_state(author);
  mods = alb_mods_create(the.registry, &(alb_mods_options){.report = report, .time_limit = 600},
                         &the.error);
  assert_ok(alb_mods_expose(mods,
                            "World Slot Crate Point Pet Ticket ticket_* world pet1 pet2 "
                            "Slot.label Slot.aim Slot.pet",
                            &the.error));
  assert_ok(alb_mods_load(mods, folder, &the.error));
}

static void end_world(void) {
  int first = draw(AUTHORS);
  for (int i = 0; i < AUTHORS; i++) {
    int author = (first + i) % AUTHORS;
    if (author < FIRST_MOD) lua_close(states[author]);
    if (author >= FIRST_MOD) assert_ok(alb_mods_disable(mods, name_of(author), "", &the.error));
    forget_author(author);
    check();
  }
  alb_mods_destroy(mods);
  check();
  alb_release(the.registry, NULL, root("world"));
  for (int pet = 1; pet <= PETS; pet++) alb_destroy(the.registry, NULL, root(pet_name(pet)));
}

static long setting(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

TEST(agrees_with_its_model) {
  long first = setting("WALK_FIRST", 1);
  for (seed = first; seed < first + setting("WALK_SEEDS", 60); seed++) {
    if (getenv("WALK_SEEDS")) print_error("seed %ld\n", seed); /* A sanitizer would not say. */
    randomness = (uint64_t)seed;
    start_world();
    for (step = 0; step < STEPS; step++) {
      void (*take)(int) = steps[draw(COUNT(steps))];
      take(draw(AUTHORS));
      check();
    }
    end_world();
  }
}

static int open_fleet(void **state) {
  (void)state;
  the = (harness){.registry = alb_registry_create(NULL, NULL)};
  make_folder();
  install("fleet-0");
  reloader = alb_reloader_open(the.registry, "fleet", library, NULL, &the.error);
  if (!reloader) fail_msg("%s", the.error.message);
  learn_layout();
  for (int i = 0; i < 2; i++) {
    (void)snprintf(mod_paths[i][0], 160, "%s/%s", folder, name_of(FIRST_MOD + i));
    (void)snprintf(mod_paths[i][1], 160, "%s/%s/init.lua", folder, name_of(FIRST_MOD + i));
    assert_int_equal(mkdir(mod_paths[i][0], 0700), 0);
    write_file(mod_paths[i][1], script, sizeof script - 1);
  }
  return 0;
}

static int close_fleet(void **state) {
  for (int i = 0; i < 2; i++) assert_false(unlink(mod_paths[i][1]) || rmdir(mod_paths[i][0]));
  return close_game(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(agrees_with_its_model, open_fleet, close_fleet)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
