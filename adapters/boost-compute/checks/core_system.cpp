// system, platform, device and the exceptions, against the C API.
#include <chrono>
#include <iterator>

#include "fixtures.hpp"

namespace checks {

template <class Value>
static Value raw_device_answer(cl_device_info name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the answer may be a handle.
  clGetDeviceInfo(device().id(), name, sizeof value, &value, nullptr);
  return value;
}

template <class Query, class Handle>
static std::string raw_text_answer(Query query, Handle handle, cl_uint name) {
  std::size_t size = 0;
  query(handle, name, 0, nullptr, &size);
  std::vector<char> text(size + 1);
  query(handle, name, size, text.data(), nullptr);
  return text.data();
}

static void expect_drivers(const char* subject, bool same) { expect_that(subject, same, "the driver's answer"); }

template <class Owner>
static void expect_extensions(const Owner& owner, const std::string& text) {
  std::istringstream stream(text);
  const std::vector<std::string> names{std::istream_iterator<std::string>(stream), {}};
  auto listed = owner.extensions();
  std::erase(listed, "");  // ExtensionListHasNoEmptyName judges these.

  expect_drivers("extensions()", listed == names);
  for (const auto& name : names) expect("supports_extension() of a listed one", owner.supports_extension(name), true);
  expect("supports_extension() of a prefix", owner.supports_extension("cl_khr"), false);
}

CHECK(SystemCountsPlatformsAndDevices) {
  cl_uint platforms = 0;
  clGetPlatformIDs(0, nullptr, &platforms);
  std::size_t devices = 0;
  for (const auto& platform : compute::system::platforms()) {
    cl_uint count = 0;
    if (clGetDeviceIDs(platform.id(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS) devices += count;
  }

  expect_drivers("platform_count()", compute::system::platform_count() == platforms);
  expect_drivers("device_count()", compute::system::device_count() == devices);
  expect_drivers("devices()", compute::system::devices().size() == devices);
}

CHECK(SystemFindsADeviceByName) {
  const auto name = device().name();

  expect_that("the found device's name", compute::system::find_device(name).name() == name, "the given one");
  expect_refusal<compute::no_device_found>("a part of a name", [&] { compute::system::find_device(name.substr(1)); });
}

CHECK(SystemDefaultsBelongTogether) {
  const auto chosen = compute::system::default_device();
  auto& commands = compute::system::default_queue();
  const auto marker = commands.enqueue_marker();

  compute::system::finish();

  expect("the marker's status", marker.status(), CL_COMPLETE);
  expect_sent("clFinish", "command_queue", reinterpret_cast<std::uintptr_t>(commands.get()));
  expect_that("the default context's device", compute::system::default_context().get_device() == chosen, "the default");
  expect_that("the default queue's context", commands.get_context() == compute::system::default_context(),
              "the default");
  expect_that("the second default queue", compute::system::default_queue() == commands, "the first");
}

CHECK(DefaultDeviceIgnoresAnUnmetWish) {
  const auto all = compute::system::devices();

  expect_that("the default device", std::ranges::count(all, compute::system::default_device()) == 1,
              "one of the system's");
}

CHECK(DefaultDeviceEnforcesAWish) {
  expect_refusal<compute::no_device_found>("a device that is not there", [] { compute::system::default_device(); });
}

CHECK(PlatformDescribesItself) {
  const auto platform = device().platform();
  const auto text = [&](cl_uint name) { return raw_text_answer(clGetPlatformInfo, platform.id(), name); };
  const int major = text(CL_PLATFORM_VERSION).at(7) - '0';
  const int minor = text(CL_PLATFORM_VERSION).at(9) - '0';

  expect_drivers("id()", platform.id() == raw_device_answer<cl_platform_id>(CL_DEVICE_PLATFORM));
  expect_drivers("name()", platform.name() == text(CL_PLATFORM_NAME));
  expect_drivers("vendor()", platform.vendor() == text(CL_PLATFORM_VENDOR));
  expect_drivers("profile()", platform.profile() == text(CL_PLATFORM_PROFILE));
  expect_drivers("version()", platform.version() == text(CL_PLATFORM_VERSION));
  expect_extensions(platform, text(CL_PLATFORM_EXTENSIONS));
  expect("check_version() of its own", platform.check_version(major, minor), true);
  expect("check_version() of an older one", platform.check_version(major - 1, minor + 1), true);
  expect("check_version() of a newer one", platform.check_version(major, minor + 1), false);
}

CHECK(PlatformsCompareByHandle) {
  const auto platform = device().platform();
  compute::platform other(nullptr);
  expect("== and != of two", std::vector<int>{other == platform, other != platform}, {0, 1});

  other = platform;

  expect("== and != of a copy", std::vector<int>{other == platform, other != platform}, {1, 0});
}

CHECK(PlatformGivesExtensionFunctions) {
  const auto platform = device().platform();

  for (const auto* const name : {"clIcdGetPlatformIDsKHR", "clNoSuchFunctionEXT"})
    expect_drivers("the address", platform.get_extension_function_address(name) ==
                                      clGetExtensionFunctionAddressForPlatform(platform.id(), name));
}

CHECK(DeviceDescribesItself) {
  const auto subject = device();
  const auto text = [&](cl_uint name) { return raw_text_answer(clGetDeviceInfo, subject.id(), name); };

  expect_drivers("vendor()", subject.vendor() == text(CL_DEVICE_VENDOR));
  expect_drivers("profile()", subject.profile() == text(CL_DEVICE_PROFILE));
  expect_drivers("version()", subject.version() == text(CL_DEVICE_VERSION));
  expect_drivers("driver_version()", subject.driver_version() == text(CL_DRIVER_VERSION));
  expect_extensions(subject, text(CL_DEVICE_EXTENSIONS));
  expect_drivers("type()", subject.type() == raw_device_answer<cl_device_type>(CL_DEVICE_TYPE));
  expect_drivers("address_bits()", subject.address_bits() == raw_device_answer<cl_uint>(CL_DEVICE_ADDRESS_BITS));
  expect_drivers("compute_units()", subject.compute_units() == raw_device_answer<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
  expect_drivers("global_memory_size()",
                 subject.global_memory_size() == raw_device_answer<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE));
  expect_drivers("local_memory_size()",
                 subject.local_memory_size() == raw_device_answer<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  expect_drivers(
      "profiling_timer_resolution()",
      subject.profiling_timer_resolution() == raw_device_answer<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
}

// A processor's frequency may change between two queries, so the answer is injected.
CHECK(DeviceTellsItsFrequency) { expect("clock_frequency()", device().clock_frequency(), 1234); }

// The injected answer is "cl_a  cl_b ". Drivers end their lists with a space too.
CHECK(ExtensionListHasNoEmptyName) { expect("the number of extensions", device().extensions().size(), 2); }

CHECK(DeviceTellsPreferredVectorWidths) {
  const auto subject = device();
  const auto width = raw_device_answer<cl_uint>;

  expect_drivers("the width for char",
                 subject.preferred_vector_width<cl_char>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR));
  expect_drivers("the width for short",
                 subject.preferred_vector_width<cl_short>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT));
  expect_drivers("the width for int",
                 subject.preferred_vector_width<cl_int>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT));
  expect_drivers("the width for long",
                 subject.preferred_vector_width<cl_long>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG));
  expect_drivers("the width for float",
                 subject.preferred_vector_width<cl_float>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT));
  expect_drivers("the width for double",
                 subject.preferred_vector_width<cl_double>() == width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE));
}

