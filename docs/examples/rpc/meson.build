rpc_required = get_option('adapter_tests')
rpc_deps = [
  dependency('grpc++', required: rpc_required, include_type: 'system'),
  dependency('protobuf', required: rpc_required, include_type: 'system'),
]
rpc_protoc = find_program('protoc', required: rpc_required)
rpc_plugin = find_program('grpc_cpp_plugin', required: rpc_required)
rpc_python = find_program('python3')

if not (rpc_deps[0].found() and rpc_deps[1].found() and rpc_protoc.found() and rpc_plugin.found())
  rpc_why = 'skipped: needs libgrpc++-dev, libprotobuf-dev and protobuf-compiler-grpc'
  test('docs/examples+rpc', rpc_python, args: ['-c', 'print("@0@"); raise SystemExit(77)'.format(rpc_why)])
  subdir_done()
endif

store_code = custom_target(
  input: 'store.proto',
  output: ['store.pb.h', 'store.grpc.pb.h', 'store.pb.cc', 'store.grpc.pb.cc'],
  command: [
    rpc_protoc,
    '--proto_path=@CURRENT_SOURCE_DIR@',
    '--cpp_out=@OUTDIR@',
    '--grpc_out=@OUTDIR@',
    '--plugin=protoc-gen-grpc=' + rpc_plugin.full_path(),
    '@INPUT@',
  ],
)

# Generated code is not held to the project's warnings.
store_api = declare_dependency(
  sources: [store_code[0], store_code[1]],
  include_directories: include_directories('.', is_system: true),
  link_with: static_library('store', store_code, dependencies: rpc_deps, cpp_args: '-w', override_options: ['optimization=0', 'unity=off']),
  dependencies: [rpc_deps, upshot_dep, dependency('threads')],
)

rpc_programs = []
foreach name : ['server', 'client']
  rpc_programs += executable(name, name + '.cc', dependencies: store_api, override_options: ['optimization=0'])
endforeach
test('docs/examples+rpc', rpc_python, args: [files('run.py'), rpc_programs], timeout: 120)
