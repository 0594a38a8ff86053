/* A grid of heights, as a mesh. */
#include "check.h"

#include <stdlib.h>

/* Each cell is cut from its corner at (+x, -z) to that at (-x, +z), as in ODE and Bullet. */
static void cut_cells(Triangle *triangles, uint32_t columns, size_t count) {
  for (uint32_t i = 0; i + columns < count; i++) {
    if (i % columns == columns - 1) continue;
    *triangles++ = (Triangle){i, i + columns, i + 1};
    *triangles++ = (Triangle){i + 1, i + columns, i + columns + 1};
  }
}

static bool check_grid(char *error, size_t count, size_t columns, double spacing) {
  if (count > SANDBOX_MAX_POINTS)
    return sandbox_fail(error, "heights: %zu are given, but the limit is %d", count,
                        SANDBOX_MAX_POINTS);
  if (columns < 2 || count % columns || count / columns < 2)
    return sandbox_fail(error, "heights: %zu do not make 2 or more rows of %zu, 2 or more", count,
                        columns);
  return (spacing >= SANDBOX_MIN_SIZE && spacing <= SANDBOX_MAX_SIZE) ||
         sandbox_fail(error, "spacing is %.15g, but must be from %g to %g", spacing,
                      SANDBOX_MIN_SIZE, SANDBOX_MAX_SIZE);
}

static void place_vertices(Vec3 *vertices, const double *heights, size_t rows, size_t columns,
                           double spacing) {
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      *vertices++ = (Vec3){((double)column - (double)(columns - 1) / 2) * spacing, *heights++,
                           ((double)row - (double)(rows - 1) / 2) * spacing};
}

Mesh *mesh_new_heightfield(const double *heights, size_t count, size_t columns, double spacing,
                           char *error) {
  if (!check_grid(error, count, columns, spacing)) return NULL;
  size_t rows = count / columns, triangle_count = 2 * (rows - 1) * (columns - 1);
  Vec3 *vertices = calloc(count, sizeof *vertices);
  Triangle *triangles = calloc(triangle_count, sizeof *triangles);
  Mesh *mesh = NULL;
  if (vertices && triangles) {
    place_vertices(vertices, heights, rows, columns, spacing);
    cut_cells(triangles, (uint32_t)columns, count);
    mesh = mesh_new(vertices, count, triangles, triangle_count, error);
  } else {
    sandbox_out_of_memory(error);
  }
  free(vertices);
  free(triangles);
  return mesh;
}
