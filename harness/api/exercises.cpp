// The catalogue. An operation added here joins the sweeps over versions, failing calls and references.
#include "api/exercises.hpp"

namespace clcompat {
namespace {

using Exercises = std::vector<Exercise>;

constexpr std::size_t sample_size = 64;
constexpr Rect sample_rect{.region = {16, 2, 1}};
constexpr Pixels sample_pixels{.region = {4, 4, 1}};

// For an operation that needs nothing prepared.
std::function<Action()> just(const Action& action) {
  return [=] { return action; };
}

// For an operation on one prepared object, or on a pair.
template <class Make, class Use>
std::function<Action()> given(Make make, Use use) {
  return [=]() -> Action { return [use, made = make()] { use(made); }; };
}

Buffer a_buffer() { return context().buffer(noise(sample_size)); }
std::array<Buffer, 2> two_buffers() { return {a_buffer(), a_buffer()}; }
Image an_image() { return context().image({{4, 4}}, noise(sample_size)); }
Svm some_svm() { return context().svm_alloc(sample_size); }
Program a_source() { return context().program(source("value")); }
Kernel a_kernel() { return kernel("basics", "add_to"); }
std::pair<Kernel, Buffer> kernel_and_buffer() { return {a_kernel(), a_buffer()}; }

Event a_finished_event() {
  Event event;
  queue().write(a_buffer(), noise(sample_size), {}, {.event = &event});
  queue().finish();
  return event;
}

Exercises setup_exercises() {
  const Names plain{"default"};
  return {
      {"list_platforms", plain, 100, {}, just([] { list_platforms(); })},
      {"list_devices", {"default", "all_platforms"}, 100, {}, just([] { list_devices(CL_DEVICE_TYPE_ALL); })},
      {"open_device", plain, 100, {}, just([] { open_device(); })},
      {"create_sub_devices", plain, 120, sub_devices, just([] { split_device(1); })},
      {"create_context", {"default", "from_type"}, 100, {}, just([] { new_context(); })},
      {"create_queue", {"default", "default_device"}, 100, {}, just([] { context().queue(); })},
      {"create_queue.profiling", plain, 100, {}, just([] { context().queue(CL_QUEUE_PROFILING_ENABLE); })},
      {"flush", plain, 100, {}, just([] { queue().flush(); })},
      {"finish", plain, 100, {}, just([] { queue().finish(); })},
      {"host_timer", plain, 210, host_timer, just(read_host_timer)},
      {"duplicate",
       {"default", "move", "raw"},
       100,
       {},
       given(a_buffer, [](auto& buffer) { std::ignore = buffer.duplicate(); })},
      {"duplicate.device", {"default", "raw"}, 100, {}, just([] { std::ignore = device_handle().duplicate(); })},
      {"get_info.number", {"default", "named"}, 100, {}, just([] {
         device_handle().info(CL_DEVICE_MAX_COMPUTE_UNITS);
       })},
      {"get_info.text", {"default", "named"}, 100, {}, just([] { device_handle().info(CL_DEVICE_VENDOR); })},
      {"get_info.list", {"default", "named"}, 100, {}, just([] {
         device_handle().info(CL_DEVICE_MAX_WORK_ITEM_SIZES);
       })},
      {"get_info.devices", {"default", "named"}, 100, {}, just([] { context().info(CL_CONTEXT_DEVICES); })},
      {"get_info.object",
       {"default", "named"},
       100,
       {},
       given(a_buffer, [](auto& buffer) { buffer.info(CL_MEM_CONTEXT); })},
      {"get_info.build", {"default", "named"}, 100, {}, just([] {
         shared_program("basics").info(CL_PROGRAM_BUILD_OPTIONS);
       })},
      {"get_info.work_group", plain, 100, {}, given(a_kernel, [](auto& add) { add.info(CL_KERNEL_WORK_GROUP_SIZE); })},
  };
}

Exercises buffer_exercises() {
  const Names plain{"default"};
  const auto data = noise(sample_size);
  const auto a_mapping = [] {
    const auto buffer = a_buffer();
    return std::pair(buffer, queue().map(buffer, CL_MAP_WRITE));
  };
  return {
      {"create_buffer", {"default", "typed", "from_host"}, 100, {}, just([] { a_buffer(); })},
      {"create_buffer.empty", {"default", "typed"}, 100, {}, just([] { context().empty_buffer(sample_size); })},
      {"create_buffer.properties", {"with_properties"}, 300, {}, just([] { a_buffer(); })},
      {"create_sub_buffer",
       {"default", "slice", "typed"},
       110,
       {},
       given(a_buffer, [](auto& parent) { std::ignore = parent.sub_buffer(0, 16); })},
      {"write_buffer",
       {"default", "range"},
       100,
       {},
       given(a_buffer, [=](auto& buffer) { queue().write(buffer, data); })},
      {"write_buffer.non_blocking",
       {"default", "temporary"},
       100,
       {},
       given(a_buffer,
             [=](auto& buffer) {
               Event written;
               queue().write(buffer, data, {.blocking = false}, {.event = &written});
               written.wait();
             })},
      {"read_buffer", {"default", "range"}, 100, {}, given(a_buffer, [](auto& buffer) { queue().read(buffer); })},
      {"copy_buffer",
       {"default", "whole"},
       100,
       {},
       given(two_buffers, [](auto& two) { queue().copy(two[0], two[1], {.size = sample_size}); })},
      {"fill_buffer",
       {"default", "range"},
       120,
       {},
       given(a_buffer, [](auto& buffer) { queue().fill(buffer, noise(4)); })},
      {"write_rect",
       plain,
       110,
       {},
       given(a_buffer, [=](auto& buffer) { queue().write_rect(buffer, data, sample_rect); })},
      {"read_rect",
       plain,
       110,
       {},
       given(a_buffer, [=](auto& buffer) { queue().read_rect(buffer, data, sample_rect); })},
      {"copy_rect",
       plain,
       110,
       {},
       given(two_buffers, [](auto& two) { queue().copy_rect(two[0], two[1], sample_rect); })},
      {"map_buffer",
       {"default", "typed"},
       100,
       {},
       given(a_buffer, [](auto& buffer) { queue().unmap(queue().map(buffer, CL_MAP_READ)); })},
      {"unmap", plain, 100, {}, given(a_mapping, [](auto& mapped) { queue().unmap(mapped.second); })},
      {"migrate", plain, 120, {}, given(a_buffer, [](auto& buffer) { queue().migrate({buffer}, 0); })},
      {"create_pipe", plain, 200, pipes, just([] { context().pipe(4, 8); })},
      {"on_destruction", plain, 110, {}, given(a_buffer, [](auto& buffer) { buffer.on_destruction(0); })},
  };
}

Exercises program_exercises() {
  const Names plain{"default"};
  const auto a_binary = [] { return shared_program("value").binaries().at(0); };
  const auto two_objects = [] { return std::vector{shared_compiled("caller"), shared_compiled("callee")}; };
  return {
      {"build_program",
       {"default", "list", "uncached"},
       100,
       {},
       given(a_source, [](auto& program) { program.build({"-D VALUE=7"}); })},
      {"create_built_program", {"default", "cached"}, 100, {}, just([] { context().built_program(source("value")); })},
      {"create_program_with_binary",
       plain,
       100,
       {},
       given(a_binary, [](auto& binary) { context().program_from_binaries({device_handle()}, {binary}); })},
      {"compile_program", plain, 120, {}, given(a_source, [](auto& program) { program.compile(); })},
      {"link_program", {"default", "pair"}, 120, {}, given(two_objects, [](auto& two) { context().link(two); })},
      {"get_binaries", plain, 100, {}, just([] { shared_program("value").binaries(); })},
      {"create_kernel", {"default", "member"}, 100, {}, just([] { a_kernel(); })},
      {"create_kernels", plain, 100, {}, just([] { shared_program("basics").kernel_names(); })},
      {"clone_kernel", plain, 210, {}, given(a_kernel, [](auto& add) { std::ignore = add.clone(); })},
      {"set_arg", plain, 100, {}, given(kernel_and_buffer, [](auto& both) { both.first.set_arg(0, both.second); })},
      {"set_arg.local",
       plain,
       100,
       {},
       given([] { return kernel("scratch", "through_scratch"); }, [](auto& user) { user.set_arg(1, Arg::local(64)); })},
      {"launch",
       {"default", "functor", "in_groups", "one_dimension", "task"},
       100,
       {},
       given(kernel_and_buffer,
             [](auto& both) {
               queue().launch(both.first, {both.second, 1}, {{1}, {{1}}});
             })},
  };
}

Exercises event_exercises() {
  const Names plain{"default"};
  const auto a_marker = [](const std::optional<std::vector<Event>>& wait) {
    Event marker;
    queue().marker({wait, &marker});
  };
  return {
      {"create_user_event", plain, 110, {}, just([] { context().user_event().set_status(CL_COMPLETE); })},
      {"wait",
       {"default", "each", "copied_list"},
       100,
       {},
       given(a_finished_event, [](auto& event) { wait_for({event}); })},
      {"marker", plain, 100, {}, just([=] { a_marker({}); })},
      {"marker.wait_list", plain, 120, {}, given(a_finished_event, [=](auto& event) { a_marker({{event}}); })},
      {"barrier", plain, 100, {}, just([] { queue().barrier(); })},
      {"barrier.wait_list", plain, 120, {}, given(a_finished_event, [](auto& event) { queue().barrier({{{event}}}); })},
  };
}

Exercises image_and_svm_exercises() {
  const Names plain{"default"};
  const auto data = noise(sample_size);
  const auto two_images = [] { return std::array{an_image(), an_image()}; };
  const auto two_svms = [] { return std::array{some_svm(), some_svm()}; };
  const auto written_svm = [=] {
    auto memory = some_svm();
    queue().svm_write(memory, 0, data);
    return memory;
  };
  const auto svm_and_kernel = [] { return std::pair(some_svm(), a_kernel()); };
  return {
      {"list_image_formats", plain, 100, images,
       just([] { context().image_formats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D); })},
      {"create_image", plain, 100, images, just([] { an_image(); })},
      {"create_image.3d", plain, 100, images, just([] {
         context().image({.shape = {4, 2, 2}, .flags = CL_MEM_READ_ONLY});
       })},
      {"write_image", plain, 100, images,
       given(an_image, [=](auto& image) { queue().write_image(image, data, sample_pixels); })},
      {"read_image", plain, 100, images,
       given(an_image, [=](auto& image) { queue().read_image(image, data, sample_pixels); })},
      {"copy_image", plain, 100, images,
       given(two_images,
             [](auto& two) {
               queue().copy_image(two[0], two[1], {.region = {4, 4, 1}});
             })},
      {"fill_image", plain, 120, images,
       given(an_image,
             [](auto& image) {
               queue().fill_image(image, {1, 2, 3, 4}, sample_pixels);
             })},
      {"create_sampler", plain, 100, images,
       just([] { context().sampler(false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST); })},
      {"svm_alloc", plain, 200, svm, just([] { some_svm(); })},
      {"svm_write", plain, 200, svm, given(some_svm, [=](auto& memory) { queue().svm_write(memory, 0, data); })},
      {"svm_read", plain, 200, svm, given(written_svm, [](auto& memory) { queue().svm_read(memory, 0, sample_size); })},
      {"svm_copy", plain, 200, svm,
       given(two_svms, [](auto& two) { queue().svm_copy(two[0], two[1], {.size = sample_size}); })},
      {"svm_fill", plain, 200, svm,
       given(some_svm, [](auto& memory) { queue().svm_fill(memory, noise(4), 0, sample_size); })},
      {"svm_map", plain, 200, svm,
       given(written_svm, [](auto& memory) { queue().unmap(queue().svm_map(memory, CL_MAP_READ, 0, sample_size)); })},
      {"svm_migrate", plain, 210, svm, given(some_svm, [](auto& memory) { queue().svm_migrate(memory, sample_size); })},
      {"set_arg.svm", plain, 200, svm, given(svm_and_kernel, [](auto& both) { both.second.set_arg(0, both.first); })},
  };
}

}  // namespace

const std::vector<Exercise>& all_exercises() {
  static const auto exercises = [] {
    Exercises all;
    for (const auto& part :
         {setup_exercises(), buffer_exercises(), program_exercises(), event_exercises(), image_and_svm_exercises()}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }();
  return exercises;
}

}  // namespace clcompat
