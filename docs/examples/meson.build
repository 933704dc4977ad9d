# Debug information gives the stack traces of an example their files and lines.
with_lines = ['debug=true', 'optimization=2']

program = executable('check_npy', 'check_npy.cc', dependencies: upshot_dep, override_options: with_lines)
example_programs = {'check_npy': program}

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

# File calls are steps only on Linux with glibc. LevelDB has no pkg-config file.
if host_machine.system() == 'linux' and cpp.get_define('__GLIBC__', prefix: '#include <cstdio>') != ''
  leveldb = cpp.find_library('leveldb', has_headers: 'leveldb/db.h', required: get_option('adapter_tests'))
  if leveldb.found()
    program = executable(
      'audit_leveldb',
      'audit_leveldb.cc',
      dependencies: [upshot_dep, leveldb],
      cpp_args: '-DUPSHOT_AUDIT',
      override_options: ['debug=true', 'optimization=0'],
    )
    example_programs += {'audit_leveldb': program}
  endif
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
subdir('runtime')
