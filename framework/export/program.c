// Build: cc FILE.c -lvulkan    Run: ./a.out [INDEX OF THE DEVICE]
// It exits with 0 if the driver is right, 1 if it is wrong, and 77 if there is no verdict.
// It needs only the headers of Vulkan 1.3, so it spells out the structures of extensions.

#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { RIGHT = 0, WRONG = 1, CANNOT_RUN = 77, GUARD = 1024, FILL = 0xa5, MOST = 64 };
#define ANY UINT32_MAX

// The member at `index` of the feature structure whose sType is `type`.
typedef struct {
  const char* name;
  const char* extension;
  uint32_t type, index;
  bool required;
} Feature;

// A matrix type or a multiply that the shader uses. Each of A, B, C and the result may have either of two types.
typedef struct {
  const char* name;
  uint32_t sizes[3], types[4][2], saturating, scope;
  bool is_accumulator;
} Shape;

// The address of `buffer` goes to `offset` in the buffer `holder`, or in the push constants if that is -1.
typedef struct {
  int buffer, holder;
  uint32_t offset;
} Address;

// What must be at `offset`: `bits`, or under `has_interval` a value from `low` to `high`.
typedef struct {
  size_t offset;
  uint64_t bits, alternative;
  double low, high;
} Element;

typedef struct {
  const char* name;
  uint32_t buffer, columns, bytes, fraction_bits;  // Integers have no fraction bits.
  bool is_signed, has_interval;
  const Element* elements;
  size_t count;
} Check;

typedef struct {
  const char* name;
  const uint8_t* bytes;
  size_t size, descriptor_offset;
  VkDescriptorType type;
  bool range_may_change, guards_may_change;
} Buffer;

typedef struct {
  const Feature* features;
  const Shape* shapes;
  const Buffer* buffers;
  const Check* checks;
  const uint32_t *code, *constant_ids, *constants;
  const uint8_t* push_constants;
  const Address* addresses;
  uint32_t pushed_bytes;
  size_t code_bytes;
  uint32_t constant_count, compute_queue, subgroup_size, stage_flags, invocations, shared_bytes, workgroups[3];
  bool requires_subgroup_size, has_flexible_shapes, is_checked_in_full, is_strict;
  const char* disputed;  // Both readings, if the specification is unclear about the case.
} Case;

// The lists end in a row with no name.
extern const Case the_case;

typedef struct {
  VkStructureType sType;
  void* pNext;
  VkBool32 members[MOST];
} FeatureStructure;

typedef struct {
  VkStructureType sType;
  void* pNext;
  uint32_t sizes[3], types[4], saturating, scope, invocations;
} Entry;
_Static_assert(sizeof(Entry) == 56, "with 64-bit pointers, this serves as both the KHR and the NV structure");

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t queue_family;
static bool has_addresses, requires_subgroup_size;
static const char* volatile last_call = "starting";

// Runs no exit handler, so that any call of one is the driver's.
static _Noreturn void finish(int code) {
  const bool is_disputed = code == WRONG && the_case.disputed[0] != 0;
  if (is_disputed) printf("DISPUTED: %s\n", the_case.disputed);
  if (!is_disputed && code != CANNOT_RUN) puts(code == RIGHT ? "RIGHT" : "WRONG");
  fflush(stdout);
  _Exit(is_disputed && !the_case.is_strict ? CANNOT_RUN : code);
}

static void require_success(VkResult result) {
  if (result == VK_SUCCESS) return;
  printf("%s returned %d\n", last_call, result);
  const bool is_legal = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  finish(is_legal || instance == VK_NULL_HANDLE ? CANNOT_RUN : WRONG);
}
#define CALL(function, ...) (last_call = #function, require_success(function(__VA_ARGS__)))

static void on_crash(int number) {
  fprintf(stderr, "signal %d, in or after %s\n", number, last_call);
  finish(WRONG);
}

