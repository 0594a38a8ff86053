/* What a host program adds to the model: objects that C owns, containers and callbacks. */
#pragma once

#include <albedo/annotate.h>
#include <albedo/container.h>

#include "model.h"

/* Bodies in a pool of a million. host_next goes round it, so what it gives is new to the script. */
Body *host_body(int index);
Body *host_next(void);
Vec3 *host_next_vec3(void);

extern const alb_container body_list;

/* Two ways to hold the same 1,000 bodies. */
typedef struct World {
  Body *counted ALB(len(count));
  int count;
  Body *contained ALB(container(body_list));
} World;

World *host_world(void);

typedef double (*Step)(double value);
typedef void (*Visit)(Body *body);

/* Applies `step` to zero, and then to each result. */
double host_repeat(Step step, int times);
/* Gives `visit` one host_next after another. */
void host_visit(Visit visit, int times);
