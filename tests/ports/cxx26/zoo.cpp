// One of each kind of declaration that the C++26 route describes.
/* clang-format off */
#include <albedo/cxx26.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>

namespace zoo {

enum class Diet : unsigned char { Plants, Meat [[=alb::name("Flesh")]] };
enum Size { SMALL = -1, LARGE = 1 };
inline constexpr int MOST = 12;
inline double gravity = 9.81;

struct Vec {
  float x = 0, y = 0;
  Vec() = default;
  Vec(float x, float y) : x(x), y(y) {}
  Vec operator+(const Vec &other) const { return {x + other.x, y + other.y}; }
  bool operator==(const Vec &) const = default;
};
inline Vec operator*(const Vec &v, float by) { return {v.x * by, v.y * by}; }
using Point = Vec;

struct Named {
  std::string name;
  virtual ~Named() = default;
  virtual std::string sound() const { return "..."; }
};

struct Placed {
  Vec pos;
  void move(float dx, float dy = 1) { pos = pos + Vec(dx, dy); }
};

class Animal : public Named, public Placed {
public:
  explicit Animal(std::string called = "nobody") { name = called, alive++; }
  Animal(const Animal &other) : Named(other), Placed(other) { alive++; }
  ~Animal() override { alive--; }

  static inline int alive = 0;
  [[=alb::range(0, MOST)]] int age = 0;
  [[=alb::readonly]] Diet diet = Diet::Meat;
  [[=alb::skip]] int note = 0;
  int mood : 3 = -2;
  union {
    int whole = 0;
    short halves[2];
  };

  std::string sound() const override { return name + " roars"; }
  const char *eat(int) { return "int"; }
  const char *eat(double) { return "double"; }
  const char *eat(const Animal &) { return "animal"; }
  void weigh([[=alb::out]] float *mass, int &count) const { *mass = 2.5f, count++; }
  void bite() { throw std::runtime_error("ouch"); }

private:
  int secret = 1;
};

class Tour {
public:
  std::string name() const { return at->name; }

private:
  friend struct Zoo;
  const Animal *at = nullptr;
};

struct Zoo {
  std::vector<std::unique_ptr<Animal>> animals;
  std::map<std::string, int> prices;
  std::optional<Size> size;
  std::function<int(int)> fee;
  std::mutex lock;

  [[=alb::borrowed("this")]] Named *first() { return animals.front().get(); }
  [[=alb::owned]] static Animal *breed() { return new Animal("cub"); }
  Tour tour() const {
    Tour made;
    made.at = animals.front().get();
    return made;
  }
  void adopt(std::unique_ptr<Animal> animal) { animals.push_back(std::move(animal)); }
  std::pair<int, std::string> charge(int guests) const { return {fee(guests), "coins"}; }
};

struct Herd {
  std::vector<std::unique_ptr<Animal>> members;
};

} // namespace zoo

ALB_REFLECT(zoo, ^^zoo);
