// clcompat-relay: one adapter, started as the suites start it, for a caller that has requests of its own.
//
// Standard input takes a JSON object on each line, with any of "inject", "request", "exit" and "restart", which are
// done in that order. Each gets one line in return, as does the start. One with "lost" tells how the adapter ended, and
// is the last.
#include <iostream>

#include "session/session.hpp"

namespace clcompat {
namespace {

void say(Json message, Session* session) {
  if (session != nullptr) {
    message["calls"] = session->layer().take_calls();
    message["layer"] = session->layer().active();
    if (message.contains("greeting") || message.contains("reply")) message["loader"] = session->loader().value_or("");
  }
  std::cout << json_line(message) << std::flush;
}

void relay() {
  const Launch launch{options().adapter, options().adapter_environment, options().posed};
  std::optional<Session> session;
  try {
    say({{"greeting", session.emplace(launch).greeting()}}, &*session);
    for (std::string line; std::getline(std::cin, line);) {
      const auto asked = Json::parse(line);
      auto answer = Json::object();
      if (asked.contains("inject")) session->layer().inject_as_written(asked["inject"]);
      if (asked.contains("request")) answer["reply"] = session->ask(asked["request"]);
      if (asked.contains("exit")) session->process().let_exit();
      if (asked.contains("restart")) session.emplace(launch);
      say(answer, &*session);
    }
  } catch (const Lost& lost) {
    say({{"lost", lost.what}, {"output", lost.output}}, session ? &*session : nullptr);
  }
}

}  // namespace
}  // namespace clcompat

int main(int argc, char** argv) {
  clcompat::parse_options(argc, argv);
  clcompat::Process::die_together();
  clcompat::relay();
}
