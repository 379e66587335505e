// Copies what a run can see out of the world, for a crash capsule.
#pragma once

#include "holm/v1/capsule.pb.h"
#include "kernel/execute/calls/bound_system.hpp"

namespace holm::kernel {

/// Once a run has begun, only the committed values still show what it was given.
enum class Moment { kBeforeRun, kAfterRun };

/// `run` is from the system's describe_run(), and its part of the inbox is `inbox`.
v1::Capsule::Call capture_call(const v1::Run& run, const BoundSystem& system, ecs::Range inbox,
                               const ecs::World& world, Moment moment);

/// `values` are what `answer` had in the inbox, of the type `type`.
v1::Capsule::Reply capture_reply(const v1::Answer& answer, ecs::Bytes values,
                                 std::optional<ecs::TypeId> type, const ecs::World& world);

}  // namespace holm::kernel
