#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string_view>

#include "process/batch_runner.hpp"
#include "process/run.hpp"
#include "process/segments.hpp"
#include "system/system.hpp"

namespace holm::v1 {
class FromPlugin;
class ToPlugin;
}  // namespace holm::v1

namespace holm::detail {

class Connection;

/// Holds the plugin's systems, and answers the kernel's messages.
///
/// Runs nest: while one waits for an answer, the kernel may have this process run another.
class Runner {
 public:
  Runner(Connection& connection, const Catalogue& catalogue, Backend& backend)
      : connection_(&connection), catalogue_(&catalogue), backend_(&backend) {}

  /// Takes over body.function. Throws std::logic_error if the declaration is invalid.
  void add(std::string_view name, const SystemOptions& options, const Body& body);
  System& last_added() { return systems_.back(); }

  [[nodiscard]] std::size_t count(Trigger trigger) const;

  /// Records that the systems depend on which types the game has.
  void follow_catalogue() {
    if (!declared_) follows_catalogue_ = true;
  }
  void follow_type(std::string_view name) {
    if (!declared_) followed_types_.emplace(name);
  }
  void follow_attribute(std::string_view name) {
    if (!declared_) followed_attributes_.emplace(name);
  }

  /// Declares the systems, after which none can be added, and answers until the stream ends. Throws
  /// what a system throws.
  void serve();
  [[nodiscard]] bool declared() const { return declared_; }

  /// Sends an Ask, and answers other runs until `reply` is its Answer. If one of those fails, or
  /// the stream ends, so does the process: an exception could be caught by the system that asked.
  void ask(const v1::FromPlugin& request, v1::ToPlugin& reply);

  /// Throws std::logic_error if `callee` is one of these systems, and has other messages than
  /// these. `answer` is left out where the caller never sees one.
  void check_call(std::string_view callee, const TypeEntry* argument,
                  std::optional<const TypeEntry*> answer) const;

  [[nodiscard]] const Catalogue& catalogue() const { return *catalogue_; }
  [[nodiscard]] Segments& segments() { return segments_; }

 private:
  bool declare();
  bool answer(const v1::Run& request, v1::FromPlugin& reply);
  bool answer(const v1::Batch& batch, v1::FromPlugin& reply);

  Connection* connection_;
  const Catalogue* catalogue_;
  Backend* backend_;
  std::deque<System> systems_;
  bool declared_ = false;
  bool follows_catalogue_ = false;
  std::set<std::string> followed_types_;
  std::set<std::string> followed_attributes_;
  Segments segments_;

  /// By depth. They are used again, so that a run allocates nothing.
  std::deque<Run> runs_;
  std::size_t depth_ = 0;
  BatchRunner batches_;
};

}  // namespace holm::detail
