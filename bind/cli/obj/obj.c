/* The Lua module albedo_obj, which parses Wavefront OBJ for scripts/albedo/scene/obj.lua. It is a
   module of its own, so that scenes have it under stock busted too. */
#include <albedo/reflect.h>
#include <lauxlib.h>
#include <lua.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_CORNERS = 1000, LONGEST_NUMBER = 200, LONGEST_SHOWN = 40 };

typedef struct {
  double x, y, z;
} point;

typedef struct {
  const char *start;
  size_t length;
} word;

/* Its memory is a userdata at a stack index, so that an error leaks nothing. */
typedef struct {
  int index;
  char *bytes;
  size_t size, capacity;
} buffer;

typedef struct {
  lua_State *L;
  const char *at; /* the text ends with a zero, and holds no other */
  lua_Integer line;
  buffer vertices;  /* points */
  buffer faces;     /* lua_Integers: for each face its line, its count and its corners */
  buffer triangles; /* three uint32_t each, counted from 0 */
} parser;

/* Raises { line, message }. */
static void refuse(parser *self, const char *format, ...) {
  va_list arguments;
  lua_createtable(self->L, 2, 0);
  lua_pushinteger(self->L, self->line);
  lua_rawseti(self->L, -2, 1);
  va_start(arguments, format);
  lua_pushvfstring(self->L, format, arguments);
  va_end(arguments);
  lua_rawseti(self->L, -2, 2);
  lua_error(self->L);
}

static const char *shown(parser *self, word text) {
  size_t length = text.length < LONGEST_SHOWN ? text.length : LONGEST_SHOWN;
  return lua_pushlstring(self->L, text.start, length);
}

static void append(lua_State *L, buffer *to, const void *item, size_t size) {
  if (to->size + size > to->capacity) {
    to->capacity = 2 * (to->size + size);
    char *bytes = lua_newuserdatauv(L, to->capacity, 0);
    if (to->size) memcpy(bytes, to->bytes, to->size);
    to->bytes = bytes;
    lua_replace(L, to->index);
  }
  memcpy(to->bytes + to->size, item, size);
  to->size += size;
}

/* ---- Words ---- */

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool ends_line(char c) { return c == '\n' || c == '#' || c == '\0'; }

/* Whether this is a backslash that joins the next line to its own. */
static bool continues(const char *at) {
  if (*at++ != '\\') return false;
  while (is_blank(*at)) at++;
  return ends_line(*at);
}

static void next_line(parser *self) {
  self->at += strcspn(self->at, "\n");
  if (*self->at) self->at++, self->line++;
}

/* The word is empty at the end of a statement. */
static word next_word(parser *self) {
  for (;;) {
    while (is_blank(*self->at)) self->at++;
    if (!continues(self->at)) break;
    next_line(self);
  }
  const char *start = self->at, *end = start;
  while (!is_blank(*end) && !ends_line(*end) && !continues(end)) end++;
  self->at = end;
  return (word){start, (size_t)(end - start)};
}

static bool is(word text, const char *wanted) {
  return strlen(wanted) == text.length && memcmp(text.start, wanted, text.length) == 0;
}

static bool has_decimal_comma(word text) {
  for (size_t i = 2; i < text.length; i++)
    if (is_digit(text.start[i - 2]) && text.start[i - 1] == ',' && is_digit(text.start[i]))
      return true;
  return false;
}

/* Lua's conversion takes a point in any locale. It also takes hexadecimal, which OBJ does not. */
static double number_of(parser *self, word text) {
  char copy[LONGEST_NUMBER + 1] = "";
  if (text.length <= LONGEST_NUMBER) memcpy(copy, text.start, text.length);
  double value = NAN;
  if (!strpbrk(copy, "xX") && lua_stringtonumber(self->L, copy)) {
    value = lua_tonumber(self->L, -1);
    lua_pop(self->L, 1);
  }
  if (!isfinite(value))
    refuse(self, "'%s' is not a finite number%s", shown(self, text),
           has_decimal_comma(text) ? "; write decimals with a point" : "");
  return value;
}

