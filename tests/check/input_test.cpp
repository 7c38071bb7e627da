// Shaders and data in the forms that people have them.
#include "own_shader.hpp"

namespace coopcheck::input_test {
namespace {

using Inputs = OwnShader;

const std::string floats = "layout(local_size_x = 1) in; layout(binding = 0) buffer F { float f[]; };\n";
const Variables idle{{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}};

TEST_F(Inputs, AListingIsAssembledAtItsOwnVersion) {
  const std::string listing = R"(; SPIR-V
; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%zero = OpConstant %u32 0
%nine = OpConstant %u32 9
%block = OpTypeStruct %u32
%block_pointer = OpTypePointer StorageBuffer %block
%word_pointer = OpTypePointer StorageBuffer %u32
%buffer = OpVariable %block_pointer StorageBuffer
%main = OpFunction %void None %function
%start = OpLabel
%word = OpAccessChain %word_pointer %buffer %zero
OpStore %word %nine
OpReturn
OpFunctionEnd
)";
  expect_ending(check_file(file_with(listing, "old.spvasm"), "--buffer 0=u32:1"), 0, "sound");
  expect_ending(check_whole("/*\n" + listing + "*/\n" + floats + "void main() { f[0] = 9; }", "--buffer 0=f32:1"), 0,
                "sound");
}

TEST_F(Inputs, HeadersMayIncludeEachOtherOnce) {
  write_file_atomically(folder / "one.h",
                        "#pragma once\n#include \"two.h\"\n#include \"two.h\"\nconst float one = 1;\n");
  write_file_atomically(folder / "two.h", "#pragma once\n#include \"one.h\"\nconst float two = 2;\n");
  expect_ending(
      check_whole("#include \"one.h\"\n" + floats + "void main() { f[0] = one + two; }", "--buffer 0=f32:0", idle), 1,
      "expected 3");
  write_file_atomically(folder / "one.h", "#include \"one.h\"\n#include \"one.h\"\n");
  expect_ending(check_whole("#include \"one.h\"\n" + floats + "void main() {}", "--buffer 0=f32:0"), 2, "one.h");
}

TEST_F(Inputs, NumpyIsReadAndTextIsRefused) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  write_file_atomically(folder / "x.npy", std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" +
                                              std::string("\0\0\0\0\0\0\x40\x40", 8));
  const std::string shader = floats + "void main() { f[0] = 2 * f[1]; }";
  expect_ending(check_whole(shader, "--buffer 0=f32:@x.npy", idle), 1, "expected 6");
  expect_ending(check_whole(shader, "--buffer 0=f16:@x.npy"), 2, "x.npy");
  write_file_atomically(folder / "x.csv", "0.5,3.0\n");
  expect_ending(check_whole(shader, "--buffer 0=f32:@x.csv"), 2, "text");
  write_file_atomically(folder / "shapes.txt", "M=16 N=16 K=16 A=f16\n");
  expect_ending(check_whole(shader, "--buffer 0=f32:0,3 --device reference:shapes.txt"), 2, "MSize");
}

TEST_F(Inputs, BuffersMayBeReachedByAddress) {
  const std::string shader = R"(#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in; layout(buffer_reference) buffer Floats { float at[]; };
layout(binding = 0) uniform U { Floats from; }; layout(push_constant) uniform P { layout(offset = 248) Floats to; };
void main() { to.at[0] = from.at[1] + 1; })";
  const std::string data =
      "--buffer from=f32:0,4 --buffer to=f32:0 --buffer 0=address:from --push u32:zero:62 --push address:to";
  expect_ending(check_whole(shader, data + " --device bundled"), 0, "agrees");
  expect_ending(check_whole(shader, data, idle), 1, "expected 5");
}

TEST_F(Inputs, ALargeBufferIsTaken) {
  expect_ending(check_whole(floats + "void main() { f[0] = f[16777215] + 1; }", "--buffer 0=f32:zero:16777216"), 0,
                "1 of 1");
}

TEST_F(Inputs, AnEditedBundleIsCheckedAsItStands) {
  expect_ending(check_whole(floats + "void main() { f[0] = 41; }", "--buffer 0=f32:0", idle), 1, "expected 41");
  const std::string bundle = "results/failures/reference_h200/check.whole";
  std::string text = read_file(folder / bundle / "shader.spvasm");
  text.replace(text.find("%float 41"), 9, "%float 42");
  write_file_atomically(folder / bundle / "shader.spvasm", text);
  expect_ending(check_file(bundle, "", idle), 1, "expected 42");
  EXPECT_EQ(read_file(folder / bundle / "shader.spvasm"), text);
}

}  // namespace
}  // namespace coopcheck::input_test
