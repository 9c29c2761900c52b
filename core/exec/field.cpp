#include <sys/mman.h>

#include <dashi/core/exec/field.hpp>
#include <stdexcept>

namespace dashi {
namespace {

constexpr Index line = cache_line_bytes / sizeof(Real);
/// Rows start on a cache line, or on a memory transaction of a GPU.
constexpr Index alignment = on_gpu ? 32 / sizeof(Real) : line;

/// A kernel may read the rest of a row's last pack, and one pack more.
constexpr Index overrun = 2 * pack_width;

/// Strides that are a multiple of a large power of two map all neighbours to the same few cache sets.
Index odd_multiple_of_line(Index reals) { return (ceil_div(reals, line) | 1) * line; }

struct Allocation {
  /// Cells along each axis, ghosts included.
  Index3 size;
  /// Unused cells before the first ghost of the first row, so that its interior is aligned.
  Index lead;
  Kokkos::LayoutStride layout = Kokkos::LayoutStride();
};

Allocation plan_allocation(const Box& interior, int variables, Interleave interleave) {
  const int lane_axis = interior.lane_axis;
  Allocation plan{};
  for (int axis = 0; axis < 3; ++axis) {
    if (interior.lo[axis] < 0) throw std::invalid_argument("make_fields: the interior starts at a negative index");
    plan.size[axis] = interior.hi[axis] + interior.lo[axis];
  }
  plan.lead = round_up(interior.lo[lane_axis], alignment) - interior.lo[lane_axis];

  // The longest stride leaves room for the lead and the overrun: Kokkos 4.6 allocates only that stride times its
  // extent.
  const Index slack = round_up(plan.lead + overrun, line);
  const bool by_row = interleave == Interleave::by_row && lane_axis < 2;
  Index3 stride{1, 1, 1};
  Index variable_stride = 0;
  Index next = round_up(plan.size[lane_axis], alignment);
  if (by_row) {
    variable_stride = odd_multiple_of_line(next);
    next = variable_stride * variables;
  }
  for (int axis = lane_axis + 1; axis < 3; ++axis) {
    if (by_row && axis == 2) next += slack;
    stride[axis] = on_gpu ? next : odd_multiple_of_line(next);
    next = stride[axis] * plan.size[axis];
  }
  if (!by_row) variable_stride = odd_multiple_of_line(next + plan.lead + overrun);

  // The allocated rows overlap their successors by the lead and the overrun; the View handed out leaves both off.
  Index3 allocated = plan.size;
  allocated[lane_axis] += plan.lead + overrun;
  plan.layout = Kokkos::LayoutStride(allocated[0], stride[0], allocated[1], stride[1], allocated[2], stride[2],
                                     variables, variable_stride);
  return plan;
}

/// Stencils touch many pages at once, and small pages then overflow the address translation cache.
void ask_for_huge_pages([[maybe_unused]] Real* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  void* start = data;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

/// Zeroes with the kernels' own tiling, so that each page lands beside the thread that will use it.
void touch_first(const Exec& exec, const Fields& fields, const Box& cells) {
  const int variables = fields.extent_int(3);
  Kokkos::parallel_for(
      "dashi::field::zero", pack_policy(exec, cells, {variables, 2}), KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const auto here = cursor_at(fields, pack_at(cells, p, j, k));
        for (int variable = 0; variable < variables; ++variable) here.store(variable, Pack(Real(0)));
      });
}

}  // namespace

Fields make_fields(const Exec& exec, const std::string& label, const Box& interior, int variables,
                   Interleave interleave) {
  const Allocation plan = plan_allocation(interior, variables, interleave);
  const Fields whole(Kokkos::view_alloc(exec, label, Kokkos::WithoutInitializing), plan.layout);
  if (!on_gpu) ask_for_huge_pages(whole.data(), whole.span() * sizeof(Real));

  const auto range = [&](int axis) {
    const Index first = axis == interior.lane_axis ? plan.lead : 0;
    return Kokkos::make_pair(first, first + plan.size[axis]);
  };
  const Fields fields = Kokkos::subview(whole, range(0), range(1), range(2), Kokkos::ALL);
  if (!on_gpu) touch_first(exec, fields, {{0, 0, 0}, plan.size, interior.lane_axis});
  // Padding too: idle lanes compute on it, and stray subnormal numbers would slow them.
  Kokkos::deep_copy(exec, Kokkos::View<Real*, Memory>(whole.data(), whole.span()), Real(0));
  return fields;
}

bool outgrows_cache(const Exec& exec, const ConstFields& fields) {
  // A core's share of the last-level cache is a few times its L2 on current CPUs.
  const auto bytes_per_thread = static_cast<Index>(fields.span() * sizeof(Real)) / exec.concurrency();
  return sizeof(Pack) == line * sizeof(Real) && bytes_per_thread > 4 * core_cache_bytes();
}

void copy_fields(const Exec& exec, const Fields& target, const ConstFields& source, const std::optional<Box>& box) {
  for (int dimension = 0; dimension < 4; ++dimension) {
    if (target.extent(dimension) != source.extent(dimension))
      throw std::invalid_argument("copy_fields: the shapes differ");
  }
  const int variables = target.extent_int(3);
  const Box cells = box.value_or(box_of_size({target.extent_int(0), target.extent_int(1), target.extent_int(2)}));
  Kokkos::parallel_for(
      "dashi::field::copy", pack_policy(exec, cells, {variables, 0}), KOKKOS_LAMBDA(Index p, Index j, Index k) {
        const Site here = pack_at(cells, p, j, k);
        for (int variable = 0; variable < variables; ++variable)
          store(target, here, variable, load(source, here, variable));
      });
}

Index fields_bytes(const Box& interior, int variables, Interleave interleave) {
  const Kokkos::LayoutStride layout = plan_allocation(interior, variables, interleave).layout;
  return static_cast<Index>(span_of(layout, Fields::rank()) * sizeof(Real));
}

}  // namespace dashi
