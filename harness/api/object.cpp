// What all objects have in common: their life, their identity and their queries.
#include <stdexcept>

#include "api/fixtures.hpp"
#include "api/request.hpp"
#include "opencl/queries.hpp"

namespace clcompat {
namespace {

Json info_request(const Object& object, cl_uint code) {
  const auto& query = *find_query(code);
  Json request{{"object", object.id()},
               {"function", query.function},
               {"name", query.name},
               {"code", code},
               {"type", query.type}};
  if (query.function == "clGetProgramBuildInfo" || query.function == "clGetKernelWorkGroupInfo") {
    request["device"] = device_handle().id();
  }
  return request;
}

}  // namespace

struct Object::Handle {
  Handle(int id, bool owned) : id(id), owned(owned) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (owned) trial().release_quietly(session, id);
  }

  int id;
  bool owned;
  const Session* session = trial().session().get();
};

Object make(const std::string& operation, Json arguments, Json* value) {
  const int id = trial().session()->new_id();
  arguments["id"] = id;
  auto answer = perform(operation, std::move(arguments));
  if (value != nullptr) *value = std::move(answer);
  return Object::owned(id);
}

Object Object::borrowed(int id) {
  Object object;
  object.handle_ = std::make_shared<Handle>(id, false);
  return object;
}

Object Object::owned(int id) {
  auto object = borrowed(id);
  object.handle_->owned = true;
  for (const auto& call : trial().latest_calls) {
    if (!call.made.empty()) trial().session()->addresses[id] = call.made.back();
  }
  return object;
}

int Object::id() const {
  if (!handle_) throw std::logic_error("the case uses an object that it never made");
  return handle_->id;
}

std::uint64_t Object::address() const {
  trial().require_layer();
  return trial().session()->addresses.at(id());
}

Json Object::info(cl_uint query, std::optional<int> index) const {
  auto request = info_request(*this, query);
  if (index) request["index"] = *index;
  return perform("get_info", request);
}

Json Object::info_for(const Object& device, cl_uint query) const {
  auto request = info_request(*this, query);
  request["device"] = device.id();
  return perform("get_info", request);
}

std::uint64_t Object::number(cl_uint query) const {
  const auto value = info(query);
  if (value.is_boolean()) return value == true ? 1 : 0;
  return value;
}

Object Object::related(cl_uint query) const { return make("get_info", info_request(*this, query)); }

Object Object::duplicate() const {
  auto copy = make("duplicate", {{"object", id()}});
  if (trial().form_of("duplicate") == "move") keep();
  return copy;
}

void Object::assign(const Object& source) const {
  with_form("duplicate", "assign", [&] { perform("duplicate", {{"id", id()}, {"object", source.id()}}); });
}

bool Object::same_as(const Object& other) const {
  return perform("same_object", {{"left", id()}, {"right", other.id()}});
}

void Object::release() const { perform("release", {{"object", keep()}}); }

int Object::keep() const {
  handle_->owned = false;
  return id();
}

}  // namespace clcompat
