// Has the first Vulkan driver compile the SPIR-V files that standard input lists. It exits with 1 at the first failure.
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { BINDINGS = 8, MOST_SECONDS = 120 };

static char subject[4096] = "Opening the driver";

static void give_up(int signal_number) {
  static const char cause[] = ": failed, crashed or took too long\n";
  (void)signal_number;
  _exit(write(STDERR_FILENO, subject, strlen(subject)) < 0 || write(STDERR_FILENO, cause, sizeof cause - 1) < 0 ? 2 : 1);
}

static void require(int holds) {
  if (!holds) give_up(0);
}

static VkDevice open_device(VkPhysicalDeviceProperties *properties) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo of_instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  require(vkCreateInstance(&of_instance, NULL, &instance) == VK_SUCCESS);

  uint32_t count = 1;
  VkPhysicalDevice gpu;
  require(vkEnumeratePhysicalDevices(instance, &count, &gpu) >= VK_SUCCESS && count == 1);
  vkGetPhysicalDeviceProperties(gpu, properties);

  // wgpu asks for these too.
  VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE, .shaderInt64 = VK_TRUE, .shaderFloat64 = VK_TRUE};
  VkDeviceQueueCreateInfo of_queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = (float[]){1}};
  VkDeviceCreateInfo of_device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &of_queue, .pEnabledFeatures = &features};
  VkDevice device;
  require(vkCreateDevice(gpu, &of_device, NULL, &device) == VK_SUCCESS);
  return device;
}

// Each of the project's kernels binds its parameters first, and then storage buffers.
static VkPipelineLayout make_layout(VkDevice device) {
  VkDescriptorSetLayoutBinding bindings[BINDINGS];
  for (uint32_t number = 0; number < BINDINGS; number++) {
    bindings[number] = (VkDescriptorSetLayoutBinding){
        .binding = number, .descriptorCount = 1, .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        .descriptorType = number == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  }
  VkDescriptorSetLayoutCreateInfo of_set = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDINGS, .pBindings = bindings};
  VkDescriptorSetLayout set;
  require(vkCreateDescriptorSetLayout(device, &of_set, NULL, &set) == VK_SUCCESS);

  VkPipelineLayoutCreateInfo of_layout = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set};
  VkPipelineLayout layout;
  require(vkCreatePipelineLayout(device, &of_layout, NULL, &layout) == VK_SUCCESS);
  return layout;
}

static VkShaderModule load(VkDevice device, const char *path) {
  FILE *file = fopen(path, "rb");
  require(file != NULL && fseek(file, 0, SEEK_END) == 0);
  size_t size = (size_t)ftell(file);
  uint32_t *words = malloc(size);
  rewind(file);
  require(words != NULL && fread(words, size, 1, file) == 1);
  fclose(file);

  VkShaderModuleCreateInfo of_module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words};
  VkShaderModule module;
  require(vkCreateShaderModule(device, &of_module, NULL, &module) == VK_SUCCESS);
  free(words);
  return module;
}

static void compile(VkDevice device, VkPipelineLayout layout, VkShaderModule module) {
  VkComputePipelineCreateInfo of_pipeline = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module, .pName = "main"}};
  VkPipeline pipeline;
  require(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &of_pipeline, NULL, &pipeline) == VK_SUCCESS);
  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyShaderModule(device, module, NULL);
}

int main(void) {
  signal(SIGALRM, give_up);
  signal(SIGABRT, give_up);
  signal(SIGSEGV, give_up);
  VkPhysicalDeviceProperties properties;
  VkDevice device = open_device(&properties);
  VkPipelineLayout layout = make_layout(device);

  int compiled = 0;
  clock_t longest = 0;
  for (; fgets(subject, sizeof subject, stdin) != NULL; compiled++) {
    subject[strcspn(subject, "\n")] = '\0';
    alarm(MOST_SECONDS);
    clock_t start = clock();
    compile(device, layout, load(device, subject));
    clock_t taken = clock() - start;
    longest = taken > longest ? taken : longest;
  }
  printf("%d kernels compile for %s, the slowest in %.1f s.\n", compiled, properties.deviceName, (double)longest / CLOCKS_PER_SEC);
  return compiled == 0;
}
