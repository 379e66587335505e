#include "tools/live/control_client.hpp"

#include <absl/strings/str_replace.h>
#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>

#include "holm/v1/control.grpc.pb.h"

namespace holm::tools {
namespace {

using Stub = v1::Control::Stub;

template <typename Request, typename Reply>
Reply send(const std::string& socket,
           grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
           const Request& request) {
  // Debian builds Abseil with this slow check on.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // The address is a URI, in which these would mean something else.
  const std::string path =
      absl::StrReplaceAll(socket, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}, {",", "%2C"}});
  Stub stub(
      grpc::CreateCustomChannel("unix:" + path, grpc::InsecureChannelCredentials(), arguments));
  grpc::ClientContext context;
  Reply reply;
  const grpc::Status status = (stub.*method)(&context, request, &reply);
  if (status.error_code() == grpc::UNAVAILABLE || status.error_code() == grpc::CANCELLED) {
    throw GameEnded("the game does not answer; it has ended, or is about to");
  }
  if (!status.ok()) throw Error(status.error_message());
  return reply;
}

}  // namespace

v1::GameStatus ControlClient::call(const v1::StatusRequest& request) {
  return send(socket_, &Stub::Status, request);
}

v1::Snapshot ControlClient::call(const v1::QueryRequest& request) {
  return send(socket_, &Stub::Query, request);
}

v1::RestartReply ControlClient::call(const v1::RestartRequest& request) {
  return send(socket_, &Stub::Restart, request);
}

v1::StopReply ControlClient::call(const v1::StopRequest& request) {
  return send(socket_, &Stub::Stop, request);
}

v1::Description ControlClient::call(const v1::DescribeRequest& request) {
  return send(socket_, &Stub::Describe, request);
}

v1::PostReply ControlClient::call(const v1::PostRequest& request) {
  return send(socket_, &Stub::Post, request);
}

v1::TimeReply ControlClient::call(const v1::PaceRequest& request) {
  return send(socket_, &Stub::Pace, request);
}

v1::TimeReply ControlClient::call(const v1::StepRequest& request) {
  return send(socket_, &Stub::Step, request);
}

v1::TimeReply ControlClient::call(const v1::SaveRequest& request) {
  return send(socket_, &Stub::Save, request);
}

v1::SwapReply ControlClient::call(const v1::SwapRequest& request) {
  return send(socket_, &Stub::Swap, request);
}

v1::Invitation ControlClient::call(const v1::InviteRequest& request) {
  return send(socket_, &Stub::Invite, request);
}

v1::Page ControlClient::call(const v1::BrowseRequest& request) {
  return send(socket_, &Stub::Browse, request);
}

v1::LogReply ControlClient::call(const v1::LogRequest& request) {
  return send(socket_, &Stub::Log, request);
}

}  // namespace holm::tools
