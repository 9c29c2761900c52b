#include <gmock/gmock.h>

#include <dashi/core/comm/broadcast_view.hpp>
#include <dashi/core/comm/messages.hpp>
#include <dashi/core/reduce/reducers.hpp>
#include <random>
#include <thread>

namespace dashi {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Collectives : public testing::Test {
 protected:
  const Communicator comm = Communicator::world();
  const int rank = comm.rank();
  const int last = comm.size() - 1;
  const Index rank_total = last * (last + 1) / 2;
};

class SeveralRanks : public Collectives {
  void SetUp() override {
    if (last == 0) GTEST_SKIP() << "needs two ranks";
  }
};

TEST_F(Collectives, BroadcastValuesAndTextFromEveryRoot) {
  for (int root = 0; root <= last; ++root) {
    double value = rank + 0.1;
    broadcast("value", comm, value, root);
    EXPECT_EQ(value, root + 0.1);
    for (const std::size_t length : {0, 640, 641, 100000}) {
      const std::string expected(length, static_cast<char>('a' + root));
      std::string text = rank == root ? expected : "other";
      broadcast("text", comm, text, root);
      EXPECT_EQ(text, expected);
    }
  }
  int value = 0;
  EXPECT_THROW(broadcast("value", comm, value, last + 1), std::out_of_range);
}

TEST_F(Collectives, BroadcastViewsWithAndWithoutGaps) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Memory> matrix("dashi::test::matrix", 300, 2);
  Kokkos::deep_copy(matrix, rank);
  broadcast("column", comm, Kokkos::subview(matrix, Kokkos::ALL, 1), last);
  auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix);
  EXPECT_EQ(host(299, 0), rank);
  EXPECT_EQ(host(299, 1), last);
  broadcast("matrix", comm, matrix);
  Kokkos::deep_copy(host, matrix);
  EXPECT_EQ(host(299, 0), 0);
}

TEST_F(Collectives, ReduceToOneRankOrAll) {
  for (const std::size_t length : {0, 3, 1000}) {
    const std::vector<Sum<int>> partial(length, {rank});
    const auto is_total = AllOf(testing::SizeIs(length), testing::Each(testing::Field(&Sum<int>::total, rank_total)));
    EXPECT_THAT(all_reduce("all", comm, partial), is_total);
    const auto on_last = reduce_to("one", comm, partial, last);
    EXPECT_EQ(on_last.has_value(), rank == last);
    if (on_last) {
      EXPECT_THAT(*on_last, is_total);
    }
  }
}

TEST_F(Collectives, ResultsDoNotDependOnTheRankCount) {
  const auto reduce_on = [](const Communicator& group) {
    std::mt19937_64 random(1);
    Several<ReproducibleSum, ReproducibleSum, MaxLoc<int>> partial;
    for (int n = 0; n < 1000; ++n) {
      const double term = std::ldexp(std::normal_distribution<double>()(random), n % 200);
      if (n % group.size() != group.rank()) continue;
      partial.get<0>().add(term);
      partial.get<1>().add(1 / term);
      partial.get<2>().add(n % 10, n);
    }
    const auto [sum, inverses, greatest] = all_reduce("split", group, partial);
    return std::tuple(sum.value(), inverses.value(), greatest.location());
  };
  const auto alone = reduce_on(Communicator::self());
  EXPECT_EQ(std::get<2>(alone), 9);
  EXPECT_EQ(reduce_on(comm), alone);
  EXPECT_EQ(reduce_on(comm.split(rank % 2)), alone);
}

TEST_F(Collectives, OneRanksNanOrOnlyValueReachesAll) {
  Several<Min<>, Max<>, Max<>> partial;
  partial.get<0>().add(rank == last ? std::nan("") : 1.0);
  if (rank == last) partial.get<1>().add(-4);
  const auto [least, only, none] = all_reduce("extrema", comm, partial);
  EXPECT_TRUE(std::isnan(least.value()));
  EXPECT_EQ(only.value(), -4);
  EXPECT_TRUE(none.empty());
}

