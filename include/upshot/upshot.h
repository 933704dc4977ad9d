// The core of Upshot. It needs neither exceptions nor RTTI.
#pragma once

// IWYU pragma: begin_exports
#include "upshot/adapter.h"
#include "upshot/code.h"
#include "upshot/collect.h"
#include "upshot/ensure.h"
#include "upshot/error_spec.h"
#include "upshot/format.h"
#include "upshot/location.h"
#include "upshot/match.h"
#include "upshot/one_of.h"
#include "upshot/request.h"
#include "upshot/result.h"
#include "upshot/stack_trace.h"
#include "upshot/status.h"
#include "upshot/try.h"
// IWYU pragma: end_exports