// A driver may start processes of its own, which end as they like.
static int own_process;
static void on_driver_exit(void) {
  if (getpid() != own_process) return;
  fprintf(stderr, "the driver ended the process, in or after %s\n", last_call);
  finish(WRONG);
}

#ifdef __linux__
// It runs no exit handler, so this takes the place of the C library's.
void _exit(int code) {
  on_driver_exit();
  _Exit(code);
}
#endif

static bool has_extension(const char* name) {
  static VkExtensionProperties extensions[1024];
  uint32_t count = 1024;
  CALL(vkEnumerateDeviceExtensionProperties, physical, NULL, &count, extensions);
  while (count > 0 && strcmp(extensions[count - 1].extensionName, name) != 0) --count;
  return count > 0;
}

// Adds the structure to the chain if it is not there yet.
static VkBool32* member_of(FeatureStructure* chain, const Feature* feature) {
  while (chain->sType != feature->type && chain->pNext != NULL) ++chain;
  if (chain->sType != feature->type) {
    chain->pNext = chain + 1;
    (++chain)->sType = feature->type;
  }
  return &chain->members[feature->index];
}

static bool has_feature(const Feature* feature) {
  if (feature->extension[0] != 0 && !has_extension(feature->extension)) return false;
  FeatureStructure chain[2] = {{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
  const VkBool32* member = member_of(chain, feature);
  vkGetPhysicalDeviceFeatures2(physical, (VkPhysicalDeviceFeatures2*)chain);
  return *member;
}

static bool covers(const Entry* entry, const Shape* shape, bool multiples) {
  bool fits = entry->scope == shape->scope && (shape->saturating == ANY || shape->saturating == entry->saturating);
  if (multiples && entry->invocations != 0 && entry->invocations != the_case.invocations) return false;
  for (int i = 0; i < 3; ++i) {
    const uint32_t size = shape->sizes[i], offered = entry->sizes[i];
    fits = fits && (size == ANY || (multiples && offered != 0 ? size % offered == 0 : size == offered));
  }
  bool typed[4];
  for (int i = 0; i < 4; ++i) {
    const uint32_t* types = shape->types[i];
    typed[i] = types[0] == ANY || types[0] == entry->types[i] || types[1] == entry->types[i];
  }
  return fits && typed[0] && typed[1] && (shape->is_accumulator ? typed[2] || typed[3] : typed[2] && typed[3]);
}

static bool lists(const Shape* shape, const char* query, uint32_t entry_type, bool multiples) {
  typedef VkResult (*Query)(VkPhysicalDevice, uint32_t*, Entry*);
  const Query list = (Query)vkGetInstanceProcAddr(instance, query);
  static Entry entries[4096];
  uint32_t count = 4096;
  for (uint32_t i = 0; i < count; ++i) entries[i] = (Entry){.sType = entry_type};
  last_call = query;
  require_success(list(physical, &count, entries));
  while (count > 0 && !covers(&entries[count - 1], shape, multiples)) --count;
  return count > 0;
}

static bool has_shape(const Shape* shape) {
  return lists(shape, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", 1000506001, false) ||
         (the_case.has_flexible_shapes &&
          lists(shape, "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", 1000593001, true));
}

// What the device lacks, or NULL.
static const char* missing(const VkPhysicalDeviceProperties* properties) {
  if (properties->apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  for (const Feature* feature = the_case.features; feature->name != NULL; ++feature) {
    if (feature->required && !has_feature(feature)) return feature->name;
  }
  for (const Shape* shape = the_case.shapes; shape->name != NULL; ++shape) {
    if (!has_shape(shape)) return shape->name;
  }
  VkPhysicalDeviceVulkan13Properties sizes = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties usual = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                              .pNext = &sizes};
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &usual};
  vkGetPhysicalDeviceProperties2(physical, &all);
  const uint32_t size = the_case.subgroup_size;
  requires_subgroup_size =
      the_case.requires_subgroup_size && (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  const bool has_size = requires_subgroup_size ? sizes.minSubgroupSize <= size && size <= sizes.maxSubgroupSize
                        : the_case.requires_subgroup_size
                            ? sizes.minSubgroupSize == size && size == sizes.maxSubgroupSize
                            : usual.subgroupSize == size;
  if (!has_size) return "the subgroup size";
  const VkPhysicalDeviceLimits* limits = &properties->limits;
  for (const Buffer* buffer = the_case.buffers; buffer->name != NULL; ++buffer) {
    if (buffer->descriptor_offset % limits->minStorageBufferOffsetAlignment != 0) return "the descriptors' alignment";
  }
  if (the_case.shared_bytes > limits->maxComputeSharedMemorySize) return "enough shared memory";
  return the_case.invocations > limits->maxComputeWorkGroupInvocations ? "a large enough workgroup" : NULL;
}

// Takes the first device that can run the case, unless `wanted` is the index of one.
static bool choose_device(int wanted) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  CALL(vkCreateInstance, &info, NULL, &instance);
  VkPhysicalDevice devices[MOST];
  uint32_t count = MOST;
  if (vkEnumeratePhysicalDevices(instance, &count, devices) < 0) return false;
  for (int i = 0; i < (int)count; ++i) {
    if (wanted >= 0 && i != wanted) continue;
    physical = devices[i];
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    const char* lack = missing(&properties);
    printf("device %d: %s%s%s\n", i, properties.deviceName, lack ? " lacks " : "", lack ? lack : "");
    fflush(stdout);
    if (lack == NULL) return true;
  }
  return false;
}

static void create_device(void) {
  static FeatureStructure chain[MOST] = {{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
  const char* extensions[MOST];
  uint32_t extension_count = 0;
  for (const Feature* feature = the_case.features; feature->name != NULL; ++feature) {
    if (!has_feature(feature)) continue;
    *member_of(chain, feature) = VK_TRUE;
    has_addresses = has_addresses || strcmp(feature->name, "bufferDeviceAddress") == 0;
    bool is_new = feature->extension[0] != 0;
    for (uint32_t i = 0; i < extension_count; ++i) is_new = is_new && strcmp(extensions[i], feature->extension) != 0;
    if (is_new) extensions[extension_count++] = feature->extension;
  }
  VkQueueFamilyProperties families[MOST];
  uint32_t count = MOST;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  for (uint32_t i = 0, found = 0; i < count && found <= the_case.compute_queue; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    queue_family = i;
    ++found;
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = queue_family,
                                         .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   chain,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = extension_count,
                                   .ppEnabledExtensionNames = extensions};
  CALL(vkCreateDevice, physical, &info, NULL, &device);
}

static VkPipeline create_pipeline(VkPipelineLayout layout) {
  const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = the_case.code_bytes,
                                         .pCode = the_case.code};
  VkShaderModule module;
  CALL(vkCreateShaderModule, device, &code, NULL, &module);
  const uint32_t count = the_case.constant_count;
  VkSpecializationMapEntry entries[count + 1];
  for (uint32_t i = 0; i < count; ++i) entries[i] = (VkSpecializationMapEntry){the_case.constant_ids[i], 4 * i, 4};
  const VkSpecializationInfo constants = {count, entries, 4 * count, the_case.constants};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, the_case.subgroup_size};
  const VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, requires_subgroup_size ? &size : NULL,
                the_case.stage_flags, VK_SHADER_STAGE_COMPUTE_BIT, module, "main", &constants}};
  VkPipeline pipeline;
  CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
  return pipeline;
}

