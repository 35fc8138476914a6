#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace sw {

// Each target defines this. A crash, a hang, an exception or a sanitizer's report is a finding.
void fuzz(std::string_view input);

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace sw

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sw::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
