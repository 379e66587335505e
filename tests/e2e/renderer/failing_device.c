// Stands between the renderer and Vulkan. Device memory ends at $MEMORY_LIMIT bytes, and the next
// submission loses the device whenever the file $LOSS_FILE appears. Each shader that lavapipe
// compiles adds a line to $COMPILES_FILE.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define REAL(name) ((PFN_##name)dlsym(RTLD_NEXT, #name))

enum { kMostAllocations = 4096 };
static struct {
  VkDeviceMemory memory;
  VkDeviceSize size;
} allocations[kMostAllocations];
static VkDeviceSize used;
static VkQueue lost;

static int place_of(VkDeviceMemory memory) {
  int place = 0;
  while (allocations[place].memory != memory) ++place;
  return place;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  const char* limit = getenv("MEMORY_LIMIT");
  if (limit != NULL && used + info->allocationSize > strtoull(limit, NULL, 10)) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  const VkResult result = REAL(vkAllocateMemory)(device, info, callbacks, memory);
  const int place = place_of(VK_NULL_HANDLE);
  allocations[place].memory = *memory;
  allocations[place].size = info->allocationSize;
  used += info->allocationSize;
  return result;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* callbacks) {
  const int place = place_of(memory);
  used -= allocations[place].size;
  allocations[place].memory = VK_NULL_HANDLE;
  REAL(vkFreeMemory)(device, memory, callbacks);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  const char* file = getenv("LOSS_FILE");
  if (file != NULL && unlink(file) == 0) lost = queue;
  return queue == lost ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, count, submits, fence);
}

void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks* callbacks) {
  lost = VK_NULL_HANDLE;
  REAL(vkDestroyDevice)(device, callbacks);
}

void* LLVMModuleCreateWithNameInContext(const char* name, void* context) {
  FILE* file = getenv("COMPILES_FILE") == NULL ? NULL : fopen(getenv("COMPILES_FILE"), "a");
  if (file != NULL) {
    fprintf(file, "%s\n", name);
    fclose(file);
  }
  // The driver is loaded apart from the program, so only it knows where LLVM is.
  Dl_info caller;
  dladdr(__builtin_return_address(0), &caller);
  void* (*real)(const char*, void*) = dlsym(dlopen(caller.dli_fname, RTLD_LAZY), __func__);
  return real(name, context);
}
