#pragma once

#include <algorithm>
#include <string>

namespace sw::safety {

// How many of a group's members must stay available.
struct Limit {
  enum class Kind { MaxUnavailable, MinAvailable };

  Kind kind = Kind::MaxUnavailable;
  int amount = 1;
  bool percent = false;

  int minAvailable(int wanted) const {
    const int count = percent ? (wanted * amount + 99) / 100 : amount;
    return std::clamp(kind == Kind::MinAvailable ? count : wanted - count, 0, wanted);
  }
};

struct Budget {
  enum class Scope { Shard, Pool };

  Scope scope = Scope::Shard;
  Limit limit;
  std::string pool;  // The data pool.
  int poolSize = 0;  // As wanted.
  bool bindsEvictions = true;
  bool allowDowntime = false;
};

}  // namespace sw::safety
