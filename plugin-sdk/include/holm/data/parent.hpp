#pragma once

#include "holm/data/declare.hpp"
#include "holm/data/entity.hpp"

namespace holm {

/// The built-in link from a child to its parent, whose despawn takes the child with it. Systems
/// read it like any component, and change it with Commands::set_parent and Commands::clear_parent.
struct Parent {
  Entity entity;
};
HOLM_DETAIL_IMPORT(kComponent, "holm.Parent", Parent, entity);

}  // namespace holm
