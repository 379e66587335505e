// Between the protocol's messages and the world's own types. Nothing here checks what it converts,
// apart from looking up names.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/snapshot.pb.h"
#include "holm/v1/systems.pb.h"
#include "kernel/schedule/system.hpp"
#include "kernel/world/snapshot.hpp"

namespace holm::kernel {

ecs::Type from_wire(const v1::Type& type);
v1::Type to_wire(const ecs::Type& type);

ecs::Snapshot from_wire(v1::Snapshot snapshot);
v1::Snapshot to_wire(ecs::Snapshot snapshot);

/// Fails on a type that is unknown or has the wrong role.
absl::StatusOr<ecs::System> from_wire(const v1::System& system, const std::string& package,
                                      const ecs::Registry& registry);

}  // namespace holm::kernel
