# Builds every source in the including folder into the program `checks`. Set WRAPPER_INCLUDE first.
include("${CLCOMPAT_HARNESS}/protocol/adapter.cmake")
find_package(OpenCL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*.cpp")
add_executable(checks ${sources} "${CMAKE_CURRENT_LIST_DIR}/serve.cpp")
# One unit parses the wrapper, and instantiates each template, once.
set_target_properties(checks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CXX_EXTENSIONS OFF)
target_include_directories(checks SYSTEM BEFORE PRIVATE "${WRAPPER_INCLUDE}")
target_include_directories(checks PRIVATE "${CMAKE_CURRENT_LIST_DIR}")
target_compile_options(checks PRIVATE -O0 -Wno-deprecated-declarations)
# Uninitialised memory then reads as 0xFE.
target_compile_options(checks PRIVATE -ftrivial-auto-var-init=pattern $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(checks PRIVATE clcompat-adapter-loop OpenCL::OpenCL)
