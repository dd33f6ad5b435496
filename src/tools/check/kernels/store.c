/* The modes that need elements kept apart. The results do not depend on their order. */
void store(const int32_t *names, int32_t copies[3][2], int64_t *counts, uint8_t *bytes,
           const int32_t *label) {
  for (int i = 0; i < 3; i++) {
    copies[i][0] += names[i];
    copies[i][1] += names[i] / 3;
    counts[i] += *label + i;
    bytes[i] += (uint8_t)*label;
  }
}
