// glibc's `assert` is a `?:` of type void, after which Clang's single-byte
// coverage shows lines as not run. This one is an `if`.

#include_next <assert.h>

#undef assert
#define assert(...)                                                            \
  ({                                                                           \
    if (!(__VA_ARGS__))                                                        \
      __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__);    \
    (void)0; /* A constant expression must end in an expression. */            \
  })
