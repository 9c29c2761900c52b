#include <gmock/gmock.h>

#include <dashi/core/exec/for_each.hpp>
#include <mutex>
#include <set>
#include <support/loops.hpp>
#include <thread>

namespace dashi {
namespace {

using namespace testing_support;
using testing::Each;
using Visits = Kokkos::View<int*, Memory>;

template <class View>
struct CountVisit {
  View view;

  template <class... Indices>
  KOKKOS_FUNCTION void operator()(Indices... indices) const {
    Kokkos::atomic_inc(&view(indices...));
  }
};

/// How often for_each visits each element of a View with this type and layout.
template <class Data, class Layout>
std::vector<int> visits_of_view(const Layout& layout, Index span, const Tuning& tuning) {
  const Visits visits("dashi::test::visits", span);
  const Kokkos::View<Data, Layout, Memory> view(visits.data(), layout);
  for_each("dashi::test::view", Exec(), view, CountVisit<decltype(view)>{view}, tuning);
  return to_host(visits);
}

TEST(ForEach, VisitsEveryElementOfAViewOnce) {
  using Kokkos::LayoutLeft, Kokkos::LayoutRight, Kokkos::LayoutStride;
  for (const Tuning& tuning : tunings) {
    EXPECT_THAT(visits_of_view<int*>(LayoutRight(20011), 20011, tuning), Each(1));
    EXPECT_THAT(visits_of_view<int**>(LayoutRight(7, 13), 91, tuning), Each(1));
    EXPECT_THAT(visits_of_view<int**>(LayoutRight(13, 1), 13, tuning), Each(1));
    EXPECT_THAT(visits_of_view<int***>(LayoutLeft(1, 5, 301), 1505, tuning), Each(1));
    EXPECT_THAT(visits_of_view<int***>(LayoutLeft(4, 0, 3), 12, tuning), Each(0));
    EXPECT_THAT(visits_of_view<int****>(LayoutStride(2, 1, 3, 2, 5, 6, 7, 30), 210, tuning), Each(1));
    EXPECT_THAT(visits_of_view<int****>(LayoutStride(2, 105, 3, 1, 5, 21, 7, 3), 210, tuning), Each(1));
  }
}

enum class Way : std::uint8_t { cells, packs, cell_tiles, pack_tiles };

/// Visits inside and outside `box`, within a frame that holds it.
std::vector<int> visits_of_box(const Box& frame, const Box& box, Way way, const Tuning& tuning) {
  const Visits visits("dashi::test::visits", frame.cell_count());
  const auto cell = KOKKOS_LAMBDA(Index i, Index j, Index k) {
    const Index flat = i - frame.lo[0] + frame.extent(0) * (j - frame.lo[1] + frame.extent(1) * (k - frame.lo[2]));
    Kokkos::atomic_inc(&visits(flat));
  };
  const auto site = KOKKOS_LAMBDA(const Site& here) {
    for (int n = 0; n < here.lanes; ++n)
      cell(here.cell_of_lane(n)[0], here.cell_of_lane(n)[1], here.cell_of_lane(n)[2]);
  };
  const auto pack = KOKKOS_LAMBDA(Index p, Index j, Index k) { site(pack_at(box, p, j, k)); };
  const Exec exec;
  const Footprint many_tiles{2000, 2};
  if (way == Way::cells) for_each("dashi::test::cells", exec, box, cell, tuning);
  if (way == Way::packs) for_each("dashi::test::packs", exec, packs_of(box), site, tuning);
  if (way == Way::cell_tiles) for_each("dashi::test::cell_tiles", cell_policy(exec, box, many_tiles), cell, tuning);
  if (way == Way::pack_tiles) for_each("dashi::test::pack_tiles", pack_policy(exec, box, many_tiles), pack, tuning);
  return to_host(visits);
}

TEST(ForEach, VisitsTheCellsOfABoxOnceAndNoOthers) {
  for (const Box& box : {Box{{-3, 2, 1}, {34, 25, 12}}, Box{{0, 2, 0}, {1, 1003, 1}, 1}, Box{{0, 0, -5}, {1, 1, 40}, 2},
                         Box{{2, 0, 0}, {3, 40, 9}}, Box{{0, 1, 1}, {1, 20, 8}, 1}, Box{{0, 3, 0}, {5, 3, 4}},
                         Box{{4, 4, 0}, {3, 3, 2}}}) {
    const Box frame = box.grown({2, 2, 2});
    std::vector<int> expected;
    for (Index k = frame.lo[2]; k < frame.hi[2]; ++k) {
      for (Index j = frame.lo[1]; j < frame.hi[1]; ++j) {
        for (Index i = frame.lo[0]; i < frame.hi[0]; ++i) expected.push_back(box.contains({i, j, k}) ? 1 : 0);
      }
    }
    for (const Way way : {Way::cells, Way::packs, Way::cell_tiles, Way::pack_tiles}) {
      for (const Tuning& tuning : tunings) EXPECT_EQ(visits_of_box(frame, box, way, tuning), expected);
    }
  }
}

TEST(ForEach, RunsAlongOneAxis) {
  const Visits visits("dashi::test::visits", 5);
  const Kokkos::View<float**, Memory> matrix("dashi::test::matrix", 2, 3);
  for_each("dashi::test::axis", Exec(), along(matrix, 1), CountVisit<Visits>{visits});
  for_each("dashi::test::axis", Exec(), along(Box{{0, 0, 2}, {9, 9, 4}}, 2), CountVisit<Visits>{visits});
  for_each("dashi::test::negative", Exec(), -3, CountVisit<Visits>{visits});
  EXPECT_THAT(to_host(visits), testing::ElementsAre(1, 1, 2, 1, 0));
  EXPECT_THROW(along(matrix, 2), std::out_of_range);
}

TEST(ForEach, TheGpuLaunchVisitsEveryIndexOnce) {
  for (const Tuning& tuning : tunings) {
    const Visits visits("dashi::test::visits", 11 * 13);
    const Kokkos::View<int**, Memory> view(visits.data(), 11, 13);
    const auto indices = detail::indices_of_view<true>(view);
    detail::interleave("dashi::test::interleave", Exec(), indices.size(), tuning,
                       detail::VisitOne<decltype(indices), CountVisit<decltype(view)>>{indices, {view}});
    EXPECT_THAT(to_host(visits), Each(1));
  }
}

struct CountCell {
  Box box;
  int* visits;

  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
    if (!box.contains({i, j, k})) Kokkos::abort("a tile reaches beyond its box");
    ++visits[i - box.lo[0] + box.extent(0) * (j - box.lo[1] + box.extent(1) * (k - box.lo[2]))];
  }
};

TEST(ForEach, TheGpuTilesCoverEveryCellOnce) {
  // The first two have several bands, of which the last is short.
  for (const Box& box : {Box{{-3, 2, 1}, {700, 55, 4}}, Box{{0, 0, 0}, {97, 301, 2}}, Box{{0, 2, 0}, {1, 1003, 1}},
                         Box{{0, 0, -5}, {1, 1, 400}}, Box{{2, 0, 0}, {5, 2, 3}}, Box{{0, 3, 0}, {5, 3, 4}}}) {
    const detail::DeviceTiles tiles(cell_policy(Exec(), box));
    EXPECT_LE(tiles.block_size(), gpu_block);
    std::vector<int> visits(box.cell_count());
    for (int tile = 0; tile < tiles.size(); ++tile) {
      for (int thread = 0; thread < tiles.block_size(); ++thread)
        tiles.visit(tile, thread, CountCell{box, visits.data()});
    }
    EXPECT_THAT(visits, Each(1));
  }
}

#ifndef DASHI_BACKEND_CUDA
std::set<std::thread::id> threads_of_loop(Index count, const Tuning& tuning) {
  std::set<std::thread::id> threads;
  std::mutex mutex;
  const auto note_thread = [&](Index /*i*/) {
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  };
  for_each("dashi::test::threads", Exec(), count, note_thread, tuning);
  return threads;
}

TEST(ForEach, UsesAsManyThreadsAsTheTuningAllows) {
  const std::set caller{std::this_thread::get_id()};
  EXPECT_EQ(threads_of_loop(100, {}), caller);
  EXPECT_EQ(threads_of_loop(100, {.min_elems = 51}), caller);
  EXPECT_EQ(threads_of_loop(100000, {.max_tasks = 1}), caller);
  EXPECT_EQ(threads_of_loop(100, {.min_elems = 50}).size(), std::min(2, Exec().concurrency()));
  EXPECT_EQ(threads_of_loop(1000, {.min_elems = 1}).size(), Exec().concurrency());
}
#endif

}  // namespace
}  // namespace dashi
