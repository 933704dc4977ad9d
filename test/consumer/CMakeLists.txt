cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(upshot 0.1 CONFIG REQUIRED)
add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE upshot::upshot)
