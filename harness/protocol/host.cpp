#include "protocol/host.hpp"

#include <algorithm>
#include <mutex>
#include <new>

namespace clcompat::adapter {
namespace {

constexpr std::align_val_t page_alignment{4096};
constexpr std::uint8_t unread_byte = 0xCD;

using ReadTarget = std::span<std::uint8_t>;

bool blocks(const Request& request) { return !request.has("blocking") || request.flag("blocking"); }

struct Callbacks {
  std::mutex mutex;
  std::vector<Value> run;
};

// Never destroyed: a driver may run callbacks while the process exits.
Callbacks& callbacks() {
  static auto* const record = new Callbacks;
  return *record;
}

Value take_callbacks(const Request& /*request*/) {
  const std::lock_guard lock(callbacks().mutex);
  return std::exchange(callbacks().run, {});
}

Value host_data(const Request& request) {
  const auto target = get<ReadTarget>(request, "host");
  return Bytes(target.begin(), target.end());
}

void write_mapped(const Request& request) {
  const auto& mapping = get<Mapping>(request, "mapping");
  const auto data = request.bytes("data");
  if (data.size() > mapping.size) throw BadRequest("the data is longer than the mapping");
  std::ranges::copy(data, static_cast<std::uint8_t*>(mapping.address));
}

}  // namespace

HostMemory::HostMemory(Bytes bytes, bool lasting) {
  if (lasting) {
    view_ = {static_cast<std::uint8_t*>(operator new(bytes.size(), page_alignment)), bytes.size()};
    std::ranges::copy(bytes, view_.begin());
  } else {
    owned_ = std::move(bytes);
    owned_.reserve(1);  // empty data still has an address
    view_ = owned_;
  }
}

HostMemory HostMemory::given(const Request& request, bool lasting) {
  if (!request.has("data")) return {};
  return {request.bytes("data"), lasting};
}

HostMemory HostMemory::for_read(const Request& request) {
  return {Bytes(request.number("size"), unread_byte), request.has("host") || !blocks(request)};
}

Value HostMemory::read_result(const Request& request) const {
  if (request.has("host")) store<ReadTarget>(request.number("host"), view_);
  return blocks(request) ? Value(bytes()) : Value();
}

Ranges::Ranges(const Request& request)
    : global(request.numbers("global")), local(request.numbers("local")), offset(request.numbers("offset")) {
  for (const auto* range : {&local, &offset}) {
    if (!range->empty() && range->size() < global.size()) {
      throw Unsupported{"one number of dimensions serves all the ranges of a launch"};
    }
  }
}

Value store_mapping(const Request& request, void* address, Id owner) {
  const auto* first = static_cast<const std::uint8_t*>(address);
  const auto size = request.number("size");
  store(request, Mapping{address, size, owner});
  return Bytes(first, first + size);
}

void* callback_tag(const Request& request) { return new Value(request.value("tag")); }

void record_callback(void* tag, std::optional<int> status) {
  std::map<std::string, Value> fields{{"tag", *static_cast<Value*>(tag)}};
  if (status) fields["status"] = *status;
  const std::lock_guard lock(callbacks().mutex);
  callbacks().run.push_back(Value::record(fields));
}

void offer_host_operations(Adapter& adapter) {
  adapter.offer("host_data", host_data);
  adapter.offer("write_mapped", write_mapped);
  adapter.offer("take_callbacks", take_callbacks);
}

}  // namespace clcompat::adapter
