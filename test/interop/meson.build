# The adapters that stay within a process.
interop = {'env': python_env, 'timeout': 120}
failures_test = files('failures_test.py')

adapter_names = ['interop/abseil', 'interop/catch2']
adapted = abseil_status

fmt = dependency('fmt', include_type: 'system', required: adapter_tests)
if fmt.found()
  adapter_names += 'interop/fmt'
  adapted += fmt
else
  skipped += {'interop/fmt': 'fmt'}
endif

if cpp.has_header('boost/system/error_code.hpp', required: adapter_tests)
  adapter_names += 'interop/boost'
else
  skipped += {'interop/boost': 'Boost'}
endif
catch2_groups += {'names': adapter_names, 'needs': [adapted, allocations]}

no_exceptions = executable(
  'no_exceptions',
  'no_exceptions.cc',
  dependencies: [upshot_dep] + adapted,
  override_options: quick + ['cpp_eh=none', 'cpp_rtti=false'],
)
test('interop/no_exceptions', no_exceptions, kwargs: interop)

if cpp.has_header_symbol('version', '__cpp_lib_expected', args: '-std=c++2b', required: adapter_tests)
  catch2_groups += {'names': ['interop/expected'], 'cpp_args': '-std=c++2b', 'options': quick + ['cpp_std=none']}
else
  skipped += {'interop/expected': 'std::expected'}
endif

if add_languages('c', native: false, required: adapter_tests)
  c_program = executable(
    'c_program',
    'c_program.c',
    'c_library.cc',
    dependencies: [upshot_dep, allocations],
    c_args: '-pedantic-errors',
    override_options: quick + ['c_std=c99'],
  )
  test('interop/c_program', c_program, kwargs: interop)
else
  skipped += {'interop/c_program': 'a C compiler'}
endif

gmock = dependency('gmock_main', include_type: 'system', required: adapter_tests)
if gmock.found()
  gtest_test = executable(
    'gtest_test',
    'gtest_test.cc',
    dependencies: [upshot_dep, gmock],
    override_options: quick,
  )
  test('interop/gtest', gtest_test, kwargs: interop)
  test('interop/failures+gtest', python, args: [failures_test, 'gtest', gtest_test], kwargs: interop)
else
  skipped += {'interop/gtest': 'GoogleTest with gmock'}
endif

# Python, gdb and nvcc bring programs and objects that were built without the sanitizers.
if not sanitized
  pybind11 = dependency('pybind11', include_type: 'system', required: adapter_tests)
  test_pythons = get_option('test_pythons')
  foreach path : test_pythons.length() > 0 ? test_pythons : [python.full_path()]
    interpreter = find_program(path)
    facts = run_command(
      interpreter,
      ['-c', 'import sysconfig as s; print(s.get_path("include"), *s.get_config_vars("SOABI", "LDVERSION"), sep="\\n")'],
      check: true,
    ).stdout().strip().split('\n')
    python_args = ['-isystem', facts[0]]
    # The first interpreter's test has the plain name, and a later one's ends in its version, such as +3.14t.
    name = 'interop/pybind11' + (test_pythons.length() == 0 or path == test_pythons[0] ? '' : '+' + facts[2])
    # A compiler with a sysroot of its own may not see what the system has.
    visible = {'args': python_args, 'dependencies': pybind11, 'required': adapter_tests}
    if pybind11.found() and cpp.check_header('pybind11/pybind11.h', kwargs: visible)
      # With default visibility, in which two modules could get each other's classes. Each interpreter imports
      # the file that has its own ABI tag.
      errors_module = shared_module(
        'errors.' + facts[1],
        'pybind11_module.cc',
        name_prefix: '',
        dependencies: [upshot_dep, pybind11, threads],
        cpp_args: python_args,
        override_options: quick,
      )
      test(
        name,
        interpreter,
        args: [files('pybind11_test.py'), errors_module.full_path()],
        depends: errors_module,
        kwargs: interop,
      )
    else
      skipped += {name: 'pybind11 and Python.h'}
    endif
  endforeach

  gdb = find_program('gdb', required: adapter_tests)
  if gdb.found()
    gdb_program = executable(
      'gdb_program',
      'gdb_program.cc',
      dependencies: upshot_dep,
      override_options: quick + ['debug=true'],
    )
    gdb_args = [files('gdb_test.py'), gdb.full_path(), gdb_printer, gdb_program]
    test('interop/gdb', python, args: gdb_args, kwargs: interop)

    break_programs = []
    foreach level : ['0', '2']
      break_programs += executable(
        'gdb_break_program' + level,
        'gdb_break_program.cc',
        dependencies: upshot_dep,
        override_options: ['optimization=' + level, 'debug=true'],
      )
    endforeach
    # The library's own objects stand for a static one, so that nothing is compiled twice.
    break_programs += executable(
      'gdb_break_program_static',
      objects: [
        break_programs[1].extract_all_objects(recursive: false),
        libupshot.extract_all_objects(recursive: false),
      ],
      dependencies: private_dependencies,
      link_language: 'cpp',
    )
    break_args = [files('gdb_break_test.py'), gdb.full_path(), gdb_printer, libupshot, break_programs]
    test('interop/gdb_break', python, args: break_args, kwargs: interop)
  else
    skipped += {'interop/gdb': 'gdb', 'interop/gdb_break': 'gdb'}
  endif

  # Few machines have nvcc, so it is never required. It uses the system's g++.
  if_present = adapter_tests.disabled() ? adapter_tests : false
  nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: if_present)
  cuda = dependency('cuda', modules: 'cudart', static: true, required: if_present)
  if nvcc.found() and cuda.found()
    cuda_programs = {}
    foreach name, flags : {'cuda_test': [], 'cuda_device_test': ['--expt-relaxed-constexpr']}
      cuda_object = custom_target(
        input: name + '.cu',
        output: name + '.o',
        depfile: name + '.d',
        command: [
          [nvcc, '-std=c++20', '-Werror=all-warnings', '-Xcompiler=-fPIC,-Wall,-Wextra,-Wshadow', flags],
          ['-I', meson.project_source_root() / 'include', '-MD', '-MF', '@DEPFILE@'],
          ['-c', '@INPUT@', '-o', '@OUTPUT@'],
        ],
      )
      cuda_programs += {name: executable(name, cuda_object, dependencies: [upshot_dep, cuda], link_language: 'cpp')}
    endforeach
    test('interop/cuda', cuda_programs['cuda_test'], kwargs: interop)
    test('interop/cuda_ptx', python, args: [files('cuda_ptx_test.py'), nvcc.full_path()], kwargs: interop)
    test('interop/cuda+gpu', cuda_programs['cuda_test'], args: 'gpu', kwargs: interop)
    test('interop/cuda_device+gpu', cuda_programs['cuda_device_test'], kwargs: interop)
  else
    skipped += {'interop/cuda': 'nvcc'}
  endif
endif
