// Stands in for the old emulator's count of bank conflicts. Nothing is counted: a profiler does that now.
#ifndef ADSM_SDK_CUTIL_INLINE_BANKCHECKER_H
#define ADSM_SDK_CUTIL_INLINE_BANKCHECKER_H

#define cutilBankChecker(array, index) (array)[index]

#endif