// Gives the descriptor's range, which has guard bytes on both sides.
static uint8_t* create_buffer(const Buffer* buffer, VkBuffer* handle) {
  const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = buffer->descriptor_offset + buffer->size,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                            (has_addresses ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
  CALL(vkCreateBuffer, device, &info, NULL, handle);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, *handle, &needs);
  VkPhysicalDeviceMemoryProperties offer;
  vkGetPhysicalDeviceMemoryProperties(physical, &offer);
  const VkFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) || (offer.memoryTypes[type].propertyFlags & wanted) != wanted) ++type;
  const VkDeviceSize start = needs.alignment > GUARD ? needs.alignment : GUARD;
  const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = has_addresses ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0};
  const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, start + needs.size + GUARD,
                                           type};
  VkDeviceMemory memory;
  void* mapped;
  CALL(vkAllocateMemory, device, &allocation, NULL, &memory);
  CALL(vkBindBufferMemory, device, *handle, memory, start);
  CALL(vkMapMemory, device, memory, 0, VK_WHOLE_SIZE, 0, &mapped);
  memset(mapped, FILL, allocation.allocationSize);
  return memcpy((uint8_t*)mapped + start + buffer->descriptor_offset, buffer->bytes, buffer->size);
}

static void submit(VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set, const uint8_t* push_constants) {
  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue_family};
  VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  VkCommandBuffer commands;
  CALL(vkCreateCommandPool, device, &pool, NULL, &allocation.commandPool);
  CALL(vkAllocateCommandBuffers, device, &allocation, &commands);
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CALL(vkBeginCommandBuffer, commands, &begin);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, the_case.pushed_bytes, push_constants);
  vkCmdDispatch(commands, the_case.workgroups[0], the_case.workgroups[1], the_case.workgroups[2]);
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       NULL, 0, NULL);
  CALL(vkEndCommandBuffer, commands);
  const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  VkFence fence;
  VkQueue queue;
  CALL(vkCreateFence, device, &fence_info, NULL, &fence);
  vkGetDeviceQueue(device, queue_family, 0, &queue);
  CALL(vkQueueSubmit, queue, 1, &info, fence);
  CALL(vkWaitForFences, device, 1, &fence, VK_TRUE, 60000000000);
}

