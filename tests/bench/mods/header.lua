-- Prints the header of a large game: 200 structs of 12 fields, each with 5 functions.
print "#include <albedo/annotate.h>"
print "typedef struct Vec { float x, y, z; } Vec;"
print 'static inline Vec vec_add(Vec a, Vec b) ALB(operator("+"));'
print "static inline Vec vec_add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }"
for i = 1, 200 do
  print((([[
typedef struct Thing#x {
  Vec pos, vel;
  float mass, speed, hp ALB(range(0, 100));
  int id ALB(readonly), team, level, score;
  char name[16];
  struct Thing#x *next;
  int (*think)(struct Thing#x *self, int input);
} Thing#x;]]):gsub("#", i)))
  for _, verb in ipairs { "move", "hurt", "heal", "turn", "rest" } do
    print(("static inline int thing%dx_%s(Thing%dx *t, int by) { return t->score += by; }")
      :format(i, verb, i))
  end
end
