// A plan, with its reasons and its warnings put into words.
#pragma once

#include "holm/v1/plan.pb.h"
#include "kernel/schedule/plan.hpp"
#include "kernel/swap/declarations.hpp"

namespace holm::kernel {

/// The plan's systems are those that `plugins` declared, in order.
v1::Plan report_plan(const ecs::Plan& plan, const Plugins& plugins, const ecs::Registry& registry,
                     std::uint32_t tick_rate);

}  // namespace holm::kernel
