// A batch server on worker threads, with three kinds of failure:
//   - a bad request fails alone, with its id;
//   - a third-party library throws, and that becomes the request's error, whose text only the log gets;
//   - a Fatal error stops the server with a report.
#include <upshot/exception.h>
#include <upshot/interop/portable.h>

#include <future>
#include <iostream>
#include <thread>

namespace vendor {

// Third-party code, which throws.
int tokenize(const std::string& text) { return std::stoi(text); }

}  // namespace vendor

namespace server {

struct Job {
  std::uint64_t id;
  std::string text;
};

upshot::Result<int> run_on_device(int token) {
  if (token == 13) return upshot::Fatal("device %d is lost", 0);
  return token * token;
}

// Inside the server, errors are values.
upshot::Result<int> infer(const std::string& text) {
  UPSHOT_ENSURE(!text.empty(), upshot::InvalidArgument("the prompt is empty"));
  const int token =
      UPSHOT_TRY(upshot::catching([&] { return vendor::tokenize(text); }).context("tokenizing '%s'", text));
  return UPSHOT_TRY(run_on_device(token).context("running the model"));
}

// At the server's edge an error becomes an exception, which the promise carries to the client's thread.
void work(const Job& job, std::promise<int> reply) {
  const upshot::Result<int> result = infer(job.text);
  if (result.ok()) {
    reply.set_value(*result);
  } else {
    reply.set_exception(upshot::to_exception(result.error().attach(upshot::Request{job.id})));
  }
}

void serve(const std::vector<Job>& batch) {
  std::vector<std::future<int>> replies;
  std::vector<std::jthread> workers;
  for (const Job& job : batch) {
    std::promise<int> reply;
    replies.push_back(reply.get_future());
    workers.emplace_back(work, job, std::move(reply));
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    try {
      const int answer = replies[i].get();
      std::cout << "request " << batch[i].id << " gave " << answer << "\n";
    } catch (const upshot::RequestException& e) {  // A Fatal error is never caught here.
      std::cerr << e.status().report();
      const upshot::PortableError reply = upshot::to_portable(e.status(), {});  // What the public may see.
      std::cout << "request " << e.request_id() << " failed: " << reply.message << "\n";
    }
  }
}

}  // namespace server

int main() {
  try {
    server::serve({{1, "4"}, {2, ""}, {3, "four"}, {4, "5"}});
    server::serve({{5, "6"}, {6, "13"}});
    server::serve({{7, "7"}});
  } catch (const upshot::FatalException& e) {
    std::cerr << "the server stops:\n" << e.status().report();
    return 1;
  }
}
