set(CLCOMPAT_PYTHON python3 CACHE STRING "The interpreter that has clcompat's dependencies and test tools")

# The adapters, the reproducers, the confirming programs and the linter share their compiled crates.
set(environment "CLCOMPAT_HOME=${CLCOMPAT_HOME}" "CLCOMPAT_CACHE=${PROJECT_BINARY_DIR}/cache"
                "CARGO_BUILD_BUILD_DIR=${PROJECT_BINARY_DIR}/cache/cargo"
                CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_INCREMENTAL=false)

function(add_python_test name labels)
  add_test(NAME ${name} COMMAND "${CLCOMPAT_PYTHON}" ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}"
    ENVIRONMENT "${environment}"
    ENVIRONMENT_MODIFICATION
    "PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/harness/cli:${PROJECT_SOURCE_DIR}/reports")
endfunction()

# The names of the folders that hold a file matching `pattern`.
function(folders_with result pattern)
  file(GLOB paths CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${pattern}")
  list(TRANSFORM paths REPLACE ".*/([^/]+)/[^/]+$" "\\1")
  list(REMOVE_DUPLICATES paths)
  set(${result} ${paths} PARENT_SCOPE)
endfunction()

folders_with(areas "tests/*/CMakeLists.txt")
foreach(area IN LISTS areas)
  add_subdirectory(${area})
endforeach()

folders_with(areas "tests/*/test_*.py")
foreach(area IN LISTS areas)
  add_python_test(tests.${area} tests -m pytest -q -p no:cacheprovider tests/${area})
endforeach()

foreach(linter actionlint clang-format clang-tidy eslint java mypy ruff rust shellcheck)
  add_python_test(lint.${linter} lint ci/lint.py --build "${PROJECT_BINARY_DIR}" ${linter})
endforeach()
# Huge pages make it about a sixth faster.
set_property(TEST lint.clang-tidy APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.hugetlb=1)
# Debian has no actionlint, so it alone may be absent.
set_tests_properties(lint.actionlint PROPERTIES SKIP_RETURN_CODE 127)

# The longest start first, so that no core waits for one of them at the end.
set_tests_properties(tests.cli tests.confirm tests.repro PROPERTIES COST 100)
set_tests_properties(tests.acceptance tests.check tests.install tests.reports PROPERTIES COST 50)
set_tests_properties(lint.clang-tidy tests.explore tests.published tests.seeded PROPERTIES COST 25)

# ctest -L sub_buffers runs that suite through every wrapper, and ctest -L '^c$' every suite through the control.
folders_with(wrappers "adapters/*/adapter.toml")
folders_with(suites "suites/*/*.cpp")
foreach(wrapper IN LISTS wrappers)
  foreach(suite IN LISTS suites)
    add_python_test(${wrapper}.${suite} "suites;${wrapper};${suite}" -m clcompat run --jobs 1
      --wrapper ${wrapper} --suite ${suite} --out "${PROJECT_BINARY_DIR}/results/${wrapper}.${suite}")
  endforeach()
endforeach()
