// What the JSON says of the hardware, the build and the binding.
#pragma once

#include <dashi/core/run/binding.hpp>
#include <support/job.hpp>

namespace dashi::perf {

/// Adds the keys dashi_* to Google Benchmark's context. Collective.
void record_context(const Job& job, const Binding& binding);

/// One line: the hardware and the build.
std::string describe_build(const Job& job);

/// Of the sources at the last build; "unknown" outside a git checkout. record_commit.cmake writes it.
const char* source_commit();

}  // namespace dashi::perf
