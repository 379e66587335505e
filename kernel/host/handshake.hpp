// The messages with which each process of a plugin begins: Hello, Welcome and Declare. Later
// processes must say what the first one said.
#pragma once

#include <optional>
#include <string>

#include "holm/v1/plugin.pb.h"
#include "kernel/transport/pipe_stream.hpp"

namespace holm::kernel {

inline constexpr std::uint32_t kProtocolVersion = 1;

class Handshake {
 public:
  enum class Step { kAwaitingHello, kAwaitingWelcome, kAwaitingDeclare };

  /// For a new process.
  void begin() { step_ = Step::kAwaitingHello; }
  [[nodiscard]] Step step() const { return step_; }

  // Each says why it is refused, if it is.
  std::optional<std::string> accept(const v1::Hello& hello);
  std::optional<std::string> accept(const v1::Declare& declare);

  void set_welcome(v1::Welcome welcome) { *welcome_.mutable_welcome() = std::move(welcome); }
  /// Sends it if it is there and is awaited, and says whether it did. It offers `pipes`, if any.
  bool send_welcome(Stream* stream, const PipeStream* pipes);

  [[nodiscard]] const v1::Welcome& welcome() const { return welcome_.welcome(); }
  [[nodiscard]] const std::optional<v1::Hello>& hello() const { return hello_; }
  [[nodiscard]] const std::optional<v1::Declare>& declared() const { return declared_; }

 private:
  Step step_ = Step::kAwaitingHello;
  std::optional<v1::Hello> hello_;
  v1::ToPlugin welcome_;
  std::optional<v1::Declare> declared_;
};

}  // namespace holm::kernel
