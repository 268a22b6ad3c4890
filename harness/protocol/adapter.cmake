# The library `clcompat-adapter-loop`, for adapters in C++. Include this file and link to it.
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
include("${CMAKE_CURRENT_LIST_DIR}/../../spec/tables.cmake")

add_library(clcompat-adapter-loop STATIC
  "${CMAKE_CURRENT_LIST_DIR}/adapter.cpp"
  "${CMAKE_CURRENT_LIST_DIR}/host.cpp"
  "${CMAKE_CURRENT_LIST_DIR}/objects.cpp"
  "${CMAKE_CURRENT_LIST_DIR}/request.cpp")
set_target_properties(clcompat-adapter-loop PROPERTIES UNITY_BUILD ON)
target_include_directories(clcompat-adapter-loop PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_compile_features(clcompat-adapter-loop PUBLIC cxx_std_20)
# Every byte of a transfer passes through the loop, so it alone is optimised.
target_compile_options(clcompat-adapter-loop PRIVATE -O1 PUBLIC -Wall -Wextra)
target_link_libraries(clcompat-adapter-loop PUBLIC clcompat-tables nlohmann_json::nlohmann_json Threads::Threads)
