#pragma once

#include "cli/check/interpreter.hpp"

// Reads what the recording layer wrote. It trusts nothing there, and throws UsageError.
namespace coopcheck {

using Pieces = std::vector<std::string>;

struct RecordedBuffer {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint64_t address = 0;  // If it is not 0, the buffer is not bound.
  Location location;
  uint64_t bytes = 0;
  Pieces before;
  Pieces after;
};

struct RecordedDispatch {
  uint64_t number = 0;
  std::string pipeline_id;
  std::string label;  // The pipeline's name and id.
  Pieces module;
  std::string entry;
  Pipeline pipeline;
  bool has_other_constants = false;  // Not of 32 bits.
  std::array<uint32_t, 3> groups{};
  Bytes pushed;
  std::vector<RecordedBuffer> buffers;
};

// Of one device in one process.
struct Journal {
  std::filesystem::path folder;
  Capabilities device;
  std::vector<RecordedDispatch> dispatches;
  std::map<std::string, uint64_t> submitted;  // All dispatches, by pipeline.
  std::vector<std::string> remarks;           // What it lacks.
  bool lacks_matrices = false;                // It does, or it may, lack a dispatch with matrices.
};

// None if the folder is not a recording of the layer.
std::vector<Journal> read_journals(const std::filesystem::path& recording);

struct Loaded {
  Bundle bundle;
  std::vector<Location> locations;
  Contents after;
  bool lacks_buffers = false;  // The shader declares one that was not bound.
};

// With no buffers. Throws SuiteError if the module is invalid.
Bundle pipeline_of(const Journal& journal, const RecordedDispatch& dispatch);
Loaded load(const Journal& journal, const RecordedDispatch& dispatch);

// By the names of the multiplies.
using NamedFingerprint = std::map<std::string, driver::Summation>;
std::string fingerprint_to_json(const NamedFingerprint& fingerprint);
NamedFingerprint read_fingerprint(const Journal& journal);

}  // namespace coopcheck
