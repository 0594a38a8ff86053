/* A DLL's header, as engines write them. */
#ifndef ENGINE_H
#define ENGINE_H

#if !defined(_WIN32)
#define ENGINE_API
#elif defined(ENGINE_BUILDING)
#define ENGINE_API __declspec(dllexport)
#else
#define ENGINE_API __declspec(dllimport)
#endif

typedef struct Ship {
  char name[16];
  long hull;
  float speed;
} Ship;

ENGINE_API extern float gravity;
ENGINE_API extern Ship flagship;
ENGINE_API extern const int crew_sizes[3];

ENGINE_API float weight_of(float mass);
ENGINE_API long hull_of_flagship(void);
ENGINE_API double apply_twice(double (*function)(double value, int turn), double value);

#endif
