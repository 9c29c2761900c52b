// Work that may fail on some ranks only.
#pragma once

#include <dashi/core/comm/communicator.hpp>
#include <functional>

namespace dashi {

/// Runs `work`, which calls no collective. If it throws anywhere, every rank throws the message of the lowest rank that
/// failed: as an InputError if it was one, and otherwise as a RunError.
void collectively(const Communicator& comm, const std::function<void()>& work);

/// The same, for work that rank 0 does alone.
void on_first_rank(const Communicator& comm, const std::function<void()>& work);

}  // namespace dashi
