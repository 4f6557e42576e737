/* The part of inserted.h that C spells in its own way. */
#pragma GCC system_header

/* C has no temporaries to end a hold, so the store or call that needs one is wrapped in this. */
#define ADSM_HOLD(...)                                                                                       \
  __extension__({                                                                                            \
    adsmReleaseOnExit();                                                                                     \
    __VA_ARGS__;                                                                                             \
  })

/* The operand appears once, so that nested accesses expand in linear size. */
#define ADSM_AFTER(adsm_action, ...)                                                                         \
  __extension__({                                                                                            \
    __auto_type adsm_at = (__VA_ARGS__);                                                                     \
    adsm_action;                                                                                             \
    adsm_at;                                                                                                 \
  })

#define ADSM_READ_AT(...)                                                                                    \
  ADSM_AFTER(adsmCheckAt((adsmAddress)adsm_at, sizeof *adsm_at, ADSM_SITE), __VA_ARGS__)
#define ADSM_WRITE_AT(...) ADSM_LEND(ADSM_WRITING, sizeof *adsm_at, __VA_ARGS__)
#define ADSM_READ(...) (*ADSM_READ_AT(&(__VA_ARGS__)))
#define ADSM_WRITE(...) (*ADSM_WRITE_AT(&(__VA_ARGS__)))

#define ADSM_LEND(adsm_mode, adsm_extent, ...)                                                               \
  ADSM_AFTER(adsmHoldAt(&adsm_scope, (adsmAddress)adsm_at, (adsmSize)(adsm_extent), adsm_mode, ADSM_SITE),   \
             __VA_ARGS__)
#define ADSM_UPDATE_AT(...)                                                                                  \
  ADSM_AFTER(adsmKeep(&adsm_scope, adsmAcquireAtomic((adsmAddress)adsm_at, ADSM_SITE)), __VA_ARGS__)
#define ADSM_REACH_AT(...)                                                                                   \
  ADSM_AFTER(adsmKeep(&adsm_scope,                                                                           \
                      adsmAcquireReachAt((adsmAddress)adsm_at, sizeof *adsm_at, ADSM_WRITING, ADSM_SITE)),   \
             __VA_ARGS__)
#define ADSM_REACH(...) (*ADSM_REACH_AT(&(__VA_ARGS__)))
#define ADSM_EVERYTHING(...) (adsmKeep(&adsm_scope, adsmAcquireAllAt(ADSM_WRITING, ADSM_SITE)), (__VA_ARGS__))

/* No block is opened here, because it would end the life of a compound literal in the operand. */
ADSM_INLINE adsmAddress adsmPassed(adsmAddress adsm_at, const char *adsm_callee, const char *adsm_site) {
  adsmPass(adsm_at, adsm_callee, adsm_site);
  return adsm_at;
}
#define ADSM_PASS(adsm_callee, ...)                                                                          \
  ((__typeof__((void)0, (__VA_ARGS__)))adsmPassed((adsmAddress)(__VA_ARGS__), adsm_callee, ADSM_SITE))

#define ADSM_CALL(adsm_kind, adsm_count, ...)                                                                \
  __extension__({                                                                                            \
    const adsmCall adsm_call __attribute__((__cleanup__(adsmLeaveCall))) =                                   \
        adsmBeginCall(adsm_kind, adsm_count);                                                                \
    __VA_ARGS__;                                                                                             \
  })
#define ADSM_VOID_CALL(...) ADSM_CALL(__VA_ARGS__)

#define ADSM_CALLBACK(adsm_kind, ...)                                                                        \
  ADSM_AFTER(adsmDescribeCallback((adsmAddress)adsm_at, adsm_kind, ADSM_SITE), __VA_ARGS__)

/* The comma turns a bit-field into a value. Only what has a role need be a pointer or an integer. */
#define ADSM_TELL_SIZED(adsm_role, adsm_size, ...)                                                           \
  ADSM_AFTER(                                                                                                \
      adsmTell(adsm_role, (adsmAddress) __builtin_choose_expr((adsm_role) != 0, adsm_at, 0), adsm_size),     \
      (void)0, __VA_ARGS__)
#define ADSM_TELL_OBJECT(adsm_role, ...) ADSM_TELL(adsm_role, __VA_ARGS__)
