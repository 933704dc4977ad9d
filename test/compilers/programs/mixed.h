// What a host and its plugin share. They are built by different compilers, with different options.
#pragma once

#include <upshot/upshot.h>

namespace acme {

struct Unnamed {
  std::string text;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Aborted, .format = "unnamed %s"};
};

struct Named {
  int number;
  static constexpr upshot::ErrorSpec spec{
      .format = "named %d", .domain = "acme.com", .reason = "NAMED", .fields = "number"};
};

struct Plugin {
  upshot::Result<int> (*fail)();
  upshot::Result<int, upshot::OneOf<Named>> (*fail_plainly)(int);
  upshot::Result<int, upshot::OneOf<Named, Unnamed>> (*fail_with_text)();
  upshot::Status (*fail_privately)();
  std::string (*read)(upshot::Status);
};

}  // namespace acme

// A different type in each file that includes this, though its name and layout are the same.
namespace {

struct Private {
  static constexpr upshot::ErrorSpec spec{.format = "private"};
};

}  // namespace
