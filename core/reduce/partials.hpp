// Cuts a reduction into pieces, and joins their partial results in a fixed order.
#pragma once

#include <cmath>
#include <dashi/core/exec/scratch.hpp>
#include <dashi/core/exec/tuning.hpp>
#include <dashi/core/reduce/reducer.hpp>
#include <span>
#include <vector>

namespace dashi::detail {

/// The iterations of one CPU piece.
struct Run {
  Index first, last;

  template <class Space, class Body, class... Extra>
  [[gnu::always_inline]] void over(const Space& indices, const Body& body, Extra&... extra) const {
    indices.walk(first, last, body, extra...);
  }
};

/// The iterations of one GPU thread: first, first + step, ...
struct Comb {
  Index first, step;

  template <class Space, class Body, class... Extra>
  KOKKOS_FORCEINLINE_FUNCTION void over(const Space& indices, const Body& body, Extra&... extra) const {
    const Index count = indices.size();
    for (Index n = first; n < count; n += step) indices.visit(n, body, extra...);
  }
};

/// Pieces for a reducer that rounds. Their number must follow from the size alone, and grow with it.
inline Index fixed_piece_count(Index iterations) {
  constexpr Index most_pieces = 1024;
  return std::clamp<Index>(static_cast<Index>(std::sqrt(static_cast<double>(iterations))) / 4, 1, most_pieces);
}

/// The accumulators stay in registers only if the whole body is inlined beside them.
template <class Piece, class R>
[[gnu::flatten, gnu::noinline]] void run_piece(const Piece& piece, Run run, R* partials) {
  piece(run, partials);
}

/// piece(Run, R*) overwrites result.size() reducers with the outcome of its iterations.
template <class R, class Piece>
void reduce_on_host(std::string_view label, const Exec& exec, Index iterations, Index tasks, const Tuning& tuning,
                    const Piece& piece, std::span<R> result) {
  const auto width = static_cast<Index>(result.size());
  const bool follows_tasks = ExactReducer<R> && (tuning.schedule == Schedule::static_shares || tasks == 1);
  const Index wanted = follows_tasks ? tasks : (ExactReducer<R> ? 32 * tasks : fixed_piece_count(iterations));
  // Partial results must not outnumber the iterations.
  const Index pieces = std::clamp<Index>(iterations / width, 1, wanted);
  // The first piece works in `result`. A gap keeps the others off each other's cache lines.
  const Index pitch = width == 1 ? 1 : width + ceil_div(cache_line_bytes, sizeof(R));
  std::vector<R> partials((pieces - 1) * pitch);
  share_out(label, exec, pieces, tasks, tuning.schedule, [&](Index first, Index last) {
    for (Index n = first; n < last; ++n) {
      run_piece(piece, {share_start(iterations, pieces, n), share_start(iterations, pieces, n + 1)},
                n == 0 ? result.data() : &partials[(n - 1) * pitch]);
    }
  });
  for (Index n = 1; n < pieces; ++n) {
    for (Index item = 0; item < width; ++item) result[item].join(partials[(n - 1) * pitch + item]);
  }
}

template <class R, class Piece>
struct RunComb {
  Piece piece;
  R* partials;
  Index workers, width;

  KOKKOS_FUNCTION void operator()(Index worker) const { piece(Comb{worker, workers}, partials + worker * width); }
};

/// Joins `count` reducers into the first `kept`.
template <class R>
struct Fold {
  R* partials;
  Index count, kept;

  KOKKOS_FUNCTION void operator()(Index target) const {
    // In a local copy, whose stores cannot alias the loads and make each wait for the last.
    R sum = partials[target];
    for (Index n = target + kept; n < count; n += kept) sum.join(partials[n]);
    partials[target] = sum;
  }
};

/// Joins `count` sets of partial results on the device, and brings the outcome to the host.
template <class R>
void fold_into(const Exec& exec, const Tuning& tuning, R* partials, Index count, std::span<R> result) {
  // One thread joins its share one after another, so large reducers take smaller shares and more rounds.
  constexpr Index fan_in = sizeof(R) <= 64 ? 32 : 4;
  const auto width = static_cast<Index>(result.size());
  while (count > 1) {
    const Index kept = ceil_div(count, fan_in);
    interleave("dashi::reduce::fold", exec, kept * width, tuning, Fold<R>{partials, count * width, kept * width});
    count = kept;
  }
  Kokkos::deep_copy(
      exec, Kokkos::View<std::byte*, Kokkos::HostSpace>(std::as_writable_bytes(result).data(), result.size_bytes()),
      Kokkos::View<std::byte*, Memory>(reinterpret_cast<std::byte*>(partials), result.size_bytes()));
  exec.fence("dashi::reduce::result");
}

/// reduce_on_host for a GPU, where the piece takes a Comb. Partial results live in global memory, so R may have any
/// size.
template <class R, class Piece>
void reduce_interleaved(std::string_view label, const Exec& exec, Index iterations, const Tuning& tuning,
                        const Piece& piece, std::span<R> result) {
  constexpr Index most_workers = Index{1} << 18U;
  constexpr Index most_bytes = Index{1} << 27U;
  const auto bytes = static_cast<Index>(result.size_bytes());
  // Storing and folding a partial result should cost less than the iterations behind it.
  const Index worthwhile = iterations / ceil_div(bytes, 32);
  const Index workers = std::clamp<Index>(std::min(worthwhile, most_bytes / bytes), 1, most_workers);
  const Scratch partials(workers * bytes);
  interleave(label, exec, workers, tuning, RunComb<R, Piece>{piece, partials.data<R>(), workers, std::ssize(result)});
  fold_into(exec, tuning, partials.data<R>(), workers, result);
}

template <class R, class Piece>
void reduce_pieces(std::string_view label, const Exec& exec, const Tuning& tuning, const Piece& piece,
                   std::span<R> result) {
  const Index iterations = piece.indices.size();
  if (iterations == 0 || result.empty()) return;
  if constexpr (on_gpu) {
    reduce_interleaved(label, exec, iterations, tuning, piece, result);
  } else {
    const Index tasks = task_count(exec, iterations, tuning, piece.indices.min_elems);
    reduce_on_host(label, exec, iterations, tasks, tuning, piece, result);
  }
}

/// A kernel's copy of its body. A CPU needs none, and copying a View costs as much as a short loop.
template <class Body>
using Captured = std::conditional_t<on_gpu, Body, const Body&>;

}  // namespace dashi::detail
