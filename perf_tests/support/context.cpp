#include <benchmark/benchmark.h>
#include <fmt/ranges.h>

#include <dashi/core/comm/gather.hpp>
#include <dashi/core/exec/pack.hpp>
#include <dashi/library_versions.hpp>
#include <fstream>
#include <support/context.hpp>

namespace dashi::perf {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string compiler_name() {
#ifdef __clang__
  std::string name = "Clang " __clang_version__;
#else
  std::string name = "GCC " __VERSION__;
#endif
#ifdef __NVCC__
  name += fmt::format(", nvcc {}.{}", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#endif
  return name;
}

/// dashi_group_N_KEY, for the groups in the order of their first ranks.
void record_of_each_group(const Job& job, const std::string& key, const std::string& value) {
  int group = 0;
  const std::string mine = job.group.rank() == 0 ? value : "";
  for (const std::string& of_rank : gather("dashi::perf::gather_context", job.world, mine)) {
    if (!of_rank.empty()) benchmark::AddCustomContext(fmt::format("dashi_group_{}_{}", group++, key), of_rank);
  }
}

}  // namespace

void record_context(const Job& job, const Binding& binding) {
  const std::initializer_list<std::pair<const char*, std::string>> entries{
      {"format", "1"},
      {"version", DASHI_VERSION},
      {"commit", source_commit()},
      {"backend", DASHI_BACKEND_NAME},
      {"precision", DASHI_PRECISION_NAME},
      {"simd_width", std::to_string(pack_width)},
      {"compiler", compiler_name()},
      {"libraries", fmt::format("Kokkos {}.{}.{}\n{}", KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR, KOKKOS_VERSION_PATCH,
                                library_versions)},
      {"cpu", cpu_name()},
      {"gpu", gpu_name()},
      {"ranks", std::to_string(job.world.size())},
      {"threads", std::to_string(job.threads)},
      {"groups", std::to_string(job.group_count)},
      {"size", job.sizes.name},
      {"binding", binding.summary},
      {"binding_warnings", fmt::format("{}", fmt::join(binding.warnings, "\n"))}};
  for (const auto& [key, value] : entries) benchmark::AddCustomContext(std::string("dashi_") + key, value);
  record_of_each_group(job, "host", host_name());
  record_of_each_group(job, "hardware", on_gpu ? gpu_name() : cpu_name());
  record_of_each_group(job, "ranks", std::to_string(job.group.size()));
  record_of_each_group(job, "first_rank", std::to_string(job.world.rank()));
  record_of_each_group(job, "binding", binding.this_node);
}

std::string describe_build(const Job& job) {
  return fmt::format("dashi-perf {} ({}, {}, SIMD width {}, {}, commit {}) on {}; {} sizes", DASHI_VERSION,
                     DASHI_BACKEND_NAME, DASHI_PRECISION_NAME, pack_width, compiler_name(), source_commit(),
                     on_gpu ? gpu_name() : cpu_name(), job.sizes.name);
}

}  // namespace dashi::perf
