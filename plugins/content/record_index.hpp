#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "state.hpp"

/// Finds records by id. It is only a cache of the ContentStore that each call is given.
class RecordIndex {
 public:
  /// -1 if there is none.
  std::int32_t find(const ContentStore& store, const std::string& collection,
                    const std::string& id);
  /// Empty if there is one; else "cause; way out".
  std::string missing_id_error(const ContentStore& store, const std::string& collection,
                               const std::string& id);

 private:
  struct Positions {
    std::uint64_t ids_hash = 0;
    std::unordered_map<std::string, std::int32_t> by_id;
  };
  std::map<std::string, Positions> collections_;
};
