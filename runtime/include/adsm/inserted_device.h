/* inserted.h as the device compiler sees it: everything is the identity. */
#pragma GCC system_header

#define adsmReleaseOnExit() (void)0
#define adsmReleaseToDevice(...) (void)0
#define adsmAcquireGrid(...) (void)0
#define adsmAcquireWhole(...) (void)0
#define adsmAcquireRead(...) (void)0
#define adsmAcquireWrite(...) (void)0
#define adsmAcquireOverwrite(...) (void)0
#define adsmAcquireUpdate(...) (void)0
#define adsmInStrips(...) (void)0
#define ADSM_SMALL
#define ADSM_STRIP(...)
#define ADSM_IF_PRIVATE(...)
#define ADSM_UNCHECKED() (void)0

#define ADSM_BUILD_BEGIN(...) static_assert(true, "")
#define ADSM_BUILD_END(...) static_assert(true, "")
#define ADSM_STATIC_BUILD_BEGIN(...) static_assert(true, "")
#define ADSM_STATIC_BUILD_END(...) static_assert(true, "")

#define ADSM_RUNS(...) 0
#define ADSM_PACK(...) 0
#define ADSM_HOLD(...) (__VA_ARGS__)
#define ADSM_READ(...) (__VA_ARGS__)
#define ADSM_READ_MEMBERS(adsm_pointer, ...) (__VA_ARGS__)
#define ADSM_READ_AT(...) (__VA_ARGS__)
#define ADSM_WRITE(...) (__VA_ARGS__)
#define ADSM_WRITE_AT(...) (__VA_ARGS__)
#define ADSM_UPDATE(...) (__VA_ARGS__)
#define ADSM_UPDATE_AT(...) (__VA_ARGS__)
#define ADSM_UPDATE_THROUGH(...) (__VA_ARGS__)
#define ADSM_SHOW(...) (__VA_ARGS__)
#define ADSM_REACH(...) (__VA_ARGS__)
#define ADSM_REACH_AT(...) (__VA_ARGS__)
#define ADSM_EVERYTHING(...) (__VA_ARGS__)
#define ADSM_REACH_READ(...) (__VA_ARGS__)
#define ADSM_REACH_READ_AT(...) (__VA_ARGS__)
#define ADSM_EVERYTHING_READ(...) (__VA_ARGS__)
#define ADSM_NODES(...) (__VA_ARGS__)
#define ADSM_NODES_READ(...) (__VA_ARGS__)
#define ADSM_ARROW(...) (__VA_ARGS__)
#define ADSM_LISTED(...) (__VA_ARGS__)
#define ADSM_KEEP_BOOKS(...) (__VA_ARGS__)
#define ADSM_BUILD(adsm_contents, ...) (__VA_ARGS__)
#define ADSM_FRESH(adsm_count, ...) (__VA_ARGS__)
#define ADSM_FRESH_BYTES(adsm_size, ...) (__VA_ARGS__)
#define ADSM_MAPPED(...) (__VA_ARGS__)
#define ADSM_IN(adsm_extent, ...) (__VA_ARGS__)
#define ADSM_INOUT(adsm_extent, ...) (__VA_ARGS__)
#define ADSM_PASS(adsm_callee, ...) (__VA_ARGS__)
#define ADSM_CALL(adsm_kind, adsm_count, ...) (__VA_ARGS__)
#define ADSM_VOID_CALL(adsm_kind, adsm_count, ...) (__VA_ARGS__)
#define ADSM_TELL(adsm_role, ...) (__VA_ARGS__)
#define ADSM_TELL_SIZED(adsm_role, adsm_size, ...) (__VA_ARGS__)
#define ADSM_TELL_OBJECT(adsm_role, ...) (__VA_ARGS__)
#define ADSM_CALLBACK(adsm_kind, ...) (__VA_ARGS__)
#define ADSM_COPY(...) __VA_ARGS__
#define ADSM_FILL(...) __VA_ARGS__
#define ADSM_UNIT(...)
