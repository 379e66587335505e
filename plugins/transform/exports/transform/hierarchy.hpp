// Places in the world, from the Transforms as they are now. Global is as of the end of the last
// tick.
#pragma once

#include <holm/holm.hpp>
#include <transform/pose.hpp>
#include <vector>

namespace transform {

/// That of an entity's parent. The query gives a Transform and an optional holm::Parent.
template <class Query>
Pose pose_of_parent(const holm::Parent* parent, const Query& ancestors) {
  std::vector<Pose> chain;
  while (parent != nullptr) {
    const auto found = ancestors.get(parent->entity);
    if (!found) break;
    chain.push_back(Pose::of(std::get<0>(*found)));
    parent = std::get<1>(*found);
  }
  Pose pose;
  for (; !chain.empty(); chain.pop_back()) pose = pose * chain.back();
  return pose;
}

}  // namespace transform
