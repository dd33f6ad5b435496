/* What main() does around every test. */
#ifndef SUPPORT_FIXTURE_H
#define SUPPORT_FIXTURE_H

/* Reads TEST_DEVICE and prepares the environment, before any test runs. */
void fixture_choose_device(void);

/* Around tests that share a process. PoCL reads its built-in functions for the first compilation,
 * which takes as long as the rest of it, and forgets them when its last context goes. */
void fixture_hold_driver(void);
void fixture_release_driver(void);

void fixture_set_up(void);
void fixture_tear_down(void);

#endif
