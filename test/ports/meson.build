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
  left_out += ['[fork]', '[threads]', '[stacks]']
  program_link_args = ['-sALLOW_MEMORY_GROWTH', '-sNODERAWFS', '-sSTACK_SIZE=1MB', '-sEXIT_RUNTIME']
endif
filter = ''
foreach tag : left_out
  filter += tag != '' ? '~' + tag : ''
endforeach

port_deps = [upshot_dep, catch2, system == 'emscripten' ? [] : threads]
suite = executable(
  'suite',
  core_sources,
  '../growth_test.cc',
  '../memory_test.cc',
  '../sharing_test.cc',
  '../threads_test.cc',
  '../allocations.cc',
  '../interop/c_test.cc',
  '../interop/system_test.cc',
  '../remote/portable_test.cc',
  '../remote/samples.cc',
  system == 'windows' ? 'windows_test.cc' : [],
  include_directories: '..',
  dependencies: [port_deps, catch2_main, system == 'windows' ? cpp.find_library('ws2_32') : []],
  cpp_args: [golden_directory, cpp.get_supported_arguments('-Wa,-mbig-obj')],
  link_args: program_link_args,
  override_options: quick,
)
test('suite', suite, args: filter != '' ? [filter] : [], timeout: 900)

# As users ship them: optimised, and without frame pointers.
shipped = {
  'dependencies': port_deps,
  'cpp_args': ['-gdwarf-4', '-fomit-frame-pointer'],
  'link_args': program_link_args,
  'override_options': ['optimization=2', 'unity=off'],
}
traced = [executable('trace_host', '../programs/trace_host.cc', kwargs: shipped)]
if is_shared
  traced += shared_library('trace_plugin', '../programs/trace_plugin.cc', kwargs: shipped)
endif
if meson.can_run_host_binaries()
  known = system == 'emscripten' ? 'nothing' : system == 'windows' or has_libbacktrace ? 'lines' : 'offsets'
  test('traces', python, args: [files('traces_test.py'), known, traced], env: {'PYTHONDONTWRITEBYTECODE': '1', 'PYTHONPATH': meson.current_source_dir() / '..'}, timeout: 300)
endif
