#include "tools/editor/server/live_api.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/util/json_util.h>
#include <re2/re2.h>

#include <climits>
#include <mutex>

#include "tools/editor/server/content/catalogue.hpp"
#include "tools/game/scenes/scene.hpp"
#include "tools/game/text/json_values.hpp"
#include "tools/game/values/typed_values.hpp"
#include "tools/live/control_client.hpp"
#include "tools/live/run_record.hpp"

namespace holm::editor {
namespace {

using tools::Error;

class Run {
 public:
  Run(const fs::path& game, int pid, std::timed_mutex& world) : folder(game), world_(world) {
    auto runs = tools::RunningGame::all(game);
    if (!runs.contains(pid)) throw Unavailable("that run of the game has ended");
    socket_ = runs[pid].socket;
  }

  /// For what the kernel answers at any time.
  template <typename Message>
  auto peek(const Message& message) const try {
    return tools::ControlClient(socket_).call(message);
  } catch (const tools::GameEnded& ended) {
    throw Unavailable(ended.what());
  }

  /// These wait while a debugger holds up a frame, and must not use up the server's threads.
  template <typename Message>
  auto call(const Message& message) const {
    const std::unique_lock lock(world_, std::chrono::seconds(5));
    if (!lock) throw Unavailable("the game is busy, or held up by a debugger");
    return peek(message);
  }

  void post(v1::PostRequest& request) const {
    request.set_wait(true);
    const v1::PostReply reply = call(request);
    for (const v1::PostReply::Result& result : reply.results()) {
      if (result.kind() != v1::PostReply::Result::KIND_APPLIED) throw Error(result.reason());
    }
  }

  const fs::path& folder;

 private:
  std::timed_mutex& world_;
  std::string socket_;
};

std::string json_of(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(message, &json, options).ok())
    throw Error("the game's answer is not well formed");
  return json;
}

std::string show_status(const Run& run, const Request& /*request*/) {
  v1::StatusRequest message;
  message.set_without_hash(true);
  message.set_with_systems(true);
  return json_of(run.peek(message));
}

std::string show_log(const Run& run, const Request& request) {
  v1::LogRequest message;
  message.set_after(request.count("after", 0, UINT64_MAX));
  return json_of(run.peek(message));
}

std::string describe_game(const Run& run, const Request& /*request*/) {
  return json_of(run.call(v1::DescribeRequest()));
}

// A word like 12 or 12v1 is an entity's id.
std::string show_entities(const Run& run, const Request& request) {
  static const RE2 kId(R"((\d+)(?:v\d*)?)");
  v1::BrowseRequest message;
  const std::vector<std::string> words =
      absl::StrSplit(request.text("search"), ' ', absl::SkipEmpty());
  for (const std::string& word : words) {
    if (std::uint32_t index = 0; RE2::FullMatch(word, kId, &index)) {
      message.set_index(index);
    } else {
      message.add_words(word);
    }
  }
  message.set_first_index(request.count("from", 0, UINT32_MAX));
  message.set_limit(request.count("limit", 50, UINT32_MAX));
  const v1::Page page = run.call(message);
  return absl::StrCat("{\"matches\": ", page.matches(), ", \"before\": ", page.matches_before(),
                      ", \"scene\": ", tools::write_scene(page.entities(), tools::Extent::kPart),
                      "}");
}

std::string show_resource(const Run& run, const Request& request) {
  const std::string name = request.text("type");
  // A query for anything else would copy a large world, or take another tool's events.
  const v1::Description game = run.call(v1::DescribeRequest());
  if (std::ranges::none_of(game.types(), [&](const v1::Type& type) {
        return type.name() == name && type.role() == v1::ROLE_RESOURCE;
      })) {
    throw Error("the game has no resource " + tools::quote(name));
  }
  v1::QueryRequest message;
  message.add_types(name);
  return tools::write_scene(run.call(message), tools::Extent::kPart);
}

// The value comes as JSON in a string, so that each number is rounded only once.
std::string set_value(const Run& run, const Request& request) {
  const v1::Description game = run.call(v1::DescribeRequest());
  const std::vector<v1::Type> types(game.types().begin(), game.types().end());
  const std::string entity = request.text("entity");
  v1::PostRequest message;
  for (v1::Post::Set& change : tools::read_assignment(
           tools::TypeNames(types), entity.empty() ? std::nullopt : std::optional(entity),
           request.text("field"), request.text("json"))) {
    *message.add_posts()->mutable_set() = std::move(change);
  }
  run.post(message);
  return "{}";
}

std::string set_pace(const Run& run, const Request& request) {
  v1::PaceRequest message;
  if (const Json::Value* paused = request.find("paused")) message.set_paused(paused->asBool());
  if (const Json::Value* speed = request.find("speed")) message.set_time_scale(speed->asDouble());
  return json_of(run.call(message));
}

std::string step(const Run& run, const Request& /*request*/) {
  v1::StepRequest message;
  message.set_ticks(1);
  return json_of(run.call(message));
}

std::string save(const Run& run, const Request& request) {
  static const RE2 kName(R"([\pL\pN_][\pL\pN_ .-]{0,59})");
  const std::string name = request.text("name");
  if (!RE2::FullMatch(name, kName))
    throw Error(tools::quote(name) + " cannot name a save; use up to 60 letters, digits, - and _");
  const std::string shown = absl::StrCat("saves/", name, name.ends_with(".save") ? "" : ".save");
  const fs::path file = run.folder / shown;
  if (!is_within(file, run.folder)) throw Error(shown + " lies outside the game's folder");
  if (fs::exists(fs::symlink_status(file))) throw Error(shown + " exists; choose another name");
  fs::create_directory(file.parent_path());
  v1::SaveRequest message;
  message.set_path(shown);
  run.call(message);
  return content::canonical_text(shown);
}

std::string reset(const Run& run, const Request& /*request*/) {
  v1::PostRequest message;
  message.add_posts()->mutable_reset();
  run.post(message);
  return "{}";
}

std::string restart(const Run& run, const Request& request) {
  v1::RestartRequest message;
  message.set_plugin(request.text("plugin"));
  return json_of(run.call(message));
}

}  // namespace

void add_live_routes(Api& api, const fs::path& game) {
  const auto world = std::make_shared<std::timed_mutex>();
  const auto route = [&](std::string (*answer)(const Run&, const Request&)) -> Api::Route {
    return [answer, game, world](const Request& request) {
      return answer(Run(game, static_cast<int>(request.count("pid", 0, INT_MAX)), *world), request);
    };
  };
  api.reads["live/runs"] = [game](const Request&) {
    return content::canonical_text(
        tools::list_of(tools::RunningGame::all(game), [](const auto& run) {
          return tools::object({{"pid", run.first}, {"flags", run.second.flags()}});
        }));
  };
  api.reads.insert({{"live/status", route(show_status)},
                    {"live/log", route(show_log)},
                    {"live/description", route(describe_game)},
                    {"live/entities", route(show_entities)},
                    {"live/resource", route(show_resource)}});
  api.writes.insert({{"live/set", route(set_value)},
                     {"live/pace", route(set_pace)},
                     {"live/step", route(step)},
                     {"live/save", route(save)},
                     {"live/reset", route(reset)},
                     {"live/restart", route(restart)}});
}

}  // namespace holm::editor
