# What the adapters of header-only wrappers share. Set these, include this file, then call clcompat_add_variant():
#   WRAPPER_INCLUDE   the folder that the user named
#   WRAPPER_HEADER    the main header within it
#   WRAPPER_FILES     a pattern, within it, for all of the wrapper's headers
#   WRAPPER_VERSION   optional: the release, if the headers state it
include("${CMAKE_CURRENT_LIST_DIR}/adapter.cmake")
find_package(OpenCL REQUIRED)

set(main_header "${WRAPPER_INCLUDE}/${WRAPPER_HEADER}")
if(NOT EXISTS "${main_header}")
  message(FATAL_ERROR "${main_header} does not exist")
endif()

function(hash_files result)
  file(GLOB_RECURSE files ${ARGN})
  set(hashes "")
  foreach(file IN LISTS files)
    file(SHA256 "${file}" hash)
    string(APPEND hashes "${hash}")
  endforeach()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING "${hash}" 0 12 hash)
  set(${result} "${hash}" PARENT_SCOPE)
endfunction()

# The command's output, or nothing if it fails.
function(output_of result)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${WRAPPER_INCLUDE}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(output "")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

hash_files(wrapper_hash "${WRAPPER_INCLUDE}/${WRAPPER_FILES}")
hash_files(opencl_hash "${WRAPPER_INCLUDE}/CL/*.h" "${OpenCL_INCLUDE_DIR}/CL/*.h")

# Headers need not state their release, so ask where they came from: a Debian package or a Git checkout.
output_of(owner dpkg-query --search "${main_header}")
output_of(tracked git ls-files "${WRAPPER_HEADER}")
if(WRAPPER_VERSION)
  set(version "${WRAPPER_VERSION}")
elseif(owner MATCHES "^([^:]+)")
  output_of(version dpkg-query --show "--showformat=\${source:Upstream-Version}" "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "^[0-9.]+~([0-9])" "\\1" version "${version}")
  string(REGEX REPLACE "\\+.*" "" version "${version}")
elseif(tracked)
  output_of(version git describe --tags --always --dirty)
  string(REGEX REPLACE "^[a-z]+-?([0-9]+\\.)" "\\1" version "${version}")
endif()
if(NOT version)
  set(version "sha256-${wrapper_hash}")
endif()

file(CONFIGURE OUTPUT wrapper_headers.hpp @ONLY CONTENT [[
#pragma once
namespace wrapper_headers {
constexpr const char* version = R"text(@version@)text";
constexpr const char* folder = R"text(@WRAPPER_INCLUDE@)text";
constexpr const char* compiler = R"text(@CMAKE_CXX_COMPILER@)text";
constexpr const char* fingerprint = "@wrapper_hash@ @opencl_hash@ @CMAKE_CXX_COMPILER_VERSION@";
}
]])

add_library(clcompat-header-check STATIC "${CMAKE_CURRENT_LIST_DIR}/header_check.cpp")
target_include_directories(clcompat-header-check PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(clcompat-header-check PUBLIC clcompat-adapter-loop)

# One build variant: clcompat_add_variant(NAME SOURCES file... [MACROS macro...])
function(clcompat_add_variant name)
  cmake_parse_arguments(PARSE_ARGV 1 variant "" "" "SOURCES;MACROS")
  add_executable(${name} ${variant_SOURCES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CXX_EXTENSIONS OFF)
  target_include_directories(${name} SYSTEM BEFORE PRIVATE "${WRAPPER_INCLUDE}")
  target_compile_definitions(${name} PRIVATE CLCOMPAT_VARIANT="${name}" CL_TARGET_OPENCL_VERSION=300 ${variant_MACROS})
  target_compile_options(${name} PRIVATE -O0 -Wno-deprecated-declarations)
  # Uninitialised memory then reads as 0xFE. GCC takes an empty lambda that it has so filled for an uninitialised one.
  target_compile_options(${name} PRIVATE -ftrivial-auto-var-init=pattern $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  target_link_libraries(${name} PRIVATE clcompat-header-check OpenCL::OpenCL)
endfunction()
