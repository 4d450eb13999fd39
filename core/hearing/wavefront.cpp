#include <algorithm>
#include <array>
#include <deque>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/memory.hpp"
#include "core/hearing/broad_phase.hpp"
#include "core/hearing/strategies.hpp"
#include "core/hearing/wave/pair_columns.hpp"
#include "core/hearing/wave/wave.hpp"
#include "core/model/chunked_job.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"

namespace sensebench {
namespace {

/// The level's precomputed data, shared by all threads.
struct Acoustics {
  Acoustics(const World& world, const Workers& workers)
      : tri_mesh(world.navmesh()),
        bends(tri_mesh, workers),
        bvh(world.level(), groups_that(world.level(), &Group::blocks_sound)),
        rays(world.sound_rays()) {
    for (KindId kind = 0; kind < world.rule().kinds.size(); ++kind)
      muffles = muffles || world.sound_walls(kind).best_share() > 0;
  }

  wave::TriMesh tri_mesh;
  wave::BakedBends bends;
  OccluderBvh bvh;
  const RayScene& rays;
  bool muffles = false;  ///< Some wall lets some sound through.
};

/// One thread's pipeline and scratch buffers. It grades the listeners of a few sounds at a time.
class alignas(128) WavefrontWorker {
 public:
  WavefrontWorker(const World& world, const Acoustics& acoustics)
      : world_(world), acoustics_(acoustics), waves_(acoustics.tri_mesh, acoustics.bends), batch_(acoustics.bvh.depth) {
    pairs_.make_room(kUsualPairs);
    pairs_.limits.reserve(world.rule().kinds.size());
    rays_.make_room(kUsualPairs);
    batch_.make_room_for(rays_);
  }

  void hear(const Frame& frame, const SoundBroadPhase& broad_phase, TargetHints& hints, const Chunk& chunk) {
    list_pairs(frame, broad_phase, hints, chunk);
    chunk.work.nodes += grade_by_walks(frame.open_doors);
    chunk.work.rays += grade_by_rays(frame, hints);
    if (acoustics_.muffles) chunk.work.rays += grade_through_walls(frame);
    report(chunk.out);
  }

  std::size_t memory_bytes() const {
    return sizeof(*this) + waves_.memory_bytes() + batch_.memory_bytes() - sizeof(batch_) + pairs_.memory_bytes() +
           rays_.memory_bytes() + heap_bytes(need_ray_, percepts_);
  }

 private:
  static constexpr std::size_t kUsualPairs = 4096;

  struct Speaker {
    const Agent* agent = nullptr;
    const Sound* sound = nullptr;
    std::span<const std::uint32_t> listeners;
  };

  void list_pairs(const Frame& frame, const SoundBroadPhase& broad_phase, TargetHints& hints, const Chunk& chunk) {
    for (std::size_t index = chunk.first; index < chunk.last; ++index) broad_phase.prefetch_agents(frame, index);
    pairs_.size = 0;
    sources_.clear();
    for (std::size_t index = chunk.first; index < chunk.last; ++index) {
      const Sound& sound = frame.sounds[index];
      const Agent& speaker = frame.source_of(sound);
      const auto first = static_cast<std::uint32_t>(pairs_.size);
      chunk.work.pairs_tested += pairs_.add(world_.rule(), frame, sound, broad_phase.of(index));
      speakers_[sources_.size()] = {&speaker, &sound, broad_phase.of(index)};
      sources_.add({speaker.anchor, broad_phase.reach_m(sound), first, static_cast<std::uint32_t>(pairs_.size)});
      prefetch_hints(hints.rows()[hints.row_of(speaker.id)]);
    }
  }

  /// Returns the number of search steps.
  std::uint64_t grade_by_walks(OpenDoors doors) {
    const std::span<float> walks_m = std::span(pairs_.walks_m).first(pairs_.size);
    const std::uint64_t steps =
        waves_.spread(sources_.all(), std::span(pairs_.goals).first(pairs_.size), doors, walks_m);
    for (std::size_t pair = 0; pair < walks_m.size(); ++pair) {
      pairs_.grades[pair] = std::uint32_t{walks_m[pair] <= pairs_.heard_walk_m[pair]} +
                            std::uint32_t{walks_m[pair] <= pairs_.alert_walk_m[pair]};
    }
    return steps;
  }

  /// Casts a line-of-sight ray only where the walk's grade is below the straight line's. No walk is shorter than the
  /// straight line, so elsewhere a ray could not change the grade. Returns the number of rays that missed the hint
  /// cache.
  std::size_t grade_by_rays(const Frame& frame, TargetHints& hints) {
    rays_.size = 0;
    rays_.make_room(pairs_.size);
    need_ray_.reserve_more(pairs_.size);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const wave::Source source = sources_[index];
      for (std::uint32_t pair = source.first_goal; pair < source.last_goal; ++pair) {
        need_ray_.push_if(pair, pairs_.grades[pair] < pairs_.grades_by_ray[pair]);
      }
      const auto [speaker, sound, listeners] = speakers_[index];
      for (const std::uint32_t pair : need_ray_.drain()) {
        rays_.add({frame.observers[listeners[pair - source.first_goal]].eye, speaker->eye}, hints.row_of(speaker->id),
                  pair);
      }
    }
    const RayBatch::Outcome cast =
        batch_.cast(rays_, {acoustics_.bvh, acoustics_.rays, frame.open_doors, hints.rows()});
    for (const std::uint32_t ray : cast.clear) pairs_.grades[rays_.tags[ray]] = pairs_.grades_by_ray[rays_.tags[ray]];
    return cast.traced;
  }

