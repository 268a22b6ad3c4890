file(GLOB cases CONFIGURE_DEPENDS */*.cpp)
add_executable(clcompat-suites ${cases})
target_link_libraries(clcompat-suites PRIVATE clcompat-api)
# Most of a file's compile time goes to GoogleTest's and nlohmann's headers.
set_target_properties(clcompat-suites PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)
add_dependencies(clcompat-suites clcompat-layer clcompat-adapter-c)
