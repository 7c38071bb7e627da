// An Intel GPU that is not there, for mesa.sh to preload: enough of libdrm's device list and of the xe kernel driver
// for ANV to start and compile. Nothing executes. XE_SHIM_CHIP names the chip.
//
// Mesa takes all that its compiler knows of a chip from the PCI id, but for the revision and the count of threads.
#define _GNU_SOURCE
#include <drm/xe_drm.h>
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// The counts of units and the memory are plausible, not measured.
struct Chip {
  const char* name;
  uint16_t pci_id;
  uint8_t pci_revision;
  uint16_t ip_major, ip_minor, ip_revision;  // Mesa reads these from Xe2 on, in place of the PCI revision.
  uint32_t cores, units_a_core, threads_a_unit;
  uint64_t video_gibibytes;
};

static const struct Chip chips[] = {
    {"alchemist", 0x56a0, 8, 12, 55, 8, 32, 16, 8, 16},   // Arc A770
    {"battlemage", 0xe20b, 0, 20, 1, 4, 20, 8, 8, 12},    // Arc B580
    {"panther_lake", 0xb080, 4, 30, 0, 4, 12, 8, 10, 0},  // Arc B390
};

// A character device that anyone may open, and whose mappings are fresh memory.
static char node[] = "/dev/zero";
static dev_t node_number;
static struct Chip chip;

__attribute__((constructor)) static void choose_chip(void) {
  const char* const name = getenv("XE_SHIM_CHIP");
  for (size_t i = 0; name != NULL && i < COUNT(chips); ++i) {
    if (strcmp(name, chips[i].name) == 0) chip = chips[i];
  }
  struct stat file;
  if (chip.name == NULL || stat(node, &file) != 0) {
    fprintf(stderr, "xe_shim needs a known chip in XE_SHIM_CHIP, and %s\n", node);
    _exit(2);
  }
  node_number = file.st_rdev;
}

// libdrm would look in /sys.

int drmGetDevice2(int descriptor, uint32_t flags, drmDevicePtr* device) {
  struct Whole {
    drmDevice device;
    char* nodes[DRM_NODE_MAX];
    drmPciBusInfo bus;
    drmPciDeviceInfo identity;
  }* const whole = calloc(1, sizeof *whole);  // drmFreeDevice frees one block.
  if (whole == NULL) return -ENOMEM;
  whole->nodes[DRM_NODE_PRIMARY] = whole->nodes[DRM_NODE_RENDER] = node;
  whole->identity = (drmPciDeviceInfo){.vendor_id = 0x8086, .device_id = chip.pci_id, .revision_id = chip.pci_revision};
  whole->device = (drmDevice){whole->nodes, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&whole->bus}, {&whole->identity}};
  *device = &whole->device;
  return 0;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int room) {
  const int error = devices != NULL && room > 0 ? drmGetDevice2(-1, flags, devices) : 0;
  return error != 0 ? error : 1;
}

// The kernel's answers. Each is a header and a list, which `add` appends to the caller's memory, or only measures.

static void add(struct drm_xe_device_query* query, const void* bytes, size_t size) {
  if (query->data != 0) memcpy((char*)(uintptr_t)query->data + query->size, bytes, size);
  query->size += size;
}

#define ADD(type, ...) add(query, &(type){__VA_ARGS__}, sizeof(type))

static void add_config(struct drm_xe_device_query* query) {
  const uint64_t values[] = {
      [DRM_XE_QUERY_CONFIG_REV_AND_DEVICE_ID] = chip.pci_id | chip.pci_revision << 16,
      [DRM_XE_QUERY_CONFIG_FLAGS] = chip.video_gibibytes > 0 ? DRM_XE_QUERY_CONFIG_FLAG_HAS_VRAM : 0,
      [DRM_XE_QUERY_CONFIG_MIN_ALIGNMENT] = chip.video_gibibytes > 0 ? 1 << 16 : 1 << 12,
      [DRM_XE_QUERY_CONFIG_VA_BITS] = 48,
      [DRM_XE_QUERY_CONFIG_MAX_EXEC_QUEUE_PRIORITY] = 1};
  ADD(struct drm_xe_query_config, .num_params = COUNT(values));
  add(query, values, sizeof values);
}

static void add_memory(struct drm_xe_device_query* query) {
  const uint64_t video = chip.video_gibibytes << 30;
  ADD(struct drm_xe_query_mem_regions, .num_mem_regions = video > 0 ? 2 : 1);
  ADD(struct drm_xe_mem_region, .mem_class = DRM_XE_MEM_REGION_CLASS_SYSMEM, .min_page_size = 1 << 12,
      .total_size = 32ULL << 30);
  if (video == 0) return;
  ADD(struct drm_xe_mem_region, .mem_class = DRM_XE_MEM_REGION_CLASS_VRAM, .instance = 1, .min_page_size = 1 << 16,
      .total_size = video, .cpu_visible_size = video);
}

static void add_engines(struct drm_xe_device_query* query) {
  const uint16_t classes[] = {DRM_XE_ENGINE_CLASS_RENDER, DRM_XE_ENGINE_CLASS_COMPUTE, DRM_XE_ENGINE_CLASS_COPY};
  ADD(struct drm_xe_query_engines, .num_engines = COUNT(classes));
  for (size_t i = 0; i < COUNT(classes); ++i) ADD(struct drm_xe_engine, .instance.engine_class = classes[i]);
}

