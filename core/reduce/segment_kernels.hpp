// The two kernels behind reduce_segments: one walks along segments, the other across them.
#pragma once

#include <dashi/core/reduce/kokkos_reducer.hpp>
#include <dashi/core/reduce/segments.hpp>
#include <dashi/core/reduce/values.hpp>

namespace dashi::detail {

template <class T>
Kokkos::View<T*, Memory> make_partials(const Exec& exec, Index count) {
  return Kokkos::View<T*, Memory>(Kokkos::view_alloc(exec, "dashi::segments::partials", Kokkos::WithoutInitializing),
                                  count);
}

/// `tuning` for a loop over `pieces` that share `work` elements; the user's min_elems counts elements.
inline Tuning tuning_of_pieces(Tuning tuning, Index work, Index pieces) {
  tuning.min_elems = ceil_div(tuning.min_elems > 0 ? tuning.min_elems : min_cells, std::max<Index>(1, work / pieces));
  return tuning;
}

/// A CPU thread, which reduces a run of values on SIMD packs.
struct PackWorker {
  template <class R, class Values>
  [[gnu::always_inline]] R reduce(const Values& values, Index first, Index last) const {
    return reduce_run<R>(values, first, last);
  }
  static constexpr bool writes = true;
};

/// Neighbouring GPU threads, which read neighbouring values and all receive the result.
struct VectorWorker {
  const Teams::member_type& team;
  int lanes;
  bool writes = false;

  KOKKOS_FUNCTION VectorWorker(const Teams::member_type& member, int lane_count) : team(member), lanes(lane_count) {
    Kokkos::single(Kokkos::PerThread(team), [&] { writes = true; });
  }

  template <class R, class Values>
  KOKKOS_FUNCTION R reduce(const Values& values, Index first, Index last) const {
    R result{};
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, lanes),
        [&](int lane, R& partial) { partial.join(reduce_comb<R>(values, first + lane, last, lanes)); },
        KokkosReducer<R>(result));
    return result;
  }
};

/// What a piece knows of the two segments that it may share with its neighbours.
template <class R>
struct Ends {
  /// Its part of the first segment that ends in it, if any does, and of the one that is open at its end.
  R head, tail;
  Index head_segment, head_end, tail_segment;
};

/// `Job` is a SegmentJob.
template <class R, class Job>
struct AlongSegments {
  Job job;
  Kokkos::View<Ends<R>*, Memory> ends;
  /// GPU threads that share a piece.
  int lanes = 1;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void reduce_piece(const Worker& worker, Index piece) const {
    const auto pieces = static_cast<Index>(ends.size());
    const Cut from = job.segments.cut(piece, pieces);
    const Cut to = job.segments.cut(piece + 1, pieces);
    Ends<R> own{{}, {}, from.segment, from.element, to.segment};
    if (from.segment < to.segment) {
      own.head_end = job.segments.end_of(from.segment, from.element);
      own.head = job.reduce(worker, from.segment, from.element, own.head_end);
    }
    Index first = own.head_end;
    Index segment = from.segment + 1;
    if constexpr (std::is_same_v<Worker, PackWorker>) {
      segment = job.deliver_groups(segment, to.segment);
      if (segment > from.segment + 1) first = job.segments.end_of(segment - 1, first);
    }
    for (; segment < to.segment; ++segment) {
      const Index last = job.segments.end_of(segment, first);
      const R whole = job.reduce(worker, segment, first, last);
      if (worker.writes) job.deliver(segment, last, whole);
      first = last;
    }
    own.tail = job.reduce(worker, to.segment, first, to.element);
    if (worker.writes) ends(piece) = own;
  }

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const Index threads = Index{team.league_size()} * team.team_size();
    const Index thread = Index{team.league_rank()} * team.team_size() + team.team_rank();
    for (Index piece = thread; piece < static_cast<Index>(ends.size()); piece += threads)
      reduce_piece(VectorWorker(team, lanes), piece);
  }

  /// Completes a piece's head with the tails before it.
  KOKKOS_FUNCTION void operator()(Index piece) const {
    const Ends<R>& own = ends(piece);
    if (own.head_segment == own.tail_segment) return;
    R whole = own.head;
    for (Index n = piece - 1; n >= 0 && ends(n).tail_segment == own.head_segment; --n) whole.join(ends(n).tail);
    job.deliver(own.head_segment, own.head_end, whole);
  }
};

