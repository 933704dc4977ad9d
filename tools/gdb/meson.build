gdb_printer = files('upshot_gdb.py')
gdb_printer_dir = get_option('datadir') / 'upshot'
install_data(gdb_printer, 'upshot_break.py', 'upshot_record.py', install_dir: gdb_printer_dir)

# gdb looks for a library's script under its auto-load directory, by the library's whole path.
if not is_static and system == 'linux'
  configure_file(
    input: 'auto_load.py.in',
    output: 'libupshot.so.@0@-gdb.py'.format(library_version),
    configuration: {'directory': get_option('prefix') / gdb_printer_dir},
    install_dir: get_option('datadir') / 'gdb/auto-load' + get_option('prefix') / get_option('libdir'),
  )
endif
