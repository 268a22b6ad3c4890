// What the operations through Boost.Compute share.
#pragma once

#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/image.hpp>
#include <boost/compute/pipe.hpp>
#include <boost/compute/svm.hpp>
#include <boost/compute/user_event.hpp>
#include <memory>

#include "protocol/adapter.hpp"
#include "protocol/answers.hpp"
#include "protocol/host.hpp"
#include "protocol/objects.hpp"

namespace clcompat::adapter::boost_compute {

namespace compute = boost::compute;

// Held by pointer, because copying a vector copies its contents.
using Vector = std::shared_ptr<compute::vector<std::int32_t>>;
using Allocation = compute::svm_ptr<std::uint8_t>;

// A buffer, or the one inside a vector.
const compute::buffer& buffer_at(Id id);
inline const compute::buffer& buffer_at(const Request& request, const char* key) {
  return buffer_at(request.number(key));
}

inline compute::event& event_at(Id id) { return get_as<compute::event, compute::event, compute::user_event>(id); }
inline compute::image_object& image_at(Id id) {
  return get_as<compute::image_object, compute::image2d, compute::image3d>(id);
}
const compute::memory_object& memory_at(Id id);

inline compute::command_queue& queue_of(const Request& request) {
  return get<compute::command_queue>(request, "queue");
}
compute::wait_list events_at(const Request& request, const char* key);

// Every command returns an event: stores it if the request wants it.
void keep_event(const Request& request, compute::event event);

// Enqueues the request's command, given the method's arguments before the wait list.
#define ENQUEUE(method, ...) \
  keep_event(request, queue_of(request).method(__VA_ARGS__ __VA_OPT__(, ) events_at(request, "wait")))

void offer_algorithms(Adapter& adapter);
void offer_buffers(Adapter& adapter);
void offer_devices(Adapter& adapter);
void offer_events(Adapter& adapter);
void offer_handles(Adapter& adapter);
void offer_images(Adapter& adapter);
void offer_kernels(Adapter& adapter);
void offer_programs(Adapter& adapter);
void offer_queries(Adapter& adapter);
void offer_svm(Adapter& adapter);
void offer_transfers(Adapter& adapter);

}  // namespace clcompat::adapter::boost_compute
