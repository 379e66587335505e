// What the page asks of the server. app/api.ts is the other side.
#pragma once

#include <json/value.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "tools/os/error.hpp"

namespace holm::editor {

/// The parameters of a GET, or the object that a POST holds. Each getter throws an Error if the
/// value has the wrong type.
class Request {
 public:
  explicit Request(Json::Value members) : members_(std::move(members)) {}

  /// Null if it is absent.
  [[nodiscard]] const Json::Value* find(const std::string& key) const;
  /// Empty if it is absent.
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] std::uint64_t count(const std::string& key, std::uint64_t fallback,
                                    std::uint64_t most) const;

 private:
  Json::Value members_;
};

/// The game has ended, or is held up.
class Unavailable : public tools::Error {
 public:
  using Error::Error;
};

/// Each gives JSON, and may be called from any thread.
struct Api {
  using Route = std::function<std::string(const Request&)>;

  std::map<std::string, Route> reads;
  std::map<std::string, Route> writes;
};

}  // namespace holm::editor
