// Pipes.

#include "oracles.hpp"

namespace checks {

CHECK(PipeTellsItsPackets) {
  default_queue();

  const auto pipe = point.at(0) == "default" ? cl::Pipe(12, 5) : cl::Pipe(context(), 12, 5);

  expect_sent("clCreatePipe", "context", address(context()()));
  expect("the size of a packet", pipe.getInfo<CL_PIPE_PACKET_SIZE>(), 12);
  expect("the number of packets", pipe.getInfo<CL_PIPE_MAX_PACKETS>(), 5);
}

CHECK(PipeCarriesPacketsBetweenKernels) {
  const cl::Program program(context(), R"(
    kernel void put(write_only pipe int to) { for (int n = 1; n <= 3; ++n) write_pipe(to, &n); }
    kernel void take(read_only pipe int from, global int* out) { for (int n = 0; n < 3; ++n) read_pipe(from, out + n); })");
  program.build(device_text(CL_DEVICE_VERSION).starts_with("OpenCL 2.") ? "-cl-std=CL2.0" : "-cl-std=CL3.0");
  const cl::Pipe pipe(context(), word, 4);
  const auto out = buffer_of(Numbers(4));
  const cl::EnqueueArgs once(queue(), cl::NDRange(1));

  cl::KernelFunctor<cl::Pipe>(program, "put")(once, pipe);
  cl::KernelFunctor<const cl::Pipe&, cl::Buffer>(program, "take")(once, pipe, out);

  expect_elements("the packets", contents(out), {1, 2, 3, 0});
}

}  // namespace checks
