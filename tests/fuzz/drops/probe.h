// The second set of inserted spellings, with `probed_` ahead of each name. drop-calls makes it from the real
// set, and it ends in these functions, which probe.c can switch off.
#ifndef PROBE_H
#define PROBE_H

#include <adsm/access.h>

#ifdef __cplusplus
extern "C" {
#endif

void probed_adsmCheckAt(adsmAddress at, adsmSize size, const char *site);
void probed_adsmHoldAt(adsmMark *first, adsmAddress at, adsmSize extent, adsmMode mode, const char *site);
void probed_adsmHoldAxesAt(adsmMark *first, adsmAddress at, adsmSize width, const adsmAxis *axes,
                           adsmSize count, adsmMode mode, const char *site);
adsmMark probed_adsmAcquireReachAt(adsmAddress at, adsmSize size, adsmMode mode, const char *site);
adsmMark probed_adsmAcquireAllAt(adsmMode mode, const char *site);
adsmMark probed_adsmAcquireNodesAt(adsmMode mode, const char *site);
adsmMark probed_adsmAcquireFuture(adsmContents contents);
void probed_adsmKeepBooks(adsmAddress at);
adsmParameters probed_parameters(adsmParameters parameters);

#ifdef __cplusplus
}
#endif

// A probe looks at the whole range at once.
#define probed_adsmHoldStripsAt(first, strips, ...) probed_adsmHoldAxesAt(first, __VA_ARGS__)

// For a term of a launch's summary.
#define PROBED_USE(...)                                                                                      \
  (::adsm::inserted::use{probed_parameters((__VA_ARGS__).reads), probed_parameters((__VA_ARGS__).writes), 0})

#endif
