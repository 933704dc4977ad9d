runtime_dep = declare_dependency(
  link_with: static_library(
    'runtime',
    'runtime.cc',
    'c_api.cc',
    dependencies: [upshot_dep, dependency('threads')],
    override_options: with_lines,
  ),
  dependencies: upshot_dep,
)

program = executable('runtime_client', 'client.cc', dependencies: runtime_dep, override_options: with_lines)
example_programs += {'runtime_client': program}

if add_languages('c', native: false, required: get_option('adapter_tests'))
  program = executable(
    'runtime_c_client',
    'c_client.c',
    dependencies: runtime_dep,
    c_args: '-pedantic-errors',
    override_options: with_lines + ['c_std=c99'],
  )
  example_programs += {'runtime_c_client': program}
endif
