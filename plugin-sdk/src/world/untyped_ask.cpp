#include "holm/world/untyped_ask.hpp"

#include <absl/strings/str_cat.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "data/packing.hpp"
#include "process/run.hpp"

namespace holm {

UntypedAsk UntypedAsks::operator[](std::size_t index) const {
  if (index >= size_) {
    throw std::out_of_range(absl::StrCat("no ask ", index, "; the option `asks` has ", size_));
  }
  return {run_, index};
}

Answer<Values> UntypedAsk::operator()(const Values& arguments) const {
  const detail::System& system = run_->system();
  const auto [argument, answer] = system.untyped_asks[nth_];
  if (arguments.type() != argument) {
    const auto name_of = [](const Type* type) {
      return std::string(type == nullptr ? "nothing" : type->name);
    };
    throw std::logic_error(absl::StrCat(system.options.asks[nth_].system, " takes ",
                                        name_of(argument), ", but is asked with ",
                                        name_of(arguments.type())));
  }
  const std::size_t rows = argument == nullptr ? 1 : arguments.size();
  const auto reply = run_->ask(system.asks.size() + nth_, arguments.bytes(), rows);
  if (!reply) return {Answer<>(reply.reason()), {}};
  Values answers = answer == nullptr ? Values() : Values(*answer, rows);
  if (!answers.bytes_.empty()) {
    detail::clone_values(*answer->shape, *reply, answers.bytes_.data(), rows);
  }
  return {{}, std::move(answers)};
}

}  // namespace holm
