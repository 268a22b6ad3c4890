// The objects that the suite has made in an adapter, by their ids.
#pragma once

#include <any>
#include <cstddef>
#include <utility>
#include <vector>

#include "protocol/adapter.hpp"

namespace clcompat::adapter {

using Id = std::size_t;

std::any& stored(Id id);
void store_any(Id id, std::any object);
// Ends the object's life.
void forget(Id id);
// Ends the lives of all objects, the newest first, as leaving a scope does.
void forget_all();
[[noreturn]] void refuse_kind(Id id);

template <class T>
void store(Id id, T object) {
  store_any(id, std::any(std::move(object)));
}

// Stores what an operation made under the request's `id`.
template <class T>
void store(const Request& request, T object) {
  store(request.number("id"), std::move(object));
}

// The object, or null if it is of another type.
template <class T>
T* find(Id id) {
  return std::any_cast<T>(&stored(id));
}

template <class T>
T& get(Id id) {
  T* object = find<T>(id);
  if (object == nullptr) refuse_kind(id);
  return *object;
}

template <class T>
T& get(const Request& request, const char* key) {
  return get<T>(request.number(key));
}

template <class T>
std::vector<T> get_all(const Request& request, const char* key) {
  std::vector<T> objects;
  for (const Id id : request.numbers(key)) objects.push_back(get<T>(id));
  return objects;
}

// Calls `use` with the object, which must be of one of `Types`.
template <class... Types, class Use>
void visit(Id id, Use use) {
  if (!((find<Types>(id) != nullptr && (use(get<Types>(id)), true)) || ...)) refuse_kind(id);
}

// The object as the first of `Types` that it is, seen as their common base.
template <class Base, class... Types>
Base& get_as(Id id) {
  Base* base = nullptr;
  visit<Types...>(id, [&](Base& object) { base = &object; });
  return *base;
}

// Whether `left` is one of `Types`, and equals `right` by their common base's equality.
template <class Base, class... Types>
bool equal_as(Id left, Id right) {
  return ((find<Types>(left) != nullptr) || ...) && get_as<Base, Types...>(left) == get_as<Base, Types...>(right);
}

// The same, for types that have no common base.
template <class... Types>
bool equal_as_any(Id left, Id right) {
  return (equal_as<Types, Types>(left, right) || ...);
}

}  // namespace clcompat::adapter
