#include "api/scene.hpp"

#include "api/fixtures.hpp"
#include "api/request.hpp"

namespace clcompat {
namespace {

// "buffer" of "$buffer.source". Empty for any other value.
std::string stem_of(const Json& value) {
  const std::string name = value.is_string() ? value : Json("");
  return name.starts_with('$') ? name.substr(1, name.find('.') - 1) : "";
}

// What all cases have, and so no use makes. Null for any other name.
Json fixture(const std::string& name) {
  const auto stem = stem_of(name);
  const auto detail = name.substr(name.find('.') + 1);
  if (stem == "platform") return platform_handle().id();
  if (stem == "device") return device_handle().id();
  if (stem == "context") return context().id();
  if (stem == "queue") return queue().id();
  if (stem == "index") return detail == "device" ? device_position() : platform_position();
  if (stem == "text") return source(detail);
  if (stem == "built") return shared_program(detail).id();
  if (stem == "compiled") return shared_compiled(detail).id();
  return stem == "data" ? Json(to_hex(noise(64))) : Json();
}

}  // namespace

const Json& operation_record() {
  static const auto parsed = Json::parse(
#include "opencl/operations.def"
  );
  return parsed;
}

Scene::~Scene() {
  while (!objects_.empty()) objects_.pop_back();
}

void Scene::set_up(const Json& requests) {
  const auto& samples = operation_record()["samples"];
  for (const auto& name : requests.flatten()) {
    if (stem_of(name).empty() || names_.contains(name)) continue;
    if (!samples.contains(stem_of(name))) {
      // Now, so that no call for it is taken for one of the use's own.
      if (auto value = fixture(name); !value.is_null()) names_[name] = std::move(value);
      continue;
    }
    Scene inner;
    inner.set_up(samples[stem_of(name)]);
    for (const auto& request : samples[stem_of(name)]) names_[name] = inner.carry_out(request, inner);
    if (inner.names_.contains("$made")) names_[name] = inner.names_["$made"];
    objects_.insert(objects_.end(), inner.objects_.begin(), inner.objects_.end());
  }
}

Json Scene::bound(const std::string& name, const Scene& owner) const {
  if (names_.contains(name)) return names_.at(name);
  return owner.names_.contains(name) ? owner.names_.at(name) : Json();
}

Json Scene::resolved(const Json& value, const Scene& owner) const {
  if (!stem_of(value).empty()) return bound(value, owner);
  auto whole = value;
  if (whole.is_structured()) {
    for (auto& part : whole) part = resolved(part, owner);
  }
  return whole;
}

Json Scene::run(const std::string& request) {
  const auto parsed = Json::parse(request);
  set_up(Json::array({parsed}));
  Json value;
  with_form(parsed["op"], parsed.value("form", "default"), [&] { value = carry_out(parsed, *this); });
  return value;
}

Json Scene::carry_out(const Json& request, Scene& owner, const Command& command) {
  auto named = request;
  if (command.event != nullptr) named["event"] = "$done";
  auto arguments = resolved(named, owner);
  if (command.wait) arguments["wait"] = *command.wait;
  Names made;
  for (const std::string key : {"id", "host", "event"}) {
    if (!arguments.value(key, Json(0)).is_null()) continue;
    arguments[key] = owner.names_[named[key]] = trial().session()->new_id();
    if (key != "host") made.push_back(key);
  }
  auto value = perform(request["op"], arguments);

  for (const auto& key : made) owner.objects_.push_back(Object::owned(arguments[key]));
  if (command.event != nullptr) *command.event = {owner.objects_.back()};
  const auto ends = operation_record()["operations"][request["op"]].value("ends", Json::object());
  const auto ended = arguments.value(ends.value(form_of(request["op"]), ""), -1);
  for (const auto* scene : {this, &owner}) {
    for (const auto& object : scene->objects_) {
      if (object.id() == ended) object.keep();
    }
  }
  return value;
}

}  // namespace clcompat
