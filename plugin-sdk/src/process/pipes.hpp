// The plugin's end of v1::Shortcut. Each call blocks, and is false once the kernel has gone.
#pragma once

#include <string>

namespace holm::v1 {
class FromPlugin;
class Shortcut;
class ToPlugin;
}  // namespace holm::v1

namespace holm::detail {

/// The pipes stay open until the process ends.
class PipeStream {
 public:
  /// Throws std::system_error if it cannot open them.
  explicit PipeStream(const v1::Shortcut& paths);

  bool send(const v1::FromPlugin& message);
  bool receive(v1::ToPlugin& message);

 private:
  bool fill(std::size_t size);

  int reading_;
  int writing_;
  std::string incoming_;
  std::string outgoing_;
};

}  // namespace holm::detail
