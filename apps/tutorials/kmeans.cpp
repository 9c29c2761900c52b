// k-means over ranks. Kokkos Kernels gives the distances, and two reductions are in flight in each iteration.
// Sums are reproducible and ties go to the lowest index, so any rank count prints the same bits.
#include <fmt/format.h>

#include <KokkosBatched_Gemm_Decl.hpp>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/exec/for_each.hpp>
#include <dashi/core/reduce/reduce.hpp>

using namespace dashi;
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight, Memory>;

constexpr Index point_count = 20'000;
constexpr int dimensions = 2;
constexpr int cluster_count = 4;

// What a cluster gathers: the sum of its points, and their number.
using Members = Several<ArrayOf<ReproducibleSum, dimensions>, Count>;
// How many points changed cluster, and which one lies farthest from its centre.
using Progress = Several<Count, MaxLoc<double>>;

// Four blobs, around the corners of a square of side 10.
KOKKOS_INLINE_FUNCTION double coordinate(Index point, int axis) {
  return 10 * static_cast<double>(point >> axis & 1) + Kokkos::sin(static_cast<double>(point * (axis + 1)));
}

// This rank's points, whose global numbers start at `first`.
struct Points {
  Index first, count;
  Matrix positions = Matrix("positions", count, dimensions);
  Matrix products = Matrix("products", count, cluster_count);
  Kokkos::View<int*, Memory> cluster = decltype(cluster)("cluster", count);
};

// Gives each point to the nearest centre, by |x - c|^2 = |x|^2 - 2 x.c + |c|^2.
Progress assign(const Exec& exec, const Points& points, const Matrix& centres) {
  using namespace KokkosBatched;
  const auto choose = KOKKOS_LAMBDA(Index n, Count & moved, MaxLoc<double> & farthest) {
    // One product for each point: a BLAS gemm over all of them may round a row by its place in this rank's share.
    const auto x = Kokkos::subview(points.positions, Kokkos::pair(n, n + 1), Kokkos::ALL);
    const auto products = Kokkos::subview(points.products, Kokkos::pair(n, n + 1), Kokkos::ALL);
    SerialGemm<Trans::NoTranspose, Trans::Transpose, Algo::Gemm::Unblocked>::invoke(-2.0, x, centres, 0.0, products);
    MinLoc<double> nearest;
    for (int k = 0; k < cluster_count; ++k) {
      double distance = products(0, k);
      for (int d = 0; d < dimensions; ++d) distance += x(0, d) * x(0, d) + centres(k, d) * centres(k, d);
      nearest.add(distance, k);
    }
    moved.add(points.cluster(n) != nearest.location());
    points.cluster(n) = static_cast<int>(nearest.location());
    farthest.add(nearest.value(), points.first + n);
  };
  return reduce<Count, MaxLoc<double>>("assign", exec, points.count, choose, {.min_elems = 1000});
}

std::vector<Members> gather(const Exec& exec, const Points& points) {
  const auto add_point = KOKKOS_LAMBDA(Index n, const Bins<Members>& clusters) {
    auto& [sums, size] = clusters(points.cluster(n));
    for (int d = 0; d < dimensions; ++d) sums[d].add(points.positions(n, d));
    size.add(true);
  };
  return reduce_bins<Members>("gather", exec, points.count, cluster_count, add_point);
}

int main(int argc, char** argv) {
  const Session session(argc, argv);
  const Communicator comm = Communicator::world();
  const Exec exec;
  const Index first = point_count * comm.rank() / comm.size();
  const Points points{first, point_count * (comm.rank() + 1) / comm.size() - first};
  for_each(
      "points", exec, points.positions,
      KOKKOS_LAMBDA(Index n, Index d) { points.positions(n, d) = coordinate(first + n, static_cast<int>(d)); });

  // A poor start: every centre at the origin, which leaves all clusters but the first empty.
  const Matrix centres("centres", cluster_count, dimensions);
  const auto on_host = Kokkos::create_mirror_view(centres);
  for (int iteration = 1; iteration <= 100; ++iteration) {
    Kokkos::deep_copy(centres, on_host);
    // The first reduction travels while the sums for the second are gathered.
    const auto progress = start_all_reduce("progress", comm, assign(exec, points, centres));
    const auto members = start_all_reduce("members", comm, gather(exec, points));
    const auto [moved, farthest] = progress.get();
    const std::vector<Members> clusters = members.get();

    // One empty cluster starts again at the farthest point; any others wait for their turn.
    bool restarted = false;
    for (int k = 0; k < cluster_count; ++k) {
      const auto& [sums, size] = clusters[k];
      if (size.value() > 0) {
        for (int d = 0; d < dimensions; ++d) on_host(k, d) = sums[d].value() / static_cast<double>(size.value());
      } else if (!std::exchange(restarted, true)) {
        for (int d = 0; d < dimensions; ++d) on_host(k, d) = coordinate(farthest.location(), d);
      }
    }
    if (moved.value() > 0 || restarted) continue;

    for (int k = 0; k < cluster_count && comm.rank() == 0; ++k) {
      fmt::print("{} points around ({}, {})\n", clusters[k].get<1>().value(), on_host(k, 0), on_host(k, 1));
    }
    return 0;
  }
  return 1;
}
