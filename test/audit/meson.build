audit_args = own_args + ['-DUPSHOT_AUDIT']
# Optimised, where inlining and tail calls could hide the function that drops an error.
audit_test = executable(
  'audit_test',
  audit_sources,
  dependencies: test_deps,
  cpp_args: audit_args + ['-g1'],
  override_options: ['unity=on'] + (sanitized ? quick : ['optimization=2']),
)
test('audit', audit_test, args: has_libbacktrace ? [] : ['~[lines]'], timeout: 300)

without_exceptions = executable(
  'without_exceptions',
  'without_exceptions.cc',
  dependencies: upshot_dep,
  cpp_args: audit_args,
  override_options: quick + ['cpp_eh=none', 'cpp_rtti=false'],
)
test('audit_without_exceptions', without_exceptions)

if not sanitized
  examples_test = executable(
    'examples_test',
    'examples_test.cc',
    dependencies: test_deps,
    cpp_args: audit_args,
    override_options: quick + ['unity=off'],
  )
  test('audit_of_the_examples', examples_test, timeout: 300)
endif
