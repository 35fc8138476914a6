#include "net/resp_codec.hpp"

#include <fmt/format.h>
#include <hiredis/hiredis.h>

namespace sw::net {
namespace {

constexpr std::size_t maxBytes = 16 << 20;
constexpr std::size_t maxValues = 500'000;
constexpr int maxDepth = 7;

int depth(const redisReadTask* position) { return position->parent ? depth(position->parent) + 1 : 0; }

}  // namespace

std::string encode(const std::vector<Command>& commands) {
  std::string bytes;
  for (const auto& command : commands) {
    bytes += fmt::format("*{}\r\n", command.size());
    for (const auto& word : command) bytes += fmt::format("${}\r\n{}\r\n", word.size(), word);
  }
  return bytes;
}

// hiredis' own reply objects would reserve whatever length a list claims. Ours grow with what arrives.
ReplyParser::ReplyParser() : reader_(nullptr, redisReaderFree) {
  static redisReplyObjectFunctions builders{
      .createString =
          [](const redisReadTask* at, char* data, std::size_t size) {
            return add(at, {at->type == REDIS_REPLY_ERROR ? Reply::Kind::Error : Reply::Kind::Text, {data, size}, {}});
          },
      .createArray = [](const redisReadTask* at, auto /*length*/) { return add(at, {.kind = Reply::Kind::List}); },
      .createInteger = [](const redisReadTask* at,
                          long long value) { return add(at, {Reply::Kind::Text, std::to_string(value), {}}); },
      .createNil = [](const redisReadTask* at) { return add(at, {}); },
      .freeObject = [](void*) {},
  };
  reader_.reset(redisReaderCreateWithFunctions(&builders));
  reader_->privdata = this;
}

// A list grows only once its last item is complete, so the pointers that hiredis holds stay valid.
void* ReplyParser::add(const redisReadTask* position, Reply reply) {
  auto& parser = *static_cast<ReplyParser*>(position->privdata);
  if (++parser.values_ > maxValues || depth(position) > maxDepth) return nullptr;
  auto& siblings = position->parent ? static_cast<Reply*>(position->parent->obj)->items : parser.replies_;
  return &siblings.emplace_back(std::move(reply));
}

Result<> ReplyParser::feed(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > maxBytes) return fail("the reply is too large");
  redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
  for (void* reply = nullptr; redisReaderGetReply(reader_.get(), &reply) == REDIS_OK; ++complete_) {
    if (!reply) return {};
  }
  return fail(reader_->err == REDIS_ERR_OOM ? "the reply is too large" : "the reply is not valid RESP");
}

}  // namespace sw::net
