// Fills ghost cells: from other ranks, across periodic faces and by the boundary rules.
#pragma once

#include <dashi/core/grid/box_exchange.hpp>
#include <dashi/core/grid/grid.hpp>
#include <dashi/core/grid/halo_plan.hpp>

namespace dashi {

/// The face ghosts of every axis, `width` deep.
constexpr HaloShape faces(Index width) { return {{width, width, width}, false}; }
constexpr HaloShape faces_and_corners(Index width) { return {{width, width, width}, true}; }
constexpr HaloShape faces_along(int axis, Index width) {
  HaloShape shape;
  shape.width[axis] = width;
  return shape;
}

/// How messages reach MPI.
enum class Staging : std::uint8_t {
  /// Straight from the fields' memory space if MPI can read it, through the host otherwise.
  automatic,
  through_host,
};

/// One message to each neighbour carries all variables. Every rank of the grid must make the same calls.
class HaloExchange {
 public:
  /// Serves any Fields with the shape and strides of `like`. `variables` describes each of its variables.
  HaloExchange(const Grid& grid, const Fields& like, const std::vector<Variable>& variables, const HaloShape& shape,
               Staging staging = Staging::automatic);

  /// Sends, and fills the ghosts that need no message. Until finish, the owned cells of `fields` must not change.
  void start(const Fields& fields);
  void finish(const Fields& fields);

  void fill(const Fields& fields) {
    start(fields);
    finish(fields);
  }

  /// Fills the ghosts of `fields` and calls work(Box) on disjoint boxes that cover the interior, each as soon as its
  /// ghosts are there. The first runs while the messages travel. `work` must not write to `fields`.
  template <class Work>
  void overlap(const Fields& fields, const Work& work) {
    start(fields);
    if (!core_.empty()) work(core_);
    finish(fields);
    for (const Box& part : shell_) work(part);
  }

  /// Time spent so far waiting for messages.
  double seconds_waited() const { return exchange_.seconds_waited(); }

 private:
  Kokkos::LayoutStride layout_;
  BoxExchange exchange_;
  /// The cells that read no ghost from another rank, and the rest of the interior.
  Box core_;
  std::vector<Box> shell_;
};

}  // namespace dashi
