#include "tools/cli/run/network_role.hpp"

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include <cstdlib>
#include <random>

#include "libs/text/player_name.hpp"
#include "tools/live/control_client.hpp"
#include "tools/os/error.hpp"

namespace holm::tools {
namespace {

std::string full_address(const NetworkOptions& flags) {
  static const RE2 kAddress(R"((?:([\w.-]+|\[[\w:.%]+\]):)?(\d{1,5}))");
  static const RE2 kLoopback(R"(127(\.\d+){3}|localhost|\[::1\])");
  const std::string typed = flags.serve.value_or(flags.join.value_or(""));
  std::string host;
  int port = 0;
  if (!RE2::FullMatch(typed, kAddress, &host, &port) || port > 65535 || (port == 0 && flags.join))
    throw UsageError(quote(typed) + " is no address; write a port, such as 7777, or HOST:PORT");
  if (host.empty()) host = "127.0.0.1";
  if (!RE2::FullMatch(host, kLoopback) && !(flags.token_file && flags.tls_cert)) {
    throw UsageError(absl::StrCat(
        typed, " is not loopback, so it needs a join token and TLS; give ",
        flags.serve ? "--token-file, --tls-cert and --tls-key" : "--token-file and --tls-cert"));
  }
  return absl::StrCat(host, ":", port);
}

void check_flags(const RunOptions& options) {
  const auto& [serve, join, name, token_file, tls_cert, tls_key] = options.network;
  const auto refuse_if = [](bool is_wrong, const char* why) {
    if (is_wrong) throw UsageError(why);
  };
  refuse_if(serve && join, "a run either serves or joins; drop --serve or --join");
  refuse_if(name && !join, "--name goes with --join");
  refuse_if(name && !text::is_player_name(*name), text::kPlayerNameRule);
  refuse_if((token_file || tls_cert) && !serve && !join,
            "--token-file and --tls-cert go with --serve or --join");
  refuse_if(tls_key.has_value() != (serve && tls_cert),
            "--tls-key goes with --serve and --tls-cert");
  refuse_if(join && (options.load || options.save),
            "the server has the world; give --load and --save to it, and not with --join");
  refuse_if((serve || join) && options.verify, "--verify cannot repeat what goes over the network");
  for (const auto& file : {token_file, tls_cert, tls_key}) {
    if (file && (!fs::is_regular_file(*file) || !read_file(*file)))
      throw Error("cannot read the file " + file->string());
  }
}

void export_as(const char* name, const std::string& value) {
  ::setenv(absl::StrCat("HOLM_NET_", name).c_str(), value.c_str(), 1);
}

void keep_only_local_systems(v1::GameSpec& spec) {
  spec.add_filters()->set_with_attribute("authoritative");
  v1::SystemFilter& by_default = *spec.add_filters();
  for (const v1::Trigger trigger : {v1::TRIGGER_FIXED, v1::TRIGGER_START, v1::TRIGGER_MANUAL})
    by_default.add_triggers(trigger);
  by_default.set_without_attribute("local");
}

}  // namespace

NetworkRole::NetworkRole(const RunOptions& options) : flags_(options.network) {
  check_flags(options);
  if (flags_.serve || flags_.join) address_ = full_address(flags_);
}

void NetworkRole::add_to(v1::GameSpec& spec) const {
  const auto whole = [](const auto& file) { return file ? fs::absolute(*file).string() : ""; };
  export_as("SERVE", flags_.serve ? address_ : "");
  export_as("JOIN", flags_.join ? address_ : "");
  if (!is_networked()) return;
  // The other side lives in real time, whatever --ticks says.
  if (spec.replay().empty()) spec.set_paced(true);
  std::random_device entropy;
  export_as("SESSION", absl::StrCat((std::uint64_t{entropy()} << 32U) | entropy() | 1U));
  export_as("NAME", flags_.name.value_or(""));
  export_as("TOKEN_FILE", whole(flags_.token_file));
  export_as("TLS_CERT", whole(flags_.tls_cert));
  export_as("TLS_KEY", whole(flags_.tls_key));
  if (flags_.join) {
    keep_only_local_systems(spec);
    spec.set_replacement_refusal("the server has the world, and this game has joined it");
    spec.mutable_scene()->clear_tables();
  } else if (spec.headless()) {
    spec.add_filters()->set_with_attribute("local_players");
  }
}

bool is_networked(const RunningGame& run) try {
  v1::StatusRequest request;
  request.set_without_hash(true);
  const v1::GameStatus status = ControlClient(run.socket).call(request);
  return std::ranges::count(status.plugins(), kNetPackage, &v1::PluginStatus::name) > 0;
} catch (const GameEnded&) {
  return false;
}

}  // namespace holm::tools
