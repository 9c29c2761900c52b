#include <gtest/gtest.h>

#include <dashi/physics/eos/ideal_gas.hpp>
#include <dashi/physics/mhd/kernels.hpp>
#include <random>

namespace dashi::mhd {
namespace {

constexpr double tolerance = 200 * std::numeric_limits<Real>::epsilon();
constexpr double pi = std::numbers::pi;

Primitive<Real> random_state(std::mt19937& random) {
  std::uniform_real_distribution<Real> signed_value(-2, 2);
  Primitive<Real> q = gather_primitive<Real>([&](int) { return signed_value(random); });
  q.ro = 1 + abs(q.ro);
  q.ei = 1 + abs(q.ei);
  return q;
}

TEST(IdealGas, SoundSpeedIsTheAdiabaticSlopeOfPressure) {
  const IdealGas air{Real(1.4)};
  EXPECT_NEAR(air.pressure(Real(2), Real(3)), 2.4, tolerance);
  // Along an adiabat e grows as rho^(gamma - 1).
  const auto pressure = [&](double ro) { return air.pressure(ro, 3 * std::pow(ro / 2, air.gamma - 1.0)); };
  EXPECT_NEAR(std::pow(air.sound_speed(2.0, 3.0), 2), (pressure(2.001) - pressure(1.999)) / 0.002, 1e-6);
}

TEST(MhdState, ConversionsAreInverse) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const Primitive<Real> q = random_state(random);
    const auto back = as_array(to_primitive(to_conserved(q)));
    for (int n = 0; n < var::count; ++n) EXPECT_NEAR(back[n], as_array(q)[n], tolerance);
  }
}

template <int D>
void expect_textbook_flux(const Primitive<Real>& q, Real p) {
  const double b2 = dot(q.b, q.b);
  const Conserved<Real> f = flux<D>(q, p, 9);
  EXPECT_NEAR(f[var::ro], q.ro * q.v[D], tolerance);
  for (int a = 0; a < 3; ++a) {
    const double delta = a == D ? 1 : 0;
    EXPECT_NEAR(f[var::v + a], q.ro * q.v[a] * q.v[D] + delta * (p + b2 / (8 * pi)) - q.b[a] * q.b[D] / (4 * pi),
                tolerance);
    EXPECT_NEAR(f[var::b + a], q.v[D] * q.b[a] - q.v[a] * q.b[D] + delta * q.ph, tolerance);
  }
  const double enthalpy = q.ro * q.ei + p + q.ro * dot(q.v, q.v) / 2 + b2 / (4 * pi);
  EXPECT_NEAR(f[var::ei], enthalpy * q.v[D] - dot(q.v, q.b) * q.b[D] / (4 * pi), tolerance);
  EXPECT_NEAR(f[var::ph], 9 * q.b[D], tolerance);
}

TEST(MhdFlux, MatchesTheTextbookFormAlongEachAxis) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 100; ++trial) {
    const Primitive<Real> q = random_state(random);
    unroll<3>([&](auto d) { expect_textbook_flux<decltype(d)::value>(q, Real(0.7)); });
  }
}

TEST(MhdViscosity, SlopeIsTheMinmodOfThree) {
  std::mt19937 random(6);
  std::uniform_real_distribution<Real> draw(-1, 1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Real behind = draw(random);
    const Real ahead = draw(random);
    const Real epsilon = 1 + draw(random);
    const auto [least, most] = std::minmax({epsilon * behind, epsilon * ahead, (behind + ahead) / 2});
    EXPECT_EQ(2 * half_slope(behind, ahead, {epsilon, 1}), least > 0 ? least : (most < 0 ? most : 0));
  }
}

TEST(MhdViscosity, SparesStraightLinesAndActsFullyOnSteps) {
  EXPECT_EQ(switched_jump(Real(0), Real(0), {}), 0);
  EXPECT_EQ(switched_jump(Real(2), Real(2), {}), 0);
  EXPECT_EQ(switched_jump(Real(-2), Real(0), {}), -2);
  EXPECT_EQ(switched_jump(Real(4), Real(1), {1, 2}), 1.5);
  EXPECT_EQ(switched_jump(Real(4), Real(5), {1, 0}), 0);
}

TEST(MhdSpeed, IsInfiniteForEveryKindOfBrokenState) {
  const Primitive<Real> sound{4, {0, 3, 4}, {0, 0, static_cast<Real>(std::sqrt(16 * pi))}, 2, 0};
  const auto checked_speed = [](const Primitive<Real>& q) {
    return infinite_if_unphysical(signal_speed(q, IdealGas{2}), q);
  };
  EXPECT_NEAR(checked_speed(sound), 2 + 5 + 1, tolerance);
  for (int variable = 0; variable < var::count; ++variable) {
    for (const Real value : {Real(NAN), Real(INFINITY), Real(-INFINITY), Real(0), Real(-1)}) {
      const auto q = gather_primitive<Real>([&](int n) { return n == variable ? value : as_array(sound)[n]; });
      const bool is_broken = !std::isfinite(value) || variable == var::ro || variable == var::ei;
      EXPECT_EQ(checked_speed(q) == INFINITY, is_broken) << "variable " << variable << " = " << value;
    }
  }
}

}  // namespace
}  // namespace dashi::mhd
