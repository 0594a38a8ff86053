/* Convex hulls: qhull finds them, and this works out their faces and how their mass is spread. */
#include "cache.h"
#include "check.h"

#include <libqhull_r/qhull_ra.h>

/* The arrays of a mesh, while they are being filled. */
typedef struct Draft {
  Mesh mesh;
  Vec3 *vertices;
  Triangle *triangles;
  uint32_t *faces;
} Draft;

static Vec3 from_qhull(const coordT *point) { return (Vec3){point[0], point[1], point[2]}; }

static Vec3 fan_normal(const Vec3 *vertices, const Triangle *fan, size_t size) {
  Vec3 sum = {0, 0, 0};
  for (size_t i = 0; i < size; i++)
    sum =
        vec3_add(sum, triangle_normal(vertices[fan[i].a], vertices[fan[i].b], vertices[fan[i].c]));
  return vec3_normalized(sum);
}

/* A vertex's index is kept in its `visitid`, which qhull has done with. */
static uint32_t index_at(const setT *ring, int position) {
  return SETelemt_(ring, position, vertexT)->visitid;
}

static void add_face(Draft *draft, qhT *qh, facetT *facet) {
  setT *ring = qh_facet3vertex(qh, facet);
  int size = qh_setsize(qh, ring) - 2;
  Triangle *fan = draft->triangles + draft->mesh.triangle_count;
  for (int i = 0; i < size; i++)
    fan[i] = (Triangle){index_at(ring, 0), index_at(ring, i + 1), index_at(ring, i + 2)};
  if (vec3_dot(fan_normal(draft->vertices, fan, size), from_qhull(facet->normal)) < 0)
    for (int i = 0; i < size; i++)
      fan[i] = (Triangle){fan[i].a, index_at(ring, size + 1 - i), index_at(ring, size - i)};
  qh_settempfree(qh, &ring);
  draft->mesh.triangle_count += size;
  draft->faces[draft->mesh.face_count++] = size;
}

/* qhull reports an error by a long jump. */
static bool fill_draft(Draft *draft, qhT *qh) {
  if (setjmp(qh->errexit)) return false;
  qh->NOerrexit = False;
  for (vertexT *vertex = qh->vertex_list; vertex->next; vertex = vertex->next) {
    vertex->visitid = draft->mesh.vertex_count;
    draft->vertices[draft->mesh.vertex_count++] = from_qhull(vertex->point);
  }
  for (facetT *facet = qh->facet_list; facet->next; facet = facet->next) add_face(draft, qh, facet);
  return true;
}

static Mesh *read_hull(char *error, qhT *qh) {
  size_t corners = 1;
  for (facetT *facet = qh->facet_list; facet->next; facet = facet->next)
    corners += qh_setsize(qh, facet->vertices);
  Draft draft = {0};
  draft.mesh.vertices = draft.vertices = calloc(qh->num_vertices, sizeof(Vec3));
  draft.mesh.triangles = draft.triangles = calloc(corners, sizeof(Triangle));
  draft.mesh.faces = draft.faces = calloc(qh->num_facets, sizeof(uint32_t));
  Mesh *hull = NULL;
  if (!draft.vertices || !draft.triangles || !draft.faces)
    sandbox_out_of_memory(error);
  else if (fill_draft(&draft, qh))
    hull = sandbox_mesh_clone(error, &draft.mesh);
  else
    sandbox_fail(error, "points: rounding leaves their hull unclear; merge those that nearly meet");
  qh->NOerrexit = True;
  sandbox_mesh_release(&draft.mesh);
  return hull;
}

