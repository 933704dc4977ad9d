// The wire reader, from_bytes and from_portable.
#include "properties.h"

void fuzz(std::string_view input) {
  const std::optional<upshot::PortableError> error = upshot::from_bytes(input);
  if (!error) return;
  const std::string bytes = upshot::to_bytes(*error);
  require(bytes.size() <= input.size());
  require(upshot::from_bytes(bytes) == error);

  check_from_a_peer(upshot::from_portable(*error, upshot::Code::Internal));
  const upshot::Status trusted = upshot::from_portable(*error);
  require(trusted.code() == error->code);
  require(upshot::from_portable(upshot::to_portable(trusted)) == trusted);
}
