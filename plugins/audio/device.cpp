#include "device.hpp"

#include <alsa/asoundlib.h>

#include <cstdlib>
#include <vector>

namespace {

std::unique_ptr<Device> with_context(ALCdevice* device, std::vector<ALCint> attributes) {
  if (device == nullptr) return nullptr;
  attributes.insert(attributes.end(), {ALC_MONO_SOURCES, 0, ALC_STEREO_SOURCES,
                                       Device::kVoices + Device::kStreams, 0});
  ALCcontext* context = alcCreateContext(device, attributes.data());
  if (context == nullptr) {
    alcCloseDevice(device);
    return nullptr;
  }
  alcMakeContextCurrent(context);
  // None of OpenAL's models falls smoothly to nothing at a range.
  alDistanceModel(AL_NONE);
  return std::make_unique<Device>(device, context);
}

// NOLINTNEXTLINE(cert-dcl50-cpp): ALSA chooses the signature.
void ignore_error(const char*, int, const char*, int, const char*, ...) {}

}  // namespace

void Device::silence_libraries() {
  setenv("ALSOFT_LOGLEVEL", "0", 0);
  setenv("PIPEWIRE_DEBUG", "0", 0);
  snd_lib_error_set_handler(ignore_error);
}

std::string Device::default_name() {
  // The default is taken from the list, which only this call makes anew.
  alcGetString(nullptr, ALC_ALL_DEVICES_SPECIFIER);
  const ALCchar* name = alcGetString(nullptr, ALC_DEFAULT_ALL_DEVICES_SPECIFIER);
  return name != nullptr ? name : "";
}

std::unique_ptr<Device> Device::open_default() { return with_context(alcOpenDevice(nullptr), {}); }

std::unique_ptr<Device> Device::open_loopback() {
  return with_context(alcLoopbackOpenDeviceSOFT(nullptr),
                      {ALC_FREQUENCY, kLoopbackRate, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                       ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT});
}

Device::~Device() {
  alcMakeContextCurrent(nullptr);
  alcDestroyContext(context_);
  alcCloseDevice(device_);
}

bool Device::is_connected() const {
  ALCint is_connected = ALC_TRUE;
  alcGetIntegerv(device_, ALC_CONNECTED, 1, &is_connected);
  return is_connected != ALC_FALSE;
}

Samples Device::render(std::size_t frames) {
  Samples samples(2 * frames);
  alcRenderSamplesSOFT(device_, samples.data(), static_cast<ALCsizei>(frames));
  return samples;
}
