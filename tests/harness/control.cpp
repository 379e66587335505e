#include "tests/harness/control.hpp"

#include <google/protobuf/empty.pb.h>
#include <google/protobuf/unknown_field_set.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "holm/v1/control.grpc.pb.h"
#include "tests/harness/waiting.hpp"

namespace holm::harness {
namespace {

using google::protobuf::Empty;
using google::protobuf::UnknownFieldSet;
using Stub = v1::Control::Stub;

struct Call : grpc::ClientContext {
  Call() { set_deadline(std::chrono::system_clock::now() + kPatience); }
};

void check(const grpc::Status& status) {
  if (!status.ok()) throw ControlError(status.error_code(), status.error_message());
}

v1::PostRequest request_for(const std::vector<v1::Post>& posts, bool wait) {
  v1::PostRequest request;
  request.mutable_posts()->Add(posts.begin(), posts.end());
  request.set_wait(wait);
  return request;
}

v1::PaceRequest pausing(bool paused) {
  v1::PaceRequest request;
  request.set_paused(paused);
  return request;
}

// The payloads of the length-delimited fields with this number.
std::vector<std::string> fields_of(const std::string& message, int number) {
  UnknownFieldSet fields;
  fields.ParseFromString(message);
  std::vector<std::string> found;
  for (int i = 0; i < fields.field_count(); ++i) {
    if (fields.field(i).number() == number) found.push_back(fields.field(i).length_delimited());
  }
  return found;
}

}  // namespace

struct Control::Connection {
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<Stub> stub = v1::Control::NewStub(channel);

  template <class Request, class Reply>
  Reply call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
             const Request& request) const {
    Call context;
    Reply reply;
    check((*stub.*method)(&context, request, &reply));
    return reply;
  }
};

Control::Control(const std::string& socket) {
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetMaxReceiveMessageSize(-1);
  connection_ = std::make_unique<Connection>(Connection{
      grpc::CreateCustomChannel("unix:" + socket, grpc::InsecureChannelCredentials(), arguments)});
}

Control::~Control() = default;

v1::GameStatus Control::status() { return connection_->call(&Stub::Status, {}); }

v1::Snapshot Control::query(const std::vector<std::string>& types) {
  v1::QueryRequest request;
  for (const std::string& type : types) request.add_types(type);
  return connection_->call(&Stub::Query, request);
}

v1::PluginStatus Control::restart(const std::string& plugin) {
  v1::RestartRequest request;
  request.set_plugin(plugin);
  return connection_->call(&Stub::Restart, request).plugin();
}

void Control::stop() { connection_->call(&Stub::Stop, {}); }

v1::Description Control::describe() { return connection_->call(&Stub::Describe, {}); }

v1::SwapReply Control::swap(const v1::GameSpec& game) {
  v1::SwapRequest request;
  *request.mutable_game() = game;
  return connection_->call(&Stub::Swap, request);
}

v1::Invitation Control::invite(const std::string& plugin) {
  v1::InviteRequest request;
  request.set_plugin(plugin);
  return connection_->call(&Stub::Invite, request);
}

v1::PostReply Control::post(const std::vector<v1::Post>& posts) {
  return connection_->call(&Stub::Post, request_for(posts, true));
}

v1::PostReply::Result Control::post(const v1::Post& one) {
  return post(std::vector{one}).results().at(0);
}

void Control::post_without_waiting(const std::vector<v1::Post>& posts) {
  connection_->call(&Stub::Post, request_for(posts, false));
}

std::uint64_t Control::pause() { return connection_->call(&Stub::Pace, pausing(true)).tick(); }

std::uint64_t Control::resume() { return connection_->call(&Stub::Pace, pausing(false)).tick(); }

std::uint64_t Control::set_time_scale(double scale) {
  v1::PaceRequest request;
  request.set_time_scale(scale);
  return connection_->call(&Stub::Pace, request).tick();
}

std::uint64_t Control::step(std::uint64_t ticks) {
  v1::StepRequest request;
  request.set_ticks(ticks);
  return connection_->call(&Stub::Step, request).tick();
}

std::uint64_t Control::save(const std::string& path) {
  v1::SaveRequest request;
  request.set_path(path);
  return connection_->call(&Stub::Save, request).tick();
}

// Distributions ship no stubs for reflection, so its messages travel as unknown fields of Empty.
std::vector<std::string> Control::services() {
  constexpr int kListServices = 7;
  constexpr int kListServicesResponse = 6;
  constexpr int kService = 1;
  constexpr int kName = 1;

  Call call;
  const grpc::internal::RpcMethod method(
      "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
      grpc::internal::RpcMethod::BIDI_STREAMING);
  const std::unique_ptr<grpc::ClientReaderWriter<Empty, Empty>> stream(
      grpc::internal::ClientReaderWriterFactory<Empty, Empty>::Create(connection_->channel.get(),
                                                                      method, &call));
  Empty request;
  Empty::GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(kListServices, "*");
  Empty reply;
  stream->Write(request);
  stream->Read(&reply);
  stream->WritesDone();
  check(stream->Finish());

  std::vector<std::string> names;
  for (const std::string& list : fields_of(reply.SerializeAsString(), kListServicesResponse)) {
    for (const std::string& service : fields_of(list, kService)) {
      names.push_back(fields_of(service, kName).at(0));
    }
  }
  return names;
}

}  // namespace holm::harness
