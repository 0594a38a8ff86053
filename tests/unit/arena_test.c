/* A long run of the sample game, with its host driven frame by frame from here. */
#define _GNU_SOURCE

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "samples/arena/engine.h"
#include "samples/arena/host.h"
#include "tests/unit/support/harness.h"

enum { FRAMES_BETWEEN_RELOADS = 100, PATH_SIZE = 4096 };

#ifdef __SANITIZE_ADDRESS__
enum { DEFAULT_RELOADS = 100 }; /* ARENA_RELOADS=1000 gives the whole run */
size_t __sanitizer_get_current_allocated_bytes(void);
static size_t heap(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
enum { DEFAULT_RELOADS = 1000 };
static size_t heap(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#endif

static char folder[PATH_SIZE / 2];

static FILE *open_in_folder(const char *name, const char *mode) {
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, mode);
  assert_non_null(file);
  return file;
}

static void copy_shipped_mods(void) {
  assert_non_null(getenv("ALBEDO_SCRATCH"));
  snprintf(folder, sizeof folder, "%s/arena.XXXXXX", getenv("ALBEDO_SCRATCH"));
  assert_non_null(mkdtemp(folder));
  setenv("ARENA_MODS", folder, 1);
  assert_int_equal(system("cp -R samples/arena/mods/. \"$ARENA_MODS\""), 0);
}

static void edit_a_mod(int turn) {
  static const char *const scripts[] = {"bomber/init.lua", "gunsmith/guns.lua", "moon/init.lua"};
  FILE *file = open_in_folder(scripts[turn % COUNT(scripts)], "a");
  fputc('\n', file);
  fclose(file);
}

/* ODE keeps the memory of its largest step so far. This gives it a larger one than any game has. */
static void warm_up_physics(void) {
  World *world = engine_world();
  Body ball;
  body_init(&ball);
  for (int i = 0; i < 32; i++) world_add(world, &ball);
  assert_true(world_step(world, 0.01));
  while (world->body_count) world_remove(world, world->bodies[0]);
}

/* Plays with the mods, and notes the least heap in each quarter of the run: garbage and the number
   of entities make it swing. */
static uint64_t play(int rounds, bool edits, size_t floors[4]) {
  char library[PATH_SIZE];
  snprintf(library, sizeof library, "%s/lib/arena/game.so", getenv("ALBEDO_BUILD"));
  host_open(&(Options){.seed = 1, .mods = folder, .library = library});
  warm_up_physics();
  for (int round = 0; round < rounds; round++) {
    for (int frame = 0; frame < FRAMES_BETWEEN_RELOADS; frame++) host_frame();
    if (edits) edit_a_mod(round);
    host_reload();
    size_t *floor = &floors[4 * round / rounds], now = heap();
    if (!*floor || now < *floor) *floor = now;
  }
  uint64_t hash = host_hash();
  host_close();
  return hash;
}

/* Swaps standard output and error with two other descriptors. */
static void swap_streams(int others[2]) {
  fflush(NULL);
  for (int i = 0; i < 2; i++) {
    int old = dup(1 + i);
    dup2(others[i], 1 + i);
    close(others[i]);
    others[i] = old;
  }
}

static int count_lines(FILE *file, const char *part) {
  int count = 0;
  rewind(file);
  for (char line[256]; fgets(line, sizeof line, file);) count += strstr(line, part) != NULL;
  return count;
}

TEST(reloading_mods_leaves_memory_flat_and_the_game_as_it_was) {
  const char *setting = getenv("ARENA_RELOADS");
  int reloads = setting ? (int)strtol(setting, NULL, 10) : DEFAULT_RELOADS;
  copy_shipped_mods();
  FILE *log = tmpfile();
  assert_non_null(log);
  size_t floors[4] = {0}, unedited_floors[4] = {0};
  int streams[] = {dup(fileno(log)), dup(fileno(log))};
  swap_streams(streams);
  uint64_t hash = play(reloads, true, floors), unedited = play(reloads, false, unedited_floors);
  swap_streams(streams);

  printf("# %d frames, %d reloads; the least heap in each quarter: %zu %zu %zu %zu\n",
         reloads * FRAMES_BETWEEN_RELOADS, reloads, floors[0], floors[1], floors[2], floors[3]);
  printf("# with no reload: %zu %zu %zu %zu\n", unedited_floors[0], unedited_floors[1],
         unedited_floors[2], unedited_floors[3]);
  assert_int_equal(count_lines(log, " reloaded\n"), reloads);
  assert_int_equal(count_lines(log, "disabled"), 0);
  assert_int_equal(hash, unedited);
  /* One lost block of the smallest size at each reload would be more than this. */
  assert_in_range(floors[3], 1, floors[1] + 15000);
  assert_in_range(unedited_floors[3], 1, unedited_floors[1] + 15000);
  fclose(log);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reloading_mods_leaves_memory_flat_and_the_game_as_it_was)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
