// Compares Upshot's traces with those of the system's unwinder, on x86-64. Usage: unwinder SCENE [PLUGIN...]
// It prints how many traces differed, and how many were taken without the system's unwinder.
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>
#include <upshot/stack_trace.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <random>
#include <span>
#include <thread>
#include <utility>

// StackTrace is a friend of this. Reading frames() instead would take the loader's lock, which a child may
// lack.
struct upshot::internal::v2::StackAccess {
  static std::span<const void* const> addresses(const StackTrace& trace) {
    return {trace.addresses_, trace.size_};
  }
};

using Work = void (*)();
using Frame = void (*)(Work);  // Calls its argument from a frame of some shape.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void rbp_as_data(Work), rbp_far_down(Work), r12_as_base(Work), cold_path(Work), no_table(Work),
    single_step(Work);
extern char many_sites[];
void __register_frame(void*), __deregister_frame(void*);
}
// NOLINTEND(bugprone-reserved-identifier)

constexpr std::size_t kSites = 30'000;  // More than there is room for rules.
asm(R"(
  .pushsection .text
  .macro frame name, size, register, enter, leave
  \name:
    .cfi_startproc
    sub $\size, %rsp; .cfi_adjust_cfa_offset \size
    mov \register, (%rsp); .cfi_rel_offset \register, 0
    \enter
    call *%rdi
    \leave
    mov (%rsp), \register; .cfi_restore \register
    add $\size, %rsp; .cfi_adjust_cfa_offset -\size
    ret
    .cfi_endproc
  .endm
  .macro rebase
    mov %rsp, %r12; .cfi_def_cfa_register %r12
    sub $64, %rsp
  .endm
  .macro unbase
    mov %r12, %rsp; .cfi_def_cfa_register %rsp
  .endm
  .macro trap_flag
    pushfq; .cfi_adjust_cfa_offset 8
    xorq $0x100, (%rsp)
    popfq; .cfi_adjust_cfa_offset -8
  .endm
  frame rbp_as_data, 24, %rbp, "mov $7, %ebp"
  frame rbp_far_down, 2056, %rbp, "mov $7, %ebp"
  frame r12_as_base, 8, %r12, rebase, unbase
  frame single_step, 8, %rbp, trap_flag, trap_flag
  cold_path:
    .cfi_startproc
    sub $56, %rsp; .cfi_adjust_cfa_offset 56
    test %rdi, %rdi; jnz 1f
    .cfi_remember_state
    add $56, %rsp; .cfi_adjust_cfa_offset -56
    ret
    .cfi_restore_state
  1: call *%rdi
    add $56, %rsp; .cfi_adjust_cfa_offset -56
    ret
    .cfi_endproc
  no_table:
    sub $8, %rsp; call *%rdi; add $8, %rsp; ret
  .balign 16
  many_sites:
  .set size, 8
  .rept 30000
    .balign 16
    .cfi_startproc
    sub $size, %rsp; .cfi_adjust_cfa_offset size
    call *%rdi
    add $size, %rsp; .cfi_adjust_cfa_offset -size
    ret
    .cfi_endproc
    .set size, (size + 16) % 112
  .endr
  .popsection
)");