CHECK(DevicePartitionsByCounts) {
  const auto ways = device().get_info<std::vector<cl_device_partition_property>>(CL_DEVICE_PARTITION_PROPERTIES);
  if (std::ranges::count(ways, CL_DEVICE_PARTITION_BY_COUNTS) == 0) throw Lacking{"no partition by counts", "device"};

  const auto parts = device().partition_by_counts({1, 1});

  expect("the number of parts", parts.size(), 2);
  for (const auto& part : parts) expect("a part's compute units", part.compute_units(), 1);
}

CHECK(DeviceTimersFollowTheHostClock) {
  cl_ulong before = 0;
  cl_ulong after = 0;

  clGetHostTimer(device().id(), &before);
  const cl_ulong alone = device().get_host_timer<std::chrono::nanoseconds>().count();
  const cl_ulong paired = device().get_device_and_host_timer<std::chrono::nanoseconds>().second.count();
  clGetHostTimer(device().id(), &after);

  expect_that("the host's times", std::ranges::is_sorted(std::array{before, alone, paired, after}), "in order");
}

CHECK(ExceptionsTellWhatTheyWereGiven) {
  const compute::opencl_error failure(CL_INVALID_KERNEL_ARGS);
  const compute::unsupported_extension_error absent("cl_khr_fp16");
  const int details = 0;
  const compute::context_error notice(&context(), "a notice", &details, sizeof details);

  expect("error_code()", failure.error_code(), CL_INVALID_KERNEL_ARGS);
  expect("error_string()", failure.error_string(), "Invalid Kernel Arguments");
  expect("the text of an unknown code", compute::opencl_error::to_string(-9999), "Unknown OpenCL Error (-9999)");
  expect("extension_name()", absent.extension_name(), "cl_khr_fp16");
  expect_that("the extension's message", std::string(absent.what()).find("cl_khr_fp16") != std::string::npos,
              "its name");
  expect_that("the message of no_device_found",
              std::string(compute::no_device_found().what()).find("device") != std::string::npos,
              "words about a device");
  expect<std::string>("the context's message", notice.what(), "a notice");
  expect_that("its pointers", notice.get_context_ptr() == &context() && notice.get_private_info_ptr() == &details,
              "the given ones");
  expect("its size", notice.get_private_info_size(), sizeof details);
}

// The codes up to OpenCL 2.0.
CHECK(EveryErrorCodeHasAText) {
  std::vector<int> unknown;
  for (int code = CL_SUCCESS; code >= CL_INVALID_DEVICE_QUEUE; --code) {
    const bool defined = code >= CL_KERNEL_ARG_INFO_NOT_AVAILABLE || code <= CL_INVALID_VALUE;
    if (defined && compute::opencl_error::to_string(code).starts_with("Unknown")) unknown.push_back(code);
  }

  expect("the codes without a text", unknown, {});
}

}  // namespace checks
