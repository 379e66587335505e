#include "tests/promises/plugins/raw_stream.hpp"

#include <fcntl.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "holm/v1/plugin.grpc.pb.h"
#include "tests/promises/plugins/trap.hpp"

namespace holm::promises {

struct RawStream::Connection {
  std::unique_ptr<v1::Plugins::Stub> stub;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::FromPlugin, v1::ToPlugin>> stream;
};

RawStream::RawStream() : connection_(std::make_unique<Connection>()) {
  grpc::ChannelArguments arguments;
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  connection_->stub = v1::Plugins::NewStub(grpc::CreateCustomChannel(
      "unix:" + setting("HOLM_SOCKET"), grpc::InsecureChannelCredentials(), arguments));
  connection_->stream = connection_->stub->Attach(&connection_->context);
}

RawStream::~RawStream() = default;

void RawStream::send(const v1::FromPlugin& message) { connection_->stream->Write(message); }

void RawStream::finish_sending() { connection_->stream->WritesDone(); }

v1::ToPlugin RawStream::receive() {
  v1::ToPlugin message;
  if (!connection_->stream->Read(&message)) std::_Exit(0);
  for (const v1::Segment& segment :
       message.has_run() ? message.run().segments() : message.answer().segments()) {
    Mapping& mapping = segments_[segment.id()];
    if (mapping.data != nullptr) ::munmap(mapping.data, mapping.size);
    mapping = {map_shared(segment.path(), segment.size(), segment.writable()), segment.size(),
               segment.path()};
  }
  return message;
}

std::byte* map_shared(const std::string& path, std::uint64_t size, bool writable) {
  const int file = ::open(path.c_str(), (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  void* data = ::mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, file, 0);
  if (data == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path);
  ::close(file);
  return static_cast<std::byte*>(data);
}

}  // namespace holm::promises
