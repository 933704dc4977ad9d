// Uses each part of Upshot that puts data in its user's module, and has more thread-local data than the
// loader keeps in reserve.
#include <upshot/exception.h>
#include <upshot/interop/system.h>

#include <cstdio>
#include <string>
#include <vector>

struct Busy {
  int seconds;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "busy for %d s"};
};

struct Missing {
  std::string key;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "no %s",
                                          .domain = "acme.com",
                                          .reason = "MISSING",
                                          .fields = "key"};
};

thread_local unsigned char scratch[1 << 20];

upshot::Result<int, upshot::OneOf<Busy, Missing>> look_up(int key) {
  UPSHOT_ENSURE_NE(key, 0, Busy{5});
  UPSHOT_ENSURE(key > 1, Missing{"key"});
  return key;
}

upshot::Result<void> check(const std::string& name, int key) {
  UPSHOT_ENSURE_EQ(name, "a", UPSHOT_ERRNO("bad name"));
  const int value = UPSHOT_TRY(look_up(key).context("%v", std::vector{upshot::Code::Ok}));
  UPSHOT_ENSURE_LT(value, 2);
  return upshot::Ok();
}

enum class Dtype { F32 };

void print(const std::string& line) { std::puts(line.c_str()); }

extern "C" void run() {
  const int key = ++scratch[sizeof scratch - 1];  // 1 on each thread.
  print(upshot::match(
      look_up(key), [](int) { return std::string(); }, [](const Missing& e) { return e.key; },
      upshot::on<upshot::Code::Unavailable>([] { return std::string(); })));
  print(upshot::format("%v, %v, %v, %s, %s", look_up(0).error(), look_up(0).error().code(),
                       *upshot::collect(std::vector{look_up(2)}), upshot::safe(std::vector{'x'}),
                       upshot::error_name(upshot::recover(look_up(0), [](Busy) { return 0; }).code())));
  print(upshot::collect_all(look_up(2), upshot::NotFound("%s", Dtype::F32), look_up(0))
            .status()
            .as<upshot::OneOf<Busy, Missing>>()
            ->message());
  print(upshot::join(check("a", key), check("a", 2)).errors()[1].message());
  try {
    upshot::throw_if_error(check("a", key).status().attach(upshot::Request{7}).attach(upshot::RetryAfter{}));
  } catch (const upshot::NotFoundException& e) {
    print(upshot::format("%s %d", e.status().as<Missing>()->key, e.status().as<upshot::Request>()->id));
  }
  print(upshot::catching([&] { UPSHOT_ENFORCE_EQ(key, 0, Busy{1}); }).message());
}
