// Copies the data that calls send and receive into a file beside the trace.
//
// Each copy has its place from the start, and a byte before it that turns to 1 when it is whole. So the record of a
// non-blocking read can name data that has yet to arrive, and the read stays non-blocking.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "layer/observe/host_memory.hpp"
#include "layer/observe/line.hpp"

namespace clcompat::layer {

class Capture {
 public:
  Capture(std::string path, std::size_t limit) : path_(std::move(path)), limit_(limit) {}

  // Each adds "sent" or "received" to the call's record: [offset, size], where offset 0 means past the limit.
  void before(const Invocation& call, Line& record);
  void carry_out(Invocation& call, Stage next, Line& record);

 private:
  struct Awaited {
    Word event;
    Word offset;
    Blocks blocks;
  };

  Word reserve(std::string_view key, const Blocks& blocks, Line& record);
  void store(Word offset, const Blocks& blocks) const;
  void store_arrivals();

  std::string path_;
  std::size_t limit_;
  std::mutex mutex_;
  int file_ = -1;
  Word used_ = 0;
  std::vector<Awaited> awaited_;
  std::multimap<Word, Word> writable_maps_;  // address to size
};

}  // namespace clcompat::layer
