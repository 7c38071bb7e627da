#pragma once

#include <cstddef>
#include <span>
#include <string>

// What the recording layer and its readers must agree on.
namespace coopcheck::recording {

inline constexpr const char* layer_name = "VK_LAYER_COOPCHECK_record";

inline constexpr const char* data_folder = "data";
inline constexpr size_t piece_bytes = size_t{1} << 20U;
inline constexpr size_t most_bytes_a_dispatch = size_t{1} << 30U;

// Each device has a numbered folder with these files.
inline constexpr const char* device_prefix = "device";
inline constexpr const char* device_file = "device.json";
inline constexpr const char* journal_file = "journal.jsonl";
inline constexpr const char* work_file = "last-work.txt";
inline constexpr const char* fingerprint_file = "fingerprint.json";

inline constexpr const char* warning =
    "A recording holds the application's shaders and data, such as a model's weights and what its user typed. "
    "Share it only with those who may see them.";

// It names a piece in the data folder.
std::string hash_of(std::span<const std::byte> bytes);

}  // namespace coopcheck::recording
