// What `holm call` posts, and how it shows the result.
#pragma once

#include <optional>
#include <string>

#include "holm/v1/control.pb.h"
#include "tools/game/values/short_names.hpp"

namespace holm::tools {

class ManualCall {
 public:
  using Result = v1::PostReply::Result;

  /// The package may be left out of `system` where `precedence` leaves one meaning. Throws unless
  /// it names a manual system. `game` must outlive this object.
  ManualCall(const v1::Description& game, const std::string& system, const Precedence& precedence);

  /// Throws if `argument` is not JSON for the system's argument type.
  [[nodiscard]] v1::PostRequest request(const std::optional<std::string>& argument) const;

  /// A line of JSON, or nothing if there is no answer.
  [[nodiscard]] std::string answer_text(const Result& result) const;
  [[nodiscard]] std::string result_json(const Result& result) const;
  /// For a call that did not commit.
  [[nodiscard]] std::string failure_message(const Result& result) const;

 private:
  [[nodiscard]] std::string answer(const Result& result) const;

  std::string system_;
  const v1::Type* argument_ = nullptr;
  const v1::Type* answer_ = nullptr;
};

}  // namespace holm::tools
