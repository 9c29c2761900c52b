#include <fmt/format.h>

#include <dashi/core/grid/interpolation.hpp>
#include <dashi/physics/bssn/bowen_york.hpp>
#include <dashi/physics/bssn/punctures.hpp>

namespace dashi::bssn {
namespace {

std::string as_yaml(const Puncture& hole) {
  // Adding 0 turns -0 into 0.
  const auto list = [](const Point& v) { return fmt::format("[{}, {}, {}]", v[0] + 0.0, v[1] + 0.0, v[2] + 0.0); };
  std::string text = fmt::format("mass: {}, position: {}", hole.mass, list(hole.position));
  if (hole.momentum.components != Point{}) text += ", momentum: " + list(hole.momentum.components);
  if (hole.spin.components != Point{}) text += ", spin: " + list(hole.spin.components);
  return "{" + text + "}";
}

bool at_one_place(const Puncture& a, const Puncture& b, const Geometry& geometry) {
  const Vector<double> gap = Vector<double>{a.position} - Vector<double>{b.position};
  return std::sqrt(einsum<"i,i">(gap, gap)) < 1e-6 * std::min({geometry.smallest_spacing(), a.mass, b.mass});
}

/// Momentum is a vector, and spin an axial one.
Puncture image_of(Puncture hole, int axis, double face) {
  hole.position[axis] = 2 * face - hole.position[axis];
  hole.momentum[axis] *= -1;
  hole.spin = -1 * hole.spin;
  hole.spin[axis] *= -1;
  return hole;
}

/// A reflecting face doubles the data, so punctures without their images would be another, inconsistent, spacetime.
void check_images(const Config& config, const Geometry& geometry, const std::vector<Puncture>& punctures, int axis,
                  double face) {
  for (const Puncture& hole : punctures) {
    const Puncture image = image_of(hole, axis, face);
    const auto matches = [&](const Puncture& other) {
      return other.mass == image.mass && at_one_place(other, image, geometry) &&
             other.momentum.components == image.momentum.components && other.spin.components == image.spin.components;
    };
    if (std::ranges::any_of(punctures, matches)) continue;
    const std::string remedy =
        at_one_place(hole, image, geometry)
            ? fmt::format("a puncture on it can only move within it and spin along {}, unlike {}", axis_names[axis],
                          as_yaml(hole))
            : "the list must also hold the image " + as_yaml(image);
    config.refuse("punctures", fmt::format("the face at {} = {} reflects, so {}", axis_names[axis], face, remedy));
  }
}

/// The constraint is solved for a whole space that is flat far away.
void check_solvable(const Config& config, const Grid& grid, const std::vector<Puncture>& punctures) {
  const Geometry whole = unfolded(grid);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_names[axis];
    if (!whole.active(axis)) {
      config.refuse("punctures", "momentum and spin need a 3-D grid, and this one has one cell along " + name);
    }
    for (const Rule rule : grid.boundaries[axis]) {
      if (rule == Rule::periodic) {
        config.refuse("boundary." + name,
                      "punctures with momentum or spin need space that is flat far away, which a "
                      "periodic axis is not; use radiative");
      }
      if (rule == Rule::mirror) {
        config.refuse("boundary." + name,
                      "mirror keeps every component even, which the curvature of punctures with "
                      "momentum or spin is not; use reflect");
      }
    }
    for (const Puncture& hole : punctures) {
      if (hole.position[axis] > whole.min[axis] && hole.position[axis] < whole.max[axis]) continue;
      config.refuse(
          "punctures",
          fmt::format("with momentum or spin the grid must hold every puncture, and {} is outside {} < {} < {}",
                      as_yaml(hole), whole.min[axis], name, whole.max[axis]));
    }
  }
}

/// The constraint's source is about as wide as the hole is heavy. Wider cells would miss it, and give a wrong mass.
void check_resolved(const Config& config, const Hierarchy& levels, const Puncture& hole) {
  if (!needs_solving({hole})) return;
  const auto length = [](const Vector<double>& v) { return std::sqrt(einsum<"i,i">(v, v)); };
  const double size = std::max({hole.mass, length(hole.momentum), std::sqrt(length(hole.spin))});
  double spacing = 0;
  for (const Grid& level : levels) {
    const Geometry& cells = level.geometry;
    if (reaches(level, hole.position)) spacing = std::max({cells.spacing(0), cells.spacing(1), cells.spacing(2)});
  }
  if (spacing <= size) return;
  config.refuse("punctures", fmt::format("the cells around {} are {:g} wide, and the hole only about {:g}: refine the "
                                         "grid there, to a quarter of that or less",
                                         as_yaml(hole), spacing, size));
}

}  // namespace

