/* The body of the kernel that copies a strided tensor; gather.c declares its numbers. Each axis has
 * an extent and a step, in words, and the innermost comes first. */
MIRRORED_GLOBAL Word *to = MIRRORED_OPERAND(Word, 0);
MIRRORED_GLOBAL const Word *from = MIRRORED_OPERAND(Word, 1);
MIRRORED_GLOBAL const int64_t *axes = MIRRORED_OPERAND(int64_t, 2);

for (size_t first = MIRRORED_GROUP * chunk; first < count; first += groups * chunk) {
  const size_t end = MIRRORED_MIN(first + chunk, count);
  for (size_t i = first + MIRRORED_ITEM; i < end; i += GROUP_SIZE) {
    int64_t place = (int64_t)lead, rest = (int64_t)i;
    for (size_t axis = 0; axis < axis_count; axis++) {
      place += rest % axes[2 * axis] * axes[2 * axis + 1];
      rest /= axes[2 * axis];
    }
    to[i] = from[place];
  }
}
