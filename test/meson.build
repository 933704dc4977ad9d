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

# A test has the name of its file: flow/match is flow/match_test.cc. A second test of one file ends in +word.
# `./dev test NAME` goes by these names.
core_tests = [
  'flow/context',
  'flow/ensure',
  'flow/ensure_value',
  'flow/match',
  'flow/try',
  'interop/exception',
  'interop/throw_as',
  'record/fingerprint',
  'record/growth',
  'record/nesting',
  'record/threads',
  'result/collect',
  'result/one_of',
  'result/result',
  'result/result_members',
  'status/abort',
  'status/code',
  'status/extending',
  'status/join',
  'status/log',
  'status/report',
  'status/status',
  'status/tool',
  'text/format',
  'text/printing',
  'trace/capture',
]
# These replace operator new, to count allocations and make them fail.
allocation_tests = ['interop/c', 'interop/system', 'record/memory', 'record/sharing']
wire_tests = ['wire/lists', 'wire/portable', 'wire/sending']
audit_tests = ['audit/steps', 'audit/unread']
if host_machine.system() not in ['windows', 'emscripten']
  audit_tests += 'audit/judging'
endif
# These are Python scripts, which compile programs of their own against the library.
script_tests = [
  'audit/file_calls',
  'audit/process_end',
  'compile_fail/compile_fail',
  'compilers/clang',
  'compilers/exports',
  'compilers/headers',
  'compilers/identity',
  'compilers/layers',
  'compilers/mixed',
  'compilers/names',
  'compilers/settings',
  'compilers/surroundings',
  'compilers/unloading',
  'docs/docs',
  'docs/from_abseil',
  'docs/migration',
  'docs/readme',
  'interop/spdlog',
  'trace/process',
  'trace/stack_trace',
]
if host_machine.cpu_family() == 'x86_64'
  script_tests += 'trace/unwinder'
endif

golden_directory = '-DGOLDEN_DIRECTORY="@0@"'.format(meson.current_source_dir() / 'remote/golden')
python_env = {'PYTHONPATH': meson.current_source_dir() / 'support', 'PYTHONDONTWRITEBYTECODE': '1'}

if meson.is_cross_build()
  subdir('ports')
  subdir_done()
endif

# The wrap's absl_status needs absl_synchronization, and does not say so.
abseil_status = []
foreach name : ['absl_hash', 'absl_status', 'absl_statusor', 'absl_str_format', 'absl_synchronization']
  abseil_status += dependency(name, include_type: 'system')
endforeach
abseil_status += dependency('absl_status_builder', include_type: 'system', required: false, allow_fallback: false)

allocations = declare_dependency(
  link_whole: static_library('allocations', 'support/allocations.cc', override_options: quick),
)
own_args = sanitized ? ['-DSANITIZED'] : []

# The Catch2 tests, in groups that compile alike. The folders below add theirs. Only the first group has a
# precompiled header, so that the others show that each adapter's header compiles alone.
catch2_groups = [
  {'names': core_tests, 'pch': 'support/pch/catch2_pch.h'},
  {'names': allocation_tests, 'needs': allocations},
  {'names': ['text/reals'], 'needs': declare_dependency(include_directories: library_include)},
]
# The name of each test that cannot run here, and what it lacks.
skipped = {}

script_env = python_env + {
  'UPSHOT_CXX': ' '.join(cpp.cmd_array()),
  'UPSHOT_STD': get_option('cpp_std'),
  'UPSHOT_LIBRARY': libupshot.full_path(),
  'UPSHOT_HAS_LIBBACKTRACE': has_libbacktrace.to_string(),
}
foreach name : sanitized or get_option('default_library') == 'static' ? [] : script_tests
  test(name, python, args: files(name + '_test.py'), env: script_env, depends: libupshot, timeout: 900, priority: 1)
endforeach
if build_examples
  programs = []
  foreach name, program : example_programs
    programs += program
  endforeach
  test('docs/examples', python, args: [files('docs/examples_test.py'), programs], env: script_env, timeout: 300)
endif

subdir('audit')
subdir('bench')
subdir('interop')
subdir('remote')
if get_option('fuzz')
  subdir('fuzz')
endif

# Each file becomes a program of its own, so that one can be built and run alone. The library is never archived: it
# only lets the files of a group share their flags and their precompiled header.
catch2_programs = {}
foreach group : catch2_groups
  sources = []
  foreach name : group['names']
    sources += name + '_test.cc'
  endforeach
  needs = [test_deps, group.get('needs', [])]
  objects = static_library(
    group['names'][0].underscorify() + '_group',
    sources,
    dependencies: needs,
    cpp_args: [own_args, group.get('cpp_args', [])],
    cpp_pch: group.get('pch', []),
    override_options: group.get('options', quick) + ['unity=off'],
    build_by_default: false,
  )
  foreach name : group['names']
    object = objects.extract_objects(name + '_test.cc')
    program = executable(name.underscorify() + '_test', objects: object, dependencies: needs, link_language: 'cpp')
    test(name, program, args: group.get('args', []), timeout: 300)
    catch2_programs += {name: program}
  endforeach
endforeach
test('interop/failures+catch2', python, args: [failures_test, 'catch2', catch2_programs['interop/catch2']])

foreach name, lack : skipped
  test(name, python, args: ['-c', 'print("skipped: needs @0@"); raise SystemExit(77)'.format(lack)])
endforeach
