// Makes the C library's file calls steps of an audit, whoever calls them: your own code, code that has never
// heard of Upshot, or a library that was not rebuilt. Include this in exactly one file of the test program.
//
// A call that is made to fail does nothing, and gives its failure value with EIO. But close, closedir and
// fclose still release what they are given, and fclose discards its buffer. Calls on sockets and on the
// descriptors 0 to 2 are not steps. Neither are the calls that glibc makes inside itself, so fprintf and
// fgets give none.
//
// The program must be linked dynamically. It then has its own definition of each function below.
#pragma once

#include <cstdio>

#if !defined(__linux__) || !defined(__GLIBC__)
#error "upshot/testing/audit_io.h needs Linux with glibc; elsewhere the macros are the only steps"
#else

#include "upshot/testing/audit.h"
#include "upshot/testing/internal/file_calls.h"

// Each line has the return type, the name, the parameters, the arguments, the file, and what a failed call
// does.
// clang-format off
// NOLINTBEGIN
#pragma push_macro("CALL")
#undef CALL
#define CALL UPSHOT_INTERNAL_FILE_CALL
namespace upshot::internal::v2::files {

// Opening and closing.
CALL(int, open, (Path p, int a, mode_t b), (p, a, b), p, -1)
CALL(int, open64, (Path p, int a, mode_t b), (p, a, b), p, -1)
CALL(int, __open_2, (Path p, int a), (p, a), p, -1)
CALL(int, __open64_2, (Path p, int a), (p, a), p, -1)
CALL(int, openat, (int d, Path p, int a, mode_t b), (d, p, a, b), p, -1)
CALL(int, openat64, (int d, Path p, int a, mode_t b), (d, p, a, b), p, -1)
CALL(int, __openat_2, (int d, Path p, int a), (d, p, a), p, -1)
CALL(int, __openat64_2, (int d, Path p, int a), (d, p, a), p, -1)
CALL(int, creat, (Path p, mode_t a), (p, a), p, -1)
CALL(int, creat64, (Path p, mode_t a), (p, a), p, -1)
CALL(FILE*, fopen, (Path p, const char* a), (p, a), p, nullptr)
CALL(FILE*, fopen64, (Path p, const char* a), (p, a), p, nullptr)
CALL(int, close, (int d), (d), d, (next(d), -1))
CALL(int, fclose, (FILE* f), (f), f, (__fpurge(f), next(f), EOF))

// Reading.
CALL(ssize_t, read, (int d, Data a, size_t b), (d, a, b), d, -1)
CALL(ssize_t, __read_chk, (int d, Data a, size_t b, size_t c), (d, a, b, c), d, -1)
CALL(ssize_t, pread, (int d, Data a, size_t b, Offset c), (d, a, b, c), d, -1)
CALL(ssize_t, pread64, (int d, Data a, size_t b, Offset64 c), (d, a, b, c), d, -1)
CALL(ssize_t, __pread_chk, (int d, Data a, size_t b, Offset c, size_t e), (d, a, b, c, e), d, -1)
CALL(ssize_t, __pread64_chk, (int d, Data a, size_t b, Offset64 c, size_t e), (d, a, b, c, e), d, -1)
CALL(ssize_t, readv, (int d, Data a, int b), (d, a, b), d, -1)
CALL(ssize_t, preadv, (int d, Data a, int b, Offset c), (d, a, b, c), d, -1)
CALL(ssize_t, preadv64, (int d, Data a, int b, Offset64 c), (d, a, b, c), d, -1)
CALL(ssize_t, preadv2, (int d, Data a, int b, Offset c, int e), (d, a, b, c, e), d, -1)
CALL(ssize_t, preadv64v2, (int d, Data a, int b, Offset64 c, int e), (d, a, b, c, e), d, -1)
CALL(size_t, fread, (Data a, size_t b, size_t c, FILE* f), (a, b, c, f), f, spoil(f, size_t{0}))
CALL(size_t, fread_unlocked, (Data a, size_t b, size_t c, FILE* f), (a, b, c, f), f, spoil(f, size_t{0}))
CALL(size_t, __fread_chk, (Data a, size_t b, size_t c, size_t e, FILE* f), (a, b, c, e, f), f, spoil(f, size_t{0}))
CALL(size_t, __fread_unlocked_chk, (Data a, size_t b, size_t c, size_t e, FILE* f), (a, b, c, e, f), f, spoil(f, size_t{0}))

// Writing.
CALL(ssize_t, write, (int d, Data a, size_t b), (d, a, b), d, -1)
CALL(ssize_t, pwrite, (int d, Data a, size_t b, Offset c), (d, a, b, c), d, -1)
CALL(ssize_t, pwrite64, (int d, Data a, size_t b, Offset64 c), (d, a, b, c), d, -1)
CALL(ssize_t, writev, (int d, Data a, int b), (d, a, b), d, -1)
CALL(ssize_t, pwritev, (int d, Data a, int b, Offset c), (d, a, b, c), d, -1)
CALL(ssize_t, pwritev64, (int d, Data a, int b, Offset64 c), (d, a, b, c), d, -1)
CALL(ssize_t, pwritev2, (int d, Data a, int b, Offset c, int e), (d, a, b, c, e), d, -1)
CALL(ssize_t, pwritev64v2, (int d, Data a, int b, Offset64 c, int e), (d, a, b, c, e), d, -1)
CALL(size_t, fwrite, (Data a, size_t b, size_t c, FILE* f), (a, b, c, f), f, spoil(f, size_t{0}))
CALL(size_t, fwrite_unlocked, (Data a, size_t b, size_t c, FILE* f), (a, b, c, f), f, spoil(f, size_t{0}))
CALL(int, fputs, (Data a, FILE* f), (a, f), f, spoil(f, EOF))
CALL(int, fflush, (FILE* f), (f), f, spoil(f, EOF))
CALL(int, fflush_unlocked, (FILE* f), (f), f, spoil(f, EOF))

// Mapping and sending.
CALL(void*, mmap, (Data a, size_t b, int c, int e, int d, Offset g), (a, b, c, e, d, g), unless_anonymous(e, d), MAP_FAILED)
CALL(void*, mmap64, (Data a, size_t b, int c, int e, int d, Offset64 g), (a, b, c, e, d, g), unless_anonymous(e, d), MAP_FAILED)
CALL(ssize_t, sendfile, (int d, int a, Data b, size_t c), (d, a, b, c), d, -1)
CALL(ssize_t, sendfile64, (int d, int a, Data b, size_t c), (d, a, b, c), d, -1)
CALL(ssize_t, copy_file_range, (int a, Data b, int d, Data c, size_t e, unsigned g), (a, b, d, c, e, g), d, -1)

// Syncing, and changing a size.
CALL(int, fsync, (int d), (d), d, -1)
CALL(int, fdatasync, (int d), (d), d, -1)
CALL(int, syncfs, (int d), (d), d, -1)
CALL(int, sync_file_range, (int d, Offset64 a, Offset64 b, unsigned c), (d, a, b, c), d, -1)
CALL(int, msync, (Data a, size_t b, int c), (a, b, c), "", -1)
CALL(int, truncate, (Path p, Offset a), (p, a), p, -1)
CALL(int, truncate64, (Path p, Offset64 a), (p, a), p, -1)
CALL(int, ftruncate, (int d, Offset a), (d, a), d, -1)
CALL(int, ftruncate64, (int d, Offset64 a), (d, a), d, -1)
CALL(int, fallocate, (int d, int a, Offset b, Offset c), (d, a, b, c), d, -1)
CALL(int, fallocate64, (int d, int a, Offset64 b, Offset64 c), (d, a, b, c), d, -1)
CALL(int, posix_fallocate, (int d, Offset a, Offset b), (d, a, b), d, EIO)
CALL(int, posix_fallocate64, (int d, Offset64 a, Offset64 b), (d, a, b), d, EIO)

// Renaming, removing and making.
CALL(int, rename, (Path p, Path a), (p, a), p, -1)
CALL(int, renameat, (int d, Path p, int a, Path b), (d, p, a, b), p, -1)
CALL(int, renameat2, (int d, Path p, int a, Path b, unsigned c), (d, p, a, b, c), p, -1)
CALL(int, remove, (Path p), (p), p, -1)
CALL(int, unlink, (Path p), (p), p, -1)
CALL(int, unlinkat, (int d, Path p, int a), (d, p, a), p, -1)
CALL(int, rmdir, (Path p), (p), p, -1)
CALL(int, mkdir, (Path p, mode_t a), (p, a), p, -1)
CALL(int, mkdirat, (int d, Path p, mode_t a), (d, p, a), p, -1)
CALL(int, link, (Path a, Path p), (a, p), p, -1)
CALL(int, linkat, (int a, Path b, int d, Path p, int c), (a, b, d, p, c), p, -1)
CALL(int, symlink, (Path a, Path p), (a, p), p, -1)
CALL(int, symlinkat, (Path a, int d, Path p), (a, d, p), p, -1)

// Listing and locking.
CALL(DIR*, opendir, (Path p), (p), p, nullptr)
CALL(DIR*, fdopendir, (int d), (d), d, nullptr)
CALL(void*, readdir, (DIR* f), (f), f, nullptr)
CALL(void*, readdir64, (DIR* f), (f), f, nullptr)
CALL(int, closedir, (DIR* f), (f), f, (next(f), -1))
CALL(int, flock, (int d, int a), (d, a), d, -1)
CALL(int, lockf, (int d, int a, Offset b), (d, a, b), d, -1)
CALL(int, lockf64, (int d, int a, Offset64 b), (d, a, b), d, -1)
CALL(int, fcntl, (int d, int a, Data b), (d, a, b), if_locking(a, d), -1)
CALL(int, fcntl64, (int d, int a, Data b), (d, a, b), if_locking(a, d), -1)

// Asking about a file. An older glibc has the stat calls as inline functions.
CALL(int, access, (Path p, int a), (p, a), p, -1)
CALL(int, faccessat, (int d, Path p, int a, int b), (d, p, a, b), p, -1)
CALL(int, statx, (int d, Path p, int a, unsigned b, Data c), (d, p, a, b, c), p, -1)
#if __GLIBC_PREREQ(2, 33)
CALL(int, stat, (Path p, Data a), (p, a), p, -1)
CALL(int, stat64, (Path p, Data a), (p, a), p, -1)
CALL(int, lstat, (Path p, Data a), (p, a), p, -1)
CALL(int, lstat64, (Path p, Data a), (p, a), p, -1)
CALL(int, fstat, (int d, Data a), (d, a), d, -1)
CALL(int, fstat64, (int d, Data a), (d, a), d, -1)
CALL(int, fstatat, (int d, Path p, Data a, int b), (d, p, a, b), p, -1)
CALL(int, fstatat64, (int d, Path p, Data a, int b), (d, p, a, b), p, -1)
#endif

}  // namespace upshot::internal::v2::files
#pragma pop_macro("CALL")
// NOLINTEND
// clang-format on

#endif
