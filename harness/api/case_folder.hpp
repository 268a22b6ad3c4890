#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <system_error>

namespace clcompat {

// An empty folder for a case's headers. Its path ends up in build options, which drivers hash, so it is the same in
// every run: the first numbered one that no other process has locked.
class CaseFolder {
 public:
  explicit CaseFolder(const std::filesystem::path& stem) {
    for (int number = 0; lock_ < 0; ++number) {
      path_ = stem / std::to_string(number);
      std::filesystem::create_directories(path_);
      lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
      if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) == 0) break;
      if (errno != EWOULDBLOCK) throw std::system_error(errno, std::generic_category(), path_.string());
      close(lock_);
      lock_ = -1;
    }
    for (const auto& entry : std::filesystem::directory_iterator(path_)) std::filesystem::remove_all(entry);
  }
  CaseFolder(const CaseFolder&) = delete;
  CaseFolder& operator=(const CaseFolder&) = delete;
  ~CaseFolder() { close(lock_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace clcompat
