// A set of 30 errors, matched in 20 functions. summary.py times how long it takes to compile.
#include <upshot/upshot.h>

template <int N>
struct Case {
  int value;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Aborted, .format = "case %d"};
};

template <int... N>
upshot::Result<int, upshot::OneOf<Case<N>...>> produce(std::integer_sequence<int, N...>);

template <int Function, int... N>
int handle(std::integer_sequence<int, N...> cases) {
  return upshot::match(
      produce(cases), [](int value) { return value; },
      [](const Case<N>& e) { return e.value * Function + N; }...);
}

template <int... Function>
int handle_all(std::integer_sequence<int, Function...> /*functions*/) {
  return (handle<Function>(std::make_integer_sequence<int, 30>{}) + ...);
}

int twenty_functions() { return handle_all(std::make_integer_sequence<int, 20>{}); }
