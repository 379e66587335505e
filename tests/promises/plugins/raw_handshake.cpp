#include "tests/promises/plugins/raw_handshake.hpp"

#include <unistd.h>

#include "tests/promises/plugins/trap.hpp"

namespace holm::promises {
namespace {

// Every field here takes eight bytes.
void add_field(v1::Type& type, const std::string& name, v1::Kind kind) {
  v1::Shape& shape = *type.mutable_shape();
  v1::Field& field = *shape.add_fields();
  field.set_name(name);
  field.set_offset(shape.size());
  field.mutable_shape()->set_kind(kind);
  field.mutable_shape()->set_size(8);
  shape.set_size(shape.size() + 8);
}

v1::Type& describe(v1::Type& type, const std::string& name, v1::Role role) {
  type.set_name(name);
  type.set_role(role);
  type.mutable_shape()->set_kind(v1::KIND_STRUCT);
  add_field(type, "value", v1::KIND_U64);
  return type;
}

void spoil_type(v1::Type& cell, const std::string& mistake) {
  v1::Field& note = *cell.mutable_shape()->mutable_fields(1);
  if (mistake == "field_past_the_end") note.set_offset(16);
  if (mistake == "overlapping_fields") note.set_offset(4);
  if (mistake == "unknown_kind") note.mutable_shape()->set_kind(static_cast<v1::Kind>(99));
  if (mistake == "list_without_element") note.mutable_shape()->set_kind(v1::KIND_LIST);
  if (mistake == "huge_type") cell.mutable_shape()->set_size(1U << 31U);
  if (mistake == "short_default") cell.mutable_default_value()->set_data("abc");
  if (mistake == "foreign_type") cell.set_name("tally.Cell");
}

void spoil_import(v1::Type& count, const std::string& mistake) {
  v1::Field& value = *count.mutable_shape()->mutable_fields(0);
  if (mistake == "import_retyped") value.mutable_shape()->set_kind(v1::KIND_F64);
  if (mistake == "import_with_extra_field") add_field(count, "bonus", v1::KIND_U64);
  if (mistake == "import_unknown") count.set_name("tally.Missing");
}

v1::System& add_system(v1::Declare& declare, const std::string& name, v1::Trigger trigger) {
  v1::System& system = *declare.add_systems();
  system.set_name(name);
  system.set_trigger(trigger);
  return system;
}

void add_term(v1::Query& query, const std::string& type, v1::Access access) {
  v1::Term& term = *query.add_terms();
  term.set_type(type);
  term.set_access(access);
}

}  // namespace

std::string own(const std::string& name) { return setting("HOLM_PACKAGE") + "." + name; }

v1::FromPlugin raw_hello(const std::string& mistake) {
  v1::FromPlugin message;
  v1::Hello& hello = *message.mutable_hello();
  hello.add_versions(9041);
  if (mistake != "wrong_version") hello.add_versions(1);
  hello.set_token(mistake == "wrong_token" ? "guess" : setting("HOLM_TOKEN"));
  hello.set_pid(::getpid());
  hello.set_language("raw gRPC");

  v1::Type& cell = describe(*hello.add_types(), own("Cell"), v1::ROLE_COMPONENT);
  add_field(cell, "note", v1::KIND_STRING);
  spoil_type(cell, mistake);
  describe(*hello.add_types(), own("Ping"), v1::ROLE_EVENT);
  add_field(describe(*hello.add_types(), own("Word"), v1::ROLE_MESSAGE), "note", v1::KIND_STRING);
  spoil_import(describe(*hello.add_imports(), "tally.Count", v1::ROLE_COMPONENT), mistake);
  describe(*hello.add_imports(), "tally.Stock", v1::ROLE_COMPONENT);

  if (!setting("REVERSED").empty()) {
    hello.mutable_types()->SwapElements(0, 1);
    hello.mutable_imports()->SwapElements(0, 1);
  }
  return message;
}

v1::FromPlugin raw_declare(const std::string& mistake) {
  v1::FromPlugin message;
  v1::Declare& declare = *message.mutable_declare();
  add_system(declare, "start", v1::TRIGGER_START).set_commands(true);

  v1::System& work = add_system(declare, "work", v1::TRIGGER_FIXED);
  work.set_stage(mistake == "unknown_stage" ? "teatime" : "combat");
  work.set_commands(true);
  work.add_asks("serve");
  work.add_sends(own("Ping"));
  add_term(*work.add_queries(), own("Cell"), v1::ACCESS_WRITE);
  v1::Query& tallies = *work.add_queries();
  add_term(tallies, "tally.Count", v1::ACCESS_READ);
  add_term(tallies, "tally.Stock", v1::ACCESS_READ);
  if (mistake == "aliasing_queries") add_term(*work.add_queries(), own("Cell"), v1::ACCESS_READ);
  if (mistake == "unknown_term") add_term(tallies, "tally.Absent", v1::ACCESS_READ);
  if (mistake == "writes_parent") add_term(tallies, "holm.Parent", v1::ACCESS_WRITE);

  add_system(declare, mistake == "system_twice" ? "work" : "passive", v1::TRIGGER_FIXED);
  v1::System& serve = add_system(declare, "serve", v1::TRIGGER_MANUAL);
  serve.set_argument(own(mistake == "component_as_argument" ? "Cell" : "Word"));
  serve.set_answer(own("Word"));

  if (mistake == "unknown_callee") work.add_asks("tally.ghost");
  if (mistake == "fixed_callee") work.add_asks("tally.count");
  if (mistake == "manual_with_events") serve.add_receives(own("Ping"));
  if (mistake == "period_of_zero") work.mutable_period()->set_numerator(1);
  if (mistake == "period_below_a_tick") {
    work.mutable_period()->set_numerator(1);
    work.mutable_period()->set_denominator(61);
  }
  if (mistake == "condition_on_unknown_field") {
    v1::Condition& condition = *work.add_conditions();
    condition.set_resource("tally.Totals");
    condition.set_field("laps");
    condition.add_values(1);
  }
  if (mistake == "hook_with_commands")
    add_system(declare, "create", v1::TRIGGER_CREATE).set_commands(true);
  if (mistake == "another_system") add_system(declare, "newcomer", v1::TRIGGER_FIXED);
  return message;
}

}  // namespace holm::promises
