// Errors for the tests of what crosses between processes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "support.h"
#include "upshot/interop/portable.h"

inline constexpr upshot::SendOptions kTrusted{.to = upshot::Audience::Trusted};
inline constexpr upshot::SendOptions kDebug{.to = upshot::Audience::Debug};

enum class Tier : std::uint8_t { Free, Paid };

// Has each kind of field that crosses.
struct OverQuota {
  std::string user;
  std::int8_t small;
  std::uint64_t large;
  double share;
  bool hard;
  Tier tier;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::ResourceExhausted,
                                          .format = "%s is over quota: %d, %d, %v, %v, %v",
                                          .domain = "acme.com",
                                          .reason = "OVER_QUOTA",
                                          .fields = "user, small, large, share, hard, tier"};
};

struct Shard {
  std::string name;
  static constexpr upshot::ErrorSpec spec{
      .format = "shard %s", .domain = "acme.com", .reason = "SHARD", .fields = "name"};
};

// The error that a failed check gives: "bad rank (expected rank == 4, but got 3 and 4)".
upshot::Status failed_check();

// An error with that many causes under it.
upshot::Status with_causes(int count);

// Whether Fatal is the code of the error, or of a cause or a joined error at any depth.
bool holds_fatal(const upshot::Status& error);

// The error that each file in golden/ holds, as plain data.
upshot::PortableError golden_error();
// The content of a file in golden/, which is decoded if its name ends in ".hex".
std::string golden(const std::string& name);

// Makes errors of every shape that crosses unchanged.
class RandomErrors {
 public:
  struct Parts {
    bool debug = false;    // Hints and causes.
    bool trusted = false;  // Fatal, and text that is no UTF-8.
  };

  RandomErrors(unsigned seed, Parts parts) : random_(seed), parts_(parts) {}

  upshot::Status next(int depth = 2);

 private:
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(random_() % count); }
  std::string text();
  upshot::Status root(int depth);
  upshot::Status extend(const upshot::Status& error, int depth);

  std::mt19937_64 random_;
  Parts parts_;
};