void declare_punctures(Schema& schema) {
  Defaults open_box;
  for (const std::string axis : {"x", "y", "z"}) {
    open_box.insert(
        open_box.end(),
        {{"boundary." + axis, "radiative"}, {"grid." + axis + "_min", "-8"}, {"grid." + axis + "_max", "8"}});
  }
  schema.problem("punctures", "Black holes with momentum and spin (Bowen-York), or at rest (Brill-Lindquist)",
                 open_box);
  Schema puncture;
  puncture.real("mass", "Bare mass").above(0).required();
  puncture.real("position", "Where it starts").list(3, 3).defaults_to("[0, 0, 0]");
  puncture.real("momentum", "Linear momentum").list(3, 3).defaults_to("[0, 0, 0]");
  puncture.real("spin", "Angular momentum S, not S/m^2").list(3, 3).defaults_to("[0, 0, 0]");
  schema.records("punctures", "The black holes", puncture).defaults_to("[{mass: 1}]").only_for("punctures");

  const elliptic::Options usual;
  schema.real("elliptic.tolerance", "Factor by which the residual of the Hamiltonian constraint must fall")
      .above(0)
      .below(1)
      .defaults_to(usual.tolerance)
      .only_for("punctures");
  schema.integer("elliptic.max_iterations", "Krylov iterations after which the solve has failed")
      .at_least(1)
      .at_most(1e6)
      .defaults_to(usual.max_iterations)
      .only_for("punctures");
}

std::vector<Puncture> read_punctures(const Config& config) {
  std::vector<Puncture> punctures;
  for (const Config& record : config.records("punctures")) {
    const auto triple = [&](const std::string& key) {
      const std::vector<double> v = record.reals(key);
      return Point{v[0], v[1], v[2]};
    };
    punctures.push_back({record.real("mass"), triple("position"), {triple("momentum")}, {triple("spin")}});
  }
  return punctures;
}

void check_punctures(const Config& config, const Hierarchy& levels) {
  if (config.problem() != "punctures") return;
  const Grid& grid = levels.front();
  const Geometry& geometry = grid.geometry;
  const std::vector<Puncture> punctures = read_punctures(config);
  for (const Puncture& hole : punctures) {
    if (std::ranges::count_if(punctures, [&](const Puncture& p) { return at_one_place(hole, p, geometry); }) > 1) {
      config.refuse("punctures", as_yaml(hole) + " is at the same position as another");
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const Rule rule = grid.boundaries[axis][side];
      if (!geometry.active(axis) || (rule != Rule::reflect && rule != Rule::mirror)) continue;
      check_images(config, geometry, punctures, axis, side == 0 ? geometry.min[axis] : geometry.max[axis]);
    }
  }
  if (!needs_solving(punctures)) return;
  check_solvable(config, grid, punctures);
  for (const Puncture& hole : punctures) check_resolved(config, levels, hole);
}

double puncture_reals_per_cell(const Config& config) {
  if (config.problem() != "punctures" || !needs_solving(read_punctures(config))) return 0;
  return elliptic::bytes_per_cell / sizeof(Real);
}

std::vector<Diagnostic> set_punctures(const Config& config, const Hierarchy& levels,
                                      const std::vector<Fields>& states) {
  const elliptic::Options options{.tolerance = config.real("elliptic.tolerance"),
                                  .max_iterations = static_cast<int>(config.integer("elliptic.max_iterations"))};
  return set_bowen_york(read_punctures(config), options, levels, states);
}

}  // namespace dashi::bssn