/* What follows a slash names a texture coordinate and a normal. */
static lua_Integer index_of(parser *self, word text) {
  const char *at = text.start, *end = at + text.length;
  bool negative = *at == '-';
  if (negative || *at == '+') at++;
  const char *digits = at;
  lua_Integer index = 0;
  while (is_digit(*at) && index < LUA_MAXINTEGER / 10) index = 10 * index + (*at++ - '0');
  if (at == digits || (at != end && *at != '/'))
    refuse(self, "'%s' is not the number of a vertex", shown(self, text));
  return negative ? -index : index;
}

/* ---- Statements ---- */

static lua_Integer vertex_count(const parser *self) {
  return (lua_Integer)(self->vertices.size / sizeof(point));
}

/* A weight or a colour may follow the position. */
static void read_vertex(parser *self) {
  double numbers[3] = {0};
  int count = 0;
  for (word text; (text = next_word(self)).length;) {
    double value = number_of(self, text);
    if (count < 3) numbers[count++] = value;
  }
  if (count < 3) refuse(self, "a vertex needs 3 numbers, got %d", count);
  append(self->L, &self->vertices, &(point){numbers[0], numbers[1], numbers[2]}, sizeof(point));
}

/* A negative index counts back from the latest vertex. */
static void read_face(parser *self) {
  lua_Integer face[2 + MAX_CORNERS], known = vertex_count(self);
  int count = 0;
  for (word text; (text = next_word(self)).length;) {
    lua_Integer index = index_of(self, text);
    if (index == 0) refuse(self, "there is no vertex 0: they count from 1");
    if (index < -known) refuse(self, "there is no vertex %I", index);
    if (count == MAX_CORNERS) refuse(self, "a face may have %d corners", MAX_CORNERS);
    face[2 + count++] = index < 0 ? known + 1 + index : index;
  }
  if (count < 3) refuse(self, "a face needs 3 corners, got %d", count);
  face[0] = self->line, face[1] = count;
  append(self->L, &self->faces, face, (size_t)(2 + count) * sizeof *face);
}

/* Whether a statement has no bearing on the shape of a solid. */
static bool is_ignored(word keyword) {
  static const char *const ignored[] = {"vt",       "vn",       "vp",         "o",        "g",
                                        "s",        "l",        "p",          "mg",       "mtllib",
                                        "usemtl",   "maplib",   "usemap",     "lod",      "bevel",
                                        "c_interp", "d_interp", "shadow_obj", "trace_obj"};
  for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
    if (is(keyword, ignored[i])) return true;
  return false;
}

static void read_statement(parser *self) {
  word keyword = next_word(self);
  if (is(keyword, "v")) {
    read_vertex(self);
  } else if (is(keyword, "f")) {
    read_face(self);
  } else if (is_ignored(keyword)) {
    while (next_word(self).length) {
    }
  } else if (keyword.length) {
    refuse(self, "cannot read '%s': only vertices (v) and faces (f) make a mesh",
           shown(self, keyword));
  }
  next_line(self);
}

/* ---- Triangles ---- */

typedef struct {
  const point *vertices;
  uint32_t corners[MAX_CORNERS];
  int count;
  point normal;
} polygon;

