// It needs the target's standard and its definitions.
namespace phys::units {
inline constexpr double half = HALF;
inline double halve(double x) { return x * half; }
} // namespace phys::units