static void add_tiles(struct drm_xe_device_query* query) {
  ADD(struct drm_xe_query_gt_list, .num_gt = 1);
  ADD(struct drm_xe_gt, .type = DRM_XE_QUERY_GT_TYPE_MAIN, .reference_clock = 19200000, .ip_ver_major = chip.ip_major,
      .ip_ver_minor = chip.ip_minor, .ip_ver_rev = chip.ip_revision);
}

static void add_mask(struct drm_xe_device_query* query, uint16_t type, uint32_t bits) {
  ADD(struct drm_xe_query_topology_mask, .type = type, .num_bytes = sizeof(uint64_t));
  ADD(uint64_t, (1ULL << bits) - 1);
}

static void add_topology(struct drm_xe_device_query* query) {
  add_mask(query, DRM_XE_TOPO_DSS_GEOMETRY, chip.cores);
  add_mask(query, DRM_XE_TOPO_DSS_COMPUTE, chip.cores);
  add_mask(query, DRM_XE_TOPO_L3_BANK, 16);
  add_mask(query, chip.ip_major < 20 ? DRM_XE_TOPO_EU_PER_DSS : DRM_XE_TOPO_SIMD16_EU_PER_DSS, chip.units_a_core);
}

// The firmware's table: a key, a count of words, and the words. Only the keys that compute shaders need.
static void add_hardware_table(struct drm_xe_device_query* query) {
  enum { units_a_core = 3, threads_a_unit = 15 };
  const uint32_t table[] = {units_a_core, 1, chip.units_a_core, threads_a_unit, 1, chip.threads_a_unit};
  add(query, table, sizeof table);
}

static bool answer_query(struct drm_xe_device_query* query) {
  static void (*const answers[])(struct drm_xe_device_query*) = {
      [DRM_XE_DEVICE_QUERY_CONFIG] = add_config,        [DRM_XE_DEVICE_QUERY_MEM_REGIONS] = add_memory,
      [DRM_XE_DEVICE_QUERY_ENGINES] = add_engines,      [DRM_XE_DEVICE_QUERY_GT_LIST] = add_tiles,
      [DRM_XE_DEVICE_QUERY_GT_TOPOLOGY] = add_topology, [DRM_XE_DEVICE_QUERY_HWCONFIG] = add_hardware_table};
  if (query->query >= COUNT(answers) || answers[query->query] == NULL) return false;
  struct drm_xe_device_query measured = {0};
  answers[query->query](&measured);
  if (query->size != 0 && query->size != measured.size) return false;
  struct drm_xe_device_query filled = {.data = query->size != 0 ? query->data : 0};
  answers[query->query](&filled);
  query->size = filled.size;
  return true;
}

static void name_driver(struct drm_version* version) {
  char* const texts[] = {version->name, version->date, version->desc};
  __kernel_size_t* const lengths[] = {&version->name_len, &version->date_len, &version->desc_len};
  for (size_t i = 0; i < COUNT(texts); ++i) {
    if (texts[i] != NULL && *lengths[i] >= 2) memcpy(texts[i], "xe", 2);
    *lengths[i] = 2;
  }
}

// What is not listed is refused, so that a newer Mesa stops with an error, and does not go on with an unwritten answer.
static bool answer(unsigned number, void* argument) {
  static atomic_uint handles = 1;
  switch (number) {
    case _IOC_NR(DRM_IOCTL_VERSION): name_driver(argument); return true;
    case _IOC_NR(DRM_IOCTL_XE_DEVICE_QUERY): return answer_query(argument);
    case _IOC_NR(DRM_IOCTL_GET_CAP): {
      struct drm_get_cap* const asked = argument;
      asked->value = asked->capability == DRM_CAP_SYNCOBJ || asked->capability == DRM_CAP_SYNCOBJ_TIMELINE;
      return true;
    }
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE): ((struct drm_syncobj_create*)argument)->handle = handles++; return true;
    case _IOC_NR(DRM_IOCTL_XE_GEM_CREATE): ((struct drm_xe_gem_create*)argument)->handle = handles++; return true;
    case _IOC_NR(DRM_IOCTL_XE_VM_CREATE): ((struct drm_xe_vm_create*)argument)->vm_id = handles++; return true;
    case _IOC_NR(DRM_IOCTL_XE_EXEC_QUEUE_CREATE):
      ((struct drm_xe_exec_queue_create*)argument)->exec_queue_id = handles++;
      return true;
    case _IOC_NR(DRM_IOCTL_XE_GEM_MMAP_OFFSET): ((struct drm_xe_gem_mmap_offset*)argument)->offset = 0; return true;
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_RESET):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL):
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT):
    case _IOC_NR(DRM_IOCTL_XE_EXEC):
    case _IOC_NR(DRM_IOCTL_XE_EXEC_QUEUE_DESTROY):
    case _IOC_NR(DRM_IOCTL_XE_EXEC_QUEUE_GET_PROPERTY):
    case _IOC_NR(DRM_IOCTL_XE_VM_BIND):
    case _IOC_NR(DRM_IOCTL_XE_VM_DESTROY): return true;
    default: return false;
  }
}

int ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  struct stat file;
  const bool is_ours =
      _IOC_TYPE(request) == DRM_IOCTL_BASE && fstat(descriptor, &file) == 0 && file.st_rdev == node_number;
  if (!is_ours) return (int)syscall(SYS_ioctl, descriptor, request, argument);
  if (answer(_IOC_NR(request), argument)) return 0;
  errno = EINVAL;
  return -1;
}
