include("${PROJECT_SOURCE_DIR}/harness/protocol/adapter.cmake")

add_executable(clcompat-adapter-c
  buffers.cpp devices.cpp events.cpp handles.cpp images.cpp kernels.cpp main.cpp programs.cpp queries.cpp svm.cpp)
set_target_properties(clcompat-adapter-c PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(clcompat-adapter-c PRIVATE CL_TARGET_OPENCL_VERSION=300 CLCOMPAT_VERSION="${PROJECT_VERSION}")
# The older entry points are the only ones that older platforms have.
target_compile_options(clcompat-adapter-c PRIVATE -O0 -Wno-deprecated-declarations)
target_link_libraries(clcompat-adapter-c PRIVATE clcompat-adapter-loop OpenCL::OpenCL)
