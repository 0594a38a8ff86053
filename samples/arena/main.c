/* The arena: a sample game with mods, saving, an inspector and gameplay that reloads as it runs.
   docs/arena.md is its manual. */
#include <inttypes.h>
#include <stdlib.h>

#include "host.h"
#include "platform.h"
#include "replay.h"

#define FRAME_SECONDS (1.0 / 60)

enum { FAST_FRAMES_BETWEEN_RELOADS = 1000 };

/* Sleeps until `due`, and returns when the next frame is. A stall is not made up for. */
static double keep_pace(double due) {
  double early = due - platform_now();
  if (early > 0) platform_sleep(early);
  return (early > -FRAME_SECONDS ? due : platform_now()) + FRAME_SECONDS;
}

static void draw(uint64_t frame) {
  host_call("game_draw", NO_VALUE, NO_VALUE);
  replay_end_frame((double)frame * FRAME_SECONDS);
}

/* Returns how many frames were played. */
static uint64_t play(const Options *options) {
  uint64_t frame = 0;
  double due = platform_now() + FRAME_SECONDS;
  if (options->replay) draw(frame);
  while (frame < options->frames && !platform_interrupted()) {
    bool played = host_frame();
    frame += played;
    if (played && options->replay) draw(frame);
    if (!options->inspect) continue;
    bool is_paced = !options->fast || !played;
    if (is_paced) due = keep_pace(due);
    if (is_paced || frame % FAST_FRAMES_BETWEEN_RELOADS == 0) host_reload();
  }
  return frame;
}

int main(int argc, char **argv) {
  Options options = options_parse(argc, argv);
  if (options.inspect) platform_print_at_once(); /* someone is watching */
  platform_catch_interrupts();
  if (options.replay && !replay_start(options.replay)) return EXIT_FAILURE;
  host_open(&options);

  uint64_t frames = play(&options);

  bool replayed = replay_finish();
  uint64_t hash = host_hash();
  if (options.save) host_save(options.save);
  host_call("game_print_score", NO_VALUE, NO_VALUE);
  host_close();
  printf("hash: %016" PRIx64 "\nframes: %" PRIu64 "\n", hash, frames);
  return replayed && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
