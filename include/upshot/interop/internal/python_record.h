// What the Python adapter needs of the library, which knows nothing of Python itself.
#pragma once

#include <memory>
#include <string_view>
#include <system_error>

#include "upshot/internal/callback.h"
#include "upshot/status.h"

namespace upshot::internal::v2::python {

// A token holds a reference to a Python object. python_keeper.h defines it.
struct UPSHOT_INTERNAL_HIDDEN Token;

// Stores the token in the error, whose copies then share it. detached() and redacted() leave it out.
UPSHOT_INTERNAL_API void add_token(Status& error, const std::shared_ptr<Token>& token) noexcept;
// The token that was added to the error last, or null.
UPSHOT_INTERNAL_API const Token* token_of(const Status& error) noexcept;
// Visits the error's token. If it has none, does the same for each distinct member and then for the cause.
UPSHOT_INTERNAL_API void for_each_token(const Status& error, Callback<const Token&> visit);

// Adds a context whose text came from outside the program.
UPSHOT_INTERNAL_API void add_outside_context(Status& error, std::string_view text) noexcept;

// With these two, the adapter need not include interop/system.h, whose names and Adapter may clash with those
// of a program that did not ask for it. os_error() makes an error with the errno's code and a SystemError,
// and error_code_of() is to_error_code().
UPSHOT_INTERNAL_API Status os_error(int number, const char* type, std::string_view text,
                                    const Location& origin) noexcept;
UPSHOT_INTERNAL_API std::error_code error_code_of(const Status& error) noexcept;

}  // namespace upshot::internal::v2::python
