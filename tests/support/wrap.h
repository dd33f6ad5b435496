/* For programs linked with internals_dep and -Wl,--wrap=name. */
#ifndef SUPPORT_WRAP_H
#define SUPPORT_WRAP_H

/* Starts the definition of what the library calls in place of name, which is __real_name. */
#define WRAP(result, name, ...)      \
  result __real_##name(__VA_ARGS__); \
  result __wrap_##name(__VA_ARGS__); \
  result __wrap_##name(__VA_ARGS__)

#endif
