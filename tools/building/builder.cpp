#include "tools/building/builder.hpp"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "tools/building/package_builder.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {

v1::Declarations declared_tags(const Manifest& manifest) {
  v1::Declarations declarations;
  declarations.set_package(manifest.name);
  for (const std::string& name : manifest.tags) {
    v1::Type& type = *declarations.add_types();
    type.set_name(manifest.name + "." + name);
    type.set_role(v1::ROLE_COMPONENT);
    type.mutable_shape()->set_kind(v1::KIND_STRUCT);
  }
  return declarations;
}

v1::GameSpec spec_without_plugins(const GameFile& game, const Composition& composition) {
  v1::GameSpec spec;
  const auto add_stages = [](const StageOrder& order, auto& stages) {
    for (const std::string& name : order.names) {
      v1::StageSpec& stage = *stages.Add();
      stage.set_name(name);
      stage.set_is_default(name == order.default_stage);
    }
  };
  add_stages(composition.stages.fixed, *spec.mutable_stages());
  add_stages(composition.stages.frame, *spec.mutable_frame_stages());
  for (const std::string& name : composition.absent) spec.add_absent_packages(name);
  for (const Package& package : composition.packages)
    spec.mutable_types()->MergeFrom(declared_tags(package.manifest).types());
  spec.mutable_faults()->set_deadline_seconds(game.deadline_seconds);
  spec.mutable_faults()->set_startup_seconds(game.startup_seconds);
  spec.mutable_faults()->set_memory_bytes(game.memory_bytes);
  spec.mutable_faults()->set_no_rollback(!game.rollback);
  if (!game.spares) spec.mutable_faults()->set_spare_memory_bytes(0);
  spec.set_tick_rate(game.tick_rate);
  return spec;
}

std::vector<Build> build_packages(const BuildRequest& request, ErrorList& errors) {
  BuildContext context(request);
  // Each is written by one thread, before its dependents start.
  std::vector<Build> builds(request.composition.packages.size());
  std::vector<std::vector<Diagnostic>> failures(builds.size());
  std::vector<std::shared_future<void>> done;
  std::atomic<std::size_t> ready = 0;
  done.reserve(builds.size());
  for (std::size_t i = 0; i < builds.size(); ++i) {
    done.push_back(std::async(std::launch::async, [&, i, earlier = done] {
      const Package& package = request.composition.packages[i];
      builds[i].package = package.manifest.name;
      const auto becomes_ready = [&](std::size_t j) {
        earlier[j].wait();
        return builds[j].is_ready;
      };
      if (!package.is_resolved || !std::ranges::all_of(package.needs, becomes_ready)) return;
      try {
        const auto start = std::chrono::steady_clock::now();
        builds[i] = PackageBuilder(context, builds, i).build();
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        const std::size_t count = ++ready;
        if (!builds[i].is_new) return;
        context.say(absl::StrFormat("Built %s in %.1f s (%d of %d packages ready)",
                                    builds[i].package, time.count(), count, builds.size()));
      } catch (const DiagnosticError& error) {
        failures[i] = error.diagnostics;
      } catch (const std::exception& error) {
        failures[i] = {Diagnostic{.cause = error.what()}};
      }
    }));
  }
  for (const auto& result : done) result.wait();
  for (const std::vector<Diagnostic>& of_package : failures) {
    for (const Diagnostic& failure : of_package) errors.add(failure);
  }
  context.write_compile_commands();
  return builds;
}

Build build_sanitized(const BuildRequest& request, const std::vector<Build>& builds,
                      std::size_t position) {
  if (!builds[position].has_code()) throw Error(quote(builds[position].package) + " has no plugin");
  BuildContext context(request);
  // The libraries that it links are checked too.
  std::vector<Build> checked(builds.size());
  for (const std::size_t need : request.composition.packages[position].needs) {
    checked[need].declarations = builds[need].declarations;
    checked[need].library = PackageBuilder(context, checked, need, true).build_library().stored;
  }
  return PackageBuilder(context, checked, position, true).build();
}

std::optional<Launch> build_tests(const BuildRequest& request, const std::vector<Build>& builds,
                                  std::size_t position) {
  BuildContext context(request);
  return PackageBuilder(context, builds, position).build_tests(builds[position].declarations);
}

}  // namespace holm::tools
