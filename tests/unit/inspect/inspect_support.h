/* A world with three ships under an inspector, for each of the inspector's tests. */
#ifndef TESTS_UNIT_INSPECT_SUPPORT_H
#define TESTS_UNIT_INSPECT_SUPPORT_H

#include "tests/unit/support/client.h"

#include <albedo/serial.h>
#include <stdio.h>
#include <string.h>

#include "tests/fixtures/inspect/inspect/world.h"

extern const alb_module_desc inspect_reflect;

static World *world;

static inline void *new_block(size_t size) {
  return memset(ledger_allocate(&the.memory, NULL, 0, size), 0, size);
}

static inline void add_ships(int count) {
  size_t had = (size_t)world->ship_count * sizeof(Ship *);
  world->ships = ledger_allocate(&the.memory, world->ships, had, had + count * sizeof(Ship *));
  while (count--) {
    Ship *ship = alb_create(the.registry, "Ship", NULL, NULL);
    ship->id = world->ship_count;
    snprintf(ship->name, sizeof ship->name, "Ship %d", world->ship_count % 100000);
    world->ships[world->ship_count++] = ship;
  }
}

static inline int open_world(void **state) {
  open_registry(state);
  add_module(&inspect_reflect);
  world = alb_create(the.registry, "World", NULL, NULL);
  add_ships(3);
  assert_ok(alb_set_root(the.registry, "world", NULL, world, &the.error));
  attach_client(alb_inspector_start(the.registry, NULL, &the.error));
  return 0;
}

static inline int close_world(void **state) {
  stop_client();
  alb_release(the.registry, NULL, world);
  assert_int_equal(healths_alive, 0);
  return close_registry(state);
}

#define world_test(test) cmocka_unit_test_setup_teardown(test, open_world, close_world)

static inline const char *at(const char *path) { return text_of("{'path':'%s'}", path); }

static inline const char *with(const char *path, const char *value) {
  return text_of("{'path':'%s','value':%s}", path, value);
}

typedef struct id {
  char text[24];
} id;

static inline id id_of(const char *path) {
  id found;
  assert_answers("get", at(path), "'id':'@");
  snprintf(found.text, sizeof found.text, "%s", string_after("id"));
  return found;
}

static inline const char *under(id object, const char *rest) {
  return text_of("%s%s", object.text, rest);
}

static inline const char *link_to(id object) { return text_of("{'id':'%s'}", object.text); }

#define assert_reads(path, json) assert_answers("get", at(path), text_of("'value':%s}", json))
#define assert_sets(path, json) assert_answers("set", with(path, json), "'result'")
#define assert_not_set(path, json, part) assert_refuses("set", with(path, json), part)
#define assert_dead(object) assert_reply("get", at((object).text), 410, "'code':'dead'")

#endif
