/* ADSM_UNIT ends a translated file with what the link and the runtime must know about it, as lines
   of the form "WORD NAME" or "WORD NAME DETAIL":

     defines SYMBOL        a function whose body is translated
     edits SYMBOL          an inline function, of which an untranslated copy would be wrong
     takes SYMBOL          the address of a function from elsewhere is taken ("*": of unknown ones)
     trusts SYMBOL SITE    unless SYMBOL is translated, it can reach any object from SITE
     kernel SYMBOL NAME READS WRITES POLLS UPDATES WAITS SITE
                           a kernel's summary: four hexadecimal adsmParameters, and 0 or 1
     lists kernels         each kernel of this file has such a line
     updates atomically    the host does, on memory that may be shared
     hides kernels         kernels may come from a module or from untranslated code
     hides handles         untranslated code may use a library's handles
     hides requests        an MPI request may be completed by a call that has no stand-in
     mpi - HEADER          MPI is called, as this mpi.h declares it
     mpi bound             the link has bound those calls to stand-ins
     wants SYMBOL INPUT    an untranslated input of this library refers to a symbol from elsewhere
     offers SYMBOL INPUT   an untranslated input defines a variable that can hold a pointer
     maps - CAUSE          every object must be mapped
     doubts - CAUSE        the same, unless ADSM_ASSUME_TRANSLATED=1
     linked KIND           adsmcc inspected the inputs of this "program" or "library" */
#ifndef ADSM_UNIT_H
#define ADSM_UNIT_H

#define ADSM_UNIT_SECTION ".adsm.unit"

/* Weak, so that a file that never meets shared memory links without the runtime. */
#ifdef __cplusplus
extern "C"
#endif
    void adsmRegisterUnit(const char *adsm_lines) __attribute__((__weak__, __visibility__("default")));

/* The priority puts this ahead of the program's own constructors, which may allocate. */
#define ADSM_UNIT(adsm_lines)                                                                                \
  static const char adsm_unit[] __attribute__((__used__, __section__(ADSM_UNIT_SECTION))) = adsm_lines;      \
  __attribute__((__constructor__(101))) static void adsm_register_unit(void) {                               \
    if (adsmRegisterUnit) adsmRegisterUnit(adsm_unit);                                                       \
  }

/* Follows it in a file that was translated with --adsm-share-device. */
#ifdef ADSM_SHARE_DEVICE
#define ADSM_NEEDS_SHARED_DEVICE
#else
#define ADSM_NEEDS_SHARED_DEVICE                                                                             \
  _Pragma("GCC error \"this file needs --adsm-share-device, as when it was emitted\"")
#endif

#endif
