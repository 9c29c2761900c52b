// Interpolation between a grid and a finer one within it (see covered_cells), however each is split among ranks.
//
// Values belong to cell centres. Interpolation through `points` cells along each axis (2, 4, 6, 8 or 10) is exact for
// polynomials of degree points - 1, and no result depends on the splits. A transfer serves any Fields with the strides
// of those that it was made for. Every rank must make the same calls.
#pragma once

#include <dashi/core/grid/box_exchange.hpp>
#include <dashi/core/refine/hierarchy.hpp>
#include <dashi/core/refine/resampling.hpp>
#include <optional>

namespace dashi {

/// Fields from make_fields, and the grid that they are on.
struct FieldsOnGrid {
  const Grid& grid;
  ConstFields fields;
};

/// The fine cells that a Prolongation sets.
enum class FineCells : std::uint8_t {
  /// The owned ghosts (see owned_cells) beyond faces with the rule from_coarser. A halo exchange then fills the rest.
  ghosts,
  interior,
};

/// The weights of the kept states 1, 2, ... in the sum u0 + w1 (u1 - u0) + w2 (u2 - u0) + ...
using Blend = Kokkos::Array<double, 4>;

/// From coarse to fine. Reads only owned coarse cells, through mirrors and periodic faces, so it needs no coarse halo.
class Prolongation {
 public:
  /// Throws std::invalid_argument if a stencil would reach past the coarse grid's ghosts. `kept_states`, at most 5, is
  /// for keep and blend.
  Prolongation(const FieldsOnGrid& coarse, const FieldsOnGrid& fine, const std::vector<Variable>& variables, int points,
               FineCells cells, int kept_states = 0);

  void apply(const ConstFields& coarse, const Fields& fine);

  /// Remembers the part of a coarse state that this prolongation reads.
  void keep(int state, const ConstFields& coarse);
  /// Prolongs a combination of the kept states. Needs no message.
  void blend(const Blend& weights, const Fields& fine) const;

  double seconds_waited() const { return gather_->seconds_waited(); }

 private:
  void gather(const ConstFields& coarse);

  /// A box of fine cells. A state is kept between the second pass and the third, where it is half as large.
  struct Piece {
    std::array<Pass, 3> passes;
    Index kept_offset, kept_size;
  };
  Exec exec_;
  Kokkos::LayoutStride coarse_layout_, fine_layout_;
  std::vector<Piece> pieces_;
  std::optional<BoxExchange> gather_;
  Kokkos::View<Real*, Memory> patches_, first_, second_;
  Kokkos::View<Real**, Kokkos::LayoutRight, Memory> kept_;
};

/// From fine to coarse. With 2 points it takes the mean of the fine cells in each coarse one.
class Restriction {
 public:
  Restriction(const FieldsOnGrid& coarse, const FieldsOnGrid& fine, const std::vector<Variable>& variables, int points);

  /// Sets every covered cell. Reads points / 2 layers of all fine ghosts, corners included.
  void apply(const ConstFields& fine, const Fields& coarse);

  double seconds_waited() const { return scatter_->seconds_waited(); }

 private:
  Exec exec_;
  Kokkos::LayoutStride coarse_layout_, fine_layout_;
  std::vector<std::array<Pass, 3>> pieces_;
  std::optional<BoxExchange> scatter_;
  Kokkos::View<Real*, Memory> first_, second_, results_;
};

}  // namespace dashi
