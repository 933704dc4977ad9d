# The adapters between processes.
grpc = dependency('grpc++', required: adapter_tests, include_type: 'system')
protobuf = dependency('protobuf', required: adapter_tests, include_type: 'system')
nlohmann = dependency('nlohmann_json', required: adapter_tests, include_type: 'system')
protoc = find_program('protoc', required: adapter_tests)

google_protos = '/usr/share/gocode/src/github.com/gogo/googleapis'
has_google_protos = adapter_tests.require(
  import('fs').is_file(google_protos / 'google/rpc/status.proto'),
  error_message: 'the google.rpc protos are missing: install golang-github-gogo-googleapis-dev',
).allowed()
has_python_grpc = adapter_tests.require(
  run_command(python, '-c', 'import grpc, google.protobuf', check: false).returncode() == 0,
  error_message: 'install python3-grpcio and python3-protobuf',
).allowed()
nginx = find_program('nginx', '/usr/sbin/nginx', required: adapter_tests)
has_protobuf = protobuf.found() and protoc.found()
has_rich_grpc = grpc.found() and has_protobuf and has_google_protos

samples = static_library(
  'samples',
  'samples.cc',
  cpp_args: golden_directory,
  dependencies: test_deps,
  override_options: quick,
)
samples = declare_dependency(link_with: samples)
# Generated code is not held to the project's warnings.
generated = declare_dependency(compile_args: '-isystem' + meson.current_build_dir(), dependencies: protobuf)

catch2_groups += {'names': wire_tests, 'needs': samples}

if has_protobuf
  # The schema that is tested is the one in the manual.
  schema = custom_target(
    input: '../../docs/formats.md',
    output: 'portable_error.proto',
    command: ['sed', '-e', '1,/^```proto/d', '-e', '/^```/,$d', '@INPUT@'],
    capture: true,
  )
  schema_code = custom_target(
    input: schema,
    output: ['portable_error.pb.h', 'portable_error.pb.cc'],
    command: [protoc, '--proto_path=@OUTDIR@', '--cpp_out=@OUTDIR@', '@INPUT@'],
  )
  schema_library = static_library('schema', schema_code, dependencies: protobuf, cpp_args: '-w', override_options: quick)
  schema_api = declare_dependency(sources: schema_code[0], link_with: schema_library)
  catch2_groups += {'names': ['remote/protobuf'], 'needs': [samples, generated, schema_api]}
else
  skipped += {'remote/protobuf': 'libprotobuf-dev and protobuf-compiler'}
endif

grpc_packages = 'libgrpc++-dev, libprotobuf-dev, protobuf-compiler and golang-github-gogo-googleapis-dev'
if has_rich_grpc
  google_code = custom_target(
    input: [google_protos / 'google/rpc/status.proto', google_protos / 'google/rpc/error_details.proto'],
    output: [
      'status.pb.h',
      'error_details.pb.h',
      'status.pb.cc',
      'error_details.pb.cc',
      'status_pb2.py',
      'error_details_pb2.py',
    ],
    command: [protoc, '--proto_path', google_protos / 'google/rpc', '--cpp_out=@OUTDIR@', '--python_out=@OUTDIR@', '@INPUT@'],
  )
  google_library = static_library(
    'google_rpc',
    [google_code[0], google_code[1], google_code[2], google_code[3]],
    dependencies: protobuf,
    cpp_args: '-w',
    override_options: quick + ['unity=off'],  # protoc gives each file the same private names.
  )
  loopback_library = static_library('loopback', 'loopback.cc', dependencies: grpc, override_options: quick)
  loopback = declare_dependency(link_with: loopback_library, dependencies: grpc)
  google_api = declare_dependency(sources: [google_code[0], google_code[1]], link_with: google_library)
  catch2_groups += {'names': ['remote/grpc'], 'needs': [samples, generated, loopback, google_api]}
else
  skipped += {'remote/grpc': grpc_packages}
endif

if has_rich_grpc and has_python_grpc and nginx.found()
  peer = executable('grpc_peer', 'grpc_peer.cc', dependencies: [test_deps, samples, loopback], override_options: quick)
  test(
    'remote/grpc_python',
    python,
    args: files('grpc_python_test.py'),
    env: python_env + {
      'UPSHOT_PEER': peer.full_path(),
      'UPSHOT_NGINX': nginx.full_path(),
      'PYTHONPATH': python_env['PYTHONPATH'] + ':' + meson.current_build_dir(),
    },
    depends: [peer, google_code],
    timeout: 300,
  )
else
  skipped += {'remote/grpc_python': 'nginx, python3-grpcio, python3-protobuf, ' + grpc_packages}
endif

if nlohmann.found()
  catch2_groups += {'names': ['remote/http', 'remote/http_bodies'], 'needs': [samples, nlohmann]}
else
  skipped += {'remote/http': 'nlohmann-json3-dev', 'remote/http_bodies': 'nlohmann-json3-dev'}
endif

foreach name, more : {'wire/redaction': [], 'remote/remote_memory': allocations}
  if grpc.found() and nlohmann.found()
    catch2_groups += {'names': [name], 'needs': [samples, grpc, nlohmann, more]}
  else
    skipped += {name: 'libgrpc++-dev and nlohmann-json3-dev'}
  endif
endforeach
