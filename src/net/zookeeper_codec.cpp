#include "net/zookeeper_codec.hpp"

#include <boost/endian/conversion.hpp>

namespace sw::net {
namespace {

using Op = ZkRequest::Op;

constexpr std::int32_t maxFrame = 64 << 20;
constexpr std::size_t longBytes = 8;

std::string encoded(std::int32_t value) {
  std::string bytes(sizeof value, '\0');
  boost::endian::store_big_s32(reinterpret_cast<unsigned char*>(bytes.data()), value);
  return bytes;
}

std::string encoded(const std::string& bytes) { return encoded(static_cast<std::int32_t>(bytes.size())) + bytes; }
std::string orNull(const std::string& bytes) { return bytes.empty() ? encoded(-1) : encoded(bytes); }

std::string accessList(bool restricted) {
  constexpr std::int32_t everyRight = 31;
  return encoded(1) + encoded(everyRight) +
         (restricted ? encoded("auth") + encoded(std::string()) : encoded("world") + encoded("anyone"));
}

std::string bodyOf(const ZkRequest& request, bool restricted) {
  std::string path = encoded(request.path);
  switch (request.op) {
    case Op::Create: return path + encoded(request.data) + accessList(restricted) + encoded(0);
    case Op::Delete: return path + encoded(request.version);
    case Op::Get:
    case Op::List: return path + '\0';
    case Op::Set: return path + encoded(request.data) + encoded(request.version);
    case Op::Restrict: return path + accessList(restricted) + encoded(request.version);
    case Op::Sync: return path;
    case Op::Reconfigure: return orNull(request.data) + orNull(request.path) + encoded(-1) + encoded(-1) + encoded(-1);
  }
  std::unreachable();
}

// Past the end it reads zeros, and remembers that.
struct Reader {
  std::string_view take(std::size_t size) {
    overrun = overrun || size > rest.size();
    return overrun ? std::string_view() : std::exchange(rest, rest.substr(size)).substr(0, size);
  }
  std::int32_t number() {
    const std::string_view bytes = take(sizeof(std::int32_t));
    return overrun ? 0 : boost::endian::load_big_s32(reinterpret_cast<const unsigned char*>(bytes.data()));
  }
  std::string text() { return std::string(take(static_cast<std::size_t>(std::max(number(), 0)))); }

  std::string_view rest;
  bool overrun = false;
};

}  // namespace

std::string zkConnectFrame() {
  constexpr std::int32_t sessionMilliseconds = 40'000;  // Longer than a connection is kept.
  const std::string zero(longBytes, '\0');
  return encoded(encoded(0) + zero + encoded(sessionMilliseconds) + zero + encoded(zero + zero) + '\0');
}

std::string zkLoginFrame(const std::string& credential) {
  constexpr std::int32_t id = -4;
  constexpr std::int32_t op = 100;
  return encoded(encoded(id) + encoded(op) + encoded(0) + encoded("digest") + encoded(credential));
}

std::string zkFrame(const ZkRequest& request, std::int32_t id, bool restricted) {
  return encoded(encoded(id) + encoded(std::to_underlying(request.op)) + bodyOf(request, restricted));
}

Result<std::optional<std::string>> takeZkFrame(std::string& input) {
  Reader reader{input};
  const std::int32_t size = reader.number();
  if (size < 0 || size > maxFrame) return fail("the reply is not ZooKeeper's");
  std::string frame(reader.take(static_cast<std::size_t>(size)));
  if (reader.overrun) return std::nullopt;
  input.erase(0, input.size() - reader.rest.size());
  return frame;
}

Result<ZkReply> parseZkReply(Op op, std::string_view frame) {
  Reader reader{frame};
  reader.take(sizeof(std::int32_t) + longBytes);  // Replies come in order, so their ids add nothing.
  ZkReply reply{static_cast<ZkReply::Code>(reader.number())};
  if (reply.ok() && op == Op::Get) {
    reply.data = reader.text();
    reader.take(4 * longBytes);
    reply.version = reader.number();
    reader.number();
    reply.aclVersion = reader.number();
  }
  if (reply.ok() && op == Op::List) {
    for (std::int32_t left = reader.number(); left > 0 && !reader.overrun; --left)
      reply.children.push_back(reader.text());
  }
  if (reader.overrun) return fail("the reply is cut short");
  return reply;
}

}  // namespace sw::net
