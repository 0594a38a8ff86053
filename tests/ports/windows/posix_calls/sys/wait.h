/* posix_calls.h has what the suites use of this header. */
