// Programs: builds, their callbacks and logs, binaries and linking.

#include "oracles.hpp"

namespace checks {

constexpr const char* store_source = "kernel void store(global int* out) { *out = VALUE; }";

// Runs the program's kernel `store`.
cl_int stored_by(const cl::Program& program) {
  const auto out = buffer_of({0});
  cl::KernelFunctor<cl::Buffer>(program, "store")(cl::EnqueueArgs(queue(), cl::NDRange(1)), out);
  return contents(out).at(0);
}

void CL_CALLBACK count_program_call(cl_program, void* calls) { ++*static_cast<std::atomic<int>*>(calls); }

template <class... Arguments>
void build_for_point(const cl::Program& program, Arguments... arguments) {
  if (point.at(0) == "all") program.build(arguments...);
  if (point.at(0) == "device") program.build(device(), arguments...);
  if (point.at(0) == "list") program.build(std::vector{device()}, arguments...);
  if (point.at(0) == "compile") program.compile(arguments...);
}

CHECK(BuildTakesOptionsAndCallsBack) {
  static std::atomic<int> calls;
  calls = 0;
  const cl::Program program(context(), store_source);

  build_for_point(program, "-D VALUE=42", count_program_call, &calls);

  await_callback(calls);
  expect("the calls", calls.load(), 1);
  expect_sent("clBuildProgram", "num_devices", point.at(0) == "all" ? 0 : 1);
  expect("the result", stored_by(program), 42);
}

CHECK(BuildErrorHoldsTheLogOfItsDevice) {
  const cl::Program program(context(), store_source);
  cl::BuildLogType logs;

  try {
    build_for_point(program, "-D VALUE=undeclared");
  } catch (const cl::BuildError& error) {
    logs = error.getBuildLog();
  }

  expect("the number of logs", logs.size(), 1);
  for (const auto& [owner, log] : logs) {
    expect_same("the log's device", owner(), device()());
    expect_that("the log", log == program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device()), "the program's own");
  }
}

// Such a build asks for OpenCL C 2.0, which only a 2.x device is sure to have.
bool has_opencl_c_2() {
  if (device_text(CL_DEVICE_VERSION).starts_with("OpenCL 2.")) return true;
  const auto is_2 = [](const cl_name_version& language) { return CL_VERSION_MAJOR(language.version) == 2; };
  return std::ranges::any_of(device().getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>(), is_2);
}

CHECK(ConstructorBuildsAsOpenclC2) {
  device_needs(has_opencl_c_2(), "OpenCL C 2.0");
  default_queue();
  const auto source = std::string("#define VALUE __OPENCL_C_VERSION__\n") + store_source;

  const auto program = point.at(0) == "default" ? cl::Program(source, true) : cl::Program(context(), source, true);

  expect("the language's version", stored_by(program), 200);
}

CHECK(BuildInfoComesForEachDevice) {
  const auto statuses = shared_program().getBuildInfo<CL_PROGRAM_BUILD_STATUS>();

  expect("the number of devices", statuses.size(), 1);
  expect_same("the device", statuses.at(0).first(), device()());
  expect("the status", statuses.at(0).second, CL_BUILD_SUCCESS);
}

CHECK(QueryForBinariesSendsTheSizeOfItsPointers) {
  const auto& program = shared_program();
  const auto size = asked<std::size_t>(clGetProgramInfo, program(), CL_PROGRAM_BINARY_SIZES);
  cl::Program::Binaries binaries(3, {1, 2});

  if (point.at(0) == "returned") binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  if (point.at(0) == "filled") program.getInfo(CL_PROGRAM_BINARIES, &binaries);

  expect_sent("clGetProgramInfo", "param_name", CL_PROGRAM_BINARIES);
  expect_sent("clGetProgramInfo", "param_value_size", sizeof(unsigned char*));
  expect("the number of binaries", binaries.size(), 1);
  expect_that("the binary's size", binaries.at(0).size() == size, "that of the C API");
}

CHECK(BinaryMakesTheSameProgram) {
  const cl::Program original(context(), store_source);
  original.build("-D VALUE=42");
  Numbers statuses(3, 1);

  const cl::Program loaded(context(), {device()}, original.getInfo<CL_PROGRAM_BINARIES>(), &statuses);
  loaded.build();

  expect_elements("the binaries' statuses", statuses, {CL_SUCCESS});
  expect("the result", stored_by(loaded), 42);
}

CHECK(BinariesMustMatchTheDevicesInNumber) {
  expect_code("the code", CL_INVALID_VALUE,
              [] { const cl::Program program(context(), {device()}, cl::Program::Binaries(2, {1})); });
  expect_calls("clCreateProgramWithBinary", 0);
}

CHECK(LinkJoinsItsInputsAndCallsBack) {
  static std::atomic<int> calls;
  calls = 0;
  const cl::Program user(context(), cl::Program::Sources{"int answer(void);", store_source});
  const cl::Program library(context(), "int answer(void) { return 42; }");
  user.compile("-D VALUE=answer()");
  library.compile();

  const auto linked = point.at(0) == "pair"
                          ? cl::linkProgram(user, library, "", count_program_call, &calls)
                          : cl::linkProgram(std::vector{library, user}, "", count_program_call, &calls);

  await_callback(calls);
  expect("the calls", calls.load(), 1);
  expect("the result", stored_by(linked), 42);
}

CHECK(ProgramGivesAllItsKernels) {
  std::vector<cl::Kernel> kernels(5, cl::Kernel(shared_program(), "add"));
  std::vector<std::string> names;

  shared_program().createKernels(&kernels);

  for (const auto& kernel : kernels) {
    names.push_back(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
    expect("a kernel's references", asked<cl_uint>(clGetKernelInfo, kernel(), CL_KERNEL_REFERENCE_COUNT), 1);
  }
  std::ranges::sort(names);
  expect_elements("the names", names, {"add", "place"});
}

CHECK(BuiltInKernelsAreAskedForByName) {
  const auto names = device_text(CL_DEVICE_BUILT_IN_KERNELS);
  device_needs(!names.empty(), "built-in kernels");

  const cl::Program program(context(), {device()}, names.substr(0, names.find(';')));

  expect_sent("clCreateProgramWithBuiltInKernels", "num_devices", 1);
  expect_same("its context", asked<cl_context>(clGetProgramInfo, program(), CL_PROGRAM_CONTEXT), context()());
}

// A driver without global destructors may refuse the callback, so the layer answers in its place.
CHECK(RefusedReleaseCallbackGivesItsCode) {
  static std::atomic<int> calls;
  cl::Program program(context(), store_source);

  expect_code("the code", CL_INVALID_OPERATION, [&] { program.setReleaseCallback(count_program_call, &calls); });

  expect_sent("clSetProgramReleaseCallback", "program", address(program()));
  expect_sent("clSetProgramReleaseCallback", "user_data", address(&calls));
}

CHECK(CompilerCanBeUnloaded) {
  expect("the platform's status", platform().unloadCompiler(), CL_SUCCESS);
  expect("the old function's status", cl::UnloadCompiler(), CL_SUCCESS);

  expect_sent("clUnloadPlatformCompiler", "platform", address(platform()()));
}

}  // namespace checks
