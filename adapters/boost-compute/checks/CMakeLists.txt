cmake_minimum_required(VERSION 3.25)
project(clcompat-boost-compute-checks LANGUAGES C CXX)

include(../../check-kit/checks.cmake)
