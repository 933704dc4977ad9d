abseil = []
foreach name : ['absl_strings', 'absl_str_format', 'absl_symbolize', 'absl_status']
  abseil += dependency(name, include_type: 'system')
endforeach

# The first number is the soname's, and that of upshot::internal::v1. It changes when users must recompile.
library_version = '1.0.0'

library_args = ['-DUPSHOT_HAVE_ABSEIL']
private_dependencies = abseil + [dependency('threads')]

# GCC keeps libbacktrace's header in its own directory, where Clang does not look.
backtrace = cpp.find_library('backtrace', static: true, required: get_option('libbacktrace'))
has_libbacktrace = false
if backtrace.found()
  header = run_command(cpp.cmd_array(), '-print-file-name=include/backtrace.h', check: false).stdout().strip()
  header_args = ['-idirafter', import('fs').parent(header)]
  if cpp.has_header('backtrace.h', args: header_args, required: get_option('libbacktrace'))
    library_args += header_args + ['-DUPSHOT_HAVE_LIBBACKTRACE']
    private_dependencies += backtrace
    has_libbacktrace = true
  endif
endif

library_sources = files(import('fs').read('sources.txt').split())
library_include = [include, include_directories('.')]

# Errors and threads may outlive a dlclose of the plugin that brought this library in, so it stays loaded.
link_args = cpp.get_supported_link_arguments(
  '-Wl,-z,nodelete',
  '-Wl,-Bsymbolic-functions',
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
)
# It must not bind to that plugin's copy of an exception's type_info, or the plugin would stay loaded with it.
# libstdc++ compares types by name, so two copies do no harm.
if cpp.get_define('__GLIBCXX__', prefix: '#include <cstddef>') != ''
  link_args += cpp.get_supported_link_arguments('-Wl,-Bsymbolic')
endif

# Without -fno-gnu-unique, a plugin that links this statically could never be unloaded.
tuning_args = cpp.get_supported_arguments('-fno-semantic-interposition', '-fno-plt', '-fno-gnu-unique')
if get_option('default_library') == 'shared'
  tuning_args += '-DUPSHOT_OWN_MODULE'
endif

libupshot = library(
  'upshot',
  library_sources,
  include_directories: library_include,
  dependencies: private_dependencies,
  cpp_args: library_args + tuning_args,
  link_args: link_args,
  link_depends: 'exports.map',
  gnu_symbol_visibility: 'inlineshidden',
  version: library_version,
  install: true,
)

upshot_dep = declare_dependency(include_directories: include, link_with: libupshot)
meson.override_dependency('upshot', upshot_dep)

subdir('cmake')
install_subdir('../include/upshot', install_dir: get_option('includedir'))
import('pkgconfig').generate(libupshot, description: 'Error values for C++20: Status and Result')

subdir('gdb')
