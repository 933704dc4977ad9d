audit_args = ['-DUPSHOT_AUDIT']
catch2_groups += {
  'names': audit_tests,
  'cpp_args': audit_args + ['-g1'],
  # Optimised, where inlining and tail calls could hide the function that drops an error.
  'options': sanitized ? quick : ['optimization=2'],
  'args': has_libbacktrace ? [] : ['~[lines]'],
}
if not has_libbacktrace
  skipped += {'audit/steps+lines': 'libbacktrace'}
endif
if not sanitized
  accepted = '-DACCEPTED_FOR_CHECK_NPY="@0@"'.format(meson.current_source_dir() / 'check_npy.audit')
  catch2_groups += {
    'names': ['audit/examples'],
    # The ids in an accepted file need the names of functions.
    'cpp_args': audit_args + ['-g1', accepted],
    'args': has_libbacktrace ? [] : ['~[lines]'],
  }
  if not has_libbacktrace
    skipped += {'audit/examples+lines': 'libbacktrace'}
  endif
endif

without_exceptions = executable(
  'without_exceptions',
  'without_exceptions.cc',
  dependencies: upshot_dep,
  cpp_args: audit_args,
  override_options: quick + ['cpp_eh=none', 'cpp_rtti=false'],
)
test('audit/without_exceptions', without_exceptions)
