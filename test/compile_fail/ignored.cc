#include <upshot/upshot.h>

struct Busy {
  static constexpr upshot::ErrorSpec spec{.format = "busy"};
};

template <class T>
T get();

void drop() {
  get<upshot::Status>().ignore();
#ifdef STATUS  // HERE | nodiscard
  get<upshot::Status>();
#endif
#ifdef RESULT  // HERE | nodiscard
  get<upshot::Result<int>>();
#endif
#ifdef VOID_RESULT  // HERE | nodiscard
  get<upshot::Result<void>>();
#endif
#ifdef REFERENCE_RESULT  // HERE | nodiscard
  get<upshot::Result<int&>>();
#endif
#ifdef CLOSED_RESULT  // HERE | nodiscard
  get<upshot::Result<int, Busy>>();
#endif
#ifdef FACTORY  // HERE | nodiscard
  upshot::NotFound("x");
#endif
#ifdef CONSTRUCTOR  // HERE | nodiscard
  upshot::Status(upshot::Code::Aborted, "x");
#endif
#ifdef CONTEXT  // HERE | nodiscard
  get<upshot::Status&>().context("c");
#endif
#ifdef UNUSED_STATUS  // HERE | unused variable
  const upshot::Status status = get<upshot::Status>();
#endif
#ifdef UNUSED_RESULT  // HERE | unused variable
  auto result = get<upshot::Result<std::string>>();
#endif
}
