// The operations on any object.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

template <class Use>
void visit_object(Id id, Use use) {
  visit<compute::platform, compute::device, compute::context, compute::command_queue, compute::buffer, compute::image2d,
        compute::image3d, compute::pipe, compute::image_sampler, compute::program, compute::kernel, compute::event,
        compute::user_event>(id, use);
}

void release(const Request& request) {
  const Id id = request.number("object");
  if (const auto* allocation = find<Allocation>(id)) compute::svm_free(*allocation);
  forget(id);
}

// A second handle, made from the raw one.
template <class T>
T rewrapped(const T& object) {
  if constexpr (std::is_base_of_v<compute::image_object, T>) {
    throw Unsupported{"image2d and image3d take no raw handle"};
  } else {
    return T(object.get());
  }
}

compute::platform rewrapped(const compute::platform& platform) { return compute::platform(platform.id()); }
compute::event rewrapped(const compute::user_event& event) { return compute::event(event.get()); }

void duplicate(const Request& request) {
  const Id id = request.number("object");
  if (find<Vector>(id) != nullptr) {
    if (!request.in_form("default")) throw Unsupported{"a vector is a container, not a handle"};
    return store(request, buffer_at(id));
  }
  visit_object(id, [&]<class T>(T& object) {
    if (request.in_form("assign")) {
      get<T>(request, "id") = object;
    } else if (request.in_form("move")) {
      store(request, std::move(object));
      forget(id);
    } else if (request.in_form("raw")) {
      store(request, rewrapped(object));
    } else {
      store(request, object);
    }
  });
}

Value not_unequal(const Request& request) {
  bool same = false;
  visit_object(request.number("left"), [&]<class T>(const T& left) { same = !(left != get<T>(request, "right")); });
  return same;
}

Value same_object(const Request& request) {
  if (request.in_form("negated")) return not_unequal(request);
  const Id left = request.number("left");
  const Id right = request.number("right");
  if (find<Vector>(left) != nullptr || find<Vector>(right) != nullptr) return buffer_at(left) == buffer_at(right);
  return equal_as<compute::memory_object, compute::buffer, compute::image2d, compute::image3d, compute::pipe>(left,
                                                                                                              right) ||
         equal_as<compute::event, compute::event, compute::user_event>(left, right) ||
         equal_as_any<compute::platform, compute::device, compute::context, compute::command_queue,
                      compute::image_sampler, compute::program, compute::kernel>(left, right);
}

}  // namespace

void offer_handles(Adapter& adapter) {
  adapter.offer("release", release);
  adapter.offer("duplicate", duplicate, {"assign", "move", "raw"});
  adapter.offer("same_object", same_object, {"negated"});
}

}  // namespace clcompat::adapter::boost_compute
