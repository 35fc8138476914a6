#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "kube/mirror.hpp"

namespace sw::kube {

// The objects of one collection, each reduced by `parse` to what we need of it.
// A pointer into the cache is good until the caller next suspends.
template <class T>
class Cache {
 public:
  // `onChange` follows each addition, each change to the parsed value, and each deletion, with the last value.
  Cache(Api& api, Clock& clock, Ref collection, std::string labelSelector, std::function<T(const Json&)> parse,
        std::function<void(const T&)> onChange)
      : parse_(std::move(parse)),
        onChange_(std::move(onChange)),
        mirror_(api, clock, std::move(collection), std::move(labelSelector),
                {.put = [this](const Key& key, const Json& object) { put(key, parse_(object)); },
                 .erase = [this](const Key& key) { onChange_(values_.extract(key).mapped()); }}) {}
  Cache(Cache&&) = delete;

  // Never ends.
  Task<> run() { return mirror_.run(); }

  // True once the first list is complete.
  bool synced() const { return mirror_.synced(); }

  // Takes in the reply to a write or a direct read ahead of the watch, so that we read our own writes.
  // The object must match the label selector, or no watch will report its deletion.
  void absorb(const Json& object) { mirror_.absorb(object); }

  const T* find(std::string_view ns, std::string_view name) const {
    const auto found = values_.find({std::string(ns), std::string(name)});
    return found == values_.end() ? nullptr : &found->second;
  }

  // In order of namespace and name. With both arguments empty, everything.
  std::vector<const T*> withPrefix(std::string_view ns, std::string_view namePrefix) const {
    const bool everything = ns.empty() && namePrefix.empty();
    std::vector<const T*> found;
    for (auto it = values_.lower_bound({std::string(ns), std::string(namePrefix)}); it != values_.end(); ++it) {
      if (!everything && (it->first.ns != ns || !it->first.name.starts_with(namePrefix))) break;
      found.push_back(&it->second);
    }
    return found;
  }

 private:
  void put(const Key& key, T value) {
    if (const auto stored = values_.find(key); stored != values_.end() && stored->second == value) return;
    onChange_(values_.insert_or_assign(key, std::move(value)).first->second);
  }

  std::function<T(const Json&)> parse_;
  std::function<void(const T&)> onChange_;
  std::map<Key, T> values_;
  Mirror mirror_;
};

}  // namespace sw::kube
