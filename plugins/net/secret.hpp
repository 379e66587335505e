// What tells one user from another, whatever they are called. A client keeps the secret, and a
// server only its hash, which is safe in the world and in saves.
#pragma once

#include <string>

/// Throws if a new one cannot be stored.
std::string load_or_create_secret();

/// The owner that claims hold. It is empty for no secret, and nothing belongs to that.
std::string hash_secret(const std::string& secret);
