#include <gmock/gmock.h>

#include <dashi/core/comm/gather.hpp>
#include <dashi/core/run/placement.hpp>

namespace dashi {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Four cores, whose second hardware threads are CPUs 4 to 7. Each rank lists its threads' CPUs as bits.
NodePlacement node_with(const std::vector<std::vector<CpuSet>>& ranks, const std::vector<std::string>& gpus = {}) {
  NodePlacement node{"n1", {}, {0, 1, 2, 3, 0, 1, 2, 3}};
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    node.ranks.push_back({static_cast<int>(rank), ranks[rank], gpus.empty() ? "" : gpus[rank]});
  return node;
}

TEST(Placement, AcceptsThreadsThatCanEachHaveACore) {
  EXPECT_THAT(core_sharing(node_with({{0xff, 0xff}, {0xff, 0xff}})), IsEmpty());
  EXPECT_THAT(core_sharing(node_with({{0x11, 0x22}, {0x44, 0x88}})), IsEmpty());
  // The first two threads must make way for the third.
  EXPECT_THAT(core_sharing(node_with({{0b011}, {0b110}, {0b001}})), IsEmpty());
}

TEST(Placement, AcceptsHardwareThreadsThatAreUnboundOrNeeded) {
  EXPECT_THAT(core_sharing(node_with({{0x33, 0x33, 0x33, 0x33}})), IsEmpty());
  EXPECT_THAT(core_sharing(node_with({{0x01, 0x10, 0x02, 0x20}, {0x04, 0x40, 0x08, 0x80}})), IsEmpty());
}

TEST(Placement, FindsThreadsThatShareACore) {
  EXPECT_THAT(core_sharing(node_with({{0b1, 0b1}})), HasSubstr("2 threads share 1 core(s) (CPUs 0)"));
  EXPECT_THAT(core_sharing(node_with({{0b01, 0b10}, {0b01, 0b10}})), HasSubstr("4 threads share 2 core(s) (CPUs 0-1)"));
  // The node has CPUs enough, but not where these three may run.
  EXPECT_THAT(core_sharing(node_with({{0b110, 0b110}, {0b100}, {0xff}})), HasSubstr("3 threads share 2 core(s)"));
  EXPECT_THAT(core_sharing(node_with({{0x01}, {0x10}})), HasSubstr("2 threads share 1 core(s) as hardware threads"));
}

TEST(Placement, FindsRanksThatShareAGpu) {
  EXPECT_THAT(gpu_sharing(node_with({{1}, {2}})), IsEmpty());
  EXPECT_THAT(gpu_sharing(node_with({{1}, {2}}, {"aa", "bb"})), IsEmpty());
  EXPECT_THAT(gpu_sharing(node_with({{1}, {2}, {4}}, {"aa", "bb", "aa"})), HasSubstr("ranks 0, 2 share GPU aa"));
}

TEST(Placement, DescribesTheFirstRanks) {
  EXPECT_EQ(describe_placement(node_with({{0x01, 0x02}, {0xbc, 0xbc}, {0x40}}, {"aa", "bb", "cc"}), 2),
            "n1: rank 0, 2 thread(s) pinned to CPUs 0-1, GPU aa; rank 1, 2 thread(s) free on CPUs 2-5,7, GPU bb; "
            "1 more rank(s)");
}

TEST(Gather, BringsSequencesOfAnyLengthToTheFirstRank) {
  const Communicator world = Communicator::world();
  const auto all = gather("test::gather", world, std::vector<double>(world.rank(), world.rank()));
  ASSERT_EQ(std::ssize(all), world.rank() == 0 ? world.size() : 0);
  for (int rank = 0; rank < std::ssize(all); ++rank) EXPECT_EQ(all[rank], std::vector<double>(rank, rank));
}

}  // namespace
}  // namespace dashi
