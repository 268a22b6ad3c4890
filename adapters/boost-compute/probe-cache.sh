#!/bin/sh
# Fails unless the disk cache can be built from the headers in the folder $1. It parses none of them, to be quick.

missing() {
  echo "$1"
  exit 1
}

test -f "$1/boost/compute.hpp" || missing "there is no $1/boost/compute.hpp"
printf '#if !__has_include(<boost/filesystem/operations.hpp>)\n#error\n#endif\n' | c++ -I "$1" -E -x c++ - >/dev/null ||
  missing "the headers of Boost.Filesystem are not installed"
c++ -shared -nostdlib -L "$1/../lib" -L "$1/stage/lib" -lboost_filesystem -o /dev/null ||
  missing "the library of Boost.Filesystem is not installed"