// Buffer i is binding i of set 0.
static void dispatch(uint8_t** ranges) {
  VkDescriptorSetLayoutBinding bindings[MOST];
  uint32_t count = 0;
  for (; the_case.buffers[count].name != NULL; ++count) {
    bindings[count] =
        (VkDescriptorSetLayoutBinding){count, the_case.buffers[count].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  }
  const VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .bindingCount = count, .pBindings = bindings};
  VkDescriptorSetLayout set_layout;
  CALL(vkCreateDescriptorSetLayout, device, &set_info, NULL, &set_layout);
  const VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, the_case.pushed_bytes};
  const VkPipelineLayoutCreateInfo layout_info = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &set_layout, 1, &pushed};
  VkPipelineLayout layout;
  CALL(vkCreatePipelineLayout, device, &layout_info, NULL, &layout);
  const VkPipeline pipeline = create_pipeline(layout);

  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MOST},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MOST}};
  const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, 1, 2, sizes};
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1,
                                            .pSetLayouts = &set_layout};
  VkDescriptorSet set;
  CALL(vkCreateDescriptorPool, device, &pool, NULL, &allocation.descriptorPool);
  CALL(vkAllocateDescriptorSets, device, &allocation, &set);
  VkBuffer handles[16];
  uint8_t push_constants[256];
  memcpy(push_constants, the_case.push_constants, sizeof push_constants);
  for (uint32_t i = 0; i < count; ++i) {
    const Buffer* buffer = &the_case.buffers[i];
    VkDescriptorBufferInfo range = {.offset = buffer->descriptor_offset, .range = buffer->size};
    ranges[i] = create_buffer(buffer, &range.buffer);
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, i, 0, 1, buffer->type, .pBufferInfo = &range};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    handles[i] = range.buffer;
  }
  for (const Address* each = the_case.addresses; each->buffer >= 0; ++each) {
    const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, handles[each->buffer]};
    const VkDeviceAddress address =
        vkGetBufferDeviceAddress(device, &info) + the_case.buffers[each->buffer].descriptor_offset;
    memcpy((each->holder < 0 ? push_constants : ranges[each->holder]) + each->offset, &address, sizeof address);
  }
  submit(pipeline, layout, set, push_constants);
}

