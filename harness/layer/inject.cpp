#include "layer/inject.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "layer/injection_json.hpp"
#include "layer/settings_file.hpp"

namespace clcompat::layer {
namespace {

class Orders {
 public:
  explicit Orders(std::string path) : path_(std::move(path)) {
    const int file = open((path_ + ".generation").c_str(), O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
      const void* shared = mmap(nullptr, sizeof(Word), PROT_READ, MAP_SHARED, file, 0);
      close(file);
      if (shared == MAP_FAILED) throw std::runtime_error(path_ + ".generation: cannot be mapped");
      generation_ = static_cast<const std::atomic<Word>*>(shared);
    }
    load();
  }

  std::optional<Injection> due(const Invocation& call) {
    const std::lock_guard lock(mutex_);
    if (generation() != loaded_) load();
    for (auto& [injection, matches] : orders_) {
      if (injection.call != call.entry.name) continue;
      if (injection.query && !(call.has("param_name") && call.get("param_name") == *injection.query)) continue;
      const std::int64_t applied = matches++ - injection.skip;
      if (applied >= 0 && (!injection.times || applied < *injection.times)) return injection;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Word generation() const { return generation_ == nullptr ? 0 : generation_->load(); }

  void load() {
    loaded_ = generation();
    orders_.clear();
    for (auto& injection : read_orders(path_)) orders_.emplace_back(std::move(injection), 0);
  }

  std::string path_;
  const std::atomic<Word>* generation_ = nullptr;
  Word loaded_ = 0;
  std::mutex mutex_;
  std::vector<std::pair<Injection, std::int64_t>> orders_;
};

Orders* orders = nullptr;

bool is_core_function(std::string_view function) {
  static constexpr std::string_view names[] = {
#define ENTRY(name, since, scope, feature, parameters) #name,
#include "layer/entry_points.def"
#undef ENTRY
  };
  return std::ranges::find(names, function) != std::end(names);
}

// A run-time such as the JVM handles or blocks signals, and would carry on.
[[noreturn]] void die(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
  std::abort();
}

}  // namespace

std::vector<Injection> read_orders(const std::string& path) {
  return read_settings_file(path, [](const nlohmann::json& settings) {
    std::vector<Injection> injections;
    for (const auto& order : settings.at("inject")) {
      injections.push_back(read_injection(order));
      if (!is_core_function(injections.back().call)) {
        throw std::invalid_argument(order["call"].dump() + " is not a core OpenCL function");
      }
    }
    return injections;
  });
}

void follow_orders(const std::string& path) { orders = new Orders(path); }

void inject(Invocation& call, Stage next) {
  const auto injection = orders == nullptr ? std::nullopt : orders->due(call);
  if (!injection) return next(call);
  call.injected = true;
  switch (injection->action) {
    case Injection::Action::fail_with_object:
      next(call);
      [[fallthrough]];
    case Injection::Action::fail:
      call.status = injection->status;
      return;
    case Injection::Action::answer:
      return call.entry.answer_at >= 0 ? call.answer(injection->answer) : next(call);
    case Injection::Action::stall:
      std::this_thread::sleep_for(injection->delay);
      return next(call);
    case Injection::Action::die:
      die(injection->signal);
  }
}

}  // namespace clcompat::layer
