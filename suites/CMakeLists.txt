file(GLOB cases CONFIGURE_DEPENDS */*.cpp)
add_library(clcompat-cases OBJECT ${cases})
target_link_libraries(clcompat-cases PRIVATE clcompat-api)
# Most of a file's compile time goes to GoogleTest's and nlohmann's headers.
set_target_properties(clcompat-cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)

# The linker keeps the first copy of each template, and the API's copies are the optimised ones.
add_executable(clcompat-suites $<TARGET_OBJECTS:clcompat-api> $<TARGET_OBJECTS:clcompat-explore>
               $<TARGET_OBJECTS:clcompat-cases>)
target_link_libraries(clcompat-suites PRIVATE clcompat-session GTest::gmock)
add_dependencies(clcompat-suites clcompat-layer clcompat-adapter-c)
