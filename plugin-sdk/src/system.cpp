#include "system.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "catalogue.hpp"

namespace holm::detail {
namespace {

std::size_t add_once(std::vector<std::uint32_t>& types, std::uint32_t type) {
  const auto place =
      static_cast<std::size_t>(std::find(types.begin(), types.end(), type) - types.begin());
  if (place == types.size()) types.push_back(type);
  return place;
}

}  // namespace

void EventBuffer::grow(std::size_t size) {
  if (count >= layout::kMaxRowsPerRun || size > layout::kOutboxSize) {
    throw std::length_error("too many events for one run: " + std::to_string(count));
  }
  bytes.resize(std::max<std::size_t>(2 * size, 4096));
}

System::System(const Catalogue& catalogue, std::string_view its_name, Trigger its_trigger,
               SystemOptions its_options, const Body& its_body)
    : name(its_name),
      full_name(catalogue.package() + "." + name),
      trigger(its_trigger),
      options(std::move(its_options)),
      body(its_body),
      function(body.function, body.destroy) {
  try {
    add_untyped_queries(catalogue);
    for (const Parameter& parameter : body.parameters) {
      places.push_back(add_parameter(catalogue, parameter));
    }
    if (untyped_taken_ > untyped.size() ||
        (untyped_taken_ < untyped.size() && !takes_all_untyped_)) {
      throw std::logic_error("it takes " + std::to_string(untyped_taken_) +
                             " holm::UntypedQuery, but the option `queries` has " +
                             std::to_string(untyped.size()));
    }
  } catch (const std::logic_error& error) {
    throw std::logic_error(full_name + ": " + error.what());
  }
}

void System::add_untyped_queries(const Catalogue& catalogue) {
  for (const Terms& query : options.queries) {
    std::vector<ResolvedTerm> terms;
    for (const Term& term : query.all()) {
      terms.push_back({catalogue.id_of(term.type), term.access, term.optional, term.filter});
    }
    untyped.push_back(queries.emplace_back(std::move(terms), catalogue.types()).untyped());
  }
}

std::size_t System::add_parameter(const Catalogue& catalogue, const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::kContext:
      break;
    case ParameterKind::kCommands:
      commands = true;
      break;
    case ParameterKind::kQuery: {
      std::vector<ResolvedTerm> terms;
      for (const TypedTerm& term : parameter.terms) {
        terms.push_back({term.type->id, term.access, term.optional, term.filter});
      }
      queries.emplace_back(std::move(terms), catalogue.types());
      return queries.size() - 1;
    }
    case ParameterKind::kUntypedQuery:
      return untyped_taken_++;
    case ParameterKind::kUntypedQueries:
      takes_all_untyped_ = true;
      break;
    case ParameterKind::kResource:
      return add_resource(catalogue, parameter.subject);
    case ParameterKind::kReader:
      return add_once(receives, parameter.subject.type->id);
    case ParameterKind::kWriter:
      return add_sending(parameter.subject.type);
    case ParameterKind::kRemoved:
      return add_once(removals, parameter.subject.type->id);
  }
  return 0;
}

std::size_t System::add_resource(const Catalogue& catalogue, const TypedTerm& subject) {
  for (std::size_t place = 0; place < resources.size(); ++place) {
    if (resources[place].type != subject.type->id) continue;
    if (resources[place].access == Access::kWrite || subject.access == Access::kWrite) {
      throw std::logic_error("it takes the resource " +
                             std::string(catalogue.types()[subject.type->id].name) +
                             " twice, once for writing; take it once");
    }
    return place;
  }
  resources.push_back({subject.type->id, subject.access});
  return resources.size() - 1;
}

std::size_t System::add_sending(const TypeEntry* type) {
  for (std::size_t place = 0; place < sends.size(); ++place) {
    if (sends[place].type == type) return place;
  }
  Sending& sending = sends.emplace_back();
  sending.type = type;
  sending.signature = {layout::Op::kSend, {&sending.type, 1}};
  return sends.size() - 1;
}

}  // namespace holm::detail
