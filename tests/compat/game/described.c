/* A module that uses each macro of <albedo/describe.h>. */
#include <albedo/describe.h>

typedef enum Mood { MOOD_CALM = 1, MOOD_ANGRY = 2 } Mood;
ALB_ENUM((Mood, flags), MOOD_CALM, (MOOD_ANGRY, was("MOOD_CROSS")));

typedef union Prize {
  int coins;
  float charm;
} Prize;
ALB_UNION(Prize, (int, coins, when(1)), (float, charm, when(2)));

typedef struct Cave Cave;
ALB_OPAQUE(Cave, doc("Dark."));

typedef struct Troll {
  float hp;
  unsigned awake : 1;
  Mood mood;
  int kind;
  Prize prize;
  int *teeth;
  int tooth_count;
  int *eyes;
  Cave *home;
  int unlisted;
} Troll;
ALB_STRUCT((Troll, partial, version(3)), (float, hp, range(0, 50), doc("Hit points.")),
           (unsigned, awake, bits), (Mood, mood, meta(icon, "face")), (int, kind),
           (Prize, prize, tag(kind)), (int *, teeth, owned, len(tooth_count)), (int, tooth_count),
           (int *, eyes, count(2), transient), (Cave *, home, transient));

static bool troll_hurt(Troll *troll, float damage, float *left) {
  *left = troll->hp -= damage;
  return *left > 0;
}
ALB_FUNCTION((bool, troll_hurt), (Troll *, troll), (float, damage, finite), (float *, left, out));

static int troll_count = 4;
ALB_GLOBAL(int, troll_count, range(0, 9));

#define TROLL_NAME "Bert"
ALB_CONSTANT(TROLL_NAME, doc("The first."));

ALB_MODULE(described, Mood, Prize, Cave, Troll, troll_hurt, troll_count, constant_TROLL_NAME);
ALB_QUEUE(described);
