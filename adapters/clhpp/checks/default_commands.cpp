// The free functions that enqueue on the default queue.
#include <future>
#include <thread>

#include "oracles.hpp"

namespace checks {

CHECK(FreeReadTakesARange) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(counting(6));
  Numbers host(5);
  Ordering order;

  cl::enqueueReadBuffer(buffer, CL_FALSE, 2 * word, 3 * word, &host[1], &order.before, &order.after);

  order.expect_kept("clEnqueueReadBuffer", used);
  expect_sent("clEnqueueReadBuffer", "blocking_read", CL_FALSE);
  expect_elements("the host's data", host, {0, 3, 4, 5, 0});
}

CHECK(FreeWriteTakesARange) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(Numbers(6));
  Ordering order;
  const auto host = counting(3);

  cl::enqueueWriteBuffer(buffer, CL_TRUE, 2 * word, 3 * word, host.data(), &order.before, &order.after);

  order.expect_kept("clEnqueueWriteBuffer", used);
  expect_sent("clEnqueueWriteBuffer", "blocking_write", CL_TRUE);
  expect_elements("the buffer", contents(buffer), {0, 0, 1, 2, 3, 0});
}

CHECK(FreeCopyTakesBothOffsets) {
  const auto& used = default_queue();
  const auto source = buffer_of(counting(6));
  const auto target = buffer_of(Numbers(6));
  Ordering order;

  cl::enqueueCopyBuffer(source, target, word, 2 * word, 3 * word, &order.before, &order.after);

  order.expect_kept("clEnqueueCopyBuffer", used);
  expect_elements("the target", contents(target), {0, 0, 2, 3, 4, 0});
}

CHECK(FreeMapAndUnmapTakeARange) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(counting(6));
  Ordering map;
  Ordering unmap;
  cl_int status = 1;

  auto* mapped = static_cast<cl_int*>(cl::enqueueMapBuffer(buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 2 * word,
                                                           3 * word, &map.before, &map.after, &status));
  map.expect_kept("clEnqueueMapBuffer", used);
  std::reverse(mapped, mapped + 3);
  cl::enqueueUnmapMemObject(buffer, mapped, &unmap.before, &unmap.after);

  unmap.expect_kept("clEnqueueUnmapMemObject", used);
  expect("the status", status, CL_SUCCESS);
  expect_sent("clEnqueueMapBuffer", "size", 3 * word);
  expect_elements("the buffer", contents(buffer), {1, 2, 5, 4, 3, 6});
}

CHECK(MapReleasesTheEventThatItReplaces) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(counting(4));
  cl::UserEvent earlier(context());
  earlier.setStatus(CL_COMPLETE);
  cl::Event event = earlier;

  void* mapped = point.at(0) == "free" ? cl::enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, word, nullptr, &event)
                                       : used.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, word, nullptr, &event);

  expect_that("the event", event != earlier, "a new one");
  cl::enqueueUnmapMemObject(buffer, mapped, nullptr, &event);
  event.wait();
}

// The rectangles go from two slices of 3 rows of 4 numbers to two slices of 2 rows of 3.
const Triple from_corner{2 * word, 1, 0};
const Triple to_corner{word, 1, 0};
const Triple rectangle{2 * word, 1, 2};
const Numbers moved_rectangle{0, 0, 0, 0, 7, 8, 0, 0, 0, 0, 19, 20, 0, 0, 0, 0, 0, 0};

CHECK(FreeReadTakesARectangle) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(counting(36));
  Numbers host(18);
  Ordering order;

  cl::enqueueReadBufferRect(buffer, CL_TRUE, from_corner, to_corner, rectangle, 4 * word, 12 * word, 3 * word, 6 * word,
                            host.data(), &order.before, &order.after);

  order.expect_kept("clEnqueueReadBufferRect", used);
  expect_elements("the host's data", host, moved_rectangle);
}

CHECK(FreeWriteTakesARectangle) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(Numbers(18));
  const auto host = counting(36);
  Ordering order;

  cl::enqueueWriteBufferRect(buffer, CL_TRUE, to_corner, from_corner, rectangle, 3 * word, 6 * word, 4 * word,
                             12 * word, host.data(), &order.before, &order.after);

  order.expect_kept("clEnqueueWriteBufferRect", used);
  expect_elements("the buffer", contents(buffer), moved_rectangle);
}

