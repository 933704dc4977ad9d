#include "port/system_errors.h"

#include <algorithm>
#include <cerrno>

#include "port/win32.h"

namespace upshot::internal::v2 {
namespace system_errors {
namespace {

using enum Code;

struct Known {
  int local;
  int sent;
  Code code;
};

// Each row has an errno, the number that is sent for it, and the code that Abseil 20220623 gives it.
// clang-format off
constexpr Known kErrnos[] = {
    {EPERM, 1, PermissionDenied}, {ENOENT, 2, NotFound}, {ESRCH, 3, NotFound}, {EINTR, 4, Unavailable},
    {EIO, 5, Unknown}, {ENXIO, 6, NotFound}, {E2BIG, 7, InvalidArgument}, {ENOEXEC, 8, Unknown},
    {EBADF, 9, PreconditionNotMet}, {ECHILD, 10, PreconditionNotMet}, {EAGAIN, 11, Unavailable},
    {ENOMEM, 12, ResourceExhausted}, {EACCES, 13, PermissionDenied}, {EFAULT, 14, InvalidArgument},
    {EBUSY, 16, PreconditionNotMet}, {EEXIST, 17, AlreadyExists}, {EXDEV, 18, Unimplemented},
    {ENODEV, 19, NotFound}, {ENOTDIR, 20, PreconditionNotMet}, {EISDIR, 21, PreconditionNotMet},
    {EINVAL, 22, InvalidArgument}, {ENFILE, 23, ResourceExhausted}, {EMFILE, 24, ResourceExhausted},
    {ENOTTY, 25, InvalidArgument}, {ETXTBSY, 26, PreconditionNotMet}, {EFBIG, 27, OutOfRange},
    {ENOSPC, 28, ResourceExhausted}, {ESPIPE, 29, InvalidArgument}, {EROFS, 30, PermissionDenied},
    {EMLINK, 31, ResourceExhausted}, {EPIPE, 32, PreconditionNotMet}, {EDOM, 33, InvalidArgument},
    {ERANGE, 34, OutOfRange}, {EDEADLK, 35, Aborted}, {ENAMETOOLONG, 36, InvalidArgument},
    {ENOLCK, 37, Unavailable}, {ENOSYS, 38, Unimplemented}, {ENOTEMPTY, 39, PreconditionNotMet},
    {ELOOP, 40, Unknown}, {ENOMSG, 42, Unknown}, {EIDRM, 43, Unknown}, {ENOSTR, 60, InvalidArgument},
    {ENODATA, 61, ResourceExhausted}, {ETIME, 62, ExecutionTimeout}, {ENOSR, 63, ResourceExhausted},
    {ENOLINK, 67, Unavailable}, {EPROTO, 71, Unknown}, {EBADMSG, 74, Unknown}, {EOVERFLOW, 75, OutOfRange},
    {EILSEQ, 84, InvalidArgument}, {ENOTSOCK, 88, InvalidArgument}, {EDESTADDRREQ, 89, InvalidArgument},
    {EMSGSIZE, 90, Unknown}, {EPROTOTYPE, 91, InvalidArgument}, {ENOPROTOOPT, 92, InvalidArgument},
    {EPROTONOSUPPORT, 93, Unimplemented}, {EOPNOTSUPP, 95, Unimplemented},
    {EAFNOSUPPORT, 97, Unimplemented}, {EADDRINUSE, 98, PreconditionNotMet},
    {EADDRNOTAVAIL, 99, AlreadyExists}, {ENETDOWN, 100, Unavailable}, {ENETUNREACH, 101, Unavailable},
    {ENETRESET, 102, Unavailable}, {ECONNABORTED, 103, Unavailable}, {ECONNRESET, 104, Unavailable},
    {ENOBUFS, 105, ResourceExhausted}, {EISCONN, 106, PreconditionNotMet},
    {ENOTCONN, 107, PreconditionNotMet}, {ETIMEDOUT, 110, ExecutionTimeout},
    {ECONNREFUSED, 111, Unavailable}, {EHOSTUNREACH, 113, Unavailable}, {EALREADY, 114, AlreadyExists},
    {EINPROGRESS, 115, Unknown}, {ECANCELED, 125, Cancelled}, {EOWNERDEAD, 130, Unknown},
    {ENOTRECOVERABLE, 131, Unknown},
    // On Linux these two equal EAGAIN and EOPNOTSUPP. Other platforms may number them separately.
    {EWOULDBLOCK, 11, Unavailable}, {ENOTSUP, 95, Unimplemented},
#ifndef _WIN32
    {ENOTBLK, 15, PreconditionNotMet}, {EREMOTE, 66, Unknown}, {EMULTIHOP, 72, Unknown},
    {EUSERS, 87, ResourceExhausted}, {ESOCKTNOSUPPORT, 94, Unimplemented},
    {EPFNOSUPPORT, 96, Unimplemented}, {ESHUTDOWN, 108, PreconditionNotMet}, {ETOOMANYREFS, 109, Unknown},
    {EHOSTDOWN, 112, Unavailable}, {ESTALE, 116, Aborted}, {EDQUOT, 122, ResourceExhausted},
#endif
#ifdef ENOKEY
    {ECHRNG, 44, OutOfRange}, {EUNATCH, 49, PreconditionNotMet}, {ENONET, 64, Unavailable},
    {ENOPKG, 65, Unimplemented}, {ECOMM, 70, Unavailable}, {ENOTUNIQ, 76, AlreadyExists},
    {EBADFD, 77, PreconditionNotMet}, {EISNAM, 120, PreconditionNotMet}, {ENOMEDIUM, 123, NotFound},
    {ENOKEY, 126, PermissionDenied},
#endif
};
// clang-format on

constexpr bool kSendsItsOwnNumbers =
    std::ranges::all_of(kErrnos, [](const Known& known) { return known.local == known.sent; });

const Known* find_errno(int Known::* side, int number) {
  const Known* const known = std::ranges::find(kErrnos, number, side);
  return known != std::end(kErrnos) ? known : nullptr;
}

SystemNumber translate(SystemNumber number, int Known::* from, int Known::* to) {
  if (kSendsItsOwnNumbers || number.value == 0) return number;
  if (number.category != SystemNumber::kGeneric && number.category != SystemNumber::kSystem) return number;
  const Known* const known = find_errno(from, number.value);
  return known != nullptr ? SystemNumber{known->*to, number.category}
                          : SystemNumber{number.value, SystemNumber::kOther};
}

#ifdef _WIN32

constexpr bool kIsWindows = true;

// A Windows error that means the same as an errno gets the same code.
// clang-format off
Code code_of_windows_error(int number) {
  switch (number) {
    case ERROR_CANCELLED: case ERROR_OPERATION_ABORTED: case ERROR_REQUEST_ABORTED: case WSAECANCELLED:
    case WSA_E_CANCELLED:
      return Cancelled;
    case ERROR_INVALID_PARAMETER: case ERROR_INVALID_NAME: case ERROR_BAD_PATHNAME: case ERROR_INVALID_FLAGS:
    case ERROR_BAD_ARGUMENTS: case ERROR_FILENAME_EXCED_RANGE: case ERROR_BUFFER_OVERFLOW: case ERROR_NOACCESS:
    case ERROR_INVALID_ADDRESS: case ERROR_NEGATIVE_SEEK: case ERROR_NO_UNICODE_TRANSLATION: case WSAEINVAL:
    case WSAEFAULT: case WSAENOTSOCK: case WSAEDESTADDRREQ: case WSAEPROTOTYPE: case WSAENOPROTOOPT:
    case WSAENAMETOOLONG:
      return InvalidArgument;
    case ERROR_TIMEOUT: case ERROR_SEM_TIMEOUT: case WAIT_TIMEOUT: case ERROR_SERVICE_REQUEST_TIMEOUT:
    case WSAETIMEDOUT:
      return ExecutionTimeout;
    case ERROR_FILE_NOT_FOUND: case ERROR_PATH_NOT_FOUND: case ERROR_INVALID_DRIVE: case ERROR_BAD_UNIT:
    case ERROR_BAD_NETPATH: case ERROR_BAD_NET_NAME: case ERROR_DEV_NOT_EXIST: case ERROR_MOD_NOT_FOUND:
    case ERROR_PROC_NOT_FOUND: case ERROR_ENVVAR_NOT_FOUND: case ERROR_NOT_FOUND: case WSAHOST_NOT_FOUND:
    case WSANO_DATA:
      return NotFound;
    case ERROR_FILE_EXISTS: case ERROR_ALREADY_EXISTS: case WSAEADDRNOTAVAIL: case WSAEALREADY:
      return AlreadyExists;
    case ERROR_ACCESS_DENIED: case ERROR_NETWORK_ACCESS_DENIED: case ERROR_WRITE_PROTECT: case WSAEACCES:
    case ERROR_PRIVILEGE_NOT_HELD:
      return PermissionDenied;
    case ERROR_NOT_ENOUGH_MEMORY: case ERROR_OUTOFMEMORY: case ERROR_COMMITMENT_LIMIT: case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: case ERROR_TOO_MANY_OPEN_FILES: case ERROR_TOO_MANY_LINKS: case WSAEMFILE:
    case ERROR_NO_SYSTEM_RESOURCES: case ERROR_NOT_ENOUGH_QUOTA:
    case WSAENOBUFS: case WSAEPROCLIM: case WSAEUSERS: case WSAEDQUOT:
      return ResourceExhausted;
    case ERROR_INVALID_HANDLE: case ERROR_DIR_NOT_EMPTY: case ERROR_DIRECTORY: case ERROR_BUSY:
    case ERROR_SHARING_VIOLATION: case ERROR_BROKEN_PIPE: case ERROR_NO_DATA: case ERROR_PIPE_NOT_CONNECTED:
    case WSAEBADF: case WSAEADDRINUSE: case WSAEISCONN: case WSAENOTCONN: case WSAESHUTDOWN:
    case WSANOTINITIALISED:
      return PreconditionNotMet;
    case ERROR_POSSIBLE_DEADLOCK: case WSAESTALE:
      return Aborted;
    case ERROR_ARITHMETIC_OVERFLOW: case ERROR_FILE_TOO_LARGE: case ERROR_HANDLE_EOF:
      return OutOfRange;
    case ERROR_NOT_SUPPORTED: case ERROR_CALL_NOT_IMPLEMENTED: case ERROR_INVALID_FUNCTION:
    case ERROR_NOT_SAME_DEVICE: case WSAEOPNOTSUPP: case WSAEPROTONOSUPPORT: case WSAESOCKTNOSUPPORT:
    case WSAEPFNOSUPPORT: case WSAEAFNOSUPPORT:
      return Unimplemented;
    case ERROR_NOT_READY: case ERROR_RETRY: case ERROR_LOCK_VIOLATION: case ERROR_PIPE_BUSY:
    case ERROR_NETNAME_DELETED: case ERROR_CONNECTION_REFUSED: case ERROR_CONNECTION_ABORTED:
    case ERROR_NETWORK_UNREACHABLE: case ERROR_HOST_UNREACHABLE: case ERROR_PORT_UNREACHABLE: case WSAEINTR:
    case WSAEWOULDBLOCK: case WSAENETDOWN: case WSAENETUNREACH: case WSAENETRESET: case WSAECONNABORTED:
    case WSAECONNRESET: case WSAECONNREFUSED: case WSAEHOSTDOWN: case WSAEHOSTUNREACH: case WSASYSNOTREADY:
    case WSATRY_AGAIN:
      return Unavailable;
    case ERROR_CRC: case ERROR_FILE_CORRUPT: case ERROR_DISK_CORRUPT:
      return DataLoss;
    case ERROR_LOGON_FAILURE: case ERROR_NOT_AUTHENTICATED:
      return Unauthenticated;
    default:
      return Unknown;
  }
}
// clang-format on

#else

constexpr bool kIsWindows = false;

#endif

}  // namespace
}  // namespace system_errors

Code code_of_system_error(const std::error_code& code) noexcept {
  using namespace system_errors;
  int number = code.value();
  if (code.category() == std::system_category()) {
#ifdef _WIN32
    return code_of_windows_error(number);
#endif
  } else {
    const std::error_condition condition = code.default_error_condition();
    if (condition.category() != std::generic_category()) return Code::Unknown;
    number = condition.value();
  }
  const Known* const known = find_errno(&Known::local, number);
  return known != nullptr ? known->code : Code::Unknown;
}

SystemNumber number_to_send(SystemNumber local) noexcept {
  using namespace system_errors;
  if (kIsWindows && local.category == SystemNumber::kSystem) return {local.value, SystemNumber::kWindows};
  return translate(local, &Known::local, &Known::sent);
}

SystemNumber number_received(SystemNumber sent) noexcept {
  using namespace system_errors;
  if (sent.category == SystemNumber::kWindows) {
    return {sent.value, kIsWindows ? SystemNumber::kSystem : SystemNumber::kOther};
  }
  if (kIsWindows && sent.category == SystemNumber::kSystem) sent.category = SystemNumber::kGeneric;
  return translate(sent, &Known::sent, &Known::local);
}

}  // namespace upshot::internal::v2
