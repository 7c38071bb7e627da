// What the reference driver offers to other programs, and what it diagnoses in their calls.

#include "framework/model/errors.hpp"
#include "vulkan_program.hpp"

namespace coopcheck::vulkan_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(VulkanProgram, DispatchesWithDescriptorArraysAndDynamicOffsets) {
  write_descriptor(0, 0, 0);
  write_descriptor(0, 1, quarter);
  write_descriptor(1, 0, 2 * quarter);
  ASSERT_EQ(create_pipeline(), VK_SUCCESS);
  bind(0, 10);
  vk.vkCmdDispatch(commands, 1, 1, 1);
  bind(quarter, 100);
  // Words 1 to 3 ask for 1 × 2 × 3 workgroups.
  vk.vkCmdDispatchIndirect(commands, buffer, 4);
  submit();
  EXPECT_EQ(words[128 + 5], 133 + (69 * 10));
  EXPECT_EQ(words[192 + 5], 197 + (6 * 69 * 100));
}

TEST_F(VulkanProgram, FillsUpdatesAndCopiesInOrder) {
  vk.vkCmdFillBuffer(commands, buffer, 4, 12, 77);
  const uint32_t value = 88;
  vk.vkCmdUpdateBuffer(commands, buffer, 8, 4, &value);
  const VkBufferCopy region{0, 400, 20};
  vk.vkCmdCopyBuffer(commands, buffer, buffer, 1, &region);
  submit();
  EXPECT_THAT(words.subspan(100, 6), ElementsAre(0, 77, 88, 77, 4, 105));
}

TEST_F(VulkanProgram, ASubmissionWaitsForATimelineValue) {
  Owned<VkSemaphore, &VolkDeviceTable::vkDestroySemaphore> semaphore(logical);
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE, 3};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  vk.vkCreateSemaphore(device, &info, nullptr, semaphore.out());
  vk.vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 77);
  vk.vkEndCommandBuffer(commands);
  const VkSemaphoreSubmitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore.get(), 5};
  const VkSemaphoreSubmitInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore.get(), 9};
  const VkCommandBufferSubmitInfo work{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands};
  const VkSubmitInfo2 submission{VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &wait, 1, &work, 1, &signal};
  ASSERT_EQ(vk.vkQueueSubmit2(queue, 1, &submission, VK_NULL_HANDLE), VK_SUCCESS);

  const VkSemaphoreWaitInfo end{
      VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, semaphore.address(), &signal.value};
  EXPECT_EQ(vk.vkWaitSemaphores(device, &end, 0), VK_TIMEOUT);
  EXPECT_EQ(words.back(), 255U);
  const VkSemaphoreSignalInfo go{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore.get(), 5};
  vk.vkSignalSemaphore(device, &go);
  EXPECT_EQ(vk.vkWaitSemaphores(device, &end, 0), VK_SUCCESS);
  EXPECT_EQ(words.back(), 77U);
}

TEST_F(VulkanProgram, APipelineCacheSurvivesSerialization) {
  const auto cache_from = [&](const std::vector<uint8_t>& data) {
    Owned<VkPipelineCache, &VolkDeviceTable::vkDestroyPipelineCache> cache(logical);
    const VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, data.size(),
                                         data.data()};
    vk.vkCreatePipelineCache(device, &info, nullptr, cache.out());
    return cache;
  };
  const auto first = cache_from({});
  ASSERT_EQ(create_pipeline(64, first.get()), VK_SUCCESS);
  size_t size = 0;
  vk.vkGetPipelineCacheData(device, first.get(), &size, nullptr);
  std::vector<uint8_t> data(size);
  ASSERT_EQ(vk.vkGetPipelineCacheData(device, first.get(), &size, data.data()), VK_SUCCESS);

  constexpr VkPipelineCreateFlags cached_only = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  EXPECT_EQ(create_pipeline(64, cache_from(data).get(), cached_only), VK_SUCCESS);
  EXPECT_EQ(create_pipeline(32, cache_from(data).get(), cached_only), VK_PIPELINE_COMPILE_REQUIRED);
  data.at(20) ^= 1;
  EXPECT_EQ(create_pipeline(64, cache_from(data).get(), cached_only), VK_PIPELINE_COMPILE_REQUIRED);
}

TEST_F(VulkanProgram, ADiscreteProfileHasMemoryThatTheHostCannotMap) {
  EXPECT_TRUE(logical.memory_type(~0U, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
  EXPECT_FALSE(logical.memory_type(~0U, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT));
}

TEST_F(VulkanProgram, DiagnosesAFeatureThatTheProfileLacks) {
  const VkPhysicalDeviceFeatures features{.geometryShader = VK_TRUE};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pEnabledFeatures = &features};
  VkDevice other = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateDevice(physical.physical, &info, nullptr, &other), VK_ERROR_FEATURE_NOT_PRESENT);
  EXPECT_THAT(diagnosis(), HasSubstr("which the device lacks"));
  EXPECT_THROW(LogicalDevice(physical, {Feature::float8}), RequestFailed);
  EXPECT_THAT(diagnosis(), HasSubstr("which the device lacks"));
}

TEST_F(VulkanProgram, DiagnosesABadDescriptor) {
  write_descriptor(0, 0, 2);
  EXPECT_THAT(diagnosis(), HasSubstr("offset of 2 is not a multiple of 4"));
  write_descriptor(0, 0, 3 * quarter, quarter + 4);
  EXPECT_THAT(diagnosis(), HasSubstr("260 bytes at offset 768"));
  write_descriptor(0, 3, 0);
  EXPECT_THAT(diagnosis(), HasSubstr("dstArrayElement-00321"));
  write_descriptor(1, 0, 3 * quarter);
  ASSERT_EQ(create_pipeline(), VK_SUCCESS);
  bind(4, 1);
  EXPECT_THAT(diagnosis(), HasSubstr("pDescriptorSets-01979"));
}

TEST_F(VulkanProgram, DiagnosesAnUnboundDescriptorAndGoesOn) {
  write_descriptor(1, 0, 0);
  ASSERT_EQ(create_pipeline(), VK_SUCCESS);
  bind(0, 1);
  vk.vkCmdDispatch(commands, 1, 1, 1);
  vk.vkCmdFillBuffer(commands, buffer, 0, 4, 77);
  submit();
  EXPECT_THAT(diagnosis(), HasSubstr("08114"));
  EXPECT_EQ(words[0], 77U);
}

TEST_F(VulkanProgram, DiagnosesASubgroupSizeOutOfRange) {
  for (const auto& [size, rule] : {std::pair(48U, "02760"), {16U, "02761"}, {128U, "02762"}}) {
    EXPECT_LT(create_pipeline(size), VK_SUCCESS);
    EXPECT_THAT(diagnosis(), HasSubstr(rule));
  }
}

}  // namespace
}  // namespace coopcheck::vulkan_test
