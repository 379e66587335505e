// An attached entity gets its node's place as its Transform, which is all that others need to know.
#include <algorithm>
#include <transform/pose.hpp>

#include "models.hpp"
#include "steps.hpp"

namespace {

/// In the model's space. A Transform cannot be skewed, so the rotation and the scale add up as they
/// do in a hierarchy of entities. The position is exact.
transform::Pose place_of_node(int node, const Rig& rig, const gltf::Pose& pose) {
  transform::Pose place;
  for (int at = node; at != gltf::kNone; at = rig.model.nodes[at].parent) {
    const gltf::LocalTransform& local = pose.locals[at];
    place = transform::Pose{local.translation, local.rotation, local.scale} * place;
  }
  place.position = pose.globals[node][3];
  return place;
}

struct Attachment {
  holm::Entity parent;
  std::string_view node;
  transform::Pose offset;
  Transform* own = nullptr;
};

void attach_all(
    holm::Query<Transform, const Attach, holm::Optional<const AttachOffset>, const holm::Parent>
        attached,
    holm::Query<const Posture> postures, Meshes meshes, Prefabs prefabs, holm::Commands& commands) {
  std::vector<Attachment> all;
  attached.each([&](holm::Entity entity, Transform& own, const Attach& attach,
                    const AttachOffset* given, const holm::Parent& parent) {
    const AttachOffset offset =
        given != nullptr ? *given : AttachOffset{own.position, own.rotation, own.scale};
    if (given == nullptr) commands.add(entity, offset);
    all.push_back({parent.entity, attach.node, transform::Pose::of(offset), &own});
  });
  // Each parent's pose is then worked out once.
  std::ranges::sort(all, {}, &Attachment::parent);

  gltf::Pose pose;
  holm::Entity posed;
  for (const auto& [parent, name, offset, own] : all) {
    const Rig* rig = rig_of(parent, meshes, prefabs);
    if (model_of(parent, meshes, prefabs).empty()) {
      report_once("cannot attach to " + holm::text::quote(name) +
                  ": the parent has no model; make it a child of the entity that has");
    }
    const int node = rig == nullptr ? gltf::kNone : rig->nodes.require(name);
    if (node == gltf::kNone) continue;
    if (std::exchange(posed, parent) != parent) rig->evaluate(postures.get(parent), pose);
    *own = (place_of_node(node, *rig, pose) * offset).as<Transform>();
  }
}

}  // namespace

void declare_attachments(Schedule& schedule) {
  schedule.each_tick("attach", attach_all);
  schedule.for_new_entities("attach-new", attach_all);
}
