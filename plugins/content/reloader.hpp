// Keeps the world's content up with the files.
#pragma once

#include <memory>
#include <mutex>

#include "origin.hpp"

/// It must last as long as the process.
class Reloader {
 public:
  /// Reads the files. That may take longer than a run may, so it is done as the process starts.
  explicit Reloader(const Origin& origin);

  /// What the world has or, if it is empty, should get. Throws the faults if there is nothing.
  [[nodiscard]] std::shared_ptr<const Texts> current() const;
  void set_current(std::shared_ptr<const Texts> texts);

  /// Starts a thread that posts each good edit, and reports each bad one.
  void watch();

 private:
  [[noreturn]] void keep_up();
  [[nodiscard]] std::string stamp() const;
  void read_again();
  void post_changes(const Texts& before) const;

  const Origin& origin_;
  // Once the thread runs, these two are its own.
  std::string stamp_;
  Origin::Reading files_;

  const std::string first_report_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Texts> current_;
};
