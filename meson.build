project(
  'upshot',
  'cpp',
  # The version is the header's. Meson's own way to read a file does not work until project() has returned.
  version: run_command(
    find_program('python3', native: true),
    '-c',
    'import re, sys; print(*re.findall("define UPSHOT_VERSION_[A-Z]+ ([0-9]+)", open(sys.argv[1]).read()), sep=".")',
    files('include/upshot/version.h'),
    check: true,
  ).stdout().strip(),
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=3'],
)

cpp = meson.get_compiler('cpp')
include = include_directories('include')

# Unless asked for, tests and examples are built only when this is the top project.
tests = get_option('tests')
build_tests = tests == 'true' or (tests == 'auto' and not meson.is_subproject())
examples = get_option('examples')
build_examples = examples == 'true' or (examples == 'auto' and build_tests)

# What Upshot promises to be silent under, in its own code and in a user's.
add_project_arguments(cpp.get_supported_arguments('-Wshadow', '-Wconversion'), language: 'cpp')

subdir('lib')
subdir('tools/cmake')
subdir('tools/gdb')
install_data('tools/from_abseil', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_subdir('tools/upshot_move', install_dir: get_option('bindir') / '../share/upshot')
if build_examples
  subdir('docs/examples')
endif
if build_tests
  subdir('test')
endif
