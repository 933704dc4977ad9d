// For settings of libstdc++ that change the layout of its classes. settings_test.py links with one or
// another of these functions as main.
#include <upshot/exception.h>
#include <upshot/interop/internal/import.h>
#include <upshot/interop/internal/problem_json.h>
#include <upshot/interop/system.h>
#include <upshot/log.h>

#include <iostream>
#include <string>
#include <vector>

struct BadShape {
  std::string name;
  std::vector<int> shape;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidArgument, .format = "%s is %v"};
};

upshot::Status load() {
  return upshot::Status(BadShape{"x", {1, 3}}).context("loading %s", std::string("a"));
}

extern "C" {

// Its strings and vectors stay on its own side.
int with_neither() {
  try {
    upshot::throw_error(upshot::join(std::vector{load(), upshot::NotFound("b")}));
  } catch (const upshot::UnknownException& e) {
    std::cout << e.status() << '\n' << e.status().as<BadShape>()->shape[1] << '\n';
    std::cout << std::string_view(e.what()).substr(0, 6) << '\n';
  }
  std::cout << upshot::catching([] { throw std::out_of_range(std::string("far")); }) << '\n';
  std::cout << upshot::from_error_code(std::make_error_code(std::errc::timed_out)).code() << '\n';
  std::cout << upshot::to_error_code(load()).message() << '\n';
  return 0;
}

int with_strings() {
  const upshot::Status error = load();
  std::cout << (error.message() == load().message() ? error.message() : "differs") << '\n'
            << error.to_string() << '\n';
  std::cout << load().report().substr(0, 7) << upshot::StackTrace().to_string() << upshot::Status().summary()
            << '\n';
  std::cout << upshot::format("%v", std::vector{1, 2}) << ' ' << upshot::demangle("i") << '\n';
  try {
    upshot::throw_error(load().attach(upshot::Request{.id = 7, .name = "seven"}));
  } catch (const upshot::RequestException& e) {
    std::cout << e.request_id() << ' ' << e.status().as<upshot::Request>()->name << '\n';
  }
  const upshot::internal::JsonLibrary json = {
      [](std::string_view, upshot::internal::JsonBuilder&) { return false; },
      [](std::string_view text) { return std::string(text); }};
  std::cout << upshot::internal::read_problem(404, upshot::internal::write_problem(load(), {}, json), "",
                                              json)
                   .code()
            << '\n';
  return 0;
}

int with_vectors() {
  const upshot::PortableError portable = upshot::to_portable(load());
  upshot::join(upshot::from_portable(upshot::to_portable(load(), {})),
               upshot::from_portable(*upshot::from_bytes(upshot::to_bytes(portable)), upshot::Code::Unknown),
               upshot::internal::import_at(portable, {}))
      .ignore();
  std::cout << load().errors().size() << load().return_trace().size() << upshot::StackTrace().frames().size();
  std::cout << upshot::log_fields(load()).size();
  return 0;
}
}
