// The only file that includes valijson, which is slow to compile.
#include "libs/content/schemas/constraint.hpp"

#include <re2/re2.h>

#include <memory>
#include <valijson/adapters/jsoncpp_adapter.hpp>
#include <valijson/constraint_builder.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "libs/content/schemas/multiples.hpp"

namespace holm::content {
namespace {

// valijson's own patterns use std::regex, which overflows the stack on a long text.
class Pattern : public valijson::constraints::PolyConstraint {
 public:
  explicit Pattern(const std::string& text) : pattern_(std::make_shared<RE2>(text, RE2::Quiet)) {
    if (!pattern_->ok()) throw std::runtime_error(pattern_->error());
  }

  bool validate(const valijson::adapters::Adapter& target,
                const std::vector<std::string>& /*context*/,
                valijson::ValidationResults* /*results*/) const override {
    return !target.isString() || RE2::PartialMatch(target.getString(), *pattern_);
  }

 private:
  Constraint* cloneInto(void* place) const override { return new (place) Pattern(*this); }
  [[nodiscard]] std::size_t sizeOf() const override { return sizeof(Pattern); }

  std::shared_ptr<const RE2> pattern_;
};

// valijson's own allows for no rounding, cuts off fractions, and takes a string for a number.
class Multiple : public valijson::constraints::PolyConstraint {
 public:
  explicit Multiple(double step) : step_(step) {}

  bool validate(const valijson::adapters::Adapter& target,
                const std::vector<std::string>& /*context*/,
                valijson::ValidationResults* /*results*/) const override {
    return !target.isNumber() || is_multiple(target.getNumber(), step_);
  }

 private:
  Constraint* cloneInto(void* place) const override { return new (place) Multiple(*this); }
  [[nodiscard]] std::size_t sizeOf() const override { return sizeof(Multiple); }

  double step_;
};

class PatternBuilder : public valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const valijson::adapters::Adapter& node) const override {
    return new Pattern(node.getString());
  }
};

class MultipleBuilder : public valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const valijson::adapters::Adapter& node) const override {
    return new Multiple(node.getNumber());
  }
};

}  // namespace

Constraint::Constraint(const Json::Value& schema, std::string wanted) : wanted_(std::move(wanted)) {
  // valijson hands on only doubles, which lack the last digits of a large integer.
  if (schema.size() == 1 && schema.isMember(kMultipleKeyword)) {
    test_ = [step = schema[kMultipleKeyword]](const Json::Value& value) {
      return !value.isNumeric() || is_multiple(value, step);
    };
    return;
  }
  using valijson::adapters::JsonCppAdapter;
  const auto compiled = std::make_shared<valijson::Schema>();
  valijson::SchemaParser parser;
  parser.addConstraintBuilder(kPatternKeyword, new PatternBuilder);
  parser.addConstraintBuilder(kMultipleKeyword, new MultipleBuilder);
  parser.populateSchema(JsonCppAdapter(schema), *compiled);
  test_ = [compiled](const Json::Value& value) {
    return valijson::Validator().validate(*compiled, JsonCppAdapter(value), nullptr);
  };
}

}  // namespace holm::content
