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

struct Call : grpc::ClientContext {
  Call() { set_deadline(std::chrono::system_clock::now() + kPatience); }
};

void check(const grpc::Status& status) {
  if (!status.ok()) throw ControlError(status.error_code(), status.error_message());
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
  std::unique_ptr<v1::Control::Stub> stub = v1::Control::NewStub(channel);
};

Control::Control(const std::string& socket) {
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  arguments.SetMaxReceiveMessageSize(-1);
  connection_ = std::make_unique<Connection>(Connection{
      grpc::CreateCustomChannel("unix:" + socket, grpc::InsecureChannelCredentials(), arguments)});
}

Control::~Control() = default;

v1::GameStatus Control::status() {
  Call call;
  v1::GameStatus reply;
  check(connection_->stub->Status(&call, {}, &reply));
  return reply;
}

v1::Snapshot Control::query(const std::vector<std::string>& types) {
  Call call;
  v1::QueryRequest request;
  for (const std::string& type : types) request.add_types(type);
  v1::Snapshot reply;
  check(connection_->stub->Query(&call, request, &reply));
  return reply;
}

v1::PluginStatus Control::restart(const std::string& plugin) {
  Call call;
  v1::RestartRequest request;
  request.set_plugin(plugin);
  v1::RestartReply reply;
  check(connection_->stub->Restart(&call, request, &reply));
  return reply.plugin();
}

void Control::stop() {
  Call call;
  v1::StopReply reply;
  check(connection_->stub->Stop(&call, {}, &reply));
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
