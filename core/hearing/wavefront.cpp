#include <algorithm>
#include <array>
#include <deque>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/base/shortlist.hpp"
#include "core/hearing/audiences.hpp"
#include "core/hearing/strategies.hpp"
#include "core/hearing/wave/hearers.hpp"
#include "core/hearing/wave/wave.hpp"
#include "core/model/chunked_job.hpp"
#include "core/model/target_hints.hpp"
#include "core/rays/ray_batch.hpp"

namespace sensebench {
namespace {

/// What sounds meet, baked once and shared by all threads.
struct Acoustics {
  Acoustics(const World& world, const Workers& workers)
      : paving(world.navmesh()),
        bends(paving, workers),
        tree(world.level(), blockers_of(world.level(), &Group::blocks_sound)),
        rays(world.sound_rays()) {}

  wave::Paving paving;
  wave::BakedBends bends;
  OccluderTree tree;
  const RayScene& rays;
};

/// Grades the listeners of a few sounds at a time, on one thread.
class alignas(128) HearingDesk {
 public:
  HearingDesk(const Rule& rule, const Acoustics& acoustics)
      : rule_(rule), acoustics_(acoustics), waves_(acoustics.paving, acoustics.bends), batch_(acoustics.tree.depth) {
    hearers_.make_room(kUsualPairs);
    hearers_.ears.reserve(rule.kinds.size());
    rays_.make_room(kUsualPairs);
    batch_.make_room_for(rays_);
  }

  void hear(const Frame& frame, const Audiences& audiences, TargetHints& hints, const Chunk& chunk) {
    list_hearers(frame, audiences, hints, chunk);
    chunk.work.nodes += grade_by_walks(frame.open_doors);
    chunk.work.rays += grade_by_rays(frame, hints);
    report(chunk.out);
  }

  std::size_t memory_bytes() const {
    return sizeof(*this) + waves_.memory_bytes() + batch_.memory_bytes() - sizeof(batch_) + hearers_.memory_bytes() +
           doubtful_.memory_bytes() + rays_.memory_bytes() + percepts_.memory_bytes();
  }

 private:
  static constexpr std::size_t kUsualPairs = 4096;

  struct Speaker {
    const Agent* agent = nullptr;
    std::span<const std::uint32_t> audience;
  };

  void list_hearers(const Frame& frame, const Audiences& audiences, TargetHints& hints, const Chunk& chunk) {
    for (std::size_t index = chunk.first; index < chunk.last; ++index) audiences.prefetch_agents(frame, index);
    hearers_.size = 0;
    sources_.clear();
    for (std::size_t index = chunk.first; index < chunk.last; ++index) {
      const Sound& sound = frame.sounds[index];
      const Agent& speaker = frame.targets[sound.source];
      const auto first = static_cast<std::uint32_t>(hearers_.size);
      chunk.work.pairs_tested += hearers_.add(rule_, frame, sound, audiences.of(index));
      speakers_[sources_.size()] = {&speaker, audiences.of(index)};
      sources_.add({speaker.anchor, sound.range_m, first, static_cast<std::uint32_t>(hearers_.size)});
      prefetch_hints(hints.rows()[hints.row_of(speaker.id)]);
    }
  }

  /// Returns the steps that the waves took.
  std::uint64_t grade_by_walks(OpenDoors doors) {
    const std::span<float> walks_m = std::span(hearers_.walks_m).first(hearers_.size);
    const std::uint64_t steps =
        waves_.spread(sources_.all(), std::span(hearers_.goals).first(hearers_.size), doors, walks_m);
    for (std::size_t pair = 0; pair < walks_m.size(); ++pair) {
      hearers_.grades[pair] = std::uint32_t{walks_m[pair] <= hearers_.heard_walk_m[pair]} +
                              std::uint32_t{walks_m[pair] <= hearers_.alert_walk_m[pair]};
    }
    return steps;
  }

