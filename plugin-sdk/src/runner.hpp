#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "holm/commands.hpp"
#include "holm/context.hpp"
#include "segments.hpp"
#include "system.hpp"

namespace holm::v1 {
class Declare;
class Done;
class Matches;
class Run;
class View;
}  // namespace holm::v1

namespace holm::detail {

/// Holds the plugin's systems, and turns a Run into a call of one.
class Runner {
 public:
  explicit Runner(const Catalogue& catalogue) : catalogue_(&catalogue) {}

  void add(std::string_view name, Trigger trigger, const SystemOptions& options, const Body& body) {
    systems_.emplace_back(*catalogue_, name, trigger, options, body);
  }

  /// After this, no system can be added.
  void declare(v1::Declare& message);
  [[nodiscard]] bool declared() const { return declared_; }

  /// Throws what the system throws.
  void run(const v1::Run& run, v1::Done& done);

 private:
  void begin(const v1::Run& run);
  void bind_query(BoundQuery& query, const v1::Matches& matches);
  Argument bind(System& system, std::size_t parameter, const v1::Run& run);
  [[nodiscard]] Argument bind_view(const v1::View& view) const;
  void record_events(System& system);

  const Catalogue* catalogue_;
  std::deque<System> systems_;
  bool declared_ = false;
  Segments segments_;

  Context context_;
  Commands commands_;
  std::vector<Argument> arguments_;
  std::vector<std::byte*> bases_;
};

}  // namespace holm::detail
