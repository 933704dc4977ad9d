// A user who has Abseil, whether or not Upshot was built with it.
#include <upshot/interop/abseil.h>
#include <upshot/interop/system.h>

#include <cerrno>
#include <iostream>

int main() {
  const absl::Status sent = upshot::to_absl(upshot::from_errno(ENOENT, "opening %.2f", 0.5));
  std::cout << absl::IsNotFound(sent) << " " << upshot::from_absl(sent) << "\n";
}