/// A group of GPU threads takes each piece: enough to load a segment at once, up to a warp.
template <class Kernel>
void reduce_pieces_on_vectors(std::string_view label, const Exec& exec, Kernel kernel, const Tuning& tuning) {
  const auto& segments = kernel.job.segments;
  const Index mean_length = (segments.last() - segments.first()) / segments.count;
  int& lanes = kernel.lanes;
  while (2 * lanes <= std::min<Index>(mean_length / loads_in_flight, on_gpu ? Teams::vector_length_max() : 1))
    lanes *= 2;
  const auto [blocks, block] = launch_shape(exec, static_cast<Index>(kernel.ends.size()), lanes, tuning, kernel);
  Kokkos::parallel_for(std::string(label), Teams(exec, blocks, block, lanes), kernel);
}

template <class Kernel>
[[gnu::flatten]] void reduce_pieces_on_packs(const Kernel& kernel, Index first, Index last) {
  for (Index piece = first; piece < last; ++piece) kernel.reduce_piece(PackWorker{}, piece);
}

template <class R, bool OnVectors = on_gpu, class Job>
void reduce_along_segments(std::string_view label, const Exec& exec, const Job& job, const Tuning& tuning) {
  const Index pieces = job.segments.piece_count();
  const AlongSegments<R, Job> kernel{job, make_partials<Ends<R>>(exec, pieces)};
  if constexpr (OnVectors) {
    reduce_pieces_on_vectors(label, exec, kernel, tuning);
  } else {
    const Index work = job.segments.last() - job.segments.first() + job.segments.count;
    share_out(label, exec, pieces, task_count(exec, work, tuning, min_cells), tuning.schedule,
              [&](Index first, Index last) { reduce_pieces_on_packs(kernel, first, last); });
  }
  for_each("dashi::segments::join", exec, pieces, kernel, {.max_tasks = tuning.max_tasks});
}

/// For segments that are interleaved in memory. A task adds one band of positions to a block of neighbouring segments.
template <class R, class Job>
struct AcrossSegments {
  /// A CPU keeps the block's reducers in cache. On a GPU, neighbouring threads take neighbouring segments.
  static constexpr Index block = on_gpu ? 1 : std::clamp<Index>(65536 / sizeof(R), 1, 2048);
  Job job;
  Index bands;
  Kokkos::View<R*, Memory> partials;

  KOKKOS_FUNCTION void operator()(Index task) const {
    const auto& segments = job.segments;
    const Index blocks = ceil_div(segments.count, block);
    const Index band = task / blocks;
    const Index first = task % blocks * block;
    const Index count = Kokkos::min(Index{block}, segments.count - first);
    R own[block];
    const Index end = share_start(segments.length, bands, band + 1);
    Index position = share_start(segments.length, bands, band);
    const auto add_positions = [&](auto depth) DASHI_INLINE {
      for (; position + depth <= end; position += depth) {
        for (Index n = 0; n < count; ++n) {
          dashi::unroll<decltype(depth)::value>([&](int next) DASHI_INLINE {
            add_at(own[n], segments.value(job.values, first + n, position + next), position + next);
          });
        }
      }
    };
    // Several at a time, to load and store each reducer less often.
    add_positions(std::integral_constant<int, 8>());
    add_positions(std::integral_constant<int, 1>());
    if (bands == 1) {
      for (Index n = 0; n < count; ++n) job.deliver(first + n, 0, own[n]);
    } else {
      for (Index n = 0; n < count; ++n) partials(band * segments.count + first + n) = own[n];
    }
  }
};

template <class R, class Job>
struct JoinBands {
  AcrossSegments<R, Job> across;

  KOKKOS_FUNCTION void operator()(Index segment) const {
    R whole{};
    for (Index band = 0; band < across.bands; ++band)
      whole.join(across.partials(band * across.job.segments.count + segment));
    across.job.deliver(segment, 0, whole);
  }
};

template <class R, class Job>
void reduce_across_segments(std::string_view label, const Exec& exec, const Job& job, const Tuning& tuning) {
  constexpr Index enough_tasks = on_gpu ? 131072 : 256;
  constexpr Index least_band = 64;
  const auto& segments = job.segments;
  const Index blocks = ceil_div(segments.count, AcrossSegments<R, Job>::block);
  const Index bands = std::max<Index>(1, std::min({enough_tasks / blocks, segments.length / least_band, Index{4096}}));
  const AcrossSegments<R, Job> kernel{job, bands, make_partials<R>(exec, bands == 1 ? 0 : bands * segments.count)};
  for_each(label, exec, blocks * bands, kernel, tuning_of_pieces(tuning, segments.last(), blocks * bands));
  if (bands > 1) {
    for_each("dashi::segments::join", exec, segments.count, JoinBands<R, Job>{kernel},
             tuning_of_pieces(tuning, bands * segments.count, segments.count));
  }
}

}  // namespace dashi::detail