CHECK(FreeCopyTakesARectangle) {
  const auto& used = default_queue();
  const auto source = buffer_of(counting(36));
  const auto target = buffer_of(Numbers(18));
  Ordering order;

  cl::enqueueCopyBufferRect(source, target, from_corner, to_corner, rectangle, 4 * word, 12 * word, 3 * word, 6 * word,
                            &order.before, &order.after);

  order.expect_kept("clEnqueueCopyBufferRect", used);
  expect_elements("the target", contents(target), moved_rectangle);
}

// The images are 4 pixels wide and 3 high.
const Triple whole_image{4, 3, 1};
const Triple patch_corner{2, 1, 0};
const Triple patch{2, 2, 1};

CHECK(FreeReadTakesAPatchOfAnImage) {
  const auto& used = default_queue();
  const auto image = image_of(counting(12), 4);
  Numbers host(6);
  Ordering order;

  cl::enqueueReadImage(image, CL_TRUE, patch_corner, patch, 3 * word, 0, host.data(), &order.before, &order.after);

  order.expect_kept("clEnqueueReadImage", used);
  expect_elements("the host's data", host, {7, 8, 0, 11, 12, 0});
}

CHECK(FreeWriteTakesAPatchOfAnImage) {
  const auto& used = default_queue();
  const auto image = image_of(Numbers(12), 4);
  const auto host = counting(6);
  Ordering order;

  cl::enqueueWriteImage(image, CL_TRUE, patch_corner, patch, 3 * word, 0, host.data(), &order.before, &order.after);

  order.expect_kept("clEnqueueWriteImage", used);
  expect_elements("the image", pixels_of(image, whole_image), {0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 4, 5});
}

CHECK(FreeCopyTakesAPatchOfAnImage) {
  const auto& used = default_queue();
  const auto source = image_of(counting(12), 4);
  const auto target = image_of(Numbers(12), 4);
  Ordering order;

  cl::enqueueCopyImage(source, target, patch_corner, Triple{1, 0, 0}, patch, &order.before, &order.after);

  order.expect_kept("clEnqueueCopyImage", used);
  expect_elements("the target", pixels_of(target, whole_image), {0, 7, 8, 0, 0, 11, 12, 0, 0, 0, 0, 0});
}

CHECK(FreeCopyGoesFromImageToBuffer) {
  const auto& used = default_queue();
  const auto image = image_of(counting(12), 4);
  const auto buffer = buffer_of(Numbers(6));
  Ordering order;

  cl::enqueueCopyImageToBuffer(image, buffer, patch_corner, patch, word, &order.before, &order.after);

  order.expect_kept("clEnqueueCopyImageToBuffer", used);
  expect_elements("the buffer", contents(buffer), {0, 7, 8, 11, 12, 0});
}

CHECK(FreeCopyGoesFromBufferToImage) {
  const auto& used = default_queue();
  const auto buffer = buffer_of(counting(6));
  const auto image = image_of(Numbers(12), 4);
  Ordering order;

  cl::enqueueCopyBufferToImage(buffer, image, word, patch_corner, patch, &order.before, &order.after);

  order.expect_kept("clEnqueueCopyBufferToImage", used);
  expect_elements("the image", pixels_of(image, whole_image), {0, 0, 0, 0, 0, 0, 2, 3, 0, 0, 4, 5});
}

// Another thread holds the read back for a while, so that a finish that does not wait is seen.
CHECK(FreeFlushAndFinishActOnTheDefaultQueue) {
  const auto& used = default_queue();
  const auto buffer = buffer_of({7});
  cl_int host = 0;
  cl::UserEvent gate(context());
  const std::vector<cl::Event> before{gate};
  cl::Event read;
  cl::enqueueReadBuffer(buffer, CL_FALSE, 0, word, &host, &before, &read);
  const auto opener = std::async(std::launch::async, [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    gate.setStatus(CL_COMPLETE);
  });

  expect("the status of flush()", cl::flush(), CL_SUCCESS);
  expect("the status of finish()", cl::finish(), CL_SUCCESS);

  expect_that("the read after finish()",
              asked<cl_int>(clGetEventInfo, read(), CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE, "complete");
  expect_sent("clFlush", "command_queue", address(used()));
  expect_sent("clFinish", "command_queue", address(used()));
  read.wait();
}

}  // namespace checks
