#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <dashi/core/comm/collectives.hpp>
#include <dashi/core/comm/session.hpp>
#include <dashi/core/exec/types.hpp>
#include <string_view>
#include <vector>

namespace dashi {
namespace {

/// nvcc cannot put the unnamed struct cpu_set_t in a std::vector.
struct Cores {
  cpu_set_t set;
};

/// This rank's share of the cores that it may run on. OpenMP's own default gives every unbound rank all of them, and
/// the spinning threads then slow a run a hundredfold.
int fair_thread_count() {
  cpu_set_t mine;
  CPU_ZERO(&mine);
  sched_getaffinity(0, sizeof mine, &mine);
  const Communicator node = Communicator::world().node();
  std::vector<Cores> all(node.size());
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, node.native());
  const auto rivals = std::ranges::count_if(all, [&](Cores other) {
    CPU_AND(&other.set, &other.set, &mine);
    return CPU_COUNT(&other.set) > 0;
  });
  return std::max(1, CPU_COUNT(&mine) / std::max(1, static_cast<int>(rivals)));
}

/// With a binding policy, OpenMP has already narrowed this thread to one place, so its cores no longer tell.
bool user_placed_threads() {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"OMP_NUM_THREADS", "KOKKOS_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND"},
      [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

Session::Session(int& argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Communicator::world();
  try {
    wait_warning();
  } catch (const InputError& error) {
    abort_all_ranks(error.what(), 2);
  }
  // Through the environment, so that --kokkos-* options still override these defaults.
  const int threads = fair_thread_count();
  if (!user_placed_threads()) setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 0);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  // Kokkos would answer --help with its own text as well.
  const auto is_kokkos_option = [](std::string_view argument) { return argument.starts_with("--kokkos-"); };
  std::vector<char*> options{argv[0]};
  std::copy_if(argv + 1, argv + argc, std::back_inserter(options), is_kokkos_option);
  argc = static_cast<int>(std::remove_if(argv + 1, argv + argc, is_kokkos_option) - argv);
  argv[argc] = nullptr;
  int option_count = static_cast<int>(options.size());
  options.push_back(nullptr);
  Kokkos::initialize(option_count, options.data());
}

Session::~Session() {
  detail::finish_all_collectives();
  Kokkos::finalize();
  MPI_Finalize();
}

}  // namespace dashi
