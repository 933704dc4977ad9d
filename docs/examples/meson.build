# These examples are built with debug information, so that their stack traces have files and lines.
example_programs = {}
foreach name : ['check_npy', 'model_runner', 'batch_server']
  program = executable(
    name,
    name + '.cc',
    dependencies: [upshot_dep, dependency('threads')],
    override_options: ['debug=true', 'optimization=2'],
  )
  example_programs += {name: program}
endforeach

# This example needs fork().
if host_machine.system() not in ['windows', 'emscripten']
  program = executable(
    'audit_store',
    'audit_store.cc',
    dependencies: upshot_dep,
    cpp_args: '-DUPSHOT_AUDIT',
    override_options: ['debug=true', 'optimization=0'],
  )
  example_programs += {'audit_store': program}
endif

# This example uses only Boost's headers, so there is no library to link.
if cpp.has_header('boost/asio/co_spawn.hpp', required: get_option('adapter_tests'))
  program = executable(
    'asio_lookup',
    'asio_lookup.cc',
    dependencies: [upshot_dep, dependency('threads')],
    override_options: ['optimization=0'],
  )
  example_programs += {'asio_lookup': program}
endif

subdir('rpc')
