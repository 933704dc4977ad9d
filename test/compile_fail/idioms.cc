// Misuse of UPSHOT_ENSURE_VALUE, collect_all, run_main, and of throwing a class of one's own.
#include <upshot/exception.h>
#include <upshot/tool.h>

#include <memory>

template <class T, class... More>
T get();

struct Shape {
  int rows;
  int columns;
  bool operator==(const Shape&) const = default;
};
struct Final final : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct Numbered {
  explicit Numbered(int number);
};

upshot::Status use(Shape shape) {
  UPSHOT_ENFORCE_EQ(shape, (Shape{1, 2}), upshot::InvalidArgument("bad"));
  UPSHOT_ENSURE_NE(get<char>(), '{');
  static_cast<void>(UPSHOT_ENSURE_VALUE((get<int*, int>()), upshot::NotFound("none")));
#ifdef COMMA_IN_BRACES  // HERE | has a comma in parentheses
  UPSHOT_ENFORCE_EQ(shape, Shape{1, 2}, upshot::InvalidArgument("bad"));
#endif
#ifdef COMMA_IN_THE_FIRST_OPERAND  // HERE | has a comma in parentheses
  UPSHOT_ENSURE_EQ(Shape{1, 2}, shape);
#endif
#ifdef COMMA_IN_A_CONDITION  // HERE | has a comma in parentheses
  UPSHOT_ENSURE(shape == Shape{1, 2});
#endif
#ifdef COMMA_IN_AN_OPTIONAL  // HERE | has a comma in parentheses
  static_cast<void>(UPSHOT_ENSURE_VALUE(std::optional<Shape>{{1, 2}}));
#endif
#ifdef VALUE_OF_A_RESULT  // HERE | own error: write UPSHOT_TRY
  static_cast<void>(UPSHOT_ENSURE_VALUE(get<upshot::Result<int*>>(), upshot::NotFound("none")));
#endif
#ifdef VALUE_OF_A_NUMBER  // HERE | takes an optional or a pointer
  static_cast<void>(UPSHOT_ENSURE_VALUE(get<int>(), upshot::NotFound("none")));
#endif
#ifdef VALUE_OF_A_STRING  // HERE | takes an optional or a pointer
  static_cast<void>(UPSHOT_ENSURE_VALUE(get<std::string>(), upshot::NotFound("none")));
#endif
#ifdef VALUE_OF_A_MOVE_ONLY_LVALUE  // HERE | write std::move around the operand
  static_cast<void>(UPSHOT_ENSURE_VALUE(get<std::unique_ptr<int>&>(), upshot::NotFound("none")));
#endif
#ifdef VALUE_WITH_A_TEXT  // HERE | is its error, such as
  static_cast<void>(UPSHOT_ENSURE_VALUE(get<int*>(), "none"));
#endif
#ifdef COLLECT_ONE  // HERE | for a range of them, write collect
  upshot::collect_all(get<std::vector<upshot::Result<int>>>()).ignore();
#endif
#ifdef COLLECT_A_VALUE  // HERE | must be a Status, a Result
  upshot::collect_all(get<upshot::Result<int>>(), 4).ignore();
#endif
#ifdef COLLECT_A_MOVE_ONLY_LVALUE  // HERE | write std::move around its Result
  upshot::collect_all(get<upshot::Result<std::unique_ptr<int>>&>(), get<upshot::Status>()).ignore();
#endif
#ifdef COLLECT_SEVERAL  // HERE | write collect_all
  upshot::collect(get<upshot::Result<int>>(), get<upshot::Result<int>>());
#endif
#ifdef TRY_AN_OPTIONAL  // HERE | write UPSHOT_ENSURE_VALUE
  UPSHOT_TRY(get<std::optional<int>>());
#endif
#ifdef ATTACH_A_TEXT  // HERE | attach an upshot::Help
  get<upshot::Status>().attach("try --help");
#endif
#ifdef FROM_A_CAUGHT_OBJECT  // HERE | pass std::current_exception
  upshot::from_exception(get<const Final&>());
#endif
#ifdef THROW_A_TYPED_ERROR  // Help | name an exception class here
  upshot::value_or_throw<upshot::Help>(get<upshot::Result<int>>());
#endif
#ifdef MAIN_OF_A_BOOL  // HERE | take this value for an exit status
  static_cast<void>(upshot::run_main([] { return false; }));
#endif
#ifdef MAIN_IS_DROPPED  // HERE | nodiscard
  upshot::run_main(get<upshot::Status>);
#endif
#ifdef THROW_A_FINAL_CLASS  // Final | not final
  upshot::throw_error<Final>(get<upshot::Status>());
#endif
#ifdef THROW_WITHOUT_A_CONSTRUCTOR  // Numbered | a public constructor that takes an upshot::Status
  upshot::throw_if_error<Numbered>(get<upshot::Status>());
#endif
  return upshot::Ok();
}
