/* The body of the kernel that moves a halo's rows; packing.c declares its inputs. Row `place` of
 * the buffer stands for row rows[place] of the data. */
const size_t first = MIRRORED_GROUP * chunk;
const size_t end = MIRRORED_MIN(first + chunk, count *width);

for (size_t i = first + MIRRORED_ITEM; i < end; i += GROUP_SIZE) {
  if (step == FILL) {
    data[i] = access == MIN ? GREATEST : LEAST;
    continue;
  }
  size_t place = i / width;
  const size_t component = i % width;
  MIRRORED_GLOBAL Value *value = data + rows[place] * stride + skipped + component;
  if (step == PACK) {
    buffer[i] = *value;
  } else if (step == PLACE) {
    *value = buffer[i];
  } else if (links[place] % 2) { /* the first place of a row combines them all, in order */
    Value total = *value;
    do {
      const Value next = buffer[place * width + component];
      total = access == MIN   ? MIRRORED_MIN(total, next)
              : access == MAX ? MIRRORED_MAX(total, next)
                              : MIRRORED_INC(total, next);
      place = links[place] / 2;
    } while (place);
    *value = total;
  }
}
