cmake_minimum_required(VERSION 3.25)
project(clcompat-clhpp LANGUAGES C CXX)

set(CLCOMPAT_HARNESS "${PROJECT_SOURCE_DIR}/../../harness" CACHE PATH "The folder that holds protocol/ and opencl/")
set(WRAPPER_INCLUDE /usr/include CACHE PATH "The folder that holds CL/opencl.hpp")
set(WRAPPER_HEADER CL/opencl.hpp)
set(WRAPPER_FILES CL/opencl.hpp)
include("${CLCOMPAT_HARNESS}/protocol/header_only.cmake")

# A template whose body does not compile cannot be detected from C++, so svm.cpp is told.
file(WRITE "${PROJECT_BINARY_DIR}/migration.cpp" [[
#include <CL/opencl.hpp>
void migrate(cl::CommandQueue& queue) { queue.enqueueMigrateSVM(std::vector<void*>(), std::vector<std::size_t>(), 0); }
]])
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${CMAKE_CXX_COMPILER}" -std=c++14 -fsyntax-only -w
                        -I "${WRAPPER_INCLUDE}" -DCL_HPP_TARGET_OPENCL_VERSION=300 "${PROJECT_BINARY_DIR}/migration.cpp"
                ERROR_VARIABLE messages)
string(REGEX MATCH "error: [^\n]*" MIGRATION_ERROR "${messages}")
file(CONFIGURE OUTPUT migration.hpp @ONLY CONTENT [[
#pragma once
#cmakedefine MIGRATION_ERROR R"text(enqueueMigrateSVM: @MIGRATION_ERROR@)text"
]])
include_directories("${PROJECT_BINARY_DIR}")

set(sources buffers.cpp devices.cpp events.cpp handles.cpp images.cpp kernels.cpp main.cpp programs.cpp queries.cpp svm.cpp)
# The widest range of versions, with which the header chooses its calls at run time.
set(portable CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=100)
clcompat_add_variant(clhpp SOURCES ${sources} MACROS ${portable} CL_HPP_ENABLE_EXCEPTIONS)
clcompat_add_variant(clhpp-noexcept SOURCES ${sources} MACROS ${portable})
