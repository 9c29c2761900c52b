// Tensor algebra against plain loops over every index, on seeded random tensors.
#include <gtest/gtest.h>

#include <dashi/core/tensor/metric.hpp>
#include <random>

namespace dashi {
namespace {

static_assert(sizeof(Symmetric<double>) == 6 * sizeof(double));
static_assert(Gradient<Symmetric<double>>::size == 18 && Hessian<Symmetric<double>>::size == 36);
static_assert(Tensor<float, 1, 1, 1, 1>::size == 81 && Hessian<float>::rank == 2);

template <class X>
X random_tensor(unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  X x;
  for (int n = 0; n < X::size; ++n) x[n] = uniform(engine);
  return x;
}

Symmetric<double> random_metric(unsigned seed) {
  return identity<double>() + 0.3 * random_tensor<Symmetric<double>>(seed);
}

template <class Term>
double sum_over(const Term& term) {
  return term(0) + term(1) + term(2);
}

/// Calls check(i, j, k) for all 27 values.
template <class Check>
void for_all_indices(const Check& check) {
  for (int n = 0; n < 27; ++n) check(n / 9, n / 3 % 3, n % 3);
}

constexpr double rounding = 1e-14;

TEST(Tensor, SymmetricIndicesShareOneComponent) {
  Hessian<Symmetric<double>> x{};
  for (int n = 0; n < 81; ++n) x(n / 27, n / 9 % 3, n / 3 % 3, n % 3) += 1;
  const std::array copies{1, 2, 2, 1, 2, 1};
  for (int n = 0; n < 36; ++n) EXPECT_EQ(x[n], copies[n / 6] * copies[n % 6]) << n;
  EXPECT_EQ(&x(2, 0, 2, 1), &x[2 * 6 + 4]);
}

TEST(Einsum, ContractsAsTheLoopsDo) {
  for (unsigned seed = 0; seed < 40; seed += 4) {
    const auto g = random_tensor<Symmetric<double>>(seed);
    const auto M = random_tensor<Matrix<double>>(seed + 1);
    const auto C = random_tensor<Tensor<double, 1, 2>>(seed + 2);
    const auto H = random_tensor<Tensor<double, 2, 2>>(seed + 3);
    const Tensor<double, 1, 2> raised = einsum<"il,ljk->i{jk}">(g, C);
    const Tensor<double, 1, 1, 1> unsymmetric = einsum<"lj,kli->ijk">(M, C);
    const Symmetric<double> symmetrised = einsum<"ki,jk->(ij)">(g, M);
    const Matrix<double> across_pairs = einsum<"kl,ikjl->ij">(M, H);
    const Symmetric<double> within_pair = einsum<"kl,klij->{ij}">(g, H);
    for_all_indices([&](int i, int j, int k) {
      EXPECT_NEAR(raised(i, j, k), sum_over([&](int l) { return g(i, l) * C(l, j, k); }), rounding);
      EXPECT_NEAR(unsymmetric(i, j, k), sum_over([&](int l) { return M(l, j) * C(k, l, i); }), rounding);
      EXPECT_NEAR(symmetrised(i, j), sum_over([&](int l) { return g(l, i) * M(j, l) + g(l, j) * M(i, l); }) / 2,
                  rounding);
      EXPECT_NEAR(across_pairs(i, j),
                  sum_over([&](int l) { return sum_over([&](int m) { return M(l, m) * H(i, l, j, m); }); }), rounding);
      EXPECT_NEAR(within_pair(i, j),
                  sum_over([&](int l) { return sum_over([&](int m) { return g(l, m) * H(l, m, i, j); }); }), rounding);
    });
    double square = 0;
    for (int l = 0; l < 3; ++l) for_all_indices([&](int i, int j, int k) { square += H(i, j, k, l) * H(i, j, k, l); });
    EXPECT_NEAR(einsum<"ijkl,ijkl">(H, H), square, 10 * rounding);
  }
}

TEST(Einsum, RearrangesOneTensor) {
  const auto M = random_tensor<Matrix<double>>(1);
  const auto C = random_tensor<Tensor<double, 1, 2>>(2);
  EXPECT_NEAR(einsum<"ii">(M), M(0, 0) + M(1, 1) + M(2, 2), rounding);
  for_all_indices([&](int i, int j, int k) {
    EXPECT_EQ(einsum<"ij->ji">(M)(i, j), M(j, i));
    EXPECT_NEAR(einsum<"jki->i(jk)">(C)(i, j, k), (C(j, k, i) + C(k, j, i)) / 2, rounding);
    EXPECT_NEAR(einsum<"lli->i">(C)(i), sum_over([&](int l) { return C(l, l, i); }), rounding);
  });
}

TEST(Einsum, ComputesEachDistinctProductOnce) {
  constexpr detail::IndexFormula formula("kl,klij->{ij}");
  constexpr auto terms = detail::list_terms<formula.assignments(), Symmetric<double>, Tensor<double, 2, 2>>(formula);
  EXPECT_EQ(terms.count, 36);
}

TEST(Einsum, RefusesMalformedFormulas) {
  for (const char* formula : {"ij,jk->i", "ii,i->i", "ij->ik", "ij->(ij}", "i->ijj"}) {
    EXPECT_FALSE(detail::IndexFormula(formula).well_formed) << formula;
  }
}

TEST(Metric, DeterminantAndInverse) {
  EXPECT_EQ(determinant(Symmetric<double>{{2, 1, 3, 5, 4, 7}}), 10);
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Symmetric<double> g = random_metric(seed);
    const Symmetric<double> g_uu = inverse(g);
    for_all_indices([&](int i, int j, int /*k*/) {
      EXPECT_NEAR(sum_over([&](int l) { return g_uu(i, l) * g(l, j); }), i == j ? 1 : 0, rounding);
    });
  }
}

TEST(Metric, RaisesLowersAndTraces) {
  for (unsigned seed = 0; seed < 30; seed += 3) {
    const Symmetric<double> g = random_metric(seed);
    const Symmetric<double> g_uu = inverse(g);
    const auto A = random_tensor<Symmetric<double>>(seed + 1);
    const Vector<double> v{{A(0, 1), 1 + A(1, 2), -A(2, 2)}};
    const Symmetric<double> free = trace_free(A, g, g_uu);
    EXPECT_NEAR(trace(g, g_uu), 3, rounding);
    EXPECT_NEAR(trace(free, g_uu), 0, rounding);
    EXPECT_NEAR(dot(v, v, g), sum_over([&](int i) { return v(i) * lower(v, g)(i); }), rounding);
    for_all_indices([&](int i, int j, int /*k*/) {
      EXPECT_NEAR(lower(A, g)(i, j),
                  sum_over([&](int l) { return sum_over([&](int m) { return g(i, l) * g(j, m) * A(l, m); }); }),
                  rounding);
      EXPECT_NEAR(raise(lower(A, g), g_uu)(i, j), A(i, j), 10 * rounding);
      EXPECT_NEAR(raise(lower(v, g), g_uu)(i), v(i), rounding);
      EXPECT_NEAR(A(i, j) - free(i, j), trace(A, g_uu) * g(i, j) / 3, rounding);
    });
  }
}

TEST(Metric, EachLaneOfAPackHasTheBitsOfAScalar) {
  const auto component_of = [](int n, int in_lane) { return static_cast<Real>(random_metric(in_lane)[n]); };
  Symmetric<Pack> g;
  for (int n = 0; n < 6; ++n) g[n] = generate_pack([&](int in_lane) { return component_of(n, in_lane); });
  const Symmetric<Pack> packed = lower(inverse(g), g);
  for (int in_lane = 0; in_lane < pack_width; ++in_lane) {
    Symmetric<Real> one;
    for (int n = 0; n < 6; ++n) one[n] = component_of(n, in_lane);
    for (int n = 0; n < 6; ++n) EXPECT_EQ(lane(packed[n], in_lane), lower(inverse(one), one)[n]);
  }
}

}  // namespace
}  // namespace dashi
