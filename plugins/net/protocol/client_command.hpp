#pragma once

#include "replicated_type.hpp"
#include "wire.hpp"

/// Whether it is a well-formed value of a type that clients may send.
bool is_valid_command(const wire::ClientCommand& command, const ReplicatedTypes& types);
