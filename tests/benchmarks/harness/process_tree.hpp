// What /proc says of the processes that this one has started.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace holm::benchmarks {

/// Each is a folder of /proc, such as "self".
using Processes = std::vector<std::string>;

Processes descendants(const std::string& process = "self");
bool has_variable(const std::string& process, std::string_view name);

double processor_seconds(const Processes& processes);
/// In bytes. `field` is one of smaps_rollup, such as "Pss:".
double memory_of(const Processes& processes, std::string_view field);

}  // namespace holm::benchmarks
