# The include directory is given relative to the library's, so that an installation can be moved.
includedir = get_option('includedir')
if not import('fs').is_absolute(includedir)
  foreach step : get_option('libdir').split('/')
    includedir = '..' / includedir
  endforeach
endif

is_static = get_option('default_library') == 'static'
values = {
  'BACKTRACE': has_libbacktrace ? 'backtrace' : '',
  'FILE': is_static ? 'libupshot.a' : 'libupshot.so',
  'INCLUDEDIR': includedir,
  'KIND': is_static ? 'STATIC' : 'SHARED',
  'VERSION': meson.project_version(),
}
foreach name : ['upshotConfig.cmake', 'upshotConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: values,
    install_dir: get_option('libdir') / 'cmake' / 'upshot',
  )
endforeach
