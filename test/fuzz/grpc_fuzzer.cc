// from_grpc and the google.rpc readers, then to_grpc as a relay calls it.
#include "upshot/interop/grpc.h"

#include "properties.h"

void fuzz(std::string_view input) {
  for (const grpc::StatusCode code : {grpc::INVALID_ARGUMENT, grpc::INTERNAL}) {
    const upshot::Status error = upshot::from_grpc({code, "m", std::string(input)});
    check_from_a_peer(error);

    const grpc::Status relayed = upshot::to_grpc(error, code == grpc::INTERNAL ? kDebug : kTrusted);
    require(relayed.error_code() == code);
    require(relayed.error_details().size() * 4 / 3 + relayed.error_message().size() <= 3840);
    require(upshot::from_grpc(relayed).code() == error.code());

    // Whatever one relay had to change, the next one changes no more.
    const upshot::Status once = upshot::from_grpc(upshot::to_grpc(error, kTrusted));
    require(once.message() == "m");
    const upshot::Status twice = upshot::from_grpc(upshot::to_grpc(once, kTrusted));
    require(twice.as<upshot::Request>() == once.as<upshot::Request>());
    require(twice == once);
  }
}