  /// No way is shorter than the straight line, so where the walk gives the straight line's grade no ray could change
  /// it. Returns the rays that no hint settled.
  std::size_t grade_by_rays(const Frame& frame, TargetHints& hints) {
    rays_.size = 0;
    rays_.make_room(hearers_.size);
    doubtful_.expect(hearers_.size);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const wave::Source source = sources_[index];
      for (std::uint32_t pair = source.first_goal; pair < source.last_goal; ++pair) {
        doubtful_.offer(pair, hearers_.grades[pair] < hearers_.grades_by_ray[pair]);
      }
      const auto [speaker, audience] = speakers_[index];
      for (const std::uint32_t pair : doubtful_.take()) {
        rays_.add({frame.observers[audience[pair - source.first_goal]].eye, speaker->eye}, hints.row_of(speaker->id),
                  pair);
      }
    }
    const RayBatch::Outcome cast =
        batch_.cast(rays_, {acoustics_.tree, acoustics_.rays, frame.open_doors, hints.rows()});
    for (const std::uint32_t ray : cast.clear)
      hearers_.grades[rays_.tags[ray]] = hearers_.grades_by_ray[rays_.tags[ray]];
    return cast.traced;
  }

  void report(std::vector<Percept>& out) {
    percepts_.expect(hearers_.size);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const wave::Source source = sources_[index];
      const AgentId speaker = speakers_[index].agent->id;
      for (std::uint32_t pair = source.first_goal; pair < source.last_goal; ++pair) {
        const std::uint32_t grade = hearers_.grades[pair];
        percepts_.offer({hearers_.ids[pair], speaker, static_cast<Grade>(grade)}, grade > 0);
      }
    }
    const std::span<const Percept> heard = percepts_.take();
    out.insert(out.end(), heard.begin(), heard.end());
  }

  const Rule& rule_;
  const Acoustics& acoustics_;
  wave::Waves waves_;
  RayBatch batch_;
  RayList rays_;

  Shortlist<wave::Source> sources_{wave::kMostSources};
  std::array<Speaker, wave::kMostSources> speakers_;  ///< By source.
  wave::Hearers hearers_;
  Shortlist<std::uint32_t> doubtful_{kUsualPairs};
  Shortlist<Percept> percepts_{kUsualPairs};
};

/// One wave a sound finds the walks to all its listeners, and rays go only to those whose grade they could raise.
class Wavefront final : public Strategy {
 public:
  Wavefront(const World& world, const Workers& workers)
      : acoustics_(world, workers), audiences_(workers), job_(workers) {
    while (desks_.size() < workers.threads()) desks_.emplace_back(world.rule(), acoustics_);
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    audiences_.gather(frame, due);
    // A target makes one sound at most, so no two threads share a row.
    hints_.make_room(frame.targets.size(), frame.id_limit);
    for (const Sound& sound : frame.sounds) hints_.admit(frame.targets[sound.source].id);
    cut_into_chunks(frame);
    return job_.run(cuts_.size() - 1, 1, out, [&](const Chunk& cut) {
      const Chunk sounds{cuts_[cut.first], cuts_[cut.last], cut.thread, cut.out, cut.work};
      desks_[cut.thread].hear(frame, audiences_, hints_, sounds);
    });
  }

  std::size_t memory_bytes() const override {
    std::size_t bytes = audiences_.memory_bytes() + job_.memory_bytes() + acoustics_.paving.memory_bytes() +
                        acoustics_.bends.memory_bytes() + acoustics_.tree.memory_bytes() + hints_.memory_bytes() +
                        heap_bytes(cuts_);
    for (const HearingDesk& desk : desks_) bytes += desk.memory_bytes();
    return bytes;
  }

 private:
  /// Waves that advance together share their waits for memory, so a chunk takes as many sounds as it can while their
  /// audiences fit the cache. The last chunks taper, so that threads end evenly.
  void cut_into_chunks(const Frame& frame) {
    constexpr std::size_t kEnoughPairs = 1024;
    const std::size_t sounds = frame.sounds.size();
    const std::size_t most =
        std::clamp<std::size_t>(kEnoughPairs * sounds / (audiences_.pairs() + 1), 1, wave::kMostSources);
    keep_room(cuts_, frame.targets.size() + 1);
    cuts_.assign(1, 0);
    for (std::size_t left = sounds; left > 0;) {
      left -= std::min({left, most, std::max<std::size_t>(left / 2, 2)});
      cuts_.push_back(sounds - left);
    }
  }

  Acoustics acoustics_;
  Audiences audiences_;
  ChunkedJob job_;
  TargetHints hints_;
  std::vector<std::size_t> cuts_;  ///< Each chunk's first sound, and then their end.
  std::deque<HearingDesk> desks_;  ///< By thread.
};

}  // namespace

std::unique_ptr<Strategy> make_wavefront(const World& world, const Workers& workers) {
  return std::make_unique<Wavefront>(world, workers);
}

}  // namespace sensebench
