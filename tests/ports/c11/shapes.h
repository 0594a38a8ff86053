/* A header with each kind of thing for which the generator writes its own kind of C. */
#include <albedo/annotate.h>
#include <stddef.h>

typedef struct Point {
  const int id;
  float at[2] ALB(range(-1, 1));
} Point;

typedef struct Path {
  unsigned is_closed : 1;
  int (*measure)(const struct Path *path, int grid[2][3]);
  size_t count;
  Point points[] ALB(len(count));
} Path;

typedef struct Nest {
  char first;
  struct {
    enum { LOW = -1, HIGH } level;
    struct {
      char mark;
      double weight;
      short spots[2][3];
    } eggs[2];
  } inner;
} Nest;

/* Only a header can define this, and only the descriptor includes the header. */
struct {
  enum { DIM, BRIGHT } light;
  union {
    signed char marks[4];
    int (*rows)[3];
  } either;
} room;

#define NOWHERE ((Point *)0)
#define NO_MEASURE ((int (*)(int))0)
#define THIRD (1 / 3.0L)
#define TITLE "shapes"
#define UNIT           \
  {                    \
    1, { 0.5f, 0.25f } \
  }
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define CALL(function, unused) function(2)

/* These have the names of members of descriptors. */
#define align 16
#define doc "none"

static const int sides = 4;

static inline Point point_at(int id, float x) { return (Point){id, {x, -x}}; }
static inline double weight_in(const Nest *nest) { return nest->inner.eggs[1].weight; }
static inline int last_mark(void) { return room.either.marks[3]; }
static inline int apply(int (*function)(int), int n) { return function(n); }
