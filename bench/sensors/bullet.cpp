// The one file that knows Bullet.

#include "bench/sensors/peers.hpp"
#include "core/base/error.hpp"

#ifdef SENSEBENCH_HAS_BULLET

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <btBulletCollisionCommon.h>

#include "core/sight/second_look.hpp"
#include "core/sight/sight_state.hpp"

namespace sensebench {
namespace {

btVector3 to_bullet(Vec3 point) { return {point.x, point.y, point.z}; }

/// A level's occluders as a game would hand them over: one static mesh, and one more for each door.
class BulletLevel {
 public:
  BulletLevel(const Level& level, const GroupMask& groups) {
    for (const Triangle& triangle : level.triangles) {
      if (!groups[triangle.group]) continue;
      const std::array<Vec3, 3> corners = level.corners(triangle);
      parts_[level.groups[triangle.group].door].mesh.addTriangle(to_bullet(corners[0]), to_bullet(corners[1]),
                                                                 to_bullet(corners[2]));
    }
    for (auto& [door, part] : parts_) {
      // Quantized boxes are the quicker, and can number this many triangles.
      part.shape = std::make_unique<btBvhTriangleMeshShape>(&part.mesh, part.mesh.getNumTriangles() < (1 << 21));
      part.object.setCollisionShape(part.shape.get());
      part.object.setUserIndex(static_cast<int>(door));
      world_.addCollisionObject(&part.object);
    }
  }

  bool blocked(Vec3 from, Vec3 to, OpenDoors doors) const {
    if (from == to) return false;
    AnyHit hit(doors);
    world_.rayTest(to_bullet(from), to_bullet(to), hit);
    return hit.hasHit();
  }

  std::size_t memory_bytes() const {
    std::size_t bytes = 0;
    for (const auto& [door, part] : parts_) {
      bytes += part.shape->getOptimizedBvh()->calculateSerializeBufferSize() +
               3 * static_cast<std::size_t>(part.mesh.getNumTriangles()) * (sizeof(btVector3) + sizeof(int));
    }
    return bytes;
  }

 private:
  struct AnyHit final : btCollisionWorld::RayResultCallback {
    OpenDoors doors;

    explicit AnyHit(OpenDoors open) : doors(open) {}
    bool needsCollision(btBroadphaseProxy* proxy) const override {
      return !is_open(doors,
                      static_cast<DoorId>(static_cast<btCollisionObject*>(proxy->m_clientObject)->getUserIndex()));
    }
    /// A fraction of 0 tells Bullet that no nearer hit is wanted.
    btScalar addSingleResult(btCollisionWorld::LocalRayResult& result, bool /*normal_in_world*/) override {
      m_collisionObject = result.m_collisionObject;
      return m_closestHitFraction = 0;
    }
  };
  struct Part {
    btTriangleMesh mesh;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
    btCollisionObject object;
  };

  std::map<DoorId, Part> parts_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

/// The targets in Bullet's dynamic tree, which moves a leaf only when it leaves its margin.
class BulletTargets {
 public:
  void update(std::span<const SightTarget> targets) {
    for (; leaves_.size() > targets.size(); leaves_.pop_back()) tree_.remove(leaves_.back());
    for (std::size_t index = 0; index < targets.size(); ++index) {
      btDbvtVolume place = btDbvtVolume::FromCR(to_bullet(targets[index].centre), 0);
      if (index == leaves_.size()) leaves_.push_back(tree_.insert(place, nullptr));
      leaves_[index]->dataAsInt = static_cast<int>(index);
      tree_.update(leaves_[index], place, kBodyRadius);
    }
    tree_.optimizeIncremental(1);
  }

  template <typename Visit>
  void overlap(Vec3 centre, float radius_m, const Visit& visit) {
    struct Collector final : btDbvt::ICollide {
      const Visit& on_target;
      explicit Collector(const Visit& action) : on_target(action) {}
      using ICollide::Process;
      void Process(const btDbvtNode* leaf) override { on_target(static_cast<std::size_t>(leaf->dataAsInt)); }
    } collector(visit);
    tree_.collideTVNoStackAlloc(tree_.m_root, btDbvtVolume::FromCR(to_bullet(centre), radius_m), stack_, collector);
  }

 private:
  btDbvt tree_;
  btNodeStack stack_;
  std::vector<btDbvtNode*> leaves_;  ///< By target.
};

/// It runs on one thread, as Bullet's queries share a stack unless it was built for threads.
class BulletSight final : public FirstLook {
 public:
  explicit BulletSight(const World& world) : states_(world), targets_(states_.size()) {
    for (const Kind& kind : world.rule().kinds) {
      const GroupMask groups = kind.sight.walls.opaque();
      level_by_kind_.push_back(&levels_.try_emplace(groups, world.level(), groups).first->second);
    }
  }

  void begin_tick(const Frame& frame) override {
    states_.update(frame);
    for (const KindId kind : states_.kinds_present()) targets_[kind].update(states_[kind].targets());
  }

  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    Work work;
    for (const std::uint32_t index : due) {
      const Agent& observer = frame.observers[index];
      const SightState& state = states_[observer.kind];
      const auto blocked = [&](Vec3 point) {
        return level_by_kind_[observer.kind]->blocked(observer.eye, point, frame.open_doors);
      };
      const auto look_at = [&](std::size_t target) {
        ++work.pairs_tested;
        const Grade grade = state.look_with(observer, target, frame.open_doors, blocked, work);
        if (grade != Grade::kNone) out.push_back({observer.id, state.targets()[target].id, grade});
      };
      targets_[observer.kind].overlap(observer.eye, state.view().radius_m(observer) + state.spread_m(), look_at);
    }
    return work;
  }

  const SightStates& states() const override { return states_; }

  std::size_t memory_bytes() const override {
    std::size_t bytes = states_.memory_bytes();
    for (const auto& [groups, level] : levels_) bytes += level.memory_bytes();
    return bytes;
  }

 private:
  SightStates states_;
  std::map<GroupMask, BulletLevel> levels_;
  std::vector<const BulletLevel*> level_by_kind_;
  std::deque<BulletTargets> targets_;  ///< By kind.
};

}  // namespace

bool has_bullet() { return true; }

std::unique_ptr<Strategy> make_bullet(const World& world, const Workers& /*workers*/) {
  return with_second_look(std::make_unique<BulletSight>(world), world);
}

}  // namespace sensebench

#else

namespace sensebench {

bool has_bullet() { return false; }

std::unique_ptr<Strategy> make_bullet(const World& /*world*/, const Workers& /*workers*/) {
  throw Error("this build has no Bullet; install it (libbullet-dev) and configure again");
}

}  // namespace sensebench

#endif
