catch2 = dependency('catch2', include_type: 'system')
if catch2.version().version_compare('>=3')
  catch2_main = dependency('catch2-with-main', include_type: 'system')
else
  catch2_main = cpp.find_library('Catch2WithMain', required: false)
  if not catch2_main.found()
    catch2_main = declare_dependency(link_with: static_library('catch2_main', 'catch2_main.cc', dependencies: catch2))
  endif
endif

# What a test program needs. Tests are built unoptimised for speed, except where they say otherwise.
threads = dependency('threads')
test_deps = [upshot_dep, catch2, catch2_main, threads, declare_dependency(include_directories: '.')]
quick = ['optimization=0']
sanitized = get_option('b_sanitize') != 'none'
adapter_tests = get_option('adapter_tests')
# Debian's Python packages belong to this one, whatever else is on the PATH.
python = find_program('/usr/bin/python3', 'python3')

subdir('interop')
subdir('remote')
