file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clcompat-explore OBJECT ${sources})
target_link_libraries(clcompat-explore PRIVATE clcompat-session GTest::gmock)
# The runner starts sequences, so whatever links to the API needs these too.
target_sources(clcompat-api INTERFACE $<TARGET_OBJECTS:clcompat-explore>)
set_target_properties(clcompat-explore PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
