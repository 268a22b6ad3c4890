add_library(clcompat-session STATIC options.cpp process.cpp session.cpp ../layer/remote.cpp)
target_link_libraries(clcompat-session PUBLIC clcompat-base)
set_target_properties(clcompat-session PROPERTIES UNITY_BUILD ON)
# Every request, reply and observed call passes through it, so it is optimised in every build type.
target_compile_options(clcompat-session PRIVATE -O1)

add_executable(clcompat-relay relay.cpp)
target_link_libraries(clcompat-relay PRIVATE clcompat-session)
