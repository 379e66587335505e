#pragma once

#include <cstdint>
#include <string>

/// What `holm run` says of this run's part in the network. It comes through the environment, so
/// that no secret reaches a recording, a capsule or a save.
struct Settings {
  std::string serve;  ///< HOST:PORT, or empty.
  std::string join;   ///< The same.
  std::uint64_t session = 0;
  std::string name;
  bool any_name = false;
  std::string secret;  ///< Only a client has one.
  std::string token;
  std::string certificate;  ///< PEM; empty for no TLS.
  std::string key;
};

/// Throws if a file holds no token, certificate or key, or if a client can keep no secret.
Settings read_settings();