static Mesh *run_qhull(char *error, const Vec3 *points, size_t count, FILE *messages) {
  _Static_assert(sizeof(Vec3) == 3 * sizeof(coordT), "qhull reads the points in place");
  char options[] = "qhull Q12"; /* carry on when nearly equal points make a face wide */
  qhT qh;
  qh_zero(&qh, messages);
  int status = qh_new_qhull(&qh, 3, (int)count, (coordT *)points, False, options, NULL, messages);
  Mesh *hull = NULL;
  if (status == qh_ERRnone)
    hull = read_hull(error, &qh);
  else if (status == qh_ERRmem)
    sandbox_out_of_memory(error);
  else
    sandbox_fail(error, "points: they are flat, but a hull must have a volume");
  int blocks, bytes;
  qh_freeqhull(&qh, !qh_ALL);
  qh_memfreeshort(&qh, &blocks, &bytes);
  return hull;
}

Mesh *mesh_new_hull(const Vec3 *points, size_t count, char *error) {
  error[0] = '\0';
  if (count < 4) {
    sandbox_fail(error, "points: %zu are given, but there must be at least 4", count);
    return NULL;
  }
  if (!sandbox_check_points(error, "points", points, count)) return NULL;
  FILE *messages = fopen("/dev/null", "w"); /* qhull has no way to keep silent */
  if (!messages) {
    sandbox_fail(error, "cannot open /dev/null for qhull's messages");
    return NULL;
  }
  Mesh *hull = run_qhull(error, points, count, messages);
  (void)fclose(messages);
  return hull;
}

/* Integrals over the hull, of 1, of (x, y, z), of (xx, yy, zz) and of (yz, zx, xy). */
typedef struct Integrals {
  double volume;
  Vec3 first, squares, products;
} Integrals;

static void add_second_moments(Integrals *sum, Vec3 p, double weight) {
  sum->squares = vec3_moved(sum->squares, (Vec3){p.x * p.x, p.y * p.y, p.z * p.z}, weight);
  sum->products = vec3_moved(sum->products, (Vec3){p.y * p.z, p.z * p.x, p.x * p.y}, weight);
}

/* Sums the tetrahedra from `origin` to each triangle. */
static Integrals integrate(const Mesh *mesh, Vec3 origin) {
  Integrals sum = {0};
  for (size_t i = 0; i < mesh->triangle_count; i++) {
    Triangle t = mesh->triangles[i];
    Vec3 p[4] = {vec3_sub(mesh->vertices[t.a], origin), vec3_sub(mesh->vertices[t.b], origin),
                 vec3_sub(mesh->vertices[t.c], origin)};
    p[3] = vec3_add(vec3_add(p[0], p[1]), p[2]);
    double volume = vec3_dot(p[0], triangle_normal(p[0], p[1], p[2])) / 6;
    sum.volume += volume;
    sum.first = vec3_moved(sum.first, p[3], volume / 4);
    for (int k = 0; k < 4; k++) add_second_moments(&sum, p[k], volume / 20);
  }
  return sum;
}

static HullShape measure_mass(const Mesh *mesh) {
  Integrals rough = integrate(mesh, mesh->vertices[0]);
  Vec3 centre = vec3_moved(mesh->vertices[0], rough.first, 1 / rough.volume);
  Integrals sum = integrate(mesh, centre);
  Vec3 s = vec3_divide(sum.squares, sum.volume);
  return (HullShape){.centre = centre,
                     .moments = {s.y + s.z, s.x + s.z, s.x + s.y},
                     .products = vec3_divide(sum.products, -sum.volume)};
}

bool sandbox_measure_hull(const Mesh *mesh) {
  MeshCache *cache = mesh->cache;
  cache->solid = measure_mass(mesh);
  cache->volume = integrate(mesh, cache->solid.centre).volume;
  const Triangle *fan = mesh->triangles;
  for (size_t i = 0; i < mesh->face_count; fan += mesh->faces[i++]) {
    Vec3 normal = fan_normal(mesh->vertices, fan, mesh->faces[i]);
    double offset = vec3_dot(normal, mesh->vertices[fan->a]);
    cache->faces[i] = (Face){normal, offset, fan, mesh->faces[i]};
    /* The centre of mass is at least a quarter of the thickness from every face. */
    if (!(offset - vec3_dot(normal, cache->solid.centre) >= SANDBOX_MIN_SIZE / 4)) return false;
  }
  return true;
}
