# ../CMakeLists.txt and ../BUILD.bazel build the same library, so a change here usually belongs there too.

# The first number is also in the soname and in upshot::internal::v2. It changes when users must recompile.
library_version = '2.0.0'

system = host_machine.system()
is_static = get_option('default_library') == 'static' or system == 'emscripten'

# A parent project that audits its own code may define UPSHOT_AUDIT globally, but the library must not change.
library_args = ['-UUPSHOT_AUDIT']
private_dependencies = []

# Under Emscripten, threads are the choice of the whole program.
needs_threads = system not in ['windows', 'emscripten']
system_libraries = []
if needs_threads
  private_dependencies += dependency('threads')
  if not cpp.has_function('dladdr')
    system_libraries += 'dl'
  endif
elif system == 'windows'
  system_libraries += 'dbghelp'
endif
foreach name : system_libraries
  private_dependencies += cpp.find_library(name)
endforeach

# GCC keeps libbacktrace's header in its own directory, where Clang does not look.
backtrace_option = get_option('libbacktrace').require(system != 'windows', error_message: 'Windows has DbgHelp')
backtrace = cpp.find_library('backtrace', static: true, required: backtrace_option)
has_libbacktrace = false
if backtrace.found()
  header = run_command(cpp.cmd_array(), '-print-file-name=include/backtrace.h', check: false).stdout().strip()
  header_args = ['-idirafter', import('fs').parent(header)]
  if cpp.check_header('backtrace.h', args: header_args, required: backtrace_option)
    library_args += header_args + ['-DUPSHOT_HAVE_LIBBACKTRACE']
    private_dependencies += backtrace
    has_libbacktrace = true
  endif
endif

# Abseil brings seven libraries or more, and names no function that libbacktrace does not.
abseil_option = get_option('abseil').require(system == 'linux', error_message: 'Abseil is used only on Linux')
abseil_option = abseil_option.disable_auto_if(has_libbacktrace)
abseil = dependency('absl_symbolize', required: abseil_option, include_type: 'system')
if abseil_option.auto() and abseil.found() and abseil.type_name() != 'internal'
  # An installed Abseil may be for another processor or standard library, or unfit for a shared library.
  probe = import('fs').read('../tools/cmake/abseil_probe.cc.in')
  if not (
    cpp.links(probe, dependencies: abseil, name: 'Abseil in a program')
    and cpp.links(probe, dependencies: abseil, args: ['-shared', '-fPIC'], name: 'Abseil in a shared library')
  )
    abseil = dependency('', required: false)
  endif
endif
if abseil.found()
  library_args += '-DUPSHOT_HAVE_ABSEIL'
  private_dependencies += abseil
endif

# Each unit includes the sources that programs tend to link together, so that the headers are parsed seven times and not
# eighty. With the tests, each source is compiled alone, so that an edit is quick to build.
library_sources = []
foreach unit : import('fs').read('sources.txt').split()
  if not build_tests
    library_sources += files(unit)
    continue
  endif
  foreach line : import('fs').read(unit).split('\n')
    library_sources += line.startswith('#include "') ? files(line.split('"')[1]) : []
  endforeach
endforeach
library_include = [include, include_directories('.')]

link_args = []
tuning_args = []
if cpp.get_define('__ELF__') != ''
  # Errors and threads may outlive a dlclose of the plugin that brought this library in, so it stays loaded.
  link_args += cpp.get_supported_link_arguments(
    '-Wl,-z,nodelete',
    '-Wl,-Bsymbolic-functions',
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  )
  # The library must not bind to that plugin's copy of an exception's type_info, or the plugin would stay
  # loaded too. libstdc++ compares types by name, so two copies do no harm.
  if cpp.get_define('__GLIBCXX__', prefix: '#include <cstddef>') != ''
    link_args += cpp.get_supported_link_arguments('-Wl,-Bsymbolic')
  endif
  # Without -fno-gnu-unique, a plugin that links this statically could never be unloaded.
  tuning_args += cpp.get_supported_arguments('-fno-semantic-interposition', '-fno-plt', '-fno-gnu-unique')
  # These let a user's --gc-sections drop the rest of a unit.
  tuning_args += ['-ffunction-sections', '-fdata-sections']
endif
if get_option('default_library') == 'shared' and not is_static
  tuning_args += '-DUPSHOT_OWN_MODULE'
endif

# On 32-bit ARM, g++ gives a function that cannot throw no unwind table, and a stack trace would end there. So
# users get this flag too.
public_args = cpp.get_define('__ARM_EABI__') != '' and cpp.get_id() == 'gcc' ? ['-funwind-tables'] : []

libupshot = build_target(
  'upshot',
  library_sources,
  target_type: is_static ? 'static_library' : 'library',
  include_directories: library_include,
  dependencies: private_dependencies,
  cpp_args: library_args + tuning_args + public_args,
  link_args: link_args,
  link_depends: 'exports.map',
  gnu_symbol_visibility: 'inlineshidden',
  install: true,
  kwargs: is_static ? {} : {'version': library_version},
)

upshot_dep = declare_dependency(include_directories: include, compile_args: public_args, link_with: libupshot)
meson.override_dependency('upshot', upshot_dep)

install_subdir('../include/upshot', install_dir: get_option('includedir'))
import('pkgconfig').generate(libupshot, extra_cflags: public_args, description: 'Error values for C++20: Status and Result')
