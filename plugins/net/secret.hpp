// What tells one user from another, whatever they are called. A client keeps the secret, and a
// server only its hash, which is safe in the world and in saves.
#pragma once

#include <string>

/// Makes one if the user has none yet. Throws if it cannot be kept.
std::string secret_of_user();

/// The hash. It is empty for no secret, and nothing belongs to that.
std::string owner_for(const std::string& secret);
