#include "layer/observe/capture.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "layer/driver.hpp"

namespace clcompat::layer {
namespace {

// Reads that a program never waits for must not pile up.
constexpr std::size_t most_awaited = 4096;

void tell_driver(Function function, Word event) {
  Invocation call{entry_point(function), {event}};
  to_driver(call);
}

bool is_blocking(const Invocation& call) {
  const int at = call.entry.index_of(Kind::blocking);
  return at >= 0 && call.arguments[at] != 0;
}

bool receives_later(const Invocation& call) {
  return (call.has("blocking_read") || call.entry.function == Function::clEnqueueMapBuffer) && !is_blocking(call);
}

// After these a program may use, and so overwrite, what a non-blocking read has brought.
bool may_reveal_completion(const Invocation& call) {
  const Function function = call.entry.function;
  return function == Function::clFinish || function == Function::clWaitForEvents ||
         function == Function::clGetEventInfo || is_blocking(call);
}

// A bad address makes this fail, where copying would crash.
bool write_from(int file, Word address, Word size, Word offset) {
  for (Word done = 0; done < size;) {
    const auto count =
        pwrite(file, from_word<const void*>(address + done), size - done, static_cast<off_t>(offset + done));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

Word size_of(const Blocks& blocks) {
  constexpr double most = 1e18;
  double size = 0;
  for (const auto& [address, extent, row_pitch, slice_pitch] : blocks) {
    size += static_cast<double>(extent[0]) * static_cast<double>(extent[1]) * static_cast<double>(extent[2]);
  }
  return static_cast<Word>(std::min(size, most));
}

}  // namespace

void Capture::before(const Invocation& call, Line& record) {
  auto blocks = sent_by(call);
  if (call.entry.function == Function::clEnqueueUnmapMemObject) {
    store_arrivals();
    const std::lock_guard lock(mutex_);
    if (const auto map = writable_maps_.extract(call.get("mapped_ptr"))) blocks = {{map.key(), {map.mapped(), 1, 1}}};
  }
  store(reserve("sent", blocks, record), blocks);
}

void Capture::carry_out(Invocation& call, Stage next, Line& record) {
  const bool later = receives_later(call);
  const bool lends_event = later && call.get("event") == 0;
  Word event = 0;
  if (lends_event) call.set("event", &event);
  next(call);
  if (lends_event) call.set("event", 0);
  if (may_reveal_completion(call)) store_arrivals();
  if (!call.carried_out) return;

  const auto first_pixels = sent_to_new_image(call);
  store(reserve("sent", first_pixels, record), first_pixels);
  auto blocks = received_by(call);
  const Word offset = reserve("received", blocks, record);
  if (!later) store(offset, blocks);
  if (later && !lends_event) tell_driver(Function::clRetainEvent, event = *call.get<const Word*>("event"));

  const std::lock_guard lock(mutex_);
  if (call.entry.function == Function::clEnqueueMapBuffer && call.get("map_flags") != CL_MAP_READ) {
    writable_maps_.emplace(call.result, call.get("size"));
  }
  if (later && offset != 0 && awaited_.size() < most_awaited) {
    awaited_.push_back({event, offset, std::move(blocks)});
  } else if (later) {
    tell_driver(Function::clReleaseEvent, event);
  }
}

Word Capture::reserve(std::string_view key, const Blocks& blocks, Line& record) {
  const Word size = size_of(blocks);
  if (size == 0) return 0;
  const std::lock_guard lock(mutex_);
  if (file_ < 0) file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const Word offset = size < limit_ - used_ ? used_ + 1 : 0;
  if (offset != 0) used_ = offset + size;
  record.raw(",\"").raw(key).raw("\":").words(std::array{offset, size});
  return offset;
}

void Capture::store(Word offset, const Blocks& blocks) const {
  if (offset == 0) return;
  Word next = offset;
  for (const auto& [address, extent, row_pitch, slice_pitch] : blocks) {
    for (Word row = 0; row < extent[1] * extent[2]; ++row, next += extent[0]) {
      const Word start = address + row / extent[1] * slice_pitch + row % extent[1] * row_pitch;
      if (!write_from(file_, start, extent[0], next)) return;
    }
  }
  constexpr std::uint8_t whole = 1;
  write_from(file_, to_word(&whole), 1, offset - 1);
}

void Capture::store_arrivals() {
  std::vector<Word> finished;
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(awaited_, [&](const Awaited& read) {
      const Answer answer(Function::clGetEventInfo, {read.event, CL_EVENT_COMMAND_EXECUTION_STATUS});
      const auto status = from_word<cl_int>(answer.number());
      if (status > CL_COMPLETE) return false;
      if (answer && status == CL_COMPLETE) store(read.offset, read.blocks);
      finished.push_back(read.event);
      return true;
    });
  }
  // Without the lock: a release may run the program's callbacks, which may call OpenCL.
  for (const Word event : finished) tell_driver(Function::clReleaseEvent, event);
}

}  // namespace clcompat::layer
