# A user's project, with old policies and an old standard, that gets Upshot in the way that FROM names.
cmake_minimum_required(VERSION 3.11)
project(consumer CXX)
set(CMAKE_CXX_STANDARD 14)
# Upshot's sources would not pass these.
add_compile_options(-Wpadded -Werror)

if(OWN_ABSEIL)
  # It stands in for an Abseil that this project builds, in checks that compile nothing.
  add_library(symbolize main.cc)
  add_library(absl::symbolize ALIAS symbolize)
  if(ABSL_ENABLE_INSTALL)
    install(TARGETS symbolize EXPORT absl DESTINATION lib)
    install(EXPORT absl NAMESPACE absl:: DESTINATION lib/cmake/absl)
  endif()
endif()

if(FROM MATCHES "^file://")
  include(FetchContent)
  FetchContent_Declare(upshot GIT_REPOSITORY "${FROM}" GIT_TAG "${REVISION}")
  FetchContent_MakeAvailable(upshot)
elseif(FROM)
  add_subdirectory("${FROM}" upshot)
else()
  find_package(upshot 0.1 CONFIG REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE upshot::upshot)
