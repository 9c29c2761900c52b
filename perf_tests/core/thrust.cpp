// The segmented sums of reductions.cpp, by Thrust.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system/omp/execution_policy.h>

#include <support/arrays.hpp>
#include <support/benchmarks.hpp>

namespace dashi::perf {
namespace {

struct SegmentOf {
  int length;
  int operator()(int index) const { return index / length; }
};

Workload reduce_by_key(const Job& job, int length) {
  // A quarter of Dashi's input: Thrust allocates several temporary arrays of that length.
  const auto count = static_cast<int>(job.array_length<float>() / 4);
  const auto values = make_array(count, 1.0F);
  const auto sums = make_array(ceil_div(count, length), 0.0F);
  const auto keys = thrust::make_transform_iterator(thrust::make_counting_iterator(0), SegmentOf{length});
  const auto run = [=] {
    thrust::reduce_by_key(thrust::omp::par, keys, keys + count, values.data(), thrust::make_discard_iterator(),
                          sums.data());
  };
  return {.run = run,
          .bytes = static_cast<Index>((values.size() + sums.size()) * sizeof(float)),
          .flops = count,
          .limit = Limit::read};
}

}  // namespace

void add_thrust(Suite& suite) {
  for (const int length : {16, 1024, 1 << 24}) {
    suite.add_extra("thrust_reduce_by_key/" + std::to_string(length),
                    [=](const Job& job) { return reduce_by_key(job, length); });
  }
}

}  // namespace dashi::perf
