#include "process/runner.hpp"

#include <absl/strings/str_cat.h>
#include <google/protobuf/arena.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "holm/v1/plugin.pb.h"
#include "process/backend.hpp"
#include "process/catalogue.hpp"
#include "process/connection.hpp"
#include "process/failure.hpp"
#include "system/declaration.hpp"

namespace holm::detail {

void Runner::add(std::string_view name, const SystemOptions& options, const Body& body) {
  if (declared_) {
    body.destroy(body.function);
    throw std::logic_error("the system \"" + std::string(name) +
                           "\" is declared too late; declare it in HOLM_PLUGIN's block");
  }
  systems_.emplace_back(*catalogue_, name, options, body);
}

std::size_t Runner::count(Trigger trigger) const {
  return std::count_if(systems_.begin(), systems_.end(),
                       [trigger](const System& system) { return system.trigger() == trigger; });
}

void Runner::check_call(std::string_view callee, const TypeEntry* argument,
                        std::optional<const TypeEntry*> answer) const {
  const auto name_of = [this](const TypeEntry* type) {
    return type == nullptr ? "nothing" : std::string(catalogue_->types()[type->id].name);
  };
  for (const System& system : systems_) {
    if (system.full_name != callee || system.trigger() != Trigger::kManual) continue;
    if (system.argument != argument) {
      throw std::logic_error(absl::StrCat(system.full_name, " takes ", name_of(system.argument),
                                          ", but is called with ", name_of(argument)));
    }
    if (answer && system.body.answer != *answer) {
      throw std::logic_error(absl::StrCat(system.full_name, " answers ",
                                          name_of(system.body.answer), ", but is asked for ",
                                          name_of(*answer)));
    }
  }
}

bool Runner::declare() {
  declared_ = true;
  v1::FromPlugin message;
  v1::Declare& declaration = *message.mutable_declare();
  for (const System& system : systems_) {
    for (const Callee* callee : system.asks) {
      check_call(catalogue_->full_name(callee->name), callee->argument, callee->answer);
    }
    declare_system(system, *catalogue_, *declaration.add_systems());
  }
  declaration.set_backend(backend_->declare());
  declaration.set_follows_catalogue(follows_catalogue_);
  for (const std::string& name : followed_types_) declaration.add_followed_types(as_utf8(name));
  for (const std::string& name : followed_attributes_)
    declaration.add_followed_attributes(as_utf8(name));
  return connection_->send(message);
}

void Runner::serve() {
  if (!declare()) return;
  // Parsing into a used message frees and allocates all its parts. An arena just starts over.
  std::vector<char> block(std::size_t{64} << 10U);
  google::protobuf::Arena arena(block.data(), block.size());
  v1::FromPlugin reply;
  while (true) {
    auto& message = *google::protobuf::Arena::CreateMessage<v1::ToPlugin>(&arena);
    if (!connection_->receive(message)) return;
    if (message.has_run()) {
      if (!answer(message.run(), reply)) return;
      segments_.drop_old_mappings();
    } else if (message.has_batch()) {
      if (!answer(message.batch(), reply)) return;
      segments_.drop_old_mappings();
    } else if (message.has_frame_request()) {
      backend_->queue_request(message.frame_request());
    } else {
      throw std::runtime_error("the kernel sent a message out of turn");
    }
    backend_->answer();
    arena.Reset();
  }
}

bool Runner::answer(const v1::Run& request, v1::FromPlugin& reply) {
  if (depth_ == runs_.size()) runs_.emplace_back(*this, /*nested=*/depth_ > 0);
  segments_.update(request.segments());
  runs_[depth_++].execute(systems_.at(request.system()), request, *reply.mutable_done());
  --depth_;
  return connection_->send(reply);
}

bool Runner::answer(const v1::Batch& batch, v1::FromPlugin& reply) {
  if (runs_.empty()) runs_.emplace_back(*this, /*nested=*/false);
  segments_.update(batch.segments());
  batches_.execute(batch, systems_, runs_.front(), segments_.base(v1::SEGMENT_OUTBOX),
                   *reply.mutable_done());
  return connection_->send(reply);
}

void Runner::ask(const v1::FromPlugin& request, v1::ToPlugin& reply) {
  int exit_status = 0;
  try {
    v1::FromPlugin done;
    for (bool open = connection_->send(request); open && connection_->receive(reply);) {
      if (reply.has_answer()) {
        segments_.update(reply.answer().segments());
        return;
      }
      if (reply.has_run()) {
        open = answer(reply.run(), done);
      } else if (reply.has_frame_request()) {
        backend_->queue_request(reply.frame_request());
      } else {
        throw std::runtime_error("the kernel sent a message out of turn");
      }
    }
  } catch (...) {
    report_failure(*connection_);
    exit_status = 1;
  }
  std::fflush(stdout);
  std::_Exit(exit_status);
}

}  // namespace holm::detail