static double value_of(const Check* check, uint64_t bits) {
  const uint32_t fraction_bits = check->fraction_bits;
  const uint64_t sign = 1ULL << (8 * check->bytes - 1), unit = 1ULL << fraction_bits;
  if (fraction_bits == 0) return check->is_signed ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
  const int top = (int)((sign - 1) >> fraction_bits), exponent = (int)((bits & (sign - 1)) >> fraction_bits);
  const uint64_t fraction = bits & (unit - 1);
  double size = ldexp(fraction + (exponent ? unit : 0), (exponent ? exponent : 1) - top / 2 - (int)fraction_bits);
  // E4M3 has no infinity.
  if (exponent == top && (fraction_bits != 3 || fraction == 7)) size = fraction ? NAN : INFINITY;
  return bits & sign ? -size : size;
}

// Also puts the checked elements back as they were, so that whatever still differs is a stray write.
static size_t count_wrong(const Check* check, const uint8_t* range, uint8_t* rest) {
  size_t wrong = 0;
  for (size_t i = 0; i < check->count; ++i) {
    const Element* element = &check->elements[i];
    if (element->offset == SIZE_MAX) continue;
    uint64_t bits = 0;
    memcpy(&bits, range + element->offset, check->bytes);
    memcpy(rest + element->offset, the_case.buffers[check->buffer].bytes + element->offset, check->bytes);
    const double value = value_of(check, bits);
    const bool is_within = isnan(value) ? isnan(element->low) : element->low <= value && value <= element->high;
    const bool is_near = check->has_interval ? is_within : bits == element->bits;
    if (is_near || bits == element->alternative || ++wrong > 10) continue;
    printf("%s(%zu,%zu) = %.9g (0x%llx), expected %.9g (0x%llx)\n", check->name, i / check->columns, i % check->columns,
           value, (unsigned long long)bits, value_of(check, element->bits), (unsigned long long)element->bits);
  }
  if (wrong > 0) printf("%zu of %zu elements of %s differ\n", wrong, check->count, check->name);
  return wrong;
}

static bool is_right(uint32_t index, const uint8_t* range) {
  const Buffer* buffer = &the_case.buffers[index];
  uint8_t* rest = memcpy(malloc(buffer->size), range, buffer->size);
  for (const Address* each = the_case.addresses; each->buffer >= 0; ++each) {
    if (each->holder == buffer - the_case.buffers) memcpy(rest + each->offset, buffer->bytes + each->offset, 8);
  }
  size_t wrong = 0, strays = 0;
  for (const Check* check = the_case.checks; check->name != NULL; ++check) {
    if (check->buffer == index) wrong += count_wrong(check, range, rest);
  }
  for (long at = -(long)buffer->descriptor_offset - GUARD; at < (long)buffer->size + GUARD; ++at) {
    const bool is_inside = at >= 0 && at < (long)buffer->size;
    if (is_inside ? buffer->range_may_change || rest[at] == buffer->bytes[at]
                  : buffer->guards_may_change || range[at] == FILL) {
      continue;
    }
    if (++strays == 1) printf("a stray write to %s, first at byte %ld\n", buffer->name, at);
  }
  free(rest);
  return wrong + strays == 0;
}

int main(int argc, char** argv) {
  own_process = getpid();
  atexit(on_driver_exit);
  if (!choose_device(argc > 1 ? atoi(argv[1]) : -1)) {
    puts("no device can run the case");
    finish(CANNOT_RUN);
  }
  const int crashes[] = {SIGSEGV, SIGILL, SIGFPE, SIGABRT};
  for (int i = 0; i < 4; ++i) signal(crashes[i], on_crash);
  create_device();
  uint8_t* ranges[MOST];
  dispatch(ranges);
  bool right = true;
  for (uint32_t i = 0; the_case.buffers[i].name != NULL; ++i) right = is_right(i, ranges[i]) && right;
  const bool is_whole = the_case.is_checked_in_full;
  if (right && !is_whole) puts("right so far, but only coopcheck can judge the rest");
  finish(!right ? WRONG : is_whole ? RIGHT : CANNOT_RUN);
}
