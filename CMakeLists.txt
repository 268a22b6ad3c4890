cmake_minimum_required(VERSION 3.25)
file(STRINGS harness/cli/clcompat/__init__.py version REGEX "^__version__")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(clcompat VERSION ${version} LANGUAGES C CXX)

option(CLCOMPAT_TESTS "Build and register clcompat's own tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(OpenCL REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# No path of the building machine gets into a message, and a copy of the tree compiles from ccache.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
# GCC spends a tenth of its time on these files collecting garbage, to save about 300 MB.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1000000>")

# All that a run needs lies in one folder, laid out alike in the build tree and when installed.
set(CLCOMPAT_HOME "${PROJECT_BINARY_DIR}/home")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CLCOMPAT_HOME}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CLCOMPAT_HOME}")
file(MAKE_DIRECTORY "${CLCOMPAT_HOME}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernels" "${CLCOMPAT_HOME}/kernels" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/harness/profiles" "${CLCOMPAT_HOME}/profiles" SYMBOLIC)

include(spec/tables.cmake)

# Headers and warnings only: the suites and the layer must not link to a loader.
add_library(clcompat-base INTERFACE)
target_include_directories(clcompat-base INTERFACE "${PROJECT_SOURCE_DIR}/harness")
target_include_directories(clcompat-base SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clcompat-base INTERFACE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(clcompat-base INTERFACE -Wall -Wextra)
target_link_libraries(clcompat-base INTERFACE
  clcompat-tables nlohmann_json::nlohmann_json fmt::fmt-header-only Threads::Threads)

add_subdirectory(harness/layer)
add_subdirectory(harness/session)
add_subdirectory(harness/api)
add_subdirectory(harness/explore)
add_subdirectory(suites)
add_subdirectory(adapters/c)

set(home_targets clcompat-suites clcompat-relay clcompat-adapter-c clcompat-layer)
add_custom_target(clcompat-home)
add_dependencies(clcompat-home ${home_targets})
include(cmake/Install.cmake)

if(CLCOMPAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
