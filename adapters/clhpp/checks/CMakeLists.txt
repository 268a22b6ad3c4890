cmake_minimum_required(VERSION 3.25)
project(clcompat-clhpp-checks LANGUAGES C CXX)

include(../../check-kit/checks.cmake)
