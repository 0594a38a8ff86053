-- The header that the editors' specs share. Its functions count their calls.
return [[
static int calls ALB(skip);
typedef enum Kind { KIND_BOX, /**< Has corners. */ KIND_BALL } Kind;
typedef struct Vec { float x, y; } Vec;
typedef struct Entity { int id; } Entity;
/// A vessel in space.
typedef struct Ship {
  Entity entity ALB(base);
  float hull ALB(range(0, 100)); ///< What is left of its armour.
  int serial ALB(readonly);
  Vec pos, path[2];
  struct Ship *escort;
} Ship;
/// Looks for other ships.
static inline int ship_scan(const Ship *ship, float *range ALB(out)) {
  *range = ship->hull;
  return ++calls;
}
/// Where it is going.
static inline Vec heading_of(const Ship *ship) ALB(get("heading"));
static inline Vec heading_of(const Ship *ship) { return ++calls, ship->pos; }
static inline int entity_tag(Entity *entity) { return entity->id; }
static inline float first(const float *values) { return *values; }
static inline float total(const float *values ALB(len(n)), int n) { return n ? *values : 0; }
static inline int call_count(void) { return calls; }
]]
