# With debug information, so that their stack traces have files and lines.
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

subdir('rpc')
