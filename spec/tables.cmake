# The library `clcompat-tables`: the records as "opencl/NAME.def". They are written again whenever a record changes.
include_guard(GLOBAL)
function(reads_toml result program)
  execute_process(COMMAND "${program}" -c "import tomllib" RESULT_VARIABLE status ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 works)
  set(${result} ${works} PARENT_SCOPE)
endfunction()
find_program(CLCOMPAT_GENERATOR_PYTHON NAMES python3 python3.14 python3.13 python3.12 python3.11
             VALIDATOR reads_toml REQUIRED)
file(GLOB_RECURSE records "${CMAKE_CURRENT_LIST_DIR}/*.toml" "${CMAKE_CURRENT_LIST_DIR}/*.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${records})
execute_process(COMMAND "${CLCOMPAT_GENERATOR_PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/generate.py" "${CMAKE_BINARY_DIR}/tables"
                COMMAND_ERROR_IS_FATAL ANY)
add_library(clcompat-tables INTERFACE)
target_include_directories(clcompat-tables INTERFACE "${CMAKE_BINARY_DIR}/tables")
