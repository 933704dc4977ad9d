// Gives the types of the namespace `user` to every part of Upshot. names_test.py sets traps there.
#include <upshot/exception.h>
#include <upshot/interop/c.h>
#include <upshot/interop/portable.h>
#include <upshot/interop/system.h>

#include <coroutine>
#include <ostream>
#include <vector>
#include <version>
#ifdef __cpp_lib_expected
#include <upshot/interop/expected.h>
#endif

namespace user {

enum Level { kLow };
enum class Colour { kRed };

struct Value {
  int number;
  Level level;
  auto operator<=>(const Value&) const = default;
};

struct Streamed {
  friend std::ostream& operator<<(std::ostream& out, Streamed) { return out; }
};

struct Stringified {
  friend void AbslStringify(auto& sink, Stringified) { sink.Append("text"); }
};

struct Unnamed {
  std::vector<Value> values;
  std::pair<Value, Colour> pair;
  Value* pointer;
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const;
};

struct Named {
  Colour colour;
  static constexpr upshot::ErrorSpec spec{
      .format = "%v", .domain = "acme.com", .reason = "NAMED", .fields = "colour"};
};

template <Level>
struct Tag {
  static constexpr upshot::ErrorSpec spec{.format = "tag"};
};

struct Foreign {
  Value value;
};

struct Builder {
  operator upshot::Status() const;
};

struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void unhandled_exception();
    void return_value(upshot::Result<Value>);
  };
};

}  // namespace user

template <>
struct upshot::Adapter<user::Foreign> {
  static bool ok(const user::Foreign&);
  static Status to_status(const user::Foreign&);
  static user::Value value(user::Foreign&&);
  static user::Foreign from_status(const Status&);
};

// So that the lambdas are the user's too.
namespace user {

using Set = upshot::OneOf<Named, Unnamed>;
using Open = upshot::Result<Value>;
using Closed = upshot::Result<Value, Set>;

void accept_all(const auto&...) {}

template <class Out, class In>
Out hand_up(In in, Out out) {
  UPSHOT_RETURN_IF_ERROR(in);
  UPSHOT_ASSIGN_OR_RETURN(const Value value, in);
  UPSHOT_CHECK_OK(in);
  user::accept_all(value, UPSHOT_TRY(in), upshot::value_or_throw(in), upshot::catching([&] { return in; }),
                   upshot::c_guard([&] { return in; }));
  return out;
}

Task hand_up_in_a_coroutine(Closed closed) {
  UPSHOT_CO_RETURN_IF_ERROR(closed);
  UPSHOT_CO_ASSIGN_OR_RETURN(const Value value, closed);
  co_return value;
}

Open checks(Value value, Value* pointer) {
  UPSHOT_ENSURE(pointer, Named{});
  UPSHOT_ENSURE_NOT_NULL(pointer, Foreign{});
  UPSHOT_ENSURE_EQ(value, value, Set(Named{}));
  UPSHOT_ENSURE_NE(pointer, pointer, Tag<kLow>{});
  UPSHOT_ENSURE_LT(kLow, 1U);
  UPSHOT_ENSURE_LE(Colour::kRed, Colour::kRed);
  UPSHOT_ENSURE_GT(value, value);
  UPSHOT_ENSURE_GE(value, value);
  UPSHOT_ENFORCE(pointer, Named{});
  UPSHOT_ENFORCE_EQ(value, value, Foreign{});
  return Builder{};
}

void formats(const upshot::Status& status, Value* pointer, const volatile Level& level) {
  user::accept_all(upshot::format("%v %v %v %v", Streamed{}, Stringified{}, std::vector<Colour>{}, level),
                   upshot::NotFound("%v %v %v", Named{}, Set(Named{}), pointer), UPSHOT_ERRNO("%v", kLow),
                   status.context("%v", upshot::safe(Streamed{})));
}

void errors(const upshot::Status& status, const Set& set, std::ostream& out) {
  user::accept_all(status.attach(Unnamed{}), status.is<Named>(), status.as<Unnamed>(), set.is<Named>(),
                   set.as<Named>(), set.code(), set.message(), set == Set(set), set == Named{},
                   std::hash<Set>{}(set), upshot::OneOf<Tag<kLow>, Set>(set), out << set,
                   upshot::match(set, [](const auto&) { return Value{}; }));
}

template <class R>
void use_members(R result) {
  const auto next = [](const Value&) { return upshot::Result<Colour, Tag<kLow>>(Colour::kRed); };
  const auto value = [](const auto&) { return Value{}; };
  result = R(result);
  user::accept_all(*result, result->number, R(result).value(), result.value_or(Value{}), result.error(),
                   R(result).error(), result.status(), R(result).status(), result.code(),
                   result.context("%v", kLow), result.and_then(next), result.transform(value),
                   result.or_else([&](const auto&) { return result; }),
                   result.transform_error([](const auto&) { return Named{}; }), result == R(result),
                   result == Value{}, result == Named{}, result == upshot::Status(), Open(result));
  user::accept_all(
      upshot::match(
          result, value, [](Named) { return Value{}; }, upshot::on<upshot::Code::Unknown>(value), value),
      upshot::recover(result, [](const Named&) { return Value{}; }),
      upshot::recover(result, [&](const Named&) { return result; }), upshot::collect(std::vector<R>{}),
      upshot::join(result, Named{}, Builder{}, std::vector<R>{}));
}

void everything(const Open& open, const Closed& closed, Value& value) {
  user::use_members(open);
  user::use_members(closed);
  user::accept_all(user::hand_up(open, Foreign{}), user::hand_up(closed, closed),
                   user::hand_up(Foreign{}, open),
                   user::hand_up(upshot::Result<Value&, Named>(value), std::error_code()),
                   upshot::catching([&] { return value; }), upshot::Result<void, Set>() == upshot::Ok());
#ifdef __cpp_lib_expected
  user::accept_all(upshot::from_expected(upshot::to_expected(closed)),
                   user::hand_up(upshot::to_expected(closed), upshot::to_expected(open)),
                   user::hand_up(std::expected<Value, Foreign>(), std::expected<Value, Foreign>()));
#endif
}

}  // namespace user
