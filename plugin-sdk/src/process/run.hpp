#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "holm/system/context.hpp"
#include "holm/world/answer.hpp"
#include "holm/world/commands.hpp"
#include "system/system.hpp"

namespace holm::v1 {
class Done;
class Matches;
class Run;
class Steering;
class View;
}  // namespace holm::v1

namespace holm::detail {

/// Turns the kernel's Run into calls of a system's function, and what they did into a Done.
class Run {
 public:
  /// A nested run is one that the kernel sends while another waits for an answer. It only reads,
  /// and leaves everything of the waiting run as it was.
  Run(Runner& runner, bool nested) : runner_(&runner), nested_(nested) {}

  /// Throws what the system throws.
  void execute(System& system, const v1::Run& request, v1::Done& done);

  // What the system's parameters call.

  [[nodiscard]] System& system() const { return *system_; }
  [[nodiscard]] const v1::Run& request() const { return *request_; }
  [[nodiscard]] Argument bind_view(const v1::View& view) const;
  [[nodiscard]] const Catalogue& catalogue() const;
  [[noreturn]] void refuse(std::string_view reason);
  v1::Steering& steering();
  /// The kernel's answers, which last until the next question.
  Answer<const void*> ask(std::size_t nth, std::span<const std::byte> arguments, std::size_t rows);
  std::uint64_t transact(const Transaction& transaction);
  void set_state(std::span<const std::byte> state);

 private:
  /// Ends the function that refuses. It is no std::exception, so that few handlers catch it.
  struct Refusal {};

  void begin();
  void bind_query(BoundQuery& query, const v1::Matches& matches);
  Argument bind(std::size_t parameter);
  Argument bind_resource(std::size_t index);
  Argument bind_untyped_resources();
  void call();
  void call_for_each_argument();
  void call_for_each_player();
  void record_events();
  void report_written();

  Runner* runner_;
  bool nested_;
  System* system_ = nullptr;
  const v1::Run* request_ = nullptr;
  v1::Done* done_ = nullptr;

  Context context_{*this};
  Commands commands_{*this};
  std::vector<Argument> arguments_;
  std::vector<std::byte*> bases_;
  std::vector<std::pair<std::uint32_t, Entity>> players_;
};

}  // namespace holm::detail
