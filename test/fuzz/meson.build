# libFuzzer targets, over a copy of the library that is instrumented for them.
assert(cpp.get_id() == 'clang', 'the fuzzers need Clang: set CXX=clang++-19')

fuzz_sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
fuzz_args = fuzz_sanitizers + ['-fsanitize=fuzzer-no-link', '-gline-tables-only']
fuzz_library = static_library(
  'upshot_fuzzed',
  library_sources,
  include_directories: library_include,
  dependencies: private_dependencies,
  cpp_args: library_args + fuzz_args,
  override_options: ['optimization=1'],
)

fuzzers = {
  'abseil': abseil_status,
  'bytes': [],
  'code_name': [],
  'fields': [],
  'format': [],
  'grpc': [dependency('grpc++', include_type: 'system')],
  'problem_json': [dependency('nlohmann_json', include_type: 'system')],
  'text': [],
}
foreach name, packages : fuzzers
  fuzzer = executable(
    name + '_fuzzer',
    name + '_fuzzer.cc',
    include_directories: library_include,
    link_with: fuzz_library,
    dependencies: [private_dependencies, packages],
    cpp_args: fuzz_args,
    link_args: fuzz_sanitizers + ['-fsanitize=fuzzer'],
    override_options: ['optimization=1'],
  )
  test('fuzz_' + name, python, args: [files('run.py'), fuzzer], suite: 'fuzz', timeout: 0)
endforeach
