// The operations on any object.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

template <class Use>
void visit_object(Id id, Use use) {
  visit<cl::Platform, cl::Device, cl::Context, cl::CommandQueue, cl::DeviceCommandQueue, cl::Buffer, cl::Memory,
        cl::Image2D, cl::Image3D, cl::Pipe, cl::Sampler, cl::Program, cl::Kernel, cl::Event, cl::UserEvent>(id, use);
}

void release(const Request& request) { forget(request.number("object")); }

void duplicate(const Request& request) {
  visit_object(request.number("object"), [&]<class T>(T& object) {
    if (request.in_form("assign")) {
      get<T>(request, "id") = object;
    } else if (request.in_form("move")) {
      store(request, std::move(object));
      release(request);
    } else if (request.in_form("default")) {
      store(request, object);
    } else if constexpr (std::is_same_v<T, cl::UserEvent>) {
      store(request, cl::Event(object(), true));
    } else {
      store(request, T(object(), true));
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
  return equal_as<cl::Memory, cl::Buffer, cl::Memory, cl::Image2D, cl::Image3D, cl::Pipe>(left, right) ||
         equal_as<cl::Event, cl::Event, cl::UserEvent>(left, right) ||
         equal_as_any<cl::Platform, cl::Device, cl::Context, cl::CommandQueue, cl::Sampler, cl::Program, cl::Kernel>(
             left, right);
}

}  // namespace

void offer_handles(Adapter& adapter) {
  adapter.offer("release", release);
  adapter.offer("duplicate", duplicate, {"assign", "move", "raw"});
  adapter.offer("same_object", same_object, {"negated"});
}

}  // namespace clcompat::adapter::clhpp
