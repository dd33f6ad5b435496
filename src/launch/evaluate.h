/* The value of an integer constant expression, where its tokens show it. */
#ifndef LAUNCH_EVALUATE_H
#define LAUNCH_EVALUATE_H

#include "launch/tokens.h"

typedef struct {
  bool is_known;
  int64_t number;
} Value;

/* What words mean. size_of gives the bytes of the type that fills a pair of brackets, else 0.
 * size_of_value, which may be NULL, does likewise for the operand of a sizeof, and moves past it.
 */
typedef struct Meanings Meanings;
struct Meanings {
  Value (*value_of)(const Meanings *meanings, const Token *word);
  size_t (*size_of)(const Meanings *meanings, const Token *bracket);
  size_t (*size_of_value)(const Meanings *meanings, const Token **at);
};

/* Reads one expression, and leaves *token after it. Arithmetic wraps at 64 bits. What is nested
 * hundreds deep is not known. */
Value evaluate(const Meanings *meanings, const Token **token);

#endif
