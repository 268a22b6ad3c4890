#include "../fault.hpp"

namespace {

std::string& text_in(const char*& options) { return kept<std::string>(options == nullptr ? "" : options); }

void append(const char*& options, const char* more) { options = text_in(options).append(more).c_str(); }

void remove_option(const char*& options, const std::string& option) {
  auto& text = text_in(options);
  if (const auto at = text.find(option); at != std::string::npos) text.erase(at, option.size());
  options = text.c_str();
}

}  // namespace

FAULT(options_cut_short, "Copies build options into a buffer of 1024 bytes") {
  ALTER(clBuildProgram,
        [](auto, auto, auto, auto& options, auto...) { options = kept(text_in(options).substr(0, 1023)).c_str(); });
}

FAULT(fast_math_added, "Adds -cl-fast-relaxed-math to every build") {
  ALTER(clBuildProgram, [](auto, auto, auto, auto& options, auto...) { append(options, " -cl-fast-relaxed-math"); });
}

FAULT(language_version_overridden, "Appends its own -cl-std=CL1.2 after the caller's") {
  ALTER(clBuildProgram, [](auto, auto, auto, auto& options, auto...) {
    if (text_in(options).find("-cl-std=") != std::string::npos) append(options, " -cl-std=CL1.2");
  });
}

FAULT(warnings_as_errors_dropped, "Filters -Werror out of the options") {
  ALTER(clBuildProgram, [](auto, auto, auto, auto& options, auto...) { remove_option(options, "-Werror"); });
}

FAULT(options_outlive_their_build, "Uses the last build's options when it is given none") {
  ALTER(clBuildProgram, [](auto, auto, auto, auto& options, auto...) {
    static std::string last;
    if (options != nullptr && *options != '\0') last = options;
    options = last.c_str();
  });
}

FAULT(compile_options_dropped, "Passes no options to a separate compilation") {
  ALTER(clCompileProgram, [](auto, auto, auto, auto& options, auto...) { options = nullptr; });
}

FAULT(link_options_dropped, "Passes no options to a link") {
  ALTER(clLinkProgram, [](auto, auto, auto, auto& options, auto...) { options = nullptr; });
}
