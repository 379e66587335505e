// A client of proto/holm/v1/control.proto. gRPC stays behind this header because it is slow to
// compile.
#pragma once

#include <string>

#include "holm/v1/control.pb.h"
#include "tools/os/error.hpp"

namespace holm::tools {

/// The kernel does not answer, because the game has ended or is about to.
class GameEnded : public Error {
 public:
  using Error::Error;
};

/// Each call throws GameEnded, or an Error with the kernel's reason for refusing. Calls have no
/// deadline: the kernel answers between frames, and has deadlines of its own for those.
class ControlClient {
 public:
  explicit ControlClient(std::string socket) : socket_(std::move(socket)) {}

  v1::GameStatus call(const v1::StatusRequest& request);
  v1::Snapshot call(const v1::QueryRequest& request);
  v1::RestartReply call(const v1::RestartRequest& request);
  v1::StopReply call(const v1::StopRequest& request);
  v1::Description call(const v1::DescribeRequest& request);
  v1::PostReply call(const v1::PostRequest& request);
  v1::TimeReply call(const v1::PaceRequest& request);
  v1::TimeReply call(const v1::StepRequest& request);
  v1::TimeReply call(const v1::SaveRequest& request);
  v1::SwapReply call(const v1::SwapRequest& request);
  v1::Invitation call(const v1::InviteRequest& request);
  v1::Page call(const v1::BrowseRequest& request);
  v1::LogReply call(const v1::LogRequest& request);

 private:
  std::string socket_;
};

}  // namespace holm::tools
