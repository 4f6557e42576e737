// GMAC's C++ interface.
#ifndef ADSM_GMAC_CXX_H
#define ADSM_GMAC_CXX_H

#include <adsm.h>

#include <new>

#include "gmac_api.h"

namespace gmac {

inline gmacError_t malloc(void **pointer, size_t size) { return gmacMalloc(pointer, size); }
inline gmacError_t globalMalloc(void **pointer, size_t size,
                                GmacGlobalMallocType hint ADSM_GMAC_DEFAULT_HINT) {
  return gmacGlobalMalloc(pointer, size, hint);
}
inline gmacError_t free(void *pointer) { return gmacFree(pointer); }
inline gmacError_t memoryMap(void *pointer, size_t size, GmacProtection protection) {
  return gmacMemoryMap(pointer, size, protection);
}
inline gmacError_t memoryUnmap(void *pointer, size_t size) { return gmacMemoryUnmap(pointer, size); }
template <class T> inline T *ptr(const T *pointer) { return gmacPtr(pointer); }
inline void *memcpy(void *to, const void *from, size_t size) { return gmacMemcpy(to, from, size); }
inline void *memset(void *to, int byte, size_t size) { return gmacMemset(to, byte, size); }
inline gmacError_t threadSynchronize() { return gmacThreadSynchronize(); }

inline unsigned getNumberOfAccelerators() { return gmacGetNumberOfAccelerators(); }
inline unsigned getCurrentAcceleratorId() { return gmacGetCurrentAcceleratorId(); }
inline gmacError_t getFreeMemory(unsigned accelerator, size_t *size) {
  return gmacGetFreeMemory(accelerator, size);
}
inline gmacError_t migrate(unsigned accelerator) { return gmacMigrate(accelerator); }

inline void send(THREAD_T thread) { gmacSend(thread); }
inline void copy(THREAD_T thread) { gmacCopy(thread); }
inline void receive() { gmacReceive(); }
inline void sendReceive(THREAD_T thread) { gmacSendReceive(thread); }

inline gmacError_t getLastError() { return gmacGetLastError(); }

// The translator knows this type's name, and holds what such a new-expression builds.
struct adsm_placement {};
static const adsm_placement allocator = {};

} // namespace gmac

inline void *operator new(size_t size, const gmac::adsm_placement &) {
  return adsm::allocator<char>().allocate(size);
}
inline void *operator new[](size_t size, const gmac::adsm_placement &) {
  return adsm::allocator<char>().allocate(size);
}
inline void operator delete(void *pointer, const gmac::adsm_placement &) { gmacFree(pointer); }
inline void operator delete[](void *pointer, const gmac::adsm_placement &) { gmacFree(pointer); }

#endif
