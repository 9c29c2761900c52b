// Linear maps from the cells of a mesh, on whichever ranks they lie, to places on this rank.
//
// All ranks construct and run each map together. Every value comes from the same arithmetic on any split.
#pragma once

#include <dashi/core/solve/mesh.hpp>
#include <functional>

namespace dashi::elliptic {

/// Copies single cells, each times a factor.
class Gather {
 public:
  struct Wish {
    Index3 cell;
    Index to;
    double factor = 1;
  };
  struct Copy {
    int from, to;
    double factor;
  };

  /// `home` gives the ranks and the execution space.
  Gather(const Grid& home, const Mesh& source, const std::vector<Wish>& wishes);

  void run(const Column& source, const Column& target) const;

 private:
  /// The messages of one direction, end to end in one buffer.
  struct Traffic {
    /// Rank and length.
    std::vector<std::pair<int, std::size_t>> messages;
    Kokkos::View<Copy*, Memory> copies;
    Column buffer;
  };

  Exec exec_;
  Communicator comm_;
  Kokkos::View<Copy*, Memory> local_;
  Traffic outgoing_, incoming_;
};

/// The taps in the source mesh that make up a target's cell along an axis.
using Stencil = std::function<std::vector<Tap>(int axis, Index cell)>;

/// Fills boxes with a product of one-dimensional stencils, applied as one sparse matrix for each axis. Six taps an axis
/// then cost a few entries a cell, where a single matrix would have 216.
class Resample {
 public:
  Resample(const Grid& home, const Mesh& source, const Layout& target, std::vector<Box> boxes, const Stencil& stencil);

  void run(const Column& source, const Column& target) const;

 private:
  Exec exec_;
  Layout target_;
  std::vector<Box> boxes_;
  std::optional<Gather> gather_;
  std::array<SparseMatrix, 3> passes_;
  /// The passes go back and forth between these.
  std::array<Column, 2> buffers_;
};

/// Gives each cell of `boxes`, inside the mesh or beyond it, the value of the cell that it is an image of. Leaves out
/// those that belong to a coarser level. Fall-off is from `centre`.
Gather gather_images(const Grid& home, const Mesh& mesh, const Layout& target, const std::vector<Box>& boxes,
                     const Point& centre);

/// The parts of `boxes` that gather_images leaves out.
std::vector<Box> parts_on_coarser_level(const Mesh& mesh, const std::vector<Box>& boxes);

/// Interpolation from `source` to the cell centres of `target`, through `points` cells along each axis.
Stencil interpolating(const Mesh& source, const Geometry& target, Index points);

}  // namespace dashi::elliptic
