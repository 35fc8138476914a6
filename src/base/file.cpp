#include "base/file.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace sw {

Result<std::string> readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  for (std::array<char, 4096> block{}; file;) {
    file.read(block.data(), block.size());
    content.append(block.data(), file.gcount());
  }
  if (file.eof()) return content;
  const int cause = errno;
  return fail("cannot read " + path + ": " + std::strerror(cause),
              cause == ENOENT ? Error::Kind::NotFound : Error::Kind::Other);
}

}  // namespace sw
