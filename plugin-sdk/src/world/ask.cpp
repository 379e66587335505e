#include "holm/world/ask.hpp"

#include "data/packing.hpp"
#include "process/run.hpp"

namespace holm::detail {

Answer<> ask(void* run, std::size_t nth, const void* arguments, std::size_t rows, void* answers) {
  Run& caller = *static_cast<Run*>(run);
  const Callee& callee = *caller.system().asks[nth];
  const std::size_t size = callee.argument == nullptr ? 0 : rows * callee.argument->shape->size;
  const auto reply = caller.ask(nth, {static_cast<const std::byte*>(arguments), size}, rows);
  if (!reply) return Answer<>(reply.reason());
  if (callee.answer != nullptr && rows > 0)
    clone_values(*callee.answer->shape, *reply, answers, rows);
  return {};
}

}  // namespace holm::detail
