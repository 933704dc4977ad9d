// from_problem_json, then to_problem_json as a relay calls it.
#include "properties.h"
#include "upshot/interop/http.h"

void fuzz(std::string_view input) {
  for (const int status : {400, 500}) {
    const upshot::Status error = upshot::from_problem_json(status, input);
    check_from_a_peer(error);
    const int sent = upshot::http_status(error.code());
    require(status != 400 || error.code() != upshot::Code::Unknown);

    const std::string relayed = upshot::to_problem_json(error, kDebug);
    require(nlohmann::json::parse(relayed).at("status") == sent);
    require(upshot::from_problem_json(sent, relayed) == error);
    check_usable(upshot::from_problem_json(status, "", input));
  }
}
