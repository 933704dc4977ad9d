// A user's program, which package_test.py builds outside the checkout in each way that Upshot can be used.
#include <upshot/exception.h>

#include <iostream>

upshot::Result<int> load(int number) { return upshot::NotFound("no tensor %03d", number); }

int main() {
  try {
    upshot::value_or_throw(load(7));
  } catch (const upshot::NotFoundException& e) {
    std::cout << e.status() << " in " << e.stack_trace().frames().at(0).function << "\n";
  }
}
