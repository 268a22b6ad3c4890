#include "layer/remote.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <thread>
#include <utility>

#include "layer/shallow_json.hpp"
#include "opencl/functions.hpp"
#include "opencl/queries.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::layer {

namespace fs = std::filesystem;
using nlohmann::json;

// Follows one process's trace, and deletes each part once it is read.
class Stream {
 public:
  explicit Stream(std::string stem) : stem_(std::move(stem)) {}

  void catch_up() {
    for (;; ++part_, offset_ = 0) {
      const bool complete = access(path_of(part_ + 1).c_str(), F_OK) == 0;
      read_lines();
      if (!complete) return;
      file_.close();
      fs::remove(path_of(part_));
    }
  }
  [[nodiscard]] bool awaits_a_result() const { return !open_.empty(); }
  std::vector<Call> take_calls() {
    open_.clear();
    return std::exchange(calls_, {});
  }
  bool busy() { return std::exchange(begun_when_asked_, begun_) != begun_ || returned_ != begun_; }

 private:
  [[nodiscard]] std::string path_of(int part) const { return fmt::format("{}.{}.jsonl", stem_, part); }

  void read_lines() {
    if (!file_.is_open()) file_.open(path_of(part_), std::ios::binary);
    file_.clear();
    file_.seekg(offset_);
    // Unwritten space is zeros, and so may be the middle of a line that is being written.
    std::string line;
    while (file_.peek() > 0 && std::getline(file_, line) && !file_.eof() && line.find('\0') == std::string::npos) {
      offset_ += static_cast<std::streamoff>(line.size() + 1);
      read_record(parse_shallow(line));
    }
  }

  void read_record(json record) {
    if (record.contains("stopped")) throw std::runtime_error("the layer found no room for its trace in " + stem_);
    if (record.contains("end")) ++returned_;
    if (record.contains("call")) {
      ++begun_;
      open_[record["call"]] = calls_.size();
      Call& call = calls_.emplace_back();
      call.name = record["name"];
      call.args = std::move(record["args"]);
      if (record.contains("too_new")) call.too_new = record["too_new"].get<std::string>();
    } else if (const auto begun = open_.extract(record.value("end", std::uint64_t{0}))) {
      Call& call = calls_[begun.mapped()];
      call.returned = true;
      call.status = record.value("status", 0);
      if (record.contains("made")) record["made"].get_to(call.made);
      if (record.contains("answer")) call.answer = record["answer"].get<std::string>();
      call.injected = record.contains("injected");
      call.refused = record.contains("refused");
      call.beyond_host = record.value("beyond_host", "");
    }
  }

  std::string stem_;
  int part_ = 0;
  std::ifstream file_;
  std::streamoff offset_ = 0;
  std::vector<Call> calls_;
  std::map<std::uint64_t, std::size_t> open_;  // call number to position in `calls_`
  std::uint64_t begun_ = 0;
  std::uint64_t returned_ = 0;
  std::uint64_t begun_when_asked_ = 0;
};

