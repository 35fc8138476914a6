#include "base/crypto.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <memory>
#include <span>
#include <stdexcept>

namespace sw {
namespace {

const unsigned char* in(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }
unsigned char* out(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
std::string hex(const auto& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

}  // namespace

std::string sha1(std::string_view bytes) {
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(in(bytes), bytes.size(), out(digest));
  return digest;
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(in(bytes), bytes.size(), out(digest));
  return digest;
}

std::string sha256Hex(std::string_view bytes) { return hex(std::span(in(sha256(bytes)), SHA256_DIGEST_LENGTH)); }

std::string randomToken() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("the system has no source of randomness");
  return hex(bytes);
}

std::string toBase64(std::string_view bytes) {
  std::string encoded((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(out(encoded), in(bytes), static_cast<int>(bytes.size()));
  return encoded;
}

Result<std::string> fromBase64(std::string_view encoded) {
  const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder(EVP_ENCODE_CTX_new(),
                                                                                EVP_ENCODE_CTX_free);
  EVP_DecodeInit(decoder.get());
  std::string bytes(encoded.size(), '\0');
  int body = 0;
  int tail = 0;
  // OpenSSL takes a dash for the end of a PEM block, and would drop the rest in silence.
  if (encoded.contains('-') ||
      EVP_DecodeUpdate(decoder.get(), out(bytes), &body, in(encoded), static_cast<int>(encoded.size())) < 0 ||
      EVP_DecodeFinal(decoder.get(), out(bytes) + body, &tail) < 0) {
    return fail("invalid base64");
  }
  bytes.resize(body + tail);
  return bytes;
}

}  // namespace sw
