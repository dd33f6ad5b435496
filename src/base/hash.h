/* A quick 64-bit hash, for tables and for noticing damage. It is no defence against forgery, and
 * nothing takes equal hashes for equal keys. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A bijection that spreads every bit over the word. */
static inline uint64_t hash_mix(uint64_t word) {
  word = (word ^ (word >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
  word = (word ^ (word >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
  return word ^ (word >> 32);
}

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length) {
  uint64_t hash = hash_mix(seed + length);
  const char *next = bytes;
  uint64_t lanes[4] = {hash, hash + 1, hash + 2, hash + 3}; /* whose multiplications overlap */
  if (length >= sizeof lanes) {
    for (; length >= sizeof lanes; length -= sizeof lanes, next += sizeof lanes) {
      uint64_t words[4];
      memcpy(words, next, sizeof words);
      for (size_t i = 0; i < 4; i++) lanes[i] = hash_mix(lanes[i] + words[i]);
    }
    for (size_t i = 0; i < 4; i++) hash = hash_mix(hash + lanes[i]);
  }
  for (; length >= sizeof hash; length -= sizeof hash, next += sizeof hash) {
    uint64_t word;
    memcpy(&word, next, sizeof word);
    hash = hash_mix(hash + word);
  }
  uint64_t rest = 0;
  if (length) memcpy(&rest, next, length);
  return hash_mix(hash + rest);
}

#endif