namespace {

std::string show(record::Kind kind, const json& value) {
  using enum record::Kind;
  constexpr std::size_t longest = 100;
  if (value.is_null()) return "NULL";
  if (value.is_array()) {
    std::vector<std::string> items;
    for (const auto& item : value) items.push_back(show(kind, item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (value.is_number_unsigned()) {
    const auto word = value.get<std::uint64_t>();
    if (const auto* asked = kind == query ? find_query(word) : nullptr) return std::string(asked->name);
    const bool measures = kind == size || kind == sizes || kind == region;
    return word > 0xFFFF && !measures ? fmt::format("{:#x}", word) : std::to_string(word);
  }
  const auto shown = value.dump(-1, ' ', true);
  return value.is_string() && shown.size() > longest ? shown.substr(0, longest) + "...\"" : shown;
}

void write_file(const std::string& path, std::ios::openmode mode, std::string_view bytes) {
  if (!(std::ofstream(path, mode) << bytes << std::flush)) throw std::runtime_error("cannot write " + path);
}

// ext4 writes a file to disk at once if it is renamed over another and has no space yet. That takes milliseconds.
void replace_file(const std::string& path, std::string_view bytes) {
  const auto draft = path + ".new";
  if (const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600); file >= 0) {
    posix_fallocate(file, 0, static_cast<off_t>(bytes.size()));
    close(file);
  }
  write_file(draft, std::ios::in, bytes);
  fs::rename(draft, path);
}

}  // namespace

std::string describe(const Call& call) {
  std::vector<std::string> arguments;
  for (const auto& parameter : record::find_function(call.name)->parameters) {
    const std::string name(parameter.name);
    if (call.args.contains(name)) arguments.push_back(name + "=" + show(parameter.kind, call.args[name]));
  }
  auto text = fmt::format("{}({})", call.name, fmt::join(arguments, ", "));
  text += call.returned ? " = " + status_name(call.status) : " did not return";
  if (!call.made.empty()) text += fmt::format(", made {:#x}", fmt::join(call.made, " "));
  if (call.injected) text += " (injected)";
  if (call.too_new) return text + " (needs OpenCL " + *call.too_new + ")";
  return call.refused ? text + " (refused by the profile)" : text;
}

void to_json(json& written, const Call& call) {
  written = {
      {"name", call.name},     {"args", call.args},         {"made", call.made},      {"end", call.returned ? 1 : 0},
      {"status", call.status}, {"injected", call.injected}, {"refused", call.refused}};
  if (call.too_new) written["too_new"] = *call.too_new;
}

struct Remote::Files {
  fs::path library;
  fs::path trace;
  fs::path injections_file;
  std::optional<fs::path> profile{};
  std::uint64_t generation = 0;
  bool injecting = true;
  // By name, which starts with the time. An adapter's launcher or child may load the layer too.
  std::map<std::string, Stream> streams{};
  std::unique_ptr<DIR, int (*)(DIR*)> listing{nullptr, closedir};

  // This runs after every request, where std::filesystem would take longer than the request.
  void find_streams() {
    if (!listing) listing.reset(opendir(trace.c_str()));
    if (!listing) throw std::runtime_error("cannot read " + trace.string());
    rewinddir(listing.get());
    while (const auto* entry = readdir(listing.get())) {
      const std::string name(entry->d_name, std::strcspn(entry->d_name, "."));
      if (!name.empty() && !streams.contains(name)) streams.try_emplace(name, trace / name);
    }
  }

  // In place, since the layer has this file mapped.
  void announce_change() {
    ++generation;
    write_file(injections_file.string() + ".generation", std::ios::in,
               {reinterpret_cast<const char*>(&generation), sizeof generation});
  }
};

Remote::Remote(const fs::path& library, const fs::path& folder, const std::optional<fs::path>& profile)
    : files_(std::make_unique<Files>(
          Files{fs::absolute(library), fs::absolute(folder / "trace"), fs::absolute(folder / "injections.json")})) {
  fs::remove_all(files_->trace);
  fs::create_directories(files_->trace);
  const std::ofstream created(files_->injections_file.string() + ".generation");
  inject_as_written(json::array());
  pose(profile);
}

Remote::~Remote() = default;

std::map<std::string, std::string> Remote::environment() const {
  return {{"OPENCL_LAYERS", files_->library},
          {"CLCOMPAT_TRACE", files_->trace},
          {"CLCOMPAT_TRACE_LIMIT", "0"},
          {"CLCOMPAT_ORDERS", files_->injections_file}};
}

bool Remote::active() { return !files_->streams.empty() || !fs::is_empty(files_->trace); }

std::vector<Call> Remote::take_calls() {
  // A callback's thread may be inside a call just now, and its result belongs with it.
  constexpr int patience_ms = 20;
  files_->find_streams();
  std::vector<Call> calls;
  for (auto& [name, stream] : files_->streams) {
    stream.catch_up();
    for (int waited = 0; stream.awaits_a_result() && waited < patience_ms; ++waited) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      stream.catch_up();
    }
    std::ranges::move(stream.take_calls(), std::back_inserter(calls));
  }
  return calls;
}

bool Remote::busy() {
  files_->find_streams();
  bool any = false;
  for (auto& [name, stream] : files_->streams) {
    stream.catch_up();
    any = stream.busy() || any;
  }
  return any;
}

void Remote::inject_as_written(const json& injections) {
  if (injections.empty() && !files_->injecting) return;
  files_->injecting = !injections.empty();
  replace_file(files_->injections_file, json{{"format", 1}, {"inject", injections}}.dump());
  files_->announce_change();
}

void Remote::pose(const std::optional<fs::path>& profile) {
  if (std::exchange(files_->profile, profile) == profile) return;
  const auto link = files_->injections_file.string() + ".profile";
  fs::remove(link);
  if (profile) fs::create_symlink(fs::absolute(*profile), link);
  files_->announce_change();
}

}  // namespace clcompat::layer
