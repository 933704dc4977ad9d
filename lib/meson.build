abseil = []
foreach name : ['absl_strings', 'absl_str_format', 'absl_symbolize', 'absl_status']
  abseil += dependency(name, include_type: 'system')
endforeach

library_args = []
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

library_sources = files(
  'c.cc',
  'code.cc',
  'detail.cc',
  'equality.cc',
  'exception.cc',
  'format.cc',
  'from_exception.cc',
  'google_rpc.cc',
  'grpc.cc',
  'http.cc',
  'join.cc',
  'json.cc',
  'message.cc',
  'node.cc',
  'node_cache.cc',
  'portable.cc',
  'portable_bytes.cc',
  'portable_json.cc',
  'remote.cc',
  'report.cc',
  'request.cc',
  'rewrite.cc',
  'stack_trace.cc',
  'status.cc',
  'symbolize.cc',
  'system.cc',
  'text.cc',
  'wire.cc',
)

# Errors and threads may outlive a dlclose of the plugin that brought this library in, so it stays loaded.
link_args = cpp.get_supported_link_arguments(
  '-Wl,-z,nodelete',
  '-Wl,-Bsymbolic-functions',
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
)

libupshot = library(
  'upshot',
  library_sources,
  include_directories: include,
  dependencies: private_dependencies,
  cpp_args: library_args + cpp.get_supported_arguments('-fno-semantic-interposition', '-fno-plt'),
  link_args: link_args,
  link_depends: 'exports.map',
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  install: true,
)

upshot_dep = declare_dependency(include_directories: include, link_with: libupshot)
meson.override_dependency('upshot', upshot_dep)

subdir('cmake')
install_subdir('../include/upshot', install_dir: get_option('includedir'))
import('pkgconfig').generate(libupshot, description: 'Error values for C++20: Status and Result')

subdir('gdb')
