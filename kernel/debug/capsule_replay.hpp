// Repeats the run of a crash capsule, with its one plugin and no world.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "holm/v1/capsule.pb.h"
#include "kernel/host/plugin.hpp"

namespace holm::kernel {

class CapsuleReplay {
 public:
  /// Listens, and starts nothing yet.
  explicit CapsuleReplay(v1::GameSpec spec);
  ~CapsuleReplay();

  /// Whether the run failed again. An error says why it could not be repeated.
  absl::StatusOr<bool> fails_again();

  Host& host() { return host_; }

 private:
  using Segments = google::protobuf::RepeatedPtrField<v1::Segment>;
  using Extents = google::protobuf::RepeatedPtrField<v1::Capsule::Extent>;

  absl::Status shake_hands(const v1::Capsule& capsule);
  /// Grows and fills the segments, and puts what the process must be told in `segments`.
  absl::Status lay_out(Segments& segments, const Extents& extents);
  /// Why it failed, if it did.
  absl::StatusOr<std::optional<std::string>> repeat(const v1::Capsule::Call& call, bool is_hook);
  absl::StatusOr<Plugin::Event> next_event();

  v1::GameSpec spec_;
  Host host_;
  std::map<std::uint32_t, os::Segment> segments_;
  std::unique_ptr<Plugin> plugin_;
};

}  // namespace holm::kernel
