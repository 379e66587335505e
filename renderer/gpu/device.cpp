#include "gpu/device.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace gpu {
namespace {

[[noreturn]] void throw_no_driver() {
  throw std::runtime_error(
      "there is no driver for Vulkan 1.3; install your graphics card's, or mesa-vulkan-drivers, "
      "which also draws without a card");
}

VkBool32 print_validation_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                  VkDebugUtilsMessageTypeFlagsEXT,
                                  const VkDebugUtilsMessengerCallbackDataEXT* message, void*) {
  std::printf("validation: %s\n", message->pMessage);
  return VK_FALSE;
}

bool has_extension(VkPhysicalDevice physical, std::string_view name) {
  return std::ranges::any_of(
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr),
      [&](const VkExtensionProperties& each) { return each.extensionName == name; });
}

std::optional<std::uint32_t> family_for(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = VK_TRUE;
    if (surface != VK_NULL_HANDLE) {
      vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, surface, &presents);
    }
    if (presents == VK_TRUE && (families[family].queueFlags & kWanted) == kWanted) return family;
  }
  return std::nullopt;
}

}  // namespace

void check(VkResult result, const char* what) {
  if (result >= VK_SUCCESS) return;
  if (result == VK_ERROR_DEVICE_LOST || result == VK_ERROR_SURFACE_LOST_KHR) {
    throw DeviceLost("the graphics device is lost");
  }
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
      result == VK_ERROR_TOO_MANY_OBJECTS) {
    throw OutOfMemory("the graphics device is out of memory");
  }
  throw std::runtime_error(std::string("Vulkan failed at ") + what + ": error " +
                           std::to_string(result));
}

void Device::require_driver() {
  // The loader itself has no surfaces; each driver brings them.
  const auto extensions =
      enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
  const auto is_surface = [](const VkExtensionProperties& each) {
    return each.extensionName == std::string_view(VK_KHR_SURFACE_EXTENSION_NAME);
  };
  if (std::ranges::none_of(extensions, is_surface)) throw_no_driver();
}

Device::Device(const Display* display, bool validate) {
  make_instance(display != nullptr ? display->extensions() : std::vector<const char*>(), validate);
  if (display != nullptr) {
    surface = display->make_surface(instance_);
    stalls_when_hidden = display->stalls_when_hidden();
    cleanup_.add([this] { vkDestroySurfaceKHR(instance_, surface, nullptr); });
  }
  choose_physical();
  make_logical();
}

void Device::make_instance(std::vector<const char*> extensions, bool validate) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Holm",
                                      .apiVersion = VK_API_VERSION_1_3};
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  if (validate) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validate ? &features : nullptr,
      .pApplicationInfo = &application,
      .enabledLayerCount = validate ? 1U : 0U,
      .ppEnabledLayerNames = &layer,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw_no_driver();
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw std::runtime_error("the option validate needs a layer; install vulkan-validationlayers");
  }
  check(result, "starting");
  cleanup_.add([this] { vkDestroyInstance(instance_, nullptr); });
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger_info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = print_validation_message};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"))(
            instance_, &messenger_info, nullptr, &messenger),
        "listening to the validation layer");
  cleanup_.add([this, messenger] {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger, nullptr);
  });
}

void Device::choose_physical() {
  constexpr std::array kWorstFirst{VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU,
                                   VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
                                   VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                   VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
  std::ptrdiff_t best = -1;
  for (VkPhysicalDevice each : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
    VkPhysicalDeviceProperties candidate{};
    vkGetPhysicalDeviceProperties(each, &candidate);
    const std::ptrdiff_t rank =
        std::ranges::find(kWorstFirst, candidate.deviceType) - kWorstFirst.begin();
    const std::optional<std::uint32_t> candidate_family = family_for(each, surface);
    if (rank <= best || !candidate_family || candidate.apiVersion < VK_API_VERSION_1_3 ||
        !has_extension(each, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME)) {
      continue;
    }
    best = rank;
    physical = each;
    properties = candidate;
    family = *candidate_family;
  }
  if (best < 0) throw_no_driver();
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
}

void Device::make_logical() {
  VkPhysicalDeviceFeatures supported{};
  vkGetPhysicalDeviceFeatures(physical, &supported);
  // On a processor it costs far more than it gives.
  has_anisotropy = supported.samplerAnisotropy == VK_TRUE && !is_software();
  const VkPhysicalDeviceFeatures features{.samplerAnisotropy = supported.samplerAnisotropy};
  const VkPhysicalDeviceVulkan13Features features_1_3{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
  const std::array extensions{VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME,
                              VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features_1_3,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues,
                                .enabledExtensionCount = surface != VK_NULL_HANDLE ? 2U : 1U,
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &info, nullptr, &device_), "opening the device");
  cleanup_.add([this] { vkDestroyDevice(device_, nullptr); });
  vkGetDeviceQueue(device_, family, 0, &queue);
  push_descriptors = reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
      vkGetDeviceProcAddr(device_, "vkCmdPushDescriptorSetKHR"));
}

}  // namespace gpu
