// Keeps the world's content up with the files.
#pragma once

#include <holm/polling/file_poller.hpp>
#include <memory>
#include <mutex>

#include "content_files.hpp"

/// It must last as long as the process.
class Reloader {
 public:
  /// Reads the files. That may take longer than a run may, so it is done as the process starts.
  explicit Reloader(const ContentFiles& content_files);

  /// What the world has or, if it is empty, should get. Throws the errors if there is nothing.
  [[nodiscard]] std::shared_ptr<const Texts> current() const;
  void set_current(std::shared_ptr<const Texts> texts);

  /// Starts a thread that posts each good edit, and reports each bad one.
  void watch();

 private:
  [[noreturn]] void follow_files();
  bool poll_files();
  void read_again();
  void post_changes(const Texts& before) const;

  const ContentFiles& content_files_;
  // Once the thread runs, these two are its own.
  holm::polling::FilePoller poller_;
  ContentFiles::ReadResult files_;

  std::string first_report_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Texts> current_;
};
