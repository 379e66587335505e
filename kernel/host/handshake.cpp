#include "kernel/host/handshake.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holm::kernel {
namespace {

template <typename Message>
bool agrees_with_first(std::optional<Message>& first, const Message& message) {
  if (!first) first = message;
  return first->SerializeAsString() == message.SerializeAsString();
}

}  // namespace

std::optional<std::string> Handshake::accept(const v1::Hello& hello) {
  if (std::ranges::count(hello.versions(), kProtocolVersion) == 0) {
    return absl::StrCat(
        "it speaks protocol version ",
        hello.versions().empty() ? "none" : absl::StrJoin(hello.versions(), " and "),
        ", and this kernel speaks version ", kProtocolVersion);
  }
  step_ = Step::kAwaitingWelcome;
  v1::Hello lasting = hello;
  lasting.clear_token();
  lasting.clear_pid();
  lasting.clear_takes_shortcut();
  lasting.clear_keeps_matches();
  lasting.clear_takes_batches();
  lasting.clear_can_be_spare();
  if (agrees_with_first(hello_, lasting)) return std::nullopt;
  return "it declares other types than it did at first";
}

std::optional<std::string> Handshake::accept(const v1::Declare& declare) {
  if (agrees_with_first(declared_, declare)) return std::nullopt;
  return "it declares other systems than it did at first";
}

bool Handshake::send_welcome(Stream* stream, const PipeStream* pipes) {
  if (step_ != Step::kAwaitingWelcome || !welcome_.has_welcome()) return false;
  if (pipes != nullptr) pipes->describe(*welcome_.mutable_welcome()->mutable_shortcut());
  stream->send(welcome_);
  welcome_.mutable_welcome()->clear_shortcut();
  step_ = Step::kAwaitingDeclare;
  return true;
}

}  // namespace holm::kernel
