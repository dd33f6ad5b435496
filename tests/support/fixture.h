/* What main() does around every test. */
#ifndef SUPPORT_FIXTURE_H
#define SUPPORT_FIXTURE_H

/* Reads TEST_DEVICE and prepares the environment, before any test runs. */
void fixture_choose_device(void);

void fixture_set_up(void);
void fixture_tear_down(void);

#endif
