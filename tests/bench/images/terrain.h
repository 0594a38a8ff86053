/* The level that images_bench.lua opens. */
#ifndef TERRAIN_H
#define TERRAIN_H

#include <albedo/annotate.h>
#include <stdint.h>

typedef struct Vertex {
  float position[3], normal[3], u, v;
} Vertex;

/// Half of a level's pointers own a block, and half lead into another.
typedef struct Mesh {
  Vertex *vertices ALB(owned, len(count));
  struct Mesh *neighbour;
  uint32_t count;
} Mesh;

typedef struct Level {
  Mesh *meshes ALB(owned, len(count));
  uint32_t count;
} Level;

#endif
