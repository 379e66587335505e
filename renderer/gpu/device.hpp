// The Vulkan device. Failures throw std::runtime_error, with a message for the player.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpu {

/// No asset is at fault.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};
/// Nothing more can be done with the device, but a new one may work.
struct DeviceLost : DeviceError {
  using DeviceError::DeviceError;
};
struct OutOfMemory : DeviceError {
  using DeviceError::DeviceError;
};

void check(VkResult result, const char* what);

/// Calls list(arguments..., &count, items) twice, as Vulkan wants.
template <class Item, class List, class... Arguments>
std::vector<Item> enumerate(List list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  return items;
}

/// Destroys Vulkan objects in reverse order, when it is destroyed.
class DeletionQueue {
 public:
  DeletionQueue() = default;
  DeletionQueue(const DeletionQueue&) = delete;
  DeletionQueue& operator=(const DeletionQueue&) = delete;
  ~DeletionQueue() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

  template <class Handle, class Info>
  Handle make(VkDevice device,
              VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle), "making an object");
    add([=] { destroy(device, handle, nullptr); });
    return handle;
  }

 private:
  std::vector<std::function<void()>> steps_;
};

class Display {
 public:
  virtual ~Display() = default;
  [[nodiscard]] virtual std::vector<const char*> extensions() const = 0;
  [[nodiscard]] virtual VkSurfaceKHR make_surface(VkInstance instance) const = 0;
  /// Whether waiting for its refresh lasts as long as the window is hidden, as on Wayland.
  [[nodiscard]] virtual bool stalls_when_hidden() const = 0;
};

class Device {
 public:
  static void require_driver();
  /// The best that can draw, and show it on the display unless that is null.
  Device(const Display* display, bool validate);

  operator VkDevice() const { return device_; }
  [[nodiscard]] std::string name() const { return properties.deviceName; }
  [[nodiscard]] bool is_software() const {
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }

  bool stalls_when_hidden = false;  ///< As its display does.
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  bool has_anisotropy = false;
  std::uint32_t family = 0;
  VkQueue queue = VK_NULL_HANDLE;  ///< For one thread alone.
  PFN_vkCmdPushDescriptorSetKHR push_descriptors = nullptr;

 private:
  void make_instance(std::vector<const char*> extensions, bool validate);
  void choose_physical();
  void make_logical();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  DeletionQueue cleanup_;
};

}  // namespace gpu
