#include "kernel/files/packed_file.hpp"

#include <fcntl.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cstdio>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "kernel/world/descriptor.hpp"

namespace holm::kernel {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

absl::StatusOr<std::string> pack(const Signature& signature, const std::string& message) {
  const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> zstd(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
  std::string file = signature.bytes();
  const std::size_t room = ZSTD_compressBound(message.size());
  file.resize(Signature::kSize + room);
  const std::size_t size =
      ZSTD_compress2(zstd.get(), &file[Signature::kSize], room, message.data(), message.size());
  if (ZSTD_isError(size) != 0) return absl::InternalError(ZSTD_getErrorName(size));
  file.resize(Signature::kSize + size);
  return file;
}

absl::Status unpack(std::string_view frame, google::protobuf::MessageLite& message) {
  const std::size_t length = ZSTD_findFrameCompressedSize(frame.data(), frame.size());
  if (ZSTD_getErrorCode(length) == ZSTD_error_srcSize_wrong)
    return absl::DataLossError("it is cut short, or damaged");
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (length != frame.size() || size > kLargestPackedMessage)
    return absl::DataLossError("it is damaged");

  // Not zeroed, so that a damaged size costs no memory.
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  const std::size_t result = ZSTD_decompress(bytes.get(), size, frame.data(), frame.size());
  if (ZSTD_isError(result) != 0)
    return absl::DataLossError(absl::StrCat("it is damaged: ", ZSTD_getErrorName(result)));
  if (!message.ParseFromArray(bytes.get(), static_cast<int>(size)))
    return absl::DataLossError("it is damaged");
  return absl::OkStatus();
}

bool write_durably(const std::string& path, const std::string& bytes) {
  const File file(std::fopen(path.c_str(), "wbe"), std::fclose);
  return file != nullptr &&
         std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0 && ::fsync(::fileno(file.get())) == 0;
}

}  // namespace

absl::Status write_packed(const std::string& path, const Signature& signature,
                          const google::protobuf::MessageLite& message) {
  const auto refuse = [&](const std::string& cause) {
    return absl::FailedPreconditionError(absl::StrCat("cannot write ", path, ": ", cause));
  };
  if (message.ByteSizeLong() > kLargestPackedMessage)
    return refuse(absl::StrCat("a ", signature.noun, " holds at most 2 GiB"));
  // A rename would replace a link, or a device, rather than write to it.
  std::error_code unknown;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), unknown);
  if (fs::exists(target, unknown) && !fs::is_regular_file(target, unknown))
    return refuse("it is not a plain file");

  const absl::StatusOr<std::string> bytes = pack(signature, message.SerializeAsString());
  if (!bytes.ok()) return bytes.status();
  const std::string partial = absl::StrCat(target.string(), ".", ::getpid(), ".part");
  if (!write_durably(partial, *bytes) || std::rename(partial.c_str(), target.c_str()) != 0) {
    absl::Status error = file_error("write", path);
    std::remove(partial.c_str());
    return error;
  }
  const ecs::Descriptor folder(::open(target.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(folder.get());
  return absl::OkStatus();
}

absl::Status read_packed(const std::string& path, const Signature& signature,
                         google::protobuf::MessageLite& message) {
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (file == nullptr) return file_error("load", path);
  const auto read = [&](std::size_t most) {
    std::string bytes(most, '\0');
    bytes.resize(std::fread(bytes.data(), 1, most, file.get()));
    return bytes;
  };
  const std::string start = read(Signature::kSize);
  if (std::ferror(file.get()) != 0) return file_error("load", path);

  absl::Status status = signature.check(start);
  if (status.ok()) {
    std::error_code unknown;
    const std::uint64_t size = fs::file_size(path, unknown);
    status = unpack(
        read(unknown ? 0
                     : std::min<std::uint64_t>(size, ZSTD_compressBound(kLargestPackedMessage))),
        message);
  }
  if (status.ok()) return status;
  return absl::Status(status.code(), absl::StrCat("cannot load ", path, ": ", status.message()));
}

}  // namespace holm::kernel
