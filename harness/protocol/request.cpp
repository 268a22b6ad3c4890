// Reading a request's arguments and making a reply's value.
#include <nlohmann/json.hpp>

#include "protocol/adapter.hpp"

namespace clcompat::adapter {
namespace {

const nlohmann::json& argument(const nlohmann::json& request, const char* key) {
  const auto found = request.find(key);
  if (found == request.end()) throw BadRequest(std::string("the request has no \"") + key + '"');
  return *found;
}

template <class T>
std::vector<T> list_argument(const nlohmann::json& request, const char* key) {
  return request.contains(key) ? request[key].get<std::vector<T>>() : std::vector<T>();
}

Bytes decode(const char* key, const std::string& digits) {
  try {
    return from_hex(digits);
  } catch (const std::invalid_argument& problem) {
    throw BadRequest(std::string(key) + ": " + problem.what());
  }
}

}  // namespace

Value::Value(const nlohmann::json& json) : json_(std::make_shared<const nlohmann::json>(json)) {}
Value::Value(bool flag) : Value(nlohmann::json(flag)) {}
Value::Value(const std::string& text) : Value(nlohmann::json(text)) {}
Value::Value(const Bytes& bytes) : Value(to_hex(bytes)) {}

Value::Value(const std::vector<Value>& items) {
  auto list = std::make_shared<nlohmann::json>(nlohmann::json::value_t::array);
  for (const auto& item : items) list->push_back(item.json());
  json_ = std::move(list);
}

Value Value::of_signed(std::int64_t number) { return Value(nlohmann::json(number)); }
Value Value::of_unsigned(std::uint64_t number) { return Value(nlohmann::json(number)); }

Value Value::record(const std::map<std::string, Value>& fields) {
  auto object = nlohmann::json::object();
  for (const auto& [name, value] : fields) object[name] = value.json();
  return Value(object);
}

nlohmann::json Value::json() const { return json_ ? *json_ : nlohmann::json(); }

bool Request::has(const char* key) const { return json_->contains(key); }
bool Request::is_null(const char* key) const { return argument(*json_, key).is_null(); }
bool Request::flag(const char* key) const { return argument(*json_, key).get<bool>(); }
int Request::integer(const char* key) const { return argument(*json_, key).get<int>(); }
std::uint32_t Request::uint(const char* key) const { return argument(*json_, key).get<std::uint32_t>(); }
std::uint64_t Request::number(const char* key) const { return argument(*json_, key).get<std::uint64_t>(); }
std::string Request::text(const char* key) const { return argument(*json_, key).get<std::string>(); }
Value Request::value(const char* key) const { return Value(argument(*json_, key)); }
Request Request::part(const char* key) const { return Request(argument(*json_, key)); }

Bytes Request::bytes(const char* key) const { return decode(key, argument(*json_, key).get_ref<const std::string&>()); }

std::vector<std::int32_t> Request::integers(const char* key) const { return list_argument<std::int32_t>(*json_, key); }
std::vector<std::size_t> Request::numbers(const char* key) const { return list_argument<std::size_t>(*json_, key); }
std::vector<std::string> Request::texts(const char* key) const { return list_argument<std::string>(*json_, key); }

std::vector<std::size_t> Request::numbers(const char* key, std::size_t count) const {
  auto list = numbers(key);
  if (list.size() != count) throw BadRequest(std::string(key) + " needs " + std::to_string(count) + " numbers");
  return list;
}

std::array<std::size_t, 3> Request::triple(const char* key) const {
  const auto list = numbers(key, 3);
  return {list[0], list[1], list[2]};
}

std::vector<Bytes> Request::byte_strings(const char* key) const {
  std::vector<Bytes> list;
  for (const auto& digits : texts(key)) list.push_back(decode(key, digits));
  return list;
}

std::vector<Request> Request::parts(const char* key) const {
  std::vector<Request> list;
  if (!has(key)) return list;
  for (const auto& item : argument(*json_, key)) list.emplace_back(item);
  return list;
}

std::string Request::joined(const char* key) const {
  std::string whole;
  const char* separator = "";
  for (const auto& word : texts(key)) whole.append(std::exchange(separator, " ")).append(word);
  return whole;
}

std::vector<std::string> Request::lines(const char* key) const {
  std::vector<std::string> list(1);
  for (const char letter : text(key)) {
    if (list.back().ends_with('\n')) list.emplace_back();
    list.back() += letter;
  }
  return list;
}

}  // namespace clcompat::adapter
