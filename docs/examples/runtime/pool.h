// Worker threads. A bad request fails alone, but after a Fatal error no more work is started.
#pragma once

#include <upshot/exception.h>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <future>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

namespace runtime {

class Pool {
 public:
  using Work = std::function<upshot::Result<float>()>;

  explicit Pool(int workers) {
    for (int i = 0; i < workers; ++i) workers_.emplace_back(std::bind_front(&Pool::take_tasks, this));
  }

  // Every future gets its answer, even if the pool has stopped or is being destroyed.
  std::future<upshot::Result<float>> submit(Work work) {
    const std::lock_guard lock(mutex_);
    tasks_.emplace([this, work = std::move(work), id = ++last_id_] {
      const upshot::Result<float> answer = serve(work);
      return answer.code() == upshot::Code::Fatal ? answer : answer.attach(upshot::Request{id});
    });
    wake_.notify_one();
    return tasks_.back().get_future();
  }

 private:
  upshot::Result<float> serve(const Work& work) {
    std::unique_lock lock(mutex_);
    if (!fatal_.ok()) return upshot::Unavailable("the runtime has stopped").caused_by(fatal_);
    lock.unlock();
    upshot::Result<float> answer = upshot::catching(work);
    lock.lock();
    if (answer.code() == upshot::Code::Fatal) fatal_.update(answer.error());
    return answer;
  }

  void take_tasks(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
      auto task = std::move(tasks_.front());
      tasks_.pop();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::queue<std::packaged_task<upshot::Result<float>()>> tasks_;
  std::uint64_t last_id_ = 0;
  upshot::Status fatal_;
  std::vector<std::jthread> workers_;  // Declared last, so that they finish before the rest is destroyed.
};

}  // namespace runtime
