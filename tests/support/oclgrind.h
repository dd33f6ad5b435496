/* Oclgrind, a simulated OpenCL device that finds races and accesses out of bounds. It only logs
 * them and carries on, so the fixture reads its log after every test. */
#ifndef SUPPORT_OCLGRIND_H
#define SUPPORT_OCLGRIND_H

/* Makes Oclgrind the only driver, with its checks on. Comes before any OpenCL call. */
void oclgrind_select(void);

/* Starts a log for the contexts that this process, or a child, creates from now on. */
void oclgrind_open_log(void);

/* The start of what has been logged since the last call; "" if nothing has. */
const char *oclgrind_take_findings(void);

#endif
