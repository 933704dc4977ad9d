// The core of Upshot. It needs neither exceptions nor RTTI.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

// Each header comes after those that it needs, here and in the other headers. That keeps the chains of
// includes short. A compiler prints the chain before a diagnostic, and a long one pushes the explanation out
// of sight.
// clang-format off
// IWYU pragma: begin_exports
#include "upshot/code.h"
#include "upshot/error_spec.h"
#include "upshot/internal/format/rules.h"
#include "upshot/format.h"
#include "upshot/location.h"
#include "upshot/stack_trace.h"
#include "upshot/status.h"
#include "upshot/one_of.h"
#include "upshot/result.h"
#include "upshot/request.h"
#include "upshot/adapter.h"
#include "upshot/internal/flow/operand.h"
#include "upshot/internal/flow/failure.h"
#include "upshot/internal/flow/propagate.h"
#include "upshot/try.h"
#include "upshot/ensure.h"
#include "upshot/match.h"
#include "upshot/collect.h"
#include "upshot/version.h"
// IWYU pragma: end_exports
// clang-format on

#pragma pop_macro("Status")