static double dot(point a, point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/* The normal of a triangle, whose length is twice its area. */
static point normal_of(const polygon *face, uint32_t a, uint32_t b, uint32_t c) {
  point p = face->vertices[a], q = face->vertices[b], r = face->vertices[c];
  point u = {q.x - p.x, q.y - p.y, q.z - p.z}, v = {r.x - p.x, r.y - p.y, r.z - p.z};
  return (point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static bool turns_left(const polygon *face, uint32_t a, uint32_t b, uint32_t c) {
  return dot(normal_of(face, a, b, c), face->normal) >= 0;
}

static uint32_t corner(const polygon *face, int i) {
  return face->corners[(i + face->count) % face->count];
}

/* Whether the triangle at corner `i` can be cut off. */
static bool is_ear(const polygon *face, int i) {
  uint32_t a = corner(face, i - 1), b = corner(face, i), c = corner(face, i + 1);
  if (!turns_left(face, a, b, c)) return false;
  for (int k = 0; k < face->count; k++) {
    uint32_t p = face->corners[k];
    if (p != a && p != b && p != c && turns_left(face, a, b, p) && turns_left(face, b, c, p) &&
        turns_left(face, c, a, p))
      return false;
  }
  return true;
}

/* Cuts a face, which may be concave, into triangles. Those with no area are left out. */
static void triangulate(parser *self, polygon *face) {
  face->normal = (point){0, 0, 0};
  for (int i = 2; i < face->count; i++) {
    point part = normal_of(face, face->corners[0], face->corners[i - 1], face->corners[i]);
    face->normal.x += part.x, face->normal.y += part.y, face->normal.z += part.z;
  }
  for (int i = 1; face->count >= 3; i %= face->count) {
    for (int tries = 0; face->count > 3 && tries < face->count && !is_ear(face, i); tries++)
      i = (i + 1) % face->count;
    uint32_t ear[3] = {corner(face, i - 1), corner(face, i), corner(face, i + 1)};
    point normal = normal_of(face, ear[0], ear[1], ear[2]);
    if (dot(normal, normal) > 0) append(self->L, &self->triangles, ear, sizeof ear);
    face->count--;
    memmove(face->corners + i, face->corners + i + 1, (size_t)(face->count - i) * sizeof *ear);
  }
}

/* This waits for the end of the text, since a face may come before its vertices. */
static void triangulate_all(parser *self) {
  const lua_Integer *numbers = (const lua_Integer *)self->faces.bytes;
  polygon face = {.vertices = (const point *)self->vertices.bytes};
  for (size_t at = 0; at < self->faces.size / sizeof *numbers;) {
    self->line = numbers[at++];
    face.count = (int)numbers[at++];
    for (int i = 0; i < face.count; i++, at++) {
      if (numbers[at] > vertex_count(self))
        refuse(self, "there is no vertex %I, only %I", numbers[at], vertex_count(self));
      face.corners[i] = (uint32_t)(numbers[at] - 1);
    }
    triangulate(self, &face);
  }
}

/* ---- The module ---- */

/* parse(text) gives the vertices and the triangles, each packed in a string. */
static int parse(lua_State *L) {
  parser self = {.L = L, .at = luaL_checkstring(L, 1), .line = 1};
  lua_settop(L, 4);
  self.vertices.index = 2, self.faces.index = 3, self.triangles.index = 4;
  while (*self.at) read_statement(&self);
  triangulate_all(&self);
  lua_pushlstring(L, self.vertices.bytes, self.vertices.size);
  lua_pushlstring(L, self.triangles.bytes, self.triangles.size);
  return 2;
}

/* vertices(packed, metatable) gives a list of { x =, y =, z = }. */
static int vertices(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  luaL_checktype(L, 2, LUA_TTABLE);
  int count = (int)(size / sizeof(point));
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    double numbers[3];
    memcpy(numbers, bytes + (size_t)i * sizeof numbers, sizeof numbers);
    lua_createtable(L, 0, 3);
    for (int axis = 0; axis < 3; axis++) {
      lua_pushnumber(L, numbers[axis]);
      lua_setfield(L, -2, axis == 0 ? "x" : axis == 1 ? "y" : "z");
    }
    lua_pushvalue(L, 2);
    lua_setmetatable(L, -2);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* triangles(packed) gives a list of { a, b, c }, counted from 1. */
static int triangles(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  uint32_t corners[3];
  int count = (int)(size / sizeof corners);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    memcpy(corners, bytes + (size_t)i * sizeof corners, sizeof corners);
    lua_createtable(L, 3, 0);
    for (int k = 0; k < 3; k++) {
      lua_pushinteger(L, (lua_Integer)corners[k] + 1);
      lua_rawseti(L, -2, k + 1);
    }
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

ALB_API int luaopen_albedo_obj(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"parse", parse}, {"vertices", vertices}, {"triangles", triangles}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
