// Statuses, reference counts, and the operations on any object.
#include "control.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::adapter::control {
namespace {

struct Step {
  cl_int status;
  const char* routine;
};

#define STEP(routine, Type) \
  Step { routine(static_cast<Type>(handle.raw)), #routine }
#define COUNT(Object, Type) up ? STEP(clRetain##Object, Type) : STEP(clRelease##Object, Type)

Step count_reference(const Handle& handle, bool up) {
  switch (handle.kind) {
    case Kind::counted_device:
      return COUNT(Device, cl_device_id);
    case Kind::context:
      return COUNT(Context, cl_context);
    case Kind::queue:
      return COUNT(CommandQueue, cl_command_queue);
    case Kind::memory:
      return COUNT(MemObject, cl_mem);
    case Kind::sampler:
      return COUNT(Sampler, cl_sampler);
    case Kind::program:
      return COUNT(Program, cl_program);
    case Kind::kernel:
      return COUNT(Kernel, cl_kernel);
    case Kind::event:
      return COUNT(Event, cl_event);
    default:
      return {CL_SUCCESS, ""};
  }
}

void release(const Request& request) {
  const Id id = request.number("object");
  const std::any object = stored(id);
  forget(id);
  if (const auto* handle = std::any_cast<Handle>(&object)) handle->release();
  if (const auto* allocation = std::any_cast<Allocation>(&object)) {
    if (allocation->address != nullptr)
      clSVMFree(static_cast<cl_context>(allocation->context.raw), allocation->address);
    allocation->context.release();
  }
}

void duplicate(const Request& request) {
  const Handle handle = get<Handle>(request, "object");
  handle.retain();
  if (request.in_form("assign")) {
    std::exchange(get<Handle>(request, "id"), handle).release();
  } else {
    store(request, handle);
  }
}

Value same_object(const Request& request) { return raw<void*>(request, "left") == raw<void*>(request, "right"); }

}  // namespace

Failure status_failure(cl_int status, const std::string& routine) {
  return {.type = "status", .message = routine + " failed: " + status_name(status), .code = status, .routine = routine};
}

void Handle::retain() const {
  const Step step = count_reference(*this, true);
  check(step.status, step.routine);
}

void Handle::release() const {
  const Step step = count_reference(*this, false);
  check(step.status, step.routine);
}

void Handle::discard() const noexcept {
  if (raw != nullptr) count_reference(*this, false);
}

void offer_handles(Adapter& adapter) {
  adapter.offer("release", release, {"explicit"});
  adapter.offer("duplicate", duplicate, {"assign", "raw"});
  adapter.offer("same_object", same_object);
}

}  // namespace clcompat::adapter::control
