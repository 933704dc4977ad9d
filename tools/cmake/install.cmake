# Installs what Meson does: the library, its headers, the files for CMake and pkg-config, and the tools.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The library must still load an Abseil that was found outside the system's directories.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set_target_properties(upshot PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS upshot EXPORT upshot INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/upshot DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# Users of a shared library need not find its dependencies. The exception is an Abseil that is built and
# installed with Upshot, because CMake's exported targets then name it.
set(NEEDS_ABSEIL FALSE)
set(NEEDS_THREADS FALSE)
if(NOT is_shared OR NOT abseil_is_imported)
  set(NEEDS_ABSEIL ${uses_abseil})
endif()
if(NOT is_shared)
  set(NEEDS_THREADS ${uses_threads})
endif()
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/upshot")
set(written "${PROJECT_BINARY_DIR}/package")
configure_file(tools/cmake/upshotConfig.cmake.in "${written}/upshotConfig.cmake" @ONLY)
write_basic_package_version_file("${written}/upshotConfigVersion.cmake"
  VERSION ${version} COMPATIBILITY AnyNewerVersion)
install(FILES "${written}/upshotConfig.cmake" "${written}/upshotConfigVersion.cmake" DESTINATION "${package_dir}")
install(EXPORT upshot NAMESPACE upshot:: FILE upshotTargets.cmake DESTINATION "${package_dir}")

set(pc_requires "")
set(pc_libs "")
if(NOT is_shared)
  if(uses_abseil)
    set(pc_requires absl_symbolize)
  endif()
  list(TRANSFORM system_libraries REPLACE "^([^-].*)" "-l\\1" OUTPUT_VARIABLE pc_libs)
  list(APPEND pc_libs ${CMAKE_THREAD_LIBS_INIT})
  list(JOIN pc_libs " " pc_libs)
endif()

install(FILES tools/gdb/upshot_break.py tools/gdb/upshot_gdb.py tools/gdb/upshot_record.py
  DESTINATION "${CMAKE_INSTALL_DATADIR}/upshot")
install(PROGRAMS tools/from_abseil DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(DIRECTORY tools/upshot_move DESTINATION "${CMAKE_INSTALL_BINDIR}/../share/upshot")

configure_file(tools/cmake/install_with_prefix.cmake.in "${written}/install_with_prefix.cmake" @ONLY)
install(SCRIPT "${written}/install_with_prefix.cmake")
