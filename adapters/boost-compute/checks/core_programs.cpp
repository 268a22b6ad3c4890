// Programs, kernels and the cache of programs.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fixtures.hpp"

namespace checks {

constexpr const char* storing_source = "kernel void store(global int* out) { *out = VALUE; }";

// Removed with this object.
class ProgramFile {
 public:
  explicit ProgramFile(const std::string& content) {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << content;
  }
  ProgramFile(const ProgramFile&) = delete;
  ProgramFile& operator=(const ProgramFile&) = delete;
  ~ProgramFile() { std::remove(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "clcompat-XXXXXX";
};

static int value_stored_by(const compute::program& program) {
  const auto out = on_device<int>({0});
  auto kernel = program.create_kernel("store");
  kernel.set_arg(0, out);
  queue().enqueue_task(kernel);
  return on_host(out).front();
}

CHECK(ProgramIsMadeFromSourceFiles) {
  const ProgramFile definition("#define VALUE 5\n");
  const ProgramFile body(storing_source);

  const auto single = compute::program::create_with_source_file(body.path(), context());
  auto joined = compute::program::create_with_source_file(std::vector{definition.path(), body.path()}, context());
  joined.build();

  expect("source()", single.source(), storing_source);
  expect_that("get_context()", single.get_context() == context(), "the given one");
  expect("the value of two files", value_stored_by(joined), 5);
  expect("the value of a built file",
         value_stored_by(compute::program::build_with_source_file(body.path(), context(), "-DVALUE=1")), 1);
  expect_refusal<std::exception>(
      "an absent file", [&] { compute::program::create_with_source_file(body.path() + "/absent", context()); });
}

CHECK(ProgramIsMadeFromABinaryFile) {
  const auto binary = compute::program::build_with_source(storing_source, context(), "-DVALUE=1").binary();
  const ProgramFile file({binary.begin(), binary.end()});

  auto program = compute::program::create_with_binary_file(file.path(), context());
  program.build();

  expect("the value", value_stored_by(program), 1);
}

CHECK(KernelTakesAllItsArgumentsAtOnce) {
  const auto program = compute::program::build_with_source(
      BOOST_COMPUTE_STRINGIZE_SOURCE(kernel void place(global int* out, int base, local int* spare) {
        *spare = base + 10 * get_global_id(1) + get_global_id(0);
        out[(get_global_id(1) - 2) * 3 + get_global_id(0) - 1] = *spare;
      }),
      context());
  compute::kernel kernel(program, "place");
  const auto out = on_device(std::vector<int>(6));
  const compute::local_buffer<int> wanted(3);
  compute::local_buffer<int> spare(1);

  spare = wanted;
  kernel.set_args(out, 100, spare);
  queue().enqueue_nd_range_kernel(kernel, compute::dim(1, 2), compute::dim(3, 2), compute::dim(1, 1));

  expect("the elements", on_host(out), {121, 122, 123, 131, 132, 133});
  expect_sent("clSetKernelArg", "arg_size", 3 * sizeof(int));
  expect("name()", kernel.name(), "place");
  expect_that("get_program()", kernel.get_program() == program, "the given one");
}

CHECK(KernelTellsItsSubGroups) {
  const bool is_new = device().check_version(2, 0);
  if (is_new && !(device().check_version(2, 1) && device().get_info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0))
    throw Lacking{"no sub-groups", "device"};
  const auto kernel =
      compute::program::build_with_source(storing_source, context(), "-DVALUE=1").create_kernel("store");

  const auto count = kernel.get_sub_group_info<std::size_t>(device(), CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                                            std::vector<std::size_t>{1});

  expect_that("the sub-groups of one work-item", is_new ? count == std::size_t{1} : !count,
              "one, or no answer before OpenCL 2.0");
}

CHECK(InvokeReturnsTheFunctionsValue) {
  BOOST_COMPUTE_FUNCTION(int, difference, (int left, int right), { return left - right; });

  expect("the difference", compute::invoke(difference, queue(), 3, 10), -7);
}

CHECK(ProgramCacheDropsWhatWasUsedLongestAgo) {
  const auto program = [] { return compute::program::create_with_source(storing_source, context()); };
  const auto first = program();
  compute::program_cache cache(2);

  cache.insert("first", first);
  cache.insert("second", program());
  cache.get("first");
  cache.insert("third", program());

  expect("size() and capacity()", std::vector{cache.size(), cache.capacity()}, {2, 2});
  expect_that("the program that was used", cache.get("first") == first, "the inserted one");
  expect("whether the unused one is kept", cache.get("second").has_value(), false);
  cache.clear();
  expect("size() after clear()", cache.size(), 0);
}

CHECK(ProgramCacheBuildsOnceForEachOptions) {
  compute::program_cache cache(4);

  for (const int value : {1, 2, 1})
    expect("the value",
           value_stored_by(cache.get_or_build("store", "-DVALUE=" + shown(value), storing_source, context())), value);

  expect_calls("clBuildProgram", 2);
  expect("whether it is found without options", cache.get("store").has_value(), false);
}

CHECK(EachContextHasItsGlobalCache) {
  const compute::context other(device());
  const auto cache = compute::program_cache::get_global_cache(context());

  expect_that("the cache of another context", compute::program_cache::get_global_cache(other) != cache, "another");
  expect_that("the cache of the same context", compute::program_cache::get_global_cache(context()) == cache,
              "the same");
}

}  // namespace checks
