// The two ways in which a program fails.
#pragma once

#include <stdexcept>

namespace dashi {

/// The user asked for something that cannot be done. Programs exit with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A valid run could not go on. Programs exit with status 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace dashi
