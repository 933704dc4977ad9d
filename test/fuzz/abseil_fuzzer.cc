// from_absl, with the input as Upshot's payload and as a foreign one.
#include "upshot/interop/abseil.h"

#include "properties.h"

namespace {

absl::Status with_payload(absl::string_view url, std::string_view bytes) {
  absl::Status status = absl::InvalidArgumentError("m");
  status.SetPayload(url, absl::Cord(absl::string_view(bytes.data(), bytes.size())));
  return status;
}

}  // namespace

void fuzz(std::string_view input) {
  const absl::Status foreign = with_payload("acme.com/x", input);
  require(upshot::to_absl(upshot::from_absl(foreign)) == foreign);

  const upshot::Status error =
      upshot::from_absl(with_payload("type.googleapis.com/upshot.PortableError", input));
  check_usable(error);
  require(upshot::to_absl(error).code() == absl::StatusCode::kInvalidArgument);
  require(error.message() == "m");

  // Abseil is no way round the rules for strangers.
  if (const auto sent = upshot::from_bytes(input)) {
    const upshot::Status stranger = upshot::from_portable(*sent, upshot::Code::Internal);
    check_from_a_peer(upshot::from_absl(upshot::to_absl(stranger)));
  }
}
