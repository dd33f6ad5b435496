/* <assert.h>, as with NDEBUG: a kernel cannot stop the program. */
#undef assert
#define assert(condition) ((void)0)
#define static_assert _Static_assert