namespace {

std::atomic<int> differed = 0;
std::atomic<int> quick = 0;
thread_local int system_walks = 0;
// This program's own walks may take the loader's lock, so it does not fork during one.
std::mutex own_walk;
const auto real_backtrace =
    reinterpret_cast<decltype(&_Unwind_Backtrace)>(dlsym(RTLD_NEXT, "_Unwind_Backtrace"));

void keep(const void* pointer) { asm volatile("" : : "r"(pointer) : "memory"); }

[[gnu::noinline]] void compare() {
  struct Walk {
    const void* addresses[128];
    std::size_t size = 0;
  } system;
  const auto note = [](_Unwind_Context* context, void* data) {
    Walk& walk = *static_cast<Walk*>(data);
    int interrupted = 0;
    const auto* const address = reinterpret_cast<const char*>(_Unwind_GetIPInfo(context, &interrupted));
    if (address != nullptr) walk.addresses[walk.size++] = interrupted != 0 ? address : address - 1;
    return walk.size < std::size(walk.addresses) ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  own_walk.lock();
  real_backtrace(note, &system);
  own_walk.unlock();
  const int walks_before = system_walks;
  const upshot::StackTrace trace = upshot::StackTrace::capture();
  quick += system_walks == walks_before ? 1 : 0;
  // The two first addresses are different calls in this function.
  const auto ours = upshot::internal::StackAccess::addresses(trace);
  if (!std::ranges::equal(ours.subspan(1), std::span(system.addresses, system.size).subspan(1))) ++differed;
}

template <std::size_t Size, std::size_t Alignment, bool kGrows>
[[gnu::noinline]] void compiled(Work work) {
  alignas(Alignment) char local[Size];
  static volatile std::size_t more = 40;
  keep(kGrows ? __builtin_alloca(more) : nullptr);
  work();
  keep(local);
}

thread_local Work pending = nullptr;

void in_signal_handler(Work work) {
  pending = work;
  std::raise(SIGUSR1);
}

void in_fiber(Work work) {
  std::vector<char> stack(std::size_t{1} << 21);
  ucontext_t here;
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &here;
  makecontext(&fiber, work, 0);
  swapcontext(&here, &fiber);
}

void in_thread(Work work) { std::thread(work).join(); }

constexpr Frame kUsual[] = {compiled<8, 8, false>,
                            compiled<8, 8, true>,
                            compiled<64, 64, false>,
                            compiled<100'000, 8, false>,
                            rbp_as_data,
                            cold_path,
                            in_fiber,
                            in_thread};
constexpr Frame kOdd[] = {compiled<64, 64, true>, rbp_far_down, r12_as_base, no_table, in_signal_handler};

// Calls compare() through each frame of the plan, twice: to learn the rules, and to use them.
std::vector<Frame> plan;
std::size_t next_frame = 0;

void descend() {
  next_frame < plan.size() ? plan[next_frame++](descend) : compare();
  keep(nullptr);
}

void follow(std::vector<Frame> frames) {
  plan = std::move(frames);
  static const volatile int turns =
      2;  // So that the loop is not unrolled, and both turns make the same call.
  for (int turn = 0; turn < turns; ++turn) {
    next_frame = 0;
    descend();
  }
}

void mixes(const std::vector<Frame>& kinds) {
  std::mt19937 random(23);
  for (int round = 0; round < 200; ++round) {
    std::vector<Frame> frames(1 + random() % 5);
    for (Frame& frame : frames) frame = kinds[random() % kinds.size()];
    follow(frames);
  }
}

void through_sites(unsigned seed, int count) {
  std::minstd_rand random(seed);
  // Most calls go through a few thousand sites, and the rest through any.
  for (int i = 0; i < count; ++i)
    reinterpret_cast<Frame>(many_sites + 16 * (random() % (i % 4 == 0 ? kSites : 3000)))(compare);
}

// Returns the address at which the plugin's code lay.
const void* through_plugin(const char* path) {
  void* const plugin = dlopen(path, RTLD_NOW);
  const auto frame = reinterpret_cast<Frame>(dlsym(plugin, "through_plugin"));
  follow({frame, in_thread, frame});
  follow({frame});
  dlclose(plugin);
  return reinterpret_cast<const void*>(frame);
}

bool succeeds_in_a_child(void (*work)(char**), char** words) {
  own_walk.lock();
  const bool is_child = fork() == 0;
  own_walk.unlock();
  if (is_child) {
    alarm(20);
    work(words);
    _exit(differed != 0 ? 1 : 0);
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

void replace_plugins(char** paths) {
  int same_place = 0;
  const void* before = nullptr;
  for (int turn = 0; turn < 6; ++turn) {
    const void* const place = through_plugin(paths[turn % 2]);
    same_place += std::exchange(before, place) == place ? 1 : 0;
  }
  if (same_place == 0) ++differed;  // Then nothing was tested.
}

// Copies a call site to a page, as a JIT compiler would write it, with an unwind table that it registers.
void generated_code() {
  auto* const page = static_cast<unsigned char*>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  struct [[gnu::packed]] Table {
    std::uint32_t shared_size = 20;
    std::uint32_t shared_mark = 0;
    // Version 1, the units of code and data, the return column, and the encoding of addresses. Then the CFA
    // is rsp + 8, and the return address lies just below it.
    unsigned char shared[16] = {1, 'z', 'R', 0, 1, 0x78, 16, 1, 0, 0x0c, 7, 8, 0x90, 1};
    std::uint32_t own_size = 24;
    std::uint32_t link = 28;
    const void* code = nullptr;
    std::uint64_t code_size = 16;
    unsigned char own[4] = {0, 0x44, 0x0e};  // After 4 bytes of code, the distance to the CFA changes.
    std::uint32_t end = 0;
  };
  for (const int site : {0, 3, 1}) {
    std::memcpy(page, many_sites + std::ptrdiff_t{16} * site, 16);
    alignas(8) Table table{.code = page};
    table.own[3] = static_cast<unsigned char>(16 + 16 * site);
    __register_frame(&table);
    follow({reinterpret_cast<Frame>(page)});
    __deregister_frame(&table);
  }
}

void play(std::string_view scene, char** words) {
  std::vector<Frame> kinds(std::begin(kUsual), std::end(kUsual));
  if (scene == "usual") mixes(kinds);
  kinds.insert(kinds.end(), std::begin(kOdd), std::end(kOdd));
  if (scene == "odd") mixes(kinds);
  if (scene == "deep") {
    for (std::size_t depth = 56; depth < 70; ++depth) follow(std::vector<Frame>(depth, kUsual[depth % 3]));
  }
  if (scene == "interrupted") {
    std::signal(SIGTRAP, [](int) { compare(); });
    for (int turn = 0; turn < 2; ++turn)
      single_step([] { compiled<64, 64, true>([] { compiled<8, 8, true>([] {}); }); });
  }
  if (scene == "replaced") {
    replace_plugins(words);
    if (!succeeds_in_a_child(replace_plugins, words)) ++differed;
  }
  if (scene == "generated") generated_code();
  if (scene == "threads" || scene == "fork") {
    std::vector<std::jthread> threads(4);
    for (unsigned i = 0; i < threads.size(); ++i) threads[i] = std::jthread(through_sites, i + 1, 30'000);
    // This thread is nearly always inside the system's unwinder, on Upshot's behalf.
    const std::jthread slow([](const std::stop_token& stop) {
      while (!stop.stop_requested()) r12_as_base([] { static_cast<void>(upshot::StackTrace::capture()); });
    });
    for (int turn = 0; turn < 30; ++turn) {
      if (scene == "threads") dlclose(dlopen(words[0], RTLD_NOW));
      if (scene == "fork" && !succeeds_in_a_child([](char**) { through_sites(9, 100); }, words)) ++differed;
      usleep(1000);
    }
  }
}

}  // namespace

// The library calls this in place of the system's function.
extern "C" _Unwind_Reason_Code _Unwind_Backtrace(_Unwind_Trace_Fn see, void* data) {
  ++system_walks;
  return real_backtrace(see, data);
}

int main(int /*count*/, char** words) {
  struct sigaction action = {};
  action.sa_handler = [](int) { pending(); };
  action.sa_flags = SA_NODEFER;
  sigaction(SIGUSR1, &action, nullptr);
  play(words[1], words + 2);
  std::printf("%d %d\n", differed.load(), quick.load());
}
