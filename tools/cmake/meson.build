# The package for find_package(upshot). Meson writes it from templates, so that installing needs no CMake.
fs = import('fs')
prefix = get_option('prefix')
libdir = get_option('libdir')
package_dir = libdir / 'cmake' / 'upshot'

# The prefix is found from the package's own directory, so that an installation can be moved.
way_to_prefix = prefix
if not fs.is_absolute(libdir)
  way_to_prefix = '../..'
  foreach step : libdir.split('/')
    if step not in ['', '.']
      way_to_prefix = way_to_prefix / '..'
    endif
  endforeach
endif

file = fs.name(libupshot.full_path())
soversion = library_version.split('.')[0]
location = libdir / file
import_library = ''
soname = ''
needs = []
needs_abseil = false
if is_static
  # Meson puts the wrap's Abseil inside the static library.
  needs_abseil = abseil.found() and abseil.type_name() != 'internal'
  needs += needs_abseil ? ['absl::symbolize'] : []
  needs += has_libbacktrace ? ['-lbacktrace'] : []
  needs += needs_threads ? ['Threads::Threads'] : []
  needs += system_libraries
elif system in ['windows', 'cygwin']
  location = get_option('bindir') / file
  import_library = libdir / 'libupshot.dll.a'
elif system == 'darwin'
  soname = prefix / location
else
  soname = 'libupshot.so.' + soversion
endif

values = {
  'IMPORT_LIBRARY': import_library,
  'INCLUDEDIR': get_option('includedir'),
  'KIND': is_static ? 'STATIC' : 'SHARED',
  'LOCATION': location,
  'NEEDS': ' '.join(needs),
  'NEEDS_ABSEIL': needs_abseil.to_string(),
  'NEEDS_THREADS': (is_static and needs_threads).to_string(),
  'PACKAGE_DIR': prefix / package_dir,
  'POINTER_SIZE': cpp.sizeof('void*'),
  'PREFIX': prefix,
  'PUBLIC_FLAGS': ' '.join(public_args),
  'SONAME': soname,
  'VERSION': meson.project_version(),
  'WAY_TO_PREFIX': way_to_prefix,
}
foreach name : ['upshotConfig.cmake', 'upshotConfigVersion.cmake', 'upshotTargets.cmake']
  configure_file(input: name + '.in', output: name, configuration: values, install_dir: package_dir)
endforeach
