/* A long run of the sample game, with its host driven frame by frame from here. */
/* Fixtures: samples/arena */
#define _GNU_SOURCE

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "samples/arena/host.h"
#include "tests/unit/support/harness.h"

enum { FRAMES_BETWEEN_RELOADS = 100, PATH_SIZE = 4096 };

#ifdef __SANITIZE_ADDRESS__
enum { DEFAULT_RELOADS = 100 }; /* ARENA_RELOADS=1000 gives the whole run */
size_t __sanitizer_get_current_allocated_bytes(void);
static size_t heap(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
enum { DEFAULT_RELOADS = 1000 };

/* Freed blocks in malloc's thread cache count as in use, so that is filled first. */
static size_t heap(void) {
  for (size_t size = 24; size <= 1032; size += 16) {
    void *volatile blocks[8];
    for (size_t i = 0; i < COUNT(blocks); i++) blocks[i] = malloc(size);
    for (size_t i = 0; i < COUNT(blocks); i++) free(blocks[i]);
  }
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}
#endif

/* Two pools grow to a bound and stay there: ODE's memory for a step, and the overrides that rest
   before they are used again. A game fills them slowly, and this mod in ten frames. */
static const char warm_up[] = "local game = mod.root 'game'\n"
                              "mod.start(function() while game.frame < 10 do\n"
                              "  for _ = 1, 40 do\n"
                              "    local ball = mod.spawn 'Entity'\n"
                              "    mod.override(ball, 'think', function() end)\n"
                              "    ball:dismiss()\n"
                              "  end\n"
                              "  mod.wait()\n"
                              "end end)\n";

static char folder[PATH_SIZE / 2];

static FILE *open_in_folder(const char *name, const char *mode) {
  char path[PATH_SIZE];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, mode);
  assert_non_null(file);
  return file;
}

static void set_up_mods(void) {
  assert_non_null(getenv("ALBEDO_SCRATCH"));
  snprintf(folder, sizeof folder, "%s/arena.XXXXXX", getenv("ALBEDO_SCRATCH"));
  assert_non_null(mkdtemp(folder));
  setenv("ARENA_MODS", folder, 1);
  assert_int_equal(system("cp -R samples/arena/mods/. \"$ARENA_MODS\""), 0);
  assert_int_equal(system("mkdir \"$ARENA_MODS/warm\""), 0);
  FILE *file = open_in_folder("warm/init.lua", "w");
  fputs(warm_up, file);
  fclose(file);
}

static void edit_a_mod(int turn) {
  static const char *const scripts[] = {"bomber/init.lua", "gunsmith/guns.lua", "moon/init.lua"};
  FILE *file = open_in_folder(scripts[turn % COUNT(scripts)], "a");
  fputc('\n', file);
  fclose(file);
}

/* Plays with the mods, and notes the least heap in each quarter of the run: garbage and the number
   of entities make it swing. */
static uint64_t play(int rounds, bool edits, size_t floors[4]) {
  char library[PATH_SIZE];
  snprintf(library, sizeof library, "%s/lib/arena/game.so", getenv("ALBEDO_BUILD"));
  host_open(&(Options){.seed = 1, .mods = folder, .library = library});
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
  set_up_mods();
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
  /* In the whole run, one small block lost at each reload would be more than this. */
  assert_in_range(floors[3], 1, floors[1] + 12000);
  /* Mods that are never started afresh always hold some garbage. */
  assert_in_range(unedited_floors[3], 1, unedited_floors[1] + 100000);
  fclose(log);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reloading_mods_leaves_memory_flat_and_the_game_as_it_was)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
