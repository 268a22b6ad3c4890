// Command buffers, which later releases of the header have.
#include "oracles.hpp"

namespace cl {
class CommandBufferKhr;  // Stays incomplete with an earlier release.
}

namespace checks {

// The extension is provisional, and its commands gained a parameter in 0.9.5.
bool command_buffers_agree() {
  constexpr cl_version changed = CL_MAKE_VERSION(0, 9, 5);
#ifdef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
  constexpr cl_version of_header = CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION;
#else
  constexpr cl_version of_header = 0;
#endif
  return std::ranges::any_of(device().getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>(), [](const cl_name_version& found) {
    return std::string(found.name) == "cl_khr_command_buffer" && (found.version >= changed) == (of_header >= changed);
  });
}

template <class Commands>
void expect_replay() {
  if constexpr (!requires { sizeof(Commands); }) {
    throw Lacking{"this release has no command buffers"};
  } else {
    device_needs(command_buffers_agree(), "command buffers of the header's revision");
    std::vector queues{cl::CommandQueue(context(), cl::QueueProperties::Profiling)};
    const auto source = buffer_of(counting(4));
    const auto target = buffer_of(Numbers(6));
    Commands commands(queues);
    std::vector<cl_uint> filled(1);
    commands.commandFillBuffer(target, cl_int{9}, word, 4 * word, nullptr, filled.data());
    commands.commandCopyBuffer(source, target, word, 2 * word, 2 * word, &filled);
    // In 2024.10.24, finalizeCommandBuffer() calls a function that no loader exports, and so does not link.
    void* finalize = clGetExtensionFunctionAddressForPlatform(platform()(), "clFinalizeCommandBufferKHR");
    must(reinterpret_cast<cl_int (*)(decltype(commands.get()))>(finalize)(commands.get()));
    expect_elements("the target before the replay", contents(target), Numbers(6));

    commands.enqueueCommandBuffer(queues);
    queues[0].finish();

    expect_elements("the target", contents(target), {0, 9, 2, 3, 9, 0});
  }
}

CHECK(CommandBufferReplaysItsCommands) { expect_replay<cl::CommandBufferKhr>(); }

}  // namespace checks
