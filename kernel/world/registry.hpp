// The types of one game.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "holm/layout/handle.hpp"
#include "kernel/world/schema.hpp"
#include "kernel/world/storage/value_layout.hpp"

namespace holm::ecs {

using TypeId = std::uint32_t;

// Every registry has these. All but the first and the last are events that only the kernel sends.
inline constexpr TypeId kParent = 0;
inline constexpr TypeId kTransactionOutcome = 1;
inline constexpr TypeId kSaveOutcome = 2;
inline constexpr TypeId kLoadOutcome = 3;
inline constexpr TypeId kSaveList = 4;
inline constexpr TypeId kSceneChanging = 5;
inline constexpr TypeId kSceneOutcome = 6;
inline constexpr TypeId kChildren = 7;
inline constexpr TypeId kBuiltInTypes = 8;

/// A value of kTransactionOutcome.
struct TransactionOutcome {
  enum class Result : std::uint32_t { kCommitted, kRefused, kFailed };

  std::uint64_t id;
  Result result;
  layout::Handle caller;
  layout::Handle system;
  layout::Handle reason;
};

/// A value of kSaveOutcome, kLoadOutcome or kSceneOutcome.
struct Outcome {
  layout::Handle subject;
  layout::Handle reason;
  bool succeeded;
};

/// An element of the list in kSaveList.
struct SaveInfo {
  layout::Handle path;
  layout::Handle label;
  layout::Handle picture;
  layout::Handle reason;
  std::int64_t time;
  std::uint64_t tick;
};

/// Each type with data takes descriptors and mappings, of which a process has only so many.
inline constexpr std::size_t kMaxTypes = 2048;

class Registry {
 public:
  Registry();

  /// Refuses an invalid type, a name that is taken, and more than kMaxTypes.
  absl::StatusOr<TypeId> add(Type type);
  /// As add(), but a type that is there under its name, or else under one of its former names,
  /// gives up its id to it.
  absl::StatusOr<TypeId> put(Type type);

  /// Gives an id back to a type that had it, unless another has taken its name.
  absl::Status revert(TypeId id, Type type);
  /// Says that the values of `former` belong to `type`, which is there under another id.
  void supersede(TypeId former, TypeId type);

  /// By full name.
  [[nodiscard]] absl::StatusOr<TypeId> find(std::string_view name) const;
  [[nodiscard]] absl::StatusOr<TypeId> find(std::string_view name, Role role) const;

  /// As a person types it: the package may be left out where that is unambiguous.
  [[nodiscard]] absl::StatusOr<TypeId> find_typed(std::string_view name) const;

  /// The type of the same name, provided that it is laid out like `used`.
  [[nodiscard]] absl::StatusOr<TypeId> find_like(const Type& used) const;

  [[nodiscard]] TypeId size() const { return static_cast<TypeId>(entries_.size()); }
  [[nodiscard]] const Type& type(TypeId id) const { return entries_[id].type; }
  [[nodiscard]] const ValueLayout& layout(TypeId id) const { return entries_[id].layout; }

  /// Every type, in order of name.
  [[nodiscard]] const std::map<std::string, TypeId, std::less<>>& by_name() const { return ids_; }

 private:
  struct Entry {
    Type type;
    ValueLayout layout;
  };

  absl::StatusOr<TypeId> place(Type type, TypeId id);

  std::deque<Entry> entries_;
  std::map<std::string, TypeId, std::less<>> ids_;
};

}  // namespace holm::ecs
