#include "runner/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "api/fixtures.hpp"
#include "api/target.hpp"
#include "api/words.hpp"

namespace clcompat {
namespace {

// Each idle adapter holds a context, which costs a GPU hundreds of megabytes.
std::size_t max_idle_sessions() { return target_device(std::nullopt).is_cpu() ? 16 : 2; }

// An adapter that has released what it did not own, or left commands waiting, would fail later cases.
bool spoiled(const Trial& trial) { return trial.commands_blocked || !Calls(trial.calls).over_releases().empty(); }

}  // namespace

Json Runner::open_cell() {
  try {
    const std::optional<std::string> no_profile;
    const auto& facts = target_device(no_profile);
    const auto session = first_ = sessions_.emplace_front(std::make_shared<Session>(
        Launch{options().adapter, options().adapter_environment, no_profile, caches_for(no_profile)}));
    // Without it, the cases about leaks would accuse the wrapper.
    session->require("release", "default");
    const Trial opening(session, facts);
    Json cell{{"event", "cell"}, {"greeting", session->greeting()}};
    try {
      device_handle();
    } catch (const Failure& failure) {
      // Once the wrapper has found the platform, its failures are results.
      if (!session->shared.contains("platform")) throw std::runtime_error("it finds no platform: " + failure.message);
    }
    cell["layer"] = layer_loads_ = session->layer().active();
    if (const auto loader = session->loader()) cell["loader"] = *loader;
    return cell;
  } catch (const Lost& lost) {
    throw std::runtime_error(lost.output.empty() ? lost.what : lost.what + ": " + lost.output);
  } catch (const Skipped& skipped) {
    throw std::runtime_error(skipped.reason);
  }
}

// A profile is another device under the real one's name, so a wrapper must not find what it sized for the other.
std::shared_ptr<Scratch> Runner::caches_for(const std::optional<std::string>& profile) {
  auto& caches = caches_[profile];
  if (!caches) caches = std::make_shared<Scratch>();
  return caches;
}

std::shared_ptr<Session> Runner::session_for(const Test& test) {
  Launch launch{options().adapter, options().adapter_environment, test.profile, caches_for(test.profile)};
  if (test.program) {
    launch.command = test.program->command;
    for (const auto& [name, value] : test.program->environment) launch.environment[name] = value;
  }
  if (test.traits.two_devices)
    launch.environment.insert(options().twin_environment.begin(), options().twin_environment.end());
  if (test.traits.wrapper_kernels)
    launch.environment.insert(options().uncached_environment.begin(), options().uncached_environment.end());
  if (test.traits.fresh_process || options().adapter_for_each_test) {
    launch.caches = std::make_shared<Scratch>();
    return std::make_shared<Session>(launch);
  }

  sessions_.remove_if([](const auto& session) { return !session->process().alive(); });
  const auto found = std::ranges::find_if(sessions_, [&](const auto& session) {
    return (session->is_control() || session->launch().profile == launch.profile) &&
           session->launch().command == launch.command && session->launch().environment == launch.environment;
  });
  if (found != sessions_.end()) {
    (*found)->pose(launch.profile);
    sessions_.splice(sessions_.begin(), sessions_, found);
  } else {
    if (sessions_.size() >= max_idle_sessions()) sessions_.pop_back();
    sessions_.push_front(std::make_shared<Session>(launch));
  }
  return sessions_.front();
}

void Runner::run_body(const Test& test, std::optional<Trial>& trial) {
  const auto& traits = test.traits;
  // What the greeting rules out is skipped before a process is started for it.
  if (traits.wrapper_only && first_->is_control()) throw Skipped{Lack::wrapper, "the C API leaves this to its caller"};
  if (!traits.operation.empty()) first_->require(traits.operation, test.form);
  if ((test.profile || test.program) && !layer_loads_) throw Skipped{Lack::loader, "the ICD loader ignores layers"};
  const auto& facts = target_device(test.profile);
  for (const auto& need : traits.needs) {
    if (!need.met_by(facts)) throw Skipped{Lack::device, fmt::format("the device lacks {}", need.what)};
  }

  if (test.program && !test.program->defect.empty()) throw std::runtime_error(test.program->defect);

  trial.emplace(session_for(test), facts);
  if (!test.program) device_handle();
  if (!traits.operation.empty()) trial->forms[traits.operation] = test.form;
  test.body();
  trial->finish();
}

void Runner::add_failure(Verdict failure) {
  if (verdict_.outcome == Outcome::pass) {
    verdict_ = std::move(failure);
    return;
  }
  auto symptoms = verdict_.symptoms;
  for (const auto& symptom : failure.symptoms) {
    const auto is_same = [&](const Symptom& earlier) { return as_json(earlier) == as_json(symptom); };
    if (std::ranges::any_of(symptoms, is_same)) return;
    symptoms.push_back(symptom);
  }
  // The first failure names the suspect, unless a worse one follows.
  const auto message = verdict_.message + "\n\n" + failure.message;
  if (failure.outcome != Outcome::fail) verdict_ = std::move(failure);
  verdict_.message = message;
  verdict_.symptoms = symptoms;
}

void Runner::note_symptom(Verdict failure) {
  for (const auto& symptom : failure.symptoms) {
    const Json failed{{"symptom", as_json(symptom)}, {"step", symptom.where.step}, {"facts", symptom.facts}};
    trial().add_step([&] { return Json{{"failed", failed}}; });
  }
  add_failure(std::move(failure));
}

void Runner::note_failed_check(const std::string& message) {
  if (running_ == nullptr) return;
  // A check of GoogleTest's that checks.hpp does not replace has only its text to give.
  if (!trial().announced)
    checking::announce({Symptom::Kind::other, "the check to hold", checking::in_words(message)}, "");
  note_symptom(failed_check(*running_, trial(), *std::exchange(trial().announced, {}), message));
}

Verdict Runner::run(const Test& test) {
  verdict_ = {};
  running_ = &test;
  std::optional<Trial> trial;
  try {
    run_body(test, trial);
  } catch (const Skipped& skipped) {
    if (verdict_.outcome == Outcome::pass) {
      verdict_ = {
          .outcome = Outcome::skip, .message = skipped.reason, .lack = skipped.lack, .observed = skipped.observed};
    }
  } catch (const Stopped&) {
    verdict_.outcome = Outcome::fail;
  } catch (const Failure& failure) {
    const auto* origin = trial ? trial->origin_of(failure) : nullptr;
    if (origin != nullptr && !origin->beyond_host.empty()) {
      // The posed device might have carried the call out, so this is nobody's fault.
      if (verdict_.outcome == Outcome::pass) {
        verdict_ = {.outcome = Outcome::skip, .message = origin->beyond_host, .lack = Lack::device};
      }
    } else if (trial) {
      note_symptom(unexpected_failure(*trial, failure));
    }
  } catch (const Lost& lost) {
    add_failure(lost_adapter(test, trial ? &*trial : nullptr, lost));
  } catch (const std::exception& error) {
    add_failure({Outcome::error, error.what()});
  }
  running_ = nullptr;

  verdict_.simulated = test.profile.has_value();
  if (trial) {
    if (verdict_.outcome == Outcome::pass) verdict_.message = trial->note;
    verdict_.simulated |= std::ranges::any_of(trial->calls, &layer::Call::injected);
    verdict_.steps = trial->steps;
    verdict_.operations = trial->operations;
    if (trial->session() && (verdict_.outcome == Outcome::error || spoiled(*trial))) trial->session()->process().kill();
  }
  return std::move(verdict_);
}

}  // namespace clcompat
