// The program and each shared library get their own hooks, which call their own copy of cudart. All of
// them share one runtime, so what the hooks call in it is exported, under a name that cannot collide.
#ifndef ADSM_FOR_HOOKS_H
#define ADSM_FOR_HOOKS_H

#define FOR_HOOKS(name) __asm__("adsmInternal_" #name) __attribute__((visibility("default")))

#endif
