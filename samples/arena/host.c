#include "host.h"

#include <albedo/inspect.h>
#include <albedo/reload.h>
#include <albedo/serial.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine.h"
#include "platform.h"
#include "sandbox_reflect.h" /* from: albedo gen sandbox sandbox.h */

static alb_registry *registry;
static alb_reloader *library;
static alb_mods *mods;
static alb_inspector *inspector; /* NULL without --inspect */
static alb_file_watch *tuning;   /* NULL without --tuning */
static World world;
static alb_error error;
static bool paused;    /* by the inspector */
static unsigned steps; /* frames to play although it is paused */

static void say(void *context, const char *message) {
  (void)context;
  fflush(stdout);
  fprintf(stderr, "arena: %s\n", message);
}

static _Noreturn void fail(const char *message) {
  say(NULL, message);
  exit(EXIT_FAILURE);
}

void host_check(bool ok, const alb_error *problem) {
  if (!ok) fail(problem->message);
}

static void check(alb_status status) { host_check(status == ALB_OK, &error); }

/* ---- What the library asks for ---- */

alb_registry *engine_registry(void) { return registry; }

World *engine_world(void) { return &world; }

void engine_emit(const char *event, const alb_event_arg *args, size_t count) {
  if (mods && alb_mods_emit(mods, event, args, count, &error) != ALB_OK) say(NULL, error.message);
}

/* ---- Reaching the game ---- */

/* A reload may move the game, so its address is never kept. */
static alb_value game(void) { return alb_find_root(registry, "game"); }

alb_value host_value(const char *type, void *address) {
  return (alb_value){alb_find_type(registry, type, NULL), address};
}

void host_call(const char *function, alb_value argument, alb_value result) {
  alb_value args[] = {game(), argument};
  check(alb_call(registry, function, args, argument.address ? 2 : 1,
                 result.address ? &result : NULL, &error));
}

void *host_field(alb_value object, const char *name, const char *spelling) {
  const alb_field *field = alb_find_field(object.type, name);
  char text[256];
  if (field && strcmp(alb_type_spell(alb_field_type(field), text, sizeof text), spelling) == 0)
    return (char *)object.address + alb_field_offset(field);
  snprintf(text, sizeof text, "the library's %s needs the field '%s %s'",
           alb_type_name(object.type), spelling, name);
  fail(text);
}

/* ---- Saving ---- */

/* The mods' state is in the game only on its way to a file, or from one. NULL takes it out. */
static void attach_mods_state(const char *text) {
  char **field = host_field(game(), "mods", "char *");
  free(*field);
  *field = text ? malloc(strlen(text) + 1) : NULL;
  if (text && !*field) fail("out of memory");
  if (text) memcpy(*field, text, strlen(text) + 1);
}

void host_save(const char *path) {
  const char *mods_state = alb_mods_save(mods, &error), *extension = strrchr(path, '.');
  host_check(mods_state, &error);
  bool is_json = extension && strcmp(extension, ".json") == 0;
  alb_serial_options options = {.format = is_json ? ALB_FORMAT_JSON : ALB_FORMAT_BINARY};
  attach_mods_state(mods_state);
  check(alb_save(registry, path, NULL, game().address, &options, &error));
  attach_mods_state(NULL);
}

static void load(const char *path) {
  alb_serial_options options = {.warn = say};
  check(alb_load(registry, path, game().type, game().address, &options, &error));
  check(alb_mods_restore(mods, *(char **)host_field(game(), "mods", "char *"), &error));
  attach_mods_state(NULL);
}

uint64_t host_hash(void) {
  alb_bytes bytes;
  check(alb_encode(registry, NULL, game().address, NULL, &bytes, &error));
  uint64_t hash = XXH3_64bits(bytes.data, bytes.size);
  alb_bytes_free(registry, &bytes);
  return hash;
}

/* ---- Running ---- */

static void open_library(const char *path) {
  Path own = platform_own_file("lib/arena/game" PLATFORM_LIBRARY);
  alb_reloader_options options = {.on_warning = say};
  library = alb_reloader_open(registry, "game", path ? path : own.text, &options, &error);
  host_check(library, &error);
  void *first = alb_create(registry, "Game", NULL, &error);
  host_check(first, &error);
  check(alb_set_root(registry, "game", NULL, first, &error));
}

static bool note_pause(void *context, alb_pause_request request) {
  (void)context;
  if (request == ALB_PAUSE_ASK) return paused;
  steps = request == ALB_PAUSE_STEP ? steps + 1 : 0;
  return paused = request != ALB_PAUSE_RESUME;
}

static void start_inspector(unsigned port) {
  static const char *const functions[] = {"game_spawn", "game_blast", "entity_hurt", "entity_push",
                                          "entity_dismiss"};
  inspector = alb_inspector_start(registry, &(alb_inspector_options){.port = port}, &error);
  host_check(inspector, &error);
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    check(alb_inspector_expose(inspector, functions[i], &error));
  alb_inspector_set_pause(inspector, note_pause, NULL);
  puts(alb_inspector_url(inspector));
  fflush(stdout);
}

static void watch_tuning(const char *path) {
  tuning = alb_watch_file(registry, path, game().type, game().address, NULL, &error);
  host_check(tuning, &error);
  check(alb_poll_file(tuning, NULL, &error));
}

void host_open(const Options *options) {
  registry = alb_registry_create(NULL, NULL);
  if (!registry) fail("out of memory");
  check(alb_register(registry, &sandbox_reflect, &error)); /* gives mods Vec3's operators */
  world_init(&world);
  open_library(options->library);
  if (options->inspect) start_inspector((unsigned)options->port);

  uint64_t seed = options->seed;
  mods = modding_create(seed);
  alb_inspector_show_mods(inspector, mods);
  if (options->load)
    load(options->load);
  else
    host_call("game_start", host_value("uint64_t", &seed), NO_VALUE);
  if (options->tuning) watch_tuning(options->tuning);
  if (options->mods) check(alb_mods_load(mods, options->mods, &error));
}

bool host_frame(void) {
  double seconds = 0;
  alb_inspector_poll(inspector);
  if (paused && !steps) return false;
  if (steps) steps--;
  host_call("game_step", NO_VALUE, host_value("double", &seconds));
  alb_mods_tick(mods, seconds);
  return true;
}

void host_reload(void) {
  bool reloaded = false;
  if (alb_reloader_poll(library, &reloaded, &error) != ALB_OK)
    fprintf(stderr, "library not reloaded: %s\n", error.message);
  if (reloaded) fputs("library reloaded\n", stderr);

  if (tuning && alb_poll_file(tuning, NULL, &error) != ALB_OK) say(NULL, error.message);

  static bool was_failing; /* a folder that is gone fails every poll */
  bool is_failing = alb_mods_poll(mods, &error) != ALB_OK;
  if (is_failing && !was_failing) say(NULL, error.message);
  was_failing = is_failing;
}

void host_close(void) {
  alb_inspector_stop(inspector);
  alb_unwatch_file(tuning);
  alb_mods_destroy(mods);
  alb_destroy(registry, NULL, game().address);
  alb_reloader_close(library);
  world_finalize(&world);
  alb_registry_destroy(registry);
  inspector = NULL;
  tuning = NULL;
  mods = NULL;
}
