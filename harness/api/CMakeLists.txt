file(GLOB sources CONFIGURE_DEPENDS *.cpp ../runner/*.cpp)
add_library(clcompat-api OBJECT ${sources})
target_link_libraries(clcompat-api PUBLIC clcompat-session GTest::gmock)
set_target_properties(clcompat-api PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Every request, reply and observed call passes through it, so it is optimised in every build type.
target_compile_options(clcompat-api PRIVATE -O1)
