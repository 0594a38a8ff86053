#include "replay.h"

#include <errno.h>
#include <string.h>

#include "engine.h"
#include "platform.h"

/* RECORD in replay.lua unpacks this. */
typedef struct Record {
  char kind[8]; /* that of a shape, or "plot", or "frame" */
  char name[64];
  uint64_t id, is_static;
  double value; /* a radius, a value to plot, or the frame's time */
  Vec3 size, pos, vel, color;
} Record;

enum { CTRL_Z = 26, ESCAPE = 27 };

static Child writer;

/* On Windows, Lua reads its input as text. That would drop a carriage return and stop at Ctrl-Z, so
   a record is a line in which such bytes are escaped. */
static void send(Record record, const char *name) {
  snprintf(record.name, sizeof record.name, "%s", name);
  char line[2 * sizeof record + 1], *end = line;
  for (const char *at = (const char *)&record; at < (const char *)(&record + 1); at++) {
    bool is_escaped = *at == '\n' || *at == '\r' || *at == CTRL_Z || *at == ESCAPE;
    if (is_escaped) *end++ = ESCAPE;
    *end++ = (char)(is_escaped ? *at + '@' : *at);
  }
  *end++ = '\n';
  if (writer.input) fwrite(line, 1, (size_t)(end - line), writer.input);
}

void engine_draw(uint64_t id, const Body *body, const float color[3]) {
  Record record = {.kind = "plane"};
  if (body->shape.kind == SHAPE_BOX) record = (Record){"box", .size = body->shape.box.size};
  if (body->shape.kind == SHAPE_SPHERE)
    record = (Record){"sphere", .value = body->shape.sphere.radius};
  record.id = id;
  record.pos = body->pos;
  record.vel = body->vel;
  record.color = (Vec3){color[0], color[1], color[2]};
  record.is_static = body->mode == BODY_STATIC;
  send(record, body->name);
}

void engine_plot(const char *name, double value) { send((Record){"plot", .value = value}, name); }

void replay_end_frame(double seconds) { send((Record){"frame", .value = seconds}, ""); }

bool replay_start(const char *path) {
  Path albedo = platform_own_file("bin/albedo" PLATFORM_PROGRAM),
       script = platform_own_file("lib/arena/replay.lua");
  const char *argv[] = {albedo.text, "run", script.text, path, NULL};
  if (platform_start(&writer, argv)) return true;
  fprintf(stderr, "arena: cannot run %s to write the replay: %s\n", albedo.text, strerror(errno));
  return false;
}

bool replay_finish(void) {
  if (!writer.input || platform_finish(&writer)) return true;
  fputs("arena: the replay was not written\n", stderr);
  return false;
}
