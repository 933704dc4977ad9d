// The audit, which only a test program links.
#include "audit/dropped.cc"
#include "audit/forked.cc"
#include "audit/run.cc"
#include "audit/table.cc"
#include "audit/unread.cc"
#include "port/child.cc"
