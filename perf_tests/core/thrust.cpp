// The segmented sums of reductions.cpp, by Thrust.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system/omp/execution_policy.h>

#include <dashi/core/comm/communicator.hpp>
#include <support/measure.hpp>

namespace dashi::perf {
namespace {

struct SegmentOf {
  int length;
  int operator()(int index) const { return index / length; }
};

void reduce_by_key(benchmark::State& state) {
  // A quarter of Dashi's input: Thrust allocates several temporary arrays of that length.
  const int count = (1 << 26) / Communicator::world().size();
  const auto length = static_cast<int>(state.range(0));
  const auto values = make_array(count, 1.0F);
  const auto sums = make_array(ceil_div(count, length), 0.0F);
  const auto keys = thrust::make_transform_iterator(thrust::make_counting_iterator(0), SegmentOf{length});
  measure_traffic(state, static_cast<Index>((values.size() + sums.size()) * sizeof(float)), Limit::read, [&] {
    thrust::reduce_by_key(thrust::omp::par, keys, keys + count, values.data(), thrust::make_discard_iterator(),
                          sums.data());
  });
}

const auto* const thrust_sums = add("thrust_reduce_by_key", reduce_by_key)->Arg(16)->Arg(1024)->Arg(1 << 24);

}  // namespace
}  // namespace dashi::perf
