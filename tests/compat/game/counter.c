/* The library that the host reloads. With SECOND, it has another layout and other code. */
#include <albedo/describe.h>

#ifdef SECOND
typedef struct Counter {
  double bonus;
  long long total;
} Counter;
ALB_STRUCT(Counter, (double, bonus), (long long, total, was("count")));
static void counter_init(Counter *counter) { counter->bonus = 100; }
static int counter_step(Counter *counter) { return (int)(counter->total += (int)counter->bonus); }
#else
typedef struct Counter {
  int count, dropped;
} Counter;
ALB_STRUCT(Counter, (int, count), (int, dropped));
static void counter_init(Counter *counter) { counter->count = 5; }
static int counter_step(Counter *counter) { return ++counter->count; }
#endif

ALB_FUNCTION((void, counter_init, init), (Counter *, counter));
ALB_FUNCTION((int, counter_step), (Counter *, counter));
ALB_MODULE(counter, Counter, counter_init, counter_step);
