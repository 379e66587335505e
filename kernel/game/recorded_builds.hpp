// Which builds a recording was made with, and at which ticks they differ from those that play it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "holm/v1/spec.pb.h"

namespace holm::kernel {

/// For each package, a digest of its build and its options.
using Builds = std::map<std::string, std::string>;

std::string digest_of(const v1::PluginSpec& plugin);

/// What `after` has for each package in which the two differ; empty for one that it lacks.
Builds changes_between(const Builds& before, const Builds& after);

/// For the user, as a recording begins. Nothing if they are the same, or none were recorded.
std::vector<std::string> compare_builds(const Builds& recorded, const Builds& playing,
                                        std::uint64_t tick);
/// For the user, as a recording comes to a swap.
std::vector<std::string> describe_swap(const Builds& changes, const Builds& playing,
                                       std::uint64_t tick);

}  // namespace holm::kernel
