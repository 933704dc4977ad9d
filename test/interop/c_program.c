// A C99 program that drives a C++ library through handles.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "c_library.h"

long live_allocations(void);

static void expect(upshot_status* status, int code, const char* message) {
  if (upshot_status_code(status) != code || strcmp(upshot_status_message(status), message) != 0 ||
      (status == NULL) != (code == 0)) {
    fprintf(stderr, "expected %d \"%s\", but got %d \"%s\"\n", code, message, upshot_status_code(status),
            upshot_status_message(status));
    exit(1);
  }
  upshot_status_free(status);
}

static upshot_status* approve(int port) {
  return port < 1024 ? upshot_status_create(7, "100%s root's") : NULL;
}

static void drive(void) {
  int port = 0;
  char text[] = "copied";
  upshot_status* const copy = upshot_status_create(17, text);
  text[0] = 0;
  expect(copy, 17, "copied");
  expect(upshot_status_create(0, "kept"), 13, "kept");
  expect(upshot_status_create(-4, "odd"), 2, "odd");
  expect(upshot_status_create(261, "odd"), 2, "odd");
  expect(upshot_status_create(5, NULL), 5, "");

  expect(parse_port("8080", approve, &port), 0, "");
  expect(parse_port("70000", approve, &port), 11, "70000 is too large");
  expect(parse_port("http", approve, &port), 3, "std::invalid_argument: stoi");
  expect(parse_port("80", approve, &port), 7, "port 80: 100%s root's");
  if (port != 8080) exit(1);
}

int main(void) {
  drive();  // This fills the library's caches.
  const long before = live_allocations();
  for (int i = 0; i < 100; ++i) drive();
  if (before > 0 && live_allocations() == before) return 0;
  fprintf(stderr, "%ld allocations were live, and now %ld are\n", before, live_allocations());
  return 1;
}
