// Programs from SPIR-V, and their specialisation constants.

#include "oracles.hpp"

namespace checks {

constexpr cl_uint number_constant = 3;
constexpr cl_uint flag_constant = 5;

// SPIR-V 1.0 for: kernel void k(global uint* out) { *out = flag ? number : 99; }, with number 7 and flag true.
std::vector<char> spirv_module() {
  device_needs(device_text(CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos, "SPIR-V");
  enum : cl_uint { k = 1, number, flag, other, void_t, uint_t, bool_t, pointer_t, kernel_t, out, start, chosen, bound };
  const cl_uint addressing = of_device<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 32;
  const std::vector<std::vector<cl_uint>> instructions{
      {17, 4},                                     // OpCapability Addresses
      {17, 6},                                     // OpCapability Kernel
      {14, addressing, 2},                         // OpMemoryModel Physical32 or Physical64, OpenCL
      {15, 6, k, 'k'},                             // OpEntryPoint Kernel
      {71, number, 1, number_constant},            // OpDecorate SpecId
      {71, flag, 1, flag_constant},                // OpDecorate SpecId
      {19, void_t},                                // OpTypeVoid
      {21, uint_t, 32, 0},                         // OpTypeInt
      {20, bool_t},                                // OpTypeBool
      {32, pointer_t, 5, uint_t},                  // OpTypePointer CrossWorkgroup
      {33, kernel_t, void_t, pointer_t},           // OpTypeFunction
      {50, uint_t, number, 7},                     // OpSpecConstant
      {48, bool_t, flag},                          // OpSpecConstantTrue
      {43, uint_t, other, 99},                     // OpConstant
      {54, void_t, k, 0, kernel_t},                // OpFunction
      {55, pointer_t, out},                        // OpFunctionParameter
      {248, start},                                // OpLabel
      {169, uint_t, chosen, flag, number, other},  // OpSelect
      {62, out, chosen},                           // OpStore
      {253},                                       // OpReturn
      {56},                                        // OpFunctionEnd
  };
  std::vector<cl_uint> words{0x07230203, 0x00010000, 0, bound, 0};
  for (const auto& instruction : instructions) {
    words.push_back(instruction.size() << 16 | instruction[0]);
    words.insert(words.end(), instruction.begin() + 1, instruction.end());
  }
  const auto* bytes = reinterpret_cast<const char*>(words.data());
  return {bytes, bytes + words.size() * word};
}

cl_int result_of_module(const cl::Program& program) {
  const auto out = buffer_of({0});
  cl::KernelFunctor<cl::Buffer>(program, "k")(cl::EnqueueArgs(queue(), cl::NDRange(1)), out);
  return contents(out).at(0);
}

CHECK(ProgramKeepsItsModule) {
  const auto given = spirv_module();
  default_queue();

  const auto program = point.at(0) == "default" ? cl::Program(given) : cl::Program(context(), given);

  expect_sent("clCreateProgramWithIL", "context", address(context()()));
  expect_calls("clBuildProgram", 0);
  const auto kept = program.getInfo<CL_PROGRAM_IL>();
  expect_that("the module", std::vector<char>(kept.begin(), kept.end()) == given, "the one that was given");
}

CHECK(ConstructorBuildsAModule) {
  const auto given = spirv_module();
  default_queue();

  const auto program = point.at(0) == "default" ? cl::Program(given, true) : cl::Program(context(), given, true);

  expect("the result", result_of_module(program), 7);
}

CHECK(SpecialisationReachesTheKernel) {
  cl::Program program(context(), spirv_module());
  const cl_uint number = 42;
  const auto& form = point.at(0);

  if (form == "value") program.setSpecializationConstant(number_constant, number);
  if (form == "bytes") program.setSpecializationConstant(number_constant, sizeof number, &number);
  if (form == "true" || form == "false") program.setSpecializationConstant(flag_constant, form == "true");
  program.build();

  expect("the result", result_of_module(program), form == "true" ? 7 : form == "false" ? 99 : 42);
}

}  // namespace checks
