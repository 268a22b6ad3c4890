#include "layer/observe/recorder.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>

#include "layer/driver.hpp"
#include "layer/observe/arguments.hpp"
#include "layer/observe/trace_file.hpp"

namespace clcompat::layer {
namespace {

constexpr std::size_t largest_answer = 16 << 10;
constexpr std::size_t default_trace_limit = 512 << 20;

std::size_t size_setting(const char* variable, std::size_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

// What one process records.
class Recording {
 public:
  // A process keeps its id when it executes another program, so the time is part of the name.
  explicit Recording(std::string folder)
      : folder_(std::move(folder)),
        stream_(folder_ + "/" + std::to_string(std::chrono::steady_clock::now().time_since_epoch().count()) + "-" +
                std::to_string(getpid())),
        trace_(stream_, size_setting("CLCOMPAT_TRACE_LIMIT", default_trace_limit)) {}

  [[nodiscard]] const std::string& folder() const { return folder_; }

  void introduce() {
    std::call_once(introduced_, [this] {
      trace_.append(Line().json({{"format", 1}, {"pid", getpid()}, {"program", program_invocation_short_name}}).text());
    });
  }

  Word begin(const Invocation& call) {
    introduce();
    const Word number = ++calls_;
    Line line;
    line.raw(R"({"call":)").number(number).raw(R"(,"name":")").raw(call.entry.name).raw(R"(","args":)");
    write_arguments(line, call);
    if (call.too_new != 0) line.raw(R"(,"too_new":)").json(version_text(call.too_new));
    trace_.append(line.raw("}").text());
    return number;
  }

  void end(Word number, const Invocation& call) {
    Line line;
    line.raw(R"({"end":)").number(number);
    if (call.status != CL_SUCCESS) line.raw(R"(,"status":)").number(call.status);
    if (const auto handles = made(call); !handles.empty()) line.raw(R"(,"made":)").words(handles);
    if (call.entry.returns == Returns::pointer) line.raw(R"(,"pointer":)").number(call.result);
    if (const auto bytes = answer(call)) line.raw(R"(,"answer":)").hex(*bytes);
    if (call.injected) line.raw(R"(,"injected":true)");
    if (call.refused) line.raw(R"(,"refused":true)");
    trace_.append(line.raw("}").text(), call.status != CL_SUCCESS && call.entry.answer_at < 0);
  }

 private:
  static std::span<const Word> made(const Invocation& call) {
    if (call.entry.returns == Returns::object || call.entry.function == Function::clSVMAlloc) {
      return {&call.result, call.result == 0 ? 0U : 1U};
    }
    for (std::size_t at = 0; call.carried_out && at < call.entry.parameters.size(); ++at) {
      const auto& parameter = call.entry.parameters[at];
      const auto* handles = from_word<const Word*>(call.arguments[at]);
      if (handles == nullptr) continue;
      if (parameter.kind == Kind::new_event) return {handles, *handles == 0 ? 0U : 1U};
      if (parameter.kind == Kind::new_handles) {
        return {handles,
                std::min<std::size_t>(call.length_of(parameter), *from_word<cl_uint*>(call.arguments[at + 1]))};
      }
    }
    return {};
  }

  static std::optional<std::span<const std::uint8_t>> answer(const Invocation& call) {
    const int at = call.entry.answer_at;
    if (at < 0 || call.status != CL_SUCCESS || call.arguments[at] == 0) return std::nullopt;
    const auto size = std::min(call.arguments[at - 1], *from_word<const Word*>(call.arguments[at + 1]));
    if (size > largest_answer) return std::nullopt;
    return std::span(from_word<const std::uint8_t*>(call.arguments[at]), size);
  }

  std::string folder_;
  std::string stream_;
  TraceFile trace_;
  std::once_flag introduced_;
  std::atomic<Word> calls_ = 0;
};

Recording* recording = nullptr;

// To record an output, the layer must learn its length even where the caller does not care to.
void ask_for_length(Invocation& call, Word& length) {
  const auto& parameters = call.entry.parameters;
  if (parameters.size() < 2) return;
  const auto output = parameters.size() - 2;
  const bool has_length = call.entry.answer_at >= 0 || parameters[output].kind == Kind::new_handles;
  if (has_length && call.arguments[output] != 0 && call.arguments[output + 1] == 0) {
    call.arguments[output + 1] = to_word(&length);
  }
}

}  // namespace

void start_recording(const std::string& folder) {
  recording = new Recording(folder);
  recording->introduce();
  pthread_atfork(nullptr, nullptr, [] { recording = new Recording(recording->folder()); });
}

void observe(Invocation& call, Stage next) {
  if (recording == nullptr) return next(call);
  const Word number = recording->begin(call);
  Word length = 0;
  ask_for_length(call, length);
  next(call);
  recording->end(number, call);
}

}  // namespace clcompat::layer
