#include "api/registry.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "api/case.hpp"
#include "api/scene.hpp"

namespace clcompat {
namespace {

std::vector<Test>& registered_tests() {
  static std::vector<Test> tests;
  return tests;
}

// GoogleTest's filters give '-' and ':' a meaning.
std::string id_part(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '/'; }, '_');
  return "/" + text;
}

std::string snake_case(const std::string& name) {
  std::string result;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && !result.empty()) result += '_';
    result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

// The control answers for every other form with its default.
bool is_call_of_its_own(const std::string& operation, const std::string& form) {
  const auto forms = operation_record()["operations"].value(operation, Json::object()).value("forms_in_c", Names());
  return std::ranges::count(forms, form) > 0;
}

}  // namespace

void add_test(Test test) { registered_tests().push_back(std::move(test)); }

void add_case(const CaseSite& site, const std::string& point, const Traits& traits, const std::function<void()>& body) {
  std::vector<std::optional<std::string>> profiles(traits.profiles.begin(), traits.profiles.end());
  if (profiles.empty()) profiles.emplace_back();
  const auto forms = traits.forms.empty() ? std::vector<std::string>{"default"} : traits.forms;
  const bool has_default = std::ranges::count(forms, "default") > 0;

  for (const auto& profile : profiles) {
    std::string stem = site.name;
    if (!point.empty()) stem += id_part(point);
    if (profile && traits.profile_in_id) stem += id_part(*profile);
    const auto name = [&](const std::string& form) {
      return traits.form_in_id && form != traits.form_left_out ? stem + id_part(form) : stem;
    };
    for (const auto& form : forms) {
      std::optional<std::string> counterpart;
      const bool in_c = is_call_of_its_own(traits.operation, form);
      if (!traits.wrapper_only && (in_c || has_default)) {
        counterpart = std::string(site.group) + "." + name(in_c ? form : "default");
      }
      add_test({site.group, name(form), traits, profile, form, counterpart, body, site.file, site.line});
    }
  }
}

Json Test::describe() const {
  const auto or_null = [](const std::optional<std::string>& text) { return text ? Json(*text) : Json(); };
  return {{"test", id()},
          {"suite", snake_case(group)},
          {"rules", traits.rules},
          {"profile", or_null(profile)},
          {"counterpart", or_null(counterpart)},
          {"scenario", or_null(traits.scenario)}};
}

const std::vector<Test>& all_tests() {
  static const auto sorted = [] {
    std::vector<Test*> order;
    for (auto& test : registered_tests()) order.push_back(&test);
    std::ranges::stable_sort(order, {}, [](const Test* test) { return std::tie(test->group, test->profile); });
    std::vector<Test> tests;
    tests.reserve(order.size());
    for (auto* test : order) tests.push_back(std::move(*test));
    return tests;
  }();
  return sorted;
}

}  // namespace clcompat