  /// The pairs that are still below the straight line's grade have a wall on that line. Those that the walls might
  /// leave a higher grade have them counted. Returns the number of pairs that might.
  std::size_t grade_through_walls(const Frame& frame) {
    std::size_t counted = 0;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const wave::Source source = sources_[index];
      for (std::uint32_t pair = source.first_goal; pair < source.last_goal; ++pair) {
        need_ray_.push_if(pair, pairs_.grades[pair] < pairs_.grades_by_ray[pair]);
      }
      const auto [speaker, sound, listeners] = speakers_[index];
      for (const std::uint32_t pair : need_ray_.drain()) {
        const Agent& listener = frame.observers[listeners[pair - source.first_goal]];
        const HearingLimits limits = limits_of(world_.kind_of(listener).hearing, kAllLayers, *sound);
        const float to_beat_m = pairs_.grades[pair] == 0 ? limits.range_m : limits.alert_m;
        const float travel_m = travel_through_walls(world_, *speaker, listener, frame.open_doors, to_beat_m);
        counted += travel_m < kUnheard ? 1U : 0U;
        pairs_.grades[pair] = std::max(pairs_.grades[pair], static_cast<std::uint32_t>(limits.grade(travel_m)));
      }
    }
    return counted;
  }

  void report(std::vector<Percept>& out) {
    percepts_.reserve_more(pairs_.size);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const wave::Source source = sources_[index];
      const AgentId speaker = speakers_[index].agent->id;
      for (std::uint32_t pair = source.first_goal; pair < source.last_goal; ++pair) {
        const std::uint32_t grade = pairs_.grades[pair];
        percepts_.push_if({pairs_.ids[pair], speaker, static_cast<Grade>(grade)}, grade > 0);
      }
    }
    const std::span<const Percept> heard = percepts_.drain();
    out.insert(out.end(), heard.begin(), heard.end());
  }

  const World& world_;
  const Acoustics& acoustics_;
  wave::Waves waves_;
  RayBatch batch_;
  RayList rays_;

  BranchlessList<wave::Source> sources_{wave::kMaxSources};
  std::array<Speaker, wave::kMaxSources> speakers_;  ///< By source.
  wave::PairColumns pairs_;
  BranchlessList<std::uint32_t> need_ray_{kUsualPairs};
  BranchlessList<Percept> percepts_{kUsualPairs};
};

/// Exact hearing, in the opposite order to the baselines, which cast a ray for every pair and then find paths:
///
/// 1. The broad phase lists the listeners in range of each sound (SoundBroadPhase).
/// 2. One search per sound finds the shortest walks to all its listeners (wave/wave.hpp).
/// 3. Rays go only to the listeners whose grade a direct line would raise (RayBatch).
/// 4. If walls muffle, they are counted only on the blocked rays where the count could raise the grade (WallCounter).
class Wavefront final : public Strategy {
 public:
  Wavefront(const World& world, const Workers& workers)
      : acoustics_(world, workers), broad_phase_(world.rule(), workers), job_(workers) {
    while (threads_.size() < workers.threads()) threads_.emplace_back(world, acoustics_);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    broad_phase_.gather(frame, due);
    // A source makes one sound at most, so no two threads share a row.
    hints_.make_room(frame.targets.size() + frame.emitters.size(), frame.id_limit);
    for (const Sound& sound : frame.sounds) hints_.admit(frame.source_of(sound).id);
    cut_into_chunks(frame);
    return job_.run(cuts_.size() - 1, 1, out, [&](const Chunk& cut) {
      const Chunk sounds{cuts_[cut.first], cuts_[cut.last], cut.thread, cut.out, cut.work};
      threads_[cut.thread].hear(frame, broad_phase_, hints_, sounds);
    });
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = broad_phase_.memory_bytes() + job_.memory_bytes() + acoustics_.tri_mesh.memory_bytes() +
                        acoustics_.bends.memory_bytes() + acoustics_.bvh.memory_bytes() + hints_.memory_bytes() +
                        heap_bytes(cuts_);
    for (const WavefrontWorker& worker : threads_) bytes += worker.memory_bytes();
    return bytes;
  }

 private:
  /// Waves that advance together overlap their cache misses, so a chunk takes as many sounds as it can while their
  /// pairs fit in cache. In a busy tick the last chunks get smaller, so that the threads finish together.
  void cut_into_chunks(const Frame& frame) {
    constexpr std::size_t kEnoughPairs = 1024;
    const std::size_t sounds = frame.sounds.size();
    const std::size_t most =
        std::clamp<std::size_t>(kEnoughPairs * sounds / (broad_phase_.pairs() + 1), 1, wave::kMaxSources);
    const std::size_t least = broad_phase_.pairs() < kEnoughPairs ? most : 2;
    keep_room(cuts_, frame.targets.size() + frame.emitters.size() + 1);
    cuts_.assign(1, 0);
    for (std::size_t left = sounds; left > 0;) {
      left -= std::min({left, most, std::max(left / 2, least)});
      cuts_.push_back(sounds - left);
    }
  }

  Acoustics acoustics_;
  SoundBroadPhase broad_phase_;
  ChunkedJob job_;
  TargetHints hints_;
  std::vector<std::size_t> cuts_;        ///< Each chunk's first sound, and then their end.
  std::deque<WavefrontWorker> threads_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_wavefront(const World& world, const Workers& workers) {
  return std::make_unique<Wavefront>(world, workers);
}

}  // namespace sensebench
