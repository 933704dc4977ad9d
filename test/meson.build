# Tests are built unoptimised for speed, except where they say otherwise.
quick = ['optimization=0']

catch2 = dependency('catch2', include_type: 'system')
if catch2.version().version_compare('>=3')
  catch2_main = dependency('catch2-with-main', include_type: 'system')
else
  catch2_main = cpp.find_library('Catch2WithMain', required: false)
  if meson.is_cross_build() or not catch2_main.found()
    # MinGW's linker is slow over the many sections of an unoptimised one.
    level = host_machine.system() == 'windows' ? ['optimization=1'] : quick
    catch2_main = declare_dependency(
      link_with: static_library('catch2_main', 'support/catch2_main.cc', dependencies: catch2, override_options: level),
    )
  endif
endif

# What a test program needs.
threads = dependency('threads')
test_deps = [upshot_dep, catch2, catch2_main, threads, declare_dependency(include_directories: ['.', 'support'])]
sanitized = get_option('b_sanitize') != 'none'
adapter_tests = get_option('adapter_tests')
# Debian's Python packages belong to this one, whatever else is on the PATH.
python = find_program('/usr/bin/python3', 'python3')

core_sources = files(
  'status/abort_test.cc',
  'trace/capture_test.cc',
  'status/code_test.cc',
  'result/collect_test.cc',
  'flow/context_test.cc',
  'flow/ensure_test.cc',
  'interop/exception_test.cc',
  'status/extending_test.cc',
  'record/fingerprint_test.cc',
  'text/format_test.cc',
  'status/join_test.cc',
  'status/log_test.cc',
  'flow/match_test.cc',
  'record/nesting_test.cc',
  'result/one_of_test.cc',
  'status/report_test.cc',
  'result/result_members_test.cc',
  'result/result_test.cc',
  'status/status_test.cc',
  'flow/try_test.cc',
)
audit_sources = files('audit/steps_test.cc', 'audit/unread_test.cc')
golden_directory = '-DGOLDEN_DIRECTORY="@0@"'.format(meson.current_source_dir() / 'remote/golden')

if meson.is_cross_build()
  subdir('ports')
  subdir_done()
endif

# The wrap's absl_status needs absl_synchronization, and does not say so.
abseil_status = []
foreach name : ['absl_hash', 'absl_status', 'absl_statusor', 'absl_str_format', 'absl_synchronization']
  abseil_status += dependency(name, include_type: 'system')
endforeach

allocations = static_library('allocations', 'support/allocations.cc', override_options: quick)
own_args = sanitized ? ['-DSANITIZED'] : []
core = executable(
  'core_test',
  core_sources,
  dependencies: test_deps,
  cpp_args: own_args,
  # The adapters' tests do without, since they show that each adapter's header compiles alone.
  cpp_pch: 'support/pch/catch2_pch.h',
  override_options: quick,
)
test('core', core, timeout: 300)

foreach name : ['growth', 'memory', 'sharing', 'threads']
  program = executable(
    name + '_test',
    'record' / name + '_test.cc',
    dependencies: test_deps,
    link_whole: name in ['memory', 'sharing'] ? allocations : [],
    cpp_args: own_args,
    override_options: quick,
  )
  test(name, program, timeout: 300)
endforeach

# These compile programs of their own against the library.
script_env = {
  'UPSHOT_CXX': ' '.join(cpp.cmd_array()),
  'UPSHOT_STD': get_option('cpp_std'),
  'UPSHOT_LIBRARY': libupshot.full_path(),
  'UPSHOT_HAS_LIBBACKTRACE': has_libbacktrace.to_string(),
  'PYTHONPATH': meson.current_source_dir() / 'support' + ':' + meson.current_source_dir() / 'docs',
  'PYTHONDONTWRITEBYTECODE': '1',
}
if not sanitized and get_option('default_library') != 'static'
  scripts = ['compile_fail/compile_fail', 'docs/migration', 'interop/spdlog', 'trace/process', 'trace/stack_trace']
  foreach name : ['exports', 'headers', 'identity', 'mixed', 'names', 'settings', 'surroundings', 'unloading']
    scripts += 'compilers' / name
  endforeach
  foreach name : scripts
    test(name, python, args: files(name + '_test.py'), env: script_env, depends: libupshot, timeout: 900, priority: 1)
  endforeach
  docs_args = [files('docs/docs_test.py'), adapter_tests.enabled() ? ['--all'] : []]
  test('docs', python, args: docs_args, env: script_env, timeout: 900)
endif
if build_examples
  programs = [example_programs['check_npy'], example_programs['model_runner'], example_programs['batch_server']]
  programs += example_programs['audit_store']
  if 'asio_lookup' in example_programs
    programs += example_programs['asio_lookup']
  endif
  test('examples', python, args: [files('docs/examples_test.py'), programs], env: script_env, timeout: 300)
endif

subdir('audit')
subdir('bench')
subdir('interop')
subdir('remote')
if get_option('fuzz')
  subdir('fuzz')
endif
