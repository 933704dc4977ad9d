# Builds the library, for projects that use CMake. The tests and examples are built by Meson, and
# lib/meson.build gives the reason for each flag here.
cmake_minimum_required(VERSION 3.16...3.25)
# With a VERSION here, a parent that has none would get Upshot's as its CMAKE_PROJECT_VERSION.
project(upshot LANGUAGES CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(UPSHOT_INSTALL "Install Upshot" ${is_top_level})
option(UPSHOT_LIBBACKTRACE "Files, lines and inlined calls in stack traces, where libbacktrace is found" ON)
option(UPSHOT_ABSEIL "Names in stack traces from Abseil, even where libbacktrace is found" OFF)
get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(is_top_level AND NOT is_multi_config AND NOT CMAKE_BUILD_TYPE)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()

# The versions and the sources are Meson's.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  include/upshot/version.h lib/meson.build lib/sources.txt)
file(STRINGS include/upshot/version.h version REGEX "^#define UPSHOT_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
file(STRINGS lib/meson.build library_version REGEX "^library_version = ")
string(REGEX MATCH "[0-9.]+" library_version "${library_version}")
string(REGEX MATCH "^[0-9]+" soversion "${library_version}")
file(STRINGS lib/sources.txt sources)
list(TRANSFORM sources PREPEND lib/)

if(BUILD_SHARED_LIBS AND NOT EMSCRIPTEN)
  set(is_shared TRUE)
  add_library(upshot SHARED ${sources})
else()
  set(is_shared FALSE)
  add_library(upshot STATIC ${sources})
endif()
add_library(upshot::upshot ALIAS upshot)
target_compile_features(upshot PUBLIC cxx_std_20)
target_compile_options(upshot PRIVATE -UUPSHOT_AUDIT)
target_include_directories(upshot PRIVATE include lib)
# Users get system headers, as they do from an installed Upshot.
target_include_directories(upshot SYSTEM INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(upshot PROPERTIES
  CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  DEFINE_SYMBOL UPSHOT_OWN_MODULE
  VERSION ${library_version}
  SOVERSION ${soversion})
if(WIN32)
  set_target_properties(upshot PROPERTIES RUNTIME_OUTPUT_NAME upshot-${soversion})  # Meson's name for the DLL.
endif()
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT EMSCRIPTEN)
  set_target_properties(upshot PROPERTIES POSITION_INDEPENDENT_CODE ON)  # So that a plugin can link it.
endif()
if(NOT is_top_level)
  target_compile_options(upshot PRIVATE -w)  # A parent's warnings, and its -Werror, are for its own code.
endif()

# The checks must link, and must not see what a parent has set for its own. None of this leaves the directory.
include(CheckCXXSourceCompiles)
include(CheckCXXSymbolExists)
include(CMakePushCheckState)
cmake_reset_check_state()
set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
set(CMAKE_REQUIRED_FLAGS -Wno-error)

include(tools/cmake/dependencies.cmake)
message(STATUS "Upshot ${version}: Abseil ${uses_abseil}, libbacktrace ${uses_libbacktrace}")

# Adds each flag that the toolchain takes. `kind` is COMPILE or LINK.
function(upshot_add_supported kind)
  foreach(flag IN LISTS ARGN)
    string(REGEX REPLACE "=.*" "" name "UPSHOT_TAKES${flag}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    if(kind STREQUAL "LINK")
      set(CMAKE_REQUIRED_LINK_OPTIONS "${flag}")
    else()
      set(CMAKE_REQUIRED_DEFINITIONS "${flag}")
    endif()
    check_cxx_source_compiles("int main() {}" ${name} FAIL_REGEX "argument unused" FAIL_REGEX "not supported")
    if(${name})
      set_property(TARGET upshot APPEND PROPERTY ${kind}_OPTIONS "${flag}")
    endif()
  endforeach()
endfunction()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  upshot_add_supported(COMPILE -fno-semantic-interposition -fno-plt -fno-gnu-unique)
  target_compile_options(upshot PRIVATE -ffunction-sections -fdata-sections)
  if(is_shared)
    set(exports "${PROJECT_SOURCE_DIR}/lib/exports.map")
    set_target_properties(upshot PROPERTIES LINK_DEPENDS "${exports}")
    upshot_add_supported(LINK
      -Wl,--as-needed -Wl,-z,nodelete -Wl,-Bsymbolic-functions "-Wl,--version-script=${exports}")
    check_cxx_symbol_exists(__GLIBCXX__ cstddef UPSHOT_HAS_LIBSTDCXX)
    if(UPSHOT_HAS_LIBSTDCXX)
      upshot_add_supported(LINK -Wl,-Bsymbolic)
    endif()
  endif()
endif()

set(public_flags "")
check_cxx_symbol_exists(__ARM_EABI__ cstddef UPSHOT_IS_ARM32)
if(UPSHOT_IS_ARM32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(public_flags -funwind-tables)
  target_compile_options(upshot PUBLIC ${public_flags})
endif()

if(UPSHOT_INSTALL)
  include(tools/cmake/install.cmake)
endif()
