// One process's trace: lines in memory-mapped parts, STREAM.0.jsonl onwards, which outlive a crash.
#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

namespace clcompat::layer {

class TraceFile {
 public:
  // Past `limit` bytes (0: none) only the last two parts are kept, and some that hold a failure.
  TraceFile(std::string stream, std::size_t limit);

  // A reader sees a line once its newline is there. A part is complete once the next exists.
  void append(std::string_view line, bool failure = false);

 private:
  void write(std::string_view line);
  bool open_part(std::size_t room);
  void drop_old_part();
  [[nodiscard]] std::string path_of(int part) const;

  std::string stream_;
  std::size_t limit_;
  std::mutex mutex_;
  char* map_ = nullptr;
  std::size_t size_ = 0;
  std::size_t used_ = 0;
  int parts_ = 0;
  std::size_t total_ = 0;
  int first_past_limit_ = 0;
  int spared_ = 0;
  unsigned failures_ = 0;  // a bit for each part, the newest lowest
  bool stopped_ = false;
};

}  // namespace clcompat::layer
