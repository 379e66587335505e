#pragma once

#include <string>

#include "wire.hpp"

/// For a client that is refused: the first few differences, each after a line break.
std::string describe_differences(const wire::Manifest& ours, const wire::Manifest& servers);
