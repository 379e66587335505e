// A backend written from proto/ alone. Its nth frame is the file "frame.n" in $TRAPS, which it
// waits for on a second thread, so that it can answer runs meanwhile. It has one frame system.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <mutex>
#include <thread>

#include "tests/promises/plugins/raw_stream.hpp"
#include "tests/promises/plugins/trap.hpp"

namespace holm::promises {
namespace {

class Backend {
 public:
  Backend() {
    v1::FromPlugin message;
    message.mutable_hello()->add_versions(1);
    message.mutable_hello()->set_token(setting("HOLM_TOKEN"));
    message.mutable_hello()->set_pid(::getpid());
    send(message);
    stream_.receive();

    message.mutable_declare()->set_backend(true);
    v1::System& present = *message.mutable_declare()->add_systems();
    present.set_name("present");
    present.set_trigger(v1::TRIGGER_FRAME);
    send(message);
  }

  void answer_one() {
    const v1::ToPlugin message = stream_.receive();
    if (message.has_frame_request()) {
      std::thread(&Backend::give_frame, this, message.frame_request()).detach();
      return;
    }
    trap("present", message.run().tick());
    v1::FromPlugin reply;
    reply.mutable_done()->set_id(message.run().id());
    send(reply);
  }

 private:
  void give_frame(const v1::FrameRequest& request) {
    trap(request.flat_out() ? "flat_out" : "request", request.tick());
    const std::string folder = setting("TRAPS") + "/";
    std::string name = "frame.0";
    for (int nth = 1; std::filesystem::exists(folder + name + ".given"); ++nth) {
      name = "frame." + std::to_string(nth);
    }
    announce(name + ".wanted");
    await(name);

    v1::FromPlugin message;
    std::ifstream file(folder + name);
    message.mutable_frame()->ParseFromIstream(&file);
    announce(name + ".given");
    send(message);
  }

  void send(const v1::FromPlugin& message) {
    const std::scoped_lock lock(sending_);
    stream_.send(message);
  }

  RawStream stream_;
  std::mutex sending_;
};

}  // namespace
}  // namespace holm::promises

int main() {
  holm::promises::Backend backend;
  for (;;) backend.answer_one();
}
