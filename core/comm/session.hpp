// Starts and ends MPI and Kokkos, in the order that they need.
#pragma once

namespace dashi {

/// Make one at the top of main; every View must be gone before it is. Removes --kokkos-* options from argv.
/// Unless the user sets a thread count, the ranks of a node share its cores evenly.
class Session {
 public:
  Session(int& argc, char** argv);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

}  // namespace dashi
