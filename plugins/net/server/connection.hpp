// One client, as the server sees it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "protocol/collections.hpp"
#include "protocol/outbox.hpp"
#include "protocol/replicated_type.hpp"
#include "protocol/wire.hpp"

using Clock = std::chrono::steady_clock;

/// Any thread may send and close.
class Connection {
 public:
  Connection();

  /// Never waits. It closes a connection that cannot take the update.
  void send(wire::Update update);
  /// Only the first call counts.
  void close(wire::Disconnect::Kind kind, const std::string& reason,
             const wire::Manifest* manifest = nullptr);
  /// Ends the handshake. Call it at most once, before other threads read the name.
  void admit(std::string name, std::string owner, const wire::Hello& hello);
  /// Its Hello has come, and the handshake may take longer than the deadline.
  void clear_deadline() { deadline_ = Clock::time_point::max(); }
  /// Asks for an answer, which raises messages().
  void probe();

  /// Why the commands are unacceptable, or "". For the reading thread alone.
  std::string check_commands(const wire::ClientCommands& commands, const ReplicatedTypes& types);

  [[nodiscard]] bool is_admitted() const { return was_admitted_ && !is_closed_; }
  /// Whether it has taken too long to send its Hello, or to close.
  [[nodiscard]] bool is_overdue() const { return Clock::now() > deadline_.load(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& owner() const { return owner_; }
  [[nodiscard]] std::uint64_t messages() const { return messages_; }
  [[nodiscard]] std::uint64_t session() const { return session_; }
  [[nodiscard]] std::uint64_t visit() const { return visit_; }
  Outbox<wire::FromServer>& outbox() { return outbox_; }
  /// The digests of the client's content. Once it is admitted, for the systems' thread alone.
  Collections& collections() { return collections_; }

 private:
  std::uint64_t visit_;
  std::string name_;
  std::string owner_;
  Collections collections_;
  std::uint64_t session_ = 0;
  std::atomic<std::uint64_t> messages_ = 0;
  std::atomic<bool> was_admitted_ = false;
  std::atomic<bool> is_closed_ = false;
  std::atomic<Clock::time_point> deadline_;
  Outbox<wire::FromServer> outbox_;
  double credit_;
  Clock::time_point credited_ = Clock::now();
};
