#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace clcompat::layer {

// Gives `read` the JSON object in a file of format 1. Every failure, `read`'s too, names the file.
template <class Read>
auto read_settings_file(const std::string& path, Read read) {
  constexpr std::size_t largest = 16 << 20;
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot be read");
    std::string text;
    for (char byte = 0; file.get(byte); text += byte) {
      if (text.size() == largest) throw std::runtime_error("is larger than 16 MiB");
    }
    const auto settings = nlohmann::json::parse(text);
    if (!settings.contains("format")) throw std::runtime_error("\"format\": 1 is missing");
    if (settings["format"] != 1) throw std::runtime_error("\"format\" is not 1, the one that this version reads");
    return read(settings);
  } catch (const std::exception& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace clcompat::layer
