# A cross build runs the tests that need nothing but Catch2. `./dev ports` uses the machine files here.
system = host_machine.system()
is_shared = get_option('default_library') != 'static' and system != 'emscripten'

# The tags of the tests that do not apply.
left_out = []
if cpp.get_define('__GLIBC__', prefix: '#include <cstdlib>') == ''
  left_out += '[glibc]'
endif
if system != 'linux' or cpp.get_define('__GLIBCXX__', prefix: '#include <cstddef>') == ''
  left_out += '[cancellation]'
endif
program_link_args = []
if system == 'windows'
  # A DLL does not use the program's operator new.
  left_out += ['[fork]', is_shared ? '[allocations]' : '']
  program_link_args = is_shared ? [] : ['-static']
elif system == 'emscripten'
  # Allocations are failed on a thread of their own.
  left_out += ['[fork]', '[threads]', '[allocations]']
  program_link_args = ['-O1', '-sALLOW_MEMORY_GROWTH', '-sNODERAWFS', '-sSTACK_SIZE=1MB', '-sEXIT_RUNTIME']
  program_link_args += '-sPRINTF_LONG_DOUBLE'
endif
filter = ''
foreach tag : left_out
  filter += tag != '' ? '~' + tag : ''
endforeach

port_deps = [upshot_dep, catch2, system == 'emscripten' ? [] : threads]
suite_sources = []
foreach name : core_tests + allocation_tests + wire_tests
  suite_sources += '..' / name + '_test.cc'
endforeach
audit_sources = []
foreach name : audit_tests
  audit_sources += '..' / name + '_test.cc'
endforeach

suite = executable(
  'suite',
  suite_sources,
  '../remote/samples.cc',
  '../support/allocations.cc',
  system == 'windows' ? 'windows_test.cc' : [],
  include_directories: ['..', '../support'],
  dependencies: [port_deps, catch2_main, system == 'windows' ? cpp.find_library('ws2_32') : []],
  # In a unity build, g++ takes each source for a header.
  cpp_args: [golden_directory, cpp.get_supported_arguments('-Wno-subobject-linkage')],
  link_args: program_link_args,
  # MinGW's linker takes minutes over one large object.
  override_options: quick + (system == 'windows' ? ['unity_size=7'] : []),
)
test('suite', suite, args: filter != '' ? [filter] : [], timeout: 900)

if system == 'windows'
  static_library('after_windows_h', 'after_windows_h.cc', dependencies: upshot_dep, override_options: quick)
endif

audit = executable(
  'audit',
  audit_sources,
  include_directories: ['..', '../support'],
  dependencies: [port_deps, catch2_main],
  cpp_args: ['-DUPSHOT_AUDIT', cpp.get_supported_arguments('-Wno-subobject-linkage')],
  link_args: program_link_args,
  override_options: quick,
)
test('audit', audit, args: filter + '~[lines]', timeout: 300)

# As users ship them: optimised, and without frame pointers. Windows has every line only without inlining.
levels = {'2': {'emscripten': 'nothing', 'windows': 'names'}.get(system, has_libbacktrace ? 'lines' : 'offsets')}
if system == 'windows'
  levels += {'0': 'lines'}
endif
foreach level, known : levels
  settings = {
    'dependencies': port_deps,
    'cpp_args': ['-gdwarf-4', '-fomit-frame-pointer'],
    'link_args': program_link_args,
    'override_options': ['optimization=' + level, 'unity=off'],
  }
  traced = [executable('trace_host' + level, '../compilers/programs/trace_host.cc', kwargs: settings)]
  if is_shared
    traced += shared_library('trace_plugin' + level, '../compilers/programs/trace_plugin.cc', kwargs: settings)
  endif
  if meson.can_run_host_binaries()
    test(
      'traces at -O' + level,
      python,
      args: ['-B', files('traces_test.py'), known, traced],
      env: {'PYTHONPATH': python_env['PYTHONPATH'] + ':' + meson.current_source_dir() / '../trace'},
      timeout: 300,
    )
  endif
endforeach
