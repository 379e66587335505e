#pragma once

#include <string>
#include <utility>

namespace holm {
namespace detail {
[[noreturn]] void throw_no_answer(const std::string& reason);
}

template <class T = void>
class Answer;

/// Whether a request succeeded, and if not, why.
template <>
class Answer<void> {
 public:
  Answer() = default;
  explicit Answer(std::string reason) : ok_(false), reason_(std::move(reason)) {}

  explicit operator bool() const { return ok_; }
  /// Empty if there is an answer.
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  bool ok_ = true;
  std::string reason_;
};

/// A T, or the reason why there is none.
template <class T>
class [[nodiscard]] Answer : public Answer<void> {
 public:
  Answer(Answer<void> outcome, T value)
      : Answer<void>(std::move(outcome)), value_(std::move(value)) {}

  /// These throw std::logic_error, with the reason, if there is no answer.
  const T& operator*() const& { return *operator->(); }
  T operator*() && { return *operator->(); }
  const T* operator->() const {
    if (!*this) detail::throw_no_answer(reason());
    return &value_;
  }

  [[nodiscard]] T value_or(T fallback) const { return *this ? value_ : std::move(fallback); }

 private:
  T value_;
};

}  // namespace holm
