/* A header with every annotation and every kind of type of release 0.1.0. */
#ifndef GAME_H
#define GAME_H

#include <albedo/annotate.h>
#include <albedo/container.h>
#include <stdint.h>

#define MAX_HULL 100
#define GRAVITY 9.75
#define TITLE "Fleet"

typedef enum Kind { KIND_NONE, KIND_BOX ALB(was("KIND_CRATE")) = 2, KIND_BALL, KIND_DISC } Kind;
typedef enum Lights { LIGHT_PORT = 1, LIGHT_MAST = 4 } ALB(flags) Lights;
typedef enum Code { CODE_LOW = -5 } ALB(open) Code;

/** A point. */
typedef struct Vec3 {
  float x, y, z;
} ALB(finite) Vec3;
typedef Vec3 Point;

typedef struct Numbers {
  bool yes;
  char letter;
  int8_t i8;
  uint8_t u8;
  int16_t i16;
  uint16_t u16;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
  float real;
  double wide;
  unsigned low : 3;
  int high : 5;
  int16_t grid[2][3];
} Numbers;

typedef union Bits {
  uint32_t word;
  uint8_t bytes[4];
} Bits;

typedef struct Shape {
  Kind kind;
  union {
    struct {
      float width, height;
    } ALB(when(KIND_BOX));
    float radius ALB(when(KIND_BALL, KIND_DISC));
  } ALB(tag(kind));
} Shape;

typedef struct Entity {
  int id ALB(readonly);
} Entity;

typedef struct Ship Ship;
struct Ship {
  Entity entity ALB(base);
  char name[12] ALB(label("Name"), group("Identity"));
  Point pos;
  /** What is left. */
  float hull ALB(range(0, MAX_HULL), was("health"), step(5), meta(widget, "dial"), meta(rank, 3));
  float tint[3] ALB(color);
  Vec3 heading ALB(normalized);
  int crew_count ALB(name("crew"));
  Lights lights;
  Code code ALB(hidden);
  Shape shape;
  Ship *target;
  int (*think)(Ship *self, int input);
  int cache ALB(transient);
  int secret ALB(net_transient);
};

/** It is saved as its degrees. */
typedef struct Angle {
  int quarters;
} Angle;
typedef struct SavedAngle {
  int degrees;
} SavedAngle;

typedef struct Tank {
  float level;
} ALB(version(2)) Tank;
typedef struct OldTank {
  int percent;
} OldTank;

typedef struct Stack {
  int count, items[4];
} Stack;
typedef struct Stock {
  int count, keys[4];
  double values[4];
} Stock;
extern const alb_container stack_interface, stock_interface;

typedef struct Log {
  int count;
  int16_t entries[] ALB(len(count));
} Log;

typedef struct Fleet {
  const char *motto;
  char *notes ALB(owned);
  Ship *ships ALB(owned, len(ship_count), capacity(ship_room));
  size_t ship_count, ship_room;
  Entity **extras ALB(owned, len(extra_count));
  int extra_count;
  Ship *leader;
  Log *log ALB(owned);
  int scores[4] ALB(len(score_count));
  int score_count;
  Stack stack ALB(container(stack_interface), element(int));
  Stock stock ALB(container(stock_interface), element(double), key(int));
  Numbers numbers;
  Bits bits;
  Angle angle;
  Tank tank;
} Fleet;

typedef struct Alarm {
  int (*ring)(void *context ALB(userdata), int times);
  void *context ALB(userdata);
  int internal ALB(skip);
} Alarm;

typedef struct Lease {
  int days;
} Lease;

typedef struct Dock Dock;
typedef struct Berth Berth;
typedef struct DryBerth DryBerth ALB(base(Berth));

extern int difficulty ALB(range(1, 5));
extern int leases_ended ALB(readonly);
extern const Vec3 UP;

Vec3 vec3_add(Vec3 a, Vec3 b) ALB(operator("+"));
float vec3_dot(const Vec3 *a, const Vec3 *b);

void ship_init(Ship *ship) ALB(init);
/** Looks around. */
bool ship_scan(const Ship *ship, float *range ALB(out));
void repair(Ship *ship, float amount ALB(range(0, 50))) ALB(method("mend"));
float ship_get_damage(const Ship *ship) ALB(get("damage"));
void ship_set_damage(Ship *ship, float damage) ALB(set("damage"));
int ship_think(Ship *self, int input);

void angle_save(const Angle *angle, SavedAngle *saved) ALB(save);
void angle_load(Angle *angle, const SavedAngle *saved) ALB(load);
void tank_migrate(Tank *tank, const OldTank *old, int version) ALB(migrate);
void lease_end(Lease *lease) ALB(finalize);

Dock *dock_new(void) ALB(owned(dock_free));
void dock_free(Dock *dock ALB(destroys));
void dock_clear(Dock *dock ALB(clears));
bool dock_is_open(const Dock *dock);
Berth *dock_berth(Dock *dock ALB(requires(dock_is_open))) ALB(as(DryBerth), borrowed(dock));
void dock_watch(Dock *dock, Ship *ship ALB(retained, nullable));
float dock_watched_hull(const Dock *dock);
void berth_detach(Berth *berth ALB(detached));
int berth_number(const Berth *berth);

int sum(const int *values ALB(len(count)), int count);
void twice(int *value ALB(inout));
int each_step(int count, int (*visit)(const Vec3 *at ALB(scoped), void *context ALB(userdata)),
                                      void *context ALB(userdata));

/* These have no annotations: rules.lua gives them theirs. */
#define GM_PRIVATE 1
typedef struct gmGauge {
  int fillLevel, spare;
} gmGauge;
extern int gmGaugeLimit;
void gmGaugeRead(const gmGauge *gauge, int *level);
const int *gmPrimes(void);

#endif
