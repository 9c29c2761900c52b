// Device memory that outlives a call: allocating and freeing it would take longer than most reductions.
#pragma once

#include <dashi/core/exec/types.hpp>
#include <mutex>

namespace dashi::detail {

/// Lends the one buffer, uninitialised, to one host thread at a time. Kernels that use it must end before the loan.
class Scratch {
 public:
  explicit Scratch(Index bytes);

  template <class T>
  T* data() const {
    return static_cast<T*>(data_);
  }

 private:
  std::unique_lock<std::mutex> lock_;
  void* data_;
};

}  // namespace dashi::detail
