// SendOptions, on the plain data that gRPC and HTTP both send.
#include <stdexcept>

#include "remote/samples.h"
#include "upshot/exception.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::PortableError;
using upshot::Status;

namespace {

PortableError for_the_public(const Status& error) { return upshot::to_portable(error, {}); }

// What a peer sent, with the word "secret" wherever it could put one.
Status from_a_peer(const Status& error) {
  const Status sent =
      error.context("secret").attach(Shard{"secret"}).attach(upshot::Request{.name = "secret"});
  return upshot::from_portable(upshot::to_portable(sent, kDebug), sent.code());
}

}  // namespace

TEST_CASE("the public gets a client's mistake in the program's own words, and nothing around it") {
  const Status error = failed_check()
                           .context("loading %s", "/srv/secret")
                           .also(upshot::Aborted("secret"))
                           .caused_by(upshot::DataLoss("secret"))
                           .with_stack_trace();
  const PortableError expected{.code = Code::InvalidArgument, .message = "bad rank"};
  CHECK(for_the_public(error) == expected);
  CHECK(for_the_public(upshot::NotFound("no model %s", "m1")).message == "no model m1");
  CHECK(for_the_public(NoSuchKey{"k"}).message == "no key k");
  CHECK(for_the_public(Status()) == PortableError{.code = Code::Ok});
}

TEST_CASE("the public gets only the name of a code that is the server's fault") {
  for (int number = 1; number < 20; ++number) {
    const auto code = static_cast<Code>(number);
    const bool is_servers = upshot::http_status(code) >= 500;
    CHECK(for_the_public(Status(code, "text")).message == (is_servers ? upshot::error_name(code) : "text"));
  }
  CHECK(for_the_public(upshot::NotFound("secret").with_code(Code::Internal)).message == "InternalError");
}

TEST_CASE("the public gets the program's own named details, and no peer's") {
  const Status own = Status(WrongByteCount{3, 64}).attach(upshot::Request{7}).attach(upshot::RetryAfter{5});
  CHECK(for_the_public(own) == upshot::to_portable(own));
  CHECK(for_the_public(own.detached()) == upshot::to_portable(own));

  const Status relayed = from_a_peer(own).attach(Shard{"ours"});
  CHECK(for_the_public(relayed) == PortableError{.code = Code::InvalidArgument,
                                                 .message = "InvalidArgumentError",
                                                 .details = {{"acme.com", "SHARD", {{"name", "ours"}}}}});
  const Status ours = upshot::Aborted("ours");
  CHECK(for_the_public(ours.caused_by(own)).details.at(0).reason == "REQUEST");
  CHECK(for_the_public(ours.caused_by(from_a_peer(own))).details.empty());
}

TEST_CASE("text from outside never reaches the public, however the error was kept") {
  const Status secret = upshot::InvalidArgument("secret");
  const Status outside[] = {
      upshot::catching([] { throw std::invalid_argument("secret"); }),
      upshot::from_errno(EINVAL, "opening secret"),
      upshot::from_portable(upshot::to_portable(secret)),
      from_a_peer(secret),
      from_a_peer(upshot::join(secret, secret.attach(Shard{"secret"}))),
      upshot::from_portable(
          {.code = Code::InvalidArgument, .message = "secret", .joined = {{.message = "secret"}}}),
  };
  for (const Status& error : outside) {
    const Status thrown = upshot::catching([&] { upshot::throw_error(error); });
    for (const Status& kept : {error, error.detached(), error.redacted(), error.context("c"), thrown}) {
      CAPTURE(kept.to_string());
      CHECK(for_the_public(kept).message == "InvalidArgumentError");
      CHECK(for_the_public(kept).details.empty());
      const Status joined = upshot::join(upshot::InvalidArgument("a"), upshot::join(kept, kept).context("c"));
      for (const Status& whole : {kept, joined, joined.detached(), joined.with_code(Code::NotFound)}) {
        CHECK_FALSE(contains(upshot::to_bytes(for_the_public(whole)), "secret"));
      }
    }
  }
}