TEST_F(Collectives, FuturesAreCollectedInAnyOrderOrDropped) {
  std::vector<Future<std::vector<Sum<int>>>> futures;
  for (int n = 0; n < 6; ++n) {
    futures.push_back(start_all_reduce("future", comm, std::vector<Sum<int>>(n % 2 == 0 ? 1 : 500, {rank * n})));
    std::ignore = start_all_reduce("dropped", comm, std::vector<Count>(500));
  }
  while (!futures[3].ready()) std::this_thread::yield();
  for (int n = 0; n < 6; ++n) {
    const int which = (rank % 2 == 0 ? n : 5 - n);
    EXPECT_EQ(futures[which].get().back().value(), rank_total * which);
  }
}

TEST_F(SeveralRanks, AFutureMovesWhileARankWaitsForMessages) {
  const auto future = start_all_reduce("long", comm, std::vector<Count>(5000, {1}));
  std::array<std::byte, 1> token{};
  Messages messages(comm);
  if (rank == 0) messages.receive(token, last);
  if (rank == last) {
    future.get();
    messages.send(token, 0);
  }
  messages.wait();
  EXPECT_EQ(future.get().back().value(), comm.size());
}

TEST_F(SeveralRanks, DifferentCollectivesNameBothLabelsAndRanks) {
  const auto disagree = [&] {
    if (rank == last) return barrier("output", comm);
    std::ignore = all_reduce("mass", comm, std::vector<Sum<>>(1000));
  };
  EXPECT_THAT(disagree,
              ThrowsMessage<CollectiveMismatch>(AllOf(HasSubstr("rank 0 called all-reduce 'mass'"),
                                                      HasSubstr(std::to_string(last) + " called barrier 'output'"))));
}

TEST_F(SeveralRanks, AnyDifferenceBetweenCallsIsAnError) {
  const bool is_odd_one = rank == 1;
  const auto first = start_all_reduce(is_odd_one ? "energy" : "mass", comm, Sum<>{});
  const auto second = start_all_reduce(is_odd_one ? "mass" : "energy", comm, Sum<>{});
  EXPECT_THROW(second.get(), CollectiveMismatch);
  EXPECT_THROW(first.get(), CollectiveMismatch);
  EXPECT_THROW(
      std::ignore = is_odd_one ? all_reduce("type", comm, Min<>{}).best : all_reduce("type", comm, Max<>{}).best,
      CollectiveMismatch);
  EXPECT_THROW(std::ignore = all_reduce("length", comm, std::vector<Count>(is_odd_one ? 2 : 3)), CollectiveMismatch);
  int value = 0;
  EXPECT_THROW(broadcast("root", comm, value, is_odd_one ? 1 : 0), CollectiveMismatch);
  EXPECT_THROW(barrier(std::string(200, 'x') + (is_odd_one ? "a" : "b"), comm), CollectiveMismatch);
  EXPECT_EQ(all_reduce("still in step", comm, Sum<int>{rank}).value(), rank_total);
}

TEST_F(SeveralRanks, AWaitingRankSaysWhere) {
  const double usual = wait_warning();
  set_wait_warning(0.01);
  testing::internal::CaptureStderr();
  const auto dawdle = [&] { std::this_thread::sleep_for(std::chrono::milliseconds(rank == last ? 400 : 0)); };
  barrier("together", comm);
  dawdle();
  barrier("checkpoint", comm);
  dawdle();
  std::array<std::byte, 1> token{};
  Messages messages(comm, "token");
  if (rank == 0) messages.receive(token, last);
  if (rank == last) messages.send(token, 0);
  messages.wait();
  const std::string said = testing::internal::GetCapturedStderr();
  set_wait_warning(usual);
  if (rank == 0) {
    EXPECT_THAT(said, AllOf(HasSubstr("rank 0 has waited"), HasSubstr("barrier 'checkpoint'"),
                            HasSubstr("messages of 'token'")));
  }
  EXPECT_THROW(set_wait_warning(0), InputError);
}

// CMakeLists.txt runs these two, and checks how the job ends.
TEST_F(SeveralRanks, DISABLED_OneRankEndsEarly) {
  if (rank == 1) barrier("extra", comm);
}

TEST_F(SeveralRanks, DISABLED_DroppedFuturesDisagree) {
  std::ignore = start_all_reduce(rank == 0 ? "mass" : "energy", comm, Sum<>{});
}

}  // namespace
}  // namespace dashi
