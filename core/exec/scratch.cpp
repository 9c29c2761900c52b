#include <dashi/core/exec/scratch.hpp>

namespace dashi::detail {
namespace {

using ScratchBuffer = Kokkos::View<std::byte*, Memory>;

std::mutex& scratch_mutex() {
  static std::mutex mutex;
  return mutex;
}

void* scratch_of_size(Index bytes) {
  static ScratchBuffer buffer;
  [[maybe_unused]] static const bool is_hooked = (Kokkos::push_finalize_hook([] { buffer = {}; }), true);
  if (static_cast<Index>(buffer.size()) < bytes) {
    buffer = {};
    buffer = ScratchBuffer(Kokkos::view_alloc("dashi::scratch", Kokkos::WithoutInitializing), bytes);
  }
  return buffer.data();
}

}  // namespace

Scratch::Scratch(Index bytes) : lock_(scratch_mutex()), data_(scratch_of_size(bytes)) {}

}  // namespace dashi::detail
