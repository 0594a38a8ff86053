/* A game that hosts mods, from a folder that each test fills. Its code is in fixtures/mods/dungeon.
 */
#ifndef TESTS_UNIT_MODS_SUPPORT_H
#define TESTS_UNIT_MODS_SUPPORT_H

#include "tests/unit/support/harness.h"

#include <albedo/mods.h>
#include <stdio.h>
#include <string.h>

#include "tests/fixtures/mods/dungeon/dungeon.h"

typedef struct test_game {
  alb_mods *mods;
  alb_mods_options options; /* for the next host */
  World world;
  int next_id, loot_alive;
  int (*listener)(int value);
  char folder[256];
  char log[8192]; /* "a: printed|b disabled: reason|b outdated: reason|b running|" */
} test_game;

extern test_game game;
extern const char exposed_names[];

int open_game(void **state);
int close_game(void **state);
#define game_test(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

/* Paths are in the folder of mods. Folders are made as needed. */
const char *path_of(const char *name);
void write_bytes(const char *name, const void *bytes, size_t size);
void write_file(const char *name, const char *text);
void remove_tree(const char *name);

/* Its init.lua starts, on line 1, by defining `game`, `albedo`, `world`, `e` (the first enemy) and
   `fails(part, f, ...)`. */
void write_mod(const char *name, const char *code);

void make_host(void); /* in place of any earlier one, with nothing exposed */
void load_mods(void); /* on a new host */
void poll_mods(void);
void emit(const char *event);
void emit_enemy(const char *event, Enemy *enemy);
const alb_mod_info *mod_info(const char *name);

Enemy *add_enemy(void);
void remove_enemy(Enemy *enemy);

/* Each empties the log. */
void check_log(const char *text, bool whole, const char *file, int line);
#define assert_log(text) check_log(text, true, __FILE__, __LINE__)
#define assert_logged(part) check_log(part, false, __FILE__, __LINE__)

/* Loads one mod, which must run to its end. */
#define assert_runs(code) (write_mod("a", code), load_mods(), assert_log(""))

#endif
