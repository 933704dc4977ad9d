# Built on demand, by `./dev bench`, with whichever peers are installed.
benchmark = dependency('benchmark', required: false, include_type: 'system')
if not benchmark.found()
  subdir_done()
endif

fmt = dependency('fmt', required: false, include_type: 'system')
contenders = {
  'Upshot': ['upshot', [upshot_dep]],
  'Abseil': ['abseil', abseil_status],
}
if fmt.found() and cpp.has_header_symbol('expected', 'std::expected<int, int>', args: '-std=c++2b')
  contenders += {'expected': ['expected', [fmt]]}
endif
if fmt.found() and cpp.has_header('boost/leaf.hpp')
  contenders += {'LEAF': ['leaf', [fmt]]}
endif

bench_options = ['cpp_std=none', 'optimization=2', 'b_ndebug=true']
foreach name, flags : {'plain_cost': [], 'audit_cost': ['-DUPSHOT_AUDIT']}
  executable(
    name,
    'audit_cost.cc',
    cpp_args: ['-std=c++2b', flags],
    dependencies: upshot_dep,
    override_options: bench_options,
    build_by_default: false,
  )
endforeach

rows = []
foreach name, contender : contenders
  rows += static_library(
    'rows_' + contender[0],
    'rows.cc',
    cpp_args: [
      '-std=c++2b',
      '-DWITH="with_@0@.h"'.format(contender[0]),
      '-DLIBRARY="@0@"'.format(name),
      '-Wno-c2y-extensions',  # The peers' macros use __COUNTER__.
    ],
    dependencies: [benchmark, contender[1]],
    override_options: bench_options,
    build_by_default: false,
  )
endforeach

json = dependency('nlohmann_json', required: false, include_type: 'system')
executable(
  'bench',
  'throwing.cc',
  json.found() ? 'edges.cc' : [],
  link_whole: rows,
  cpp_args: '-std=c++2b',
  dependencies: [benchmark, upshot_dep, threads, abseil_status, json],
  override_options: bench_options,
  build_by_default: false,
)
