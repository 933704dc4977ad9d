// Specialise Adapter to use a status type of your own in Upshot's macros:
//
//   template <>
//   struct upshot::Adapter<db::Error> {
//     static bool ok(const db::Error& e) { return e.number == 0; }
//     static upshot::Status to_status(const db::Error& e) { return upshot::External("db: %s", e.text); }
//   };
//
// A db::Error is then an operand, which means that the macros accept it. Two more members are optional:
//
//   static V value(T&& success);            // What UPSHOT_TRY and UPSHOT_ASSIGN_OR_RETURN give.
//   static T from_status(upshot::Status);   // Lets the macros return from a function that returns a T.
//
// to_status and from_status are called only with failures, and value only with successes. T must be a class
// or an enum, so wrap a bare int in a struct. The macros copy or move what value returns, unless
// T::value_type is a reference and value returns that type.
#pragma once

#include "upshot/internal/attributes.h"

namespace upshot {

template <class T>
struct Adapter {};

}  // namespace upshot