TEST_CASE("for the public, a join's message is made of what its members may say") {
  const Status mixed = upshot::join(upshot::NotFound("no a").context("secret"),
                                    upshot::join(upshot::Internal("secret"), failed_check()));
  const std::vector<PortableError> members = {{.code = Code::NotFound, .message = "no a"},
                                              {.code = Code::Internal, .message = "InternalError"},
                                              {.code = Code::InvalidArgument, .message = "bad rank"}};
  CHECK(for_the_public(mixed.with_code(Code::InvalidArgument).context("secret")) ==
        PortableError{
            .code = Code::InvalidArgument, .message = "no a; InternalError; bad rank", .joined = members});
}

TEST_CASE("where a join's message is withheld, so are those of its members, at any depth") {
  const Status pair = upshot::join(upshot::NotFound("secret"), upshot::NotFound("secret")).context("c");
  const PortableError member{.code = Code::NotFound, .message = "NotFoundError"};
  const PortableError inner{.code = Code::NotFound, .message = "NotFoundError", .joined = {member, member}};
  const Status mixed = upshot::join(pair, upshot::Aborted("secret"));
  const PortableError hidden{.code = Code::Unknown,
                             .message = "Error",
                             .joined = {inner, {.code = Code::Aborted, .message = "AbortedError"}}};
  CHECK(for_the_public(mixed) == hidden);
  CHECK(for_the_public(upshot::join(upshot::NotFound("a"), mixed.context("c")).with_code(Code::NotFound)) ==
        PortableError{.code = Code::NotFound,
                      .message = "a; Error",
                      .joined = {{.code = Code::NotFound, .message = "a"}, hidden}});
}

TEST_CASE("under a server's fault, only Request and RetryAfter keep their fields, in members too") {
  const Status own = Status(WrongByteCount{3, 64}).attach(upshot::Request{7}).attach(upshot::RetryAfter{5});
  const std::vector<upshot::PortableDetail> details = {
      {"acme.com", "WRONG_BYTE_COUNT"},
      {"upshot", "REQUEST", {{"id", "7"}, {"error_code", "0"}, {"name", ""}}},
      {"upshot", "RETRY_AFTER", {{"milliseconds", "5"}}}};
  CHECK(for_the_public(own.with_code(Code::Internal)).details == details);
  const PortableError joined = for_the_public(upshot::join(own, upshot::Unavailable("away")));
  CHECK(joined.joined.at(0).details == details);
  CHECK_FALSE(upshot::from_portable(joined, joined.code).is<WrongByteCount>());
}

TEST_CASE("max_bytes bounds the bytes, but the code and the start of the message always go") {
  const Status error = Status(WrongByteCount{3, 64}).context(std::string(5000, 'x'));
  CHECK(upshot::from_portable(upshot::to_portable(error, kTrusted)) == error);
  const PortableError fitted =
      upshot::to_portable(error, {.to = upshot::Audience::Trusted, .max_bytes = 1000});
  CHECK(upshot::to_bytes(fitted).size() == 1000);
  CHECK(upshot::from_portable(fitted).is<WrongByteCount>());
  CHECK(upshot::to_portable(error, {.to = upshot::Audience::Trusted, .max_bytes = 1}) ==
        PortableError{.code = Code::InvalidArgument, .message = std::string(119, 'x') + "... [cut]"});
}

TEST_CASE("under another code than its own, a typed error is only attached") {
  const PortableError sent = upshot::to_portable(WrongByteCount{3, 64}, {});
  const auto is_matched = [&](Code transport) {
    const Status error = upshot::from_portable(sent, transport);
    REQUIRE(error.is<WrongByteCount>());
    return upshot::match(
        error, [] { return false; }, [](const WrongByteCount&) { return true; },
        [](const Status&) { return false; });
  };
  CHECK(is_matched(Code::InvalidArgument));
  CHECK_FALSE(is_matched(Code::Unavailable));
}
