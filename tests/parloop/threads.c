/* Threads that each run a loop of their own over one map. */
#include <pthread.h>

#include "scatter.h"

enum { THREADS = 4, RUNS = 20, EDGES = 20000 };

typedef struct {
  Scatter scatter;
  pthread_barrier_t *start;
  MirroredStatus status;
} Worker;

/* Every other loop is new, so plans are found, held and let go at the same time. */
static void *work(void *argument) {
  Worker *worker = argument;
  const Scatter *s = &worker->scatter;
  pthread_barrier_wait(worker->start);
  for (size_t run = 0; run < RUNS && worker->status == MIRRORED_OK; run++)
    worker->status = run % 2 ? mirrored_parloop_run(s->loop)
                             : RUN(s->edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s->scale),
                                   DIRECT(READ, s->weight), INDIRECT(INC, s->sums, s->ends),
                                   GLOBAL(INC, s->total));
  return NULL;
}

TEST(threads_run_loops_that_share_a_plan, FAST_DEVICES) {
  double *ends = test_allocate(EDGES, 2 * sizeof *ends);
  double *weights = test_allocate(EDGES, sizeof *weights);
  double *sums = test_allocate(EDGES + 1, sizeof *sums);
  for (size_t i = 0; i < EDGES; i++) {
    ends[2 * i] = (double)i;
    ends[2 * i + 1] = (double)i + 1;
    weights[i] = (double)(i % 2);
    sums[i] += RUNS * weights[i];
    sums[i + 1] += 2 * RUNS * weights[i];
  }
  Scatter shared = scatter_over(EDGES, EDGES + 1, ends, weights);
  pthread_barrier_t start;
  ck_assert_int_eq(pthread_barrier_init(&start, NULL, THREADS), 0);
  Worker workers[THREADS];
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    workers[i] = (Worker){shared, &start, MIRRORED_OK};
    Scatter *own = &workers[i].scatter;
    own->sums = test_dat("sums", shared.nodes, MIRRORED_FLOAT64, 1, NULL);
    own->total = test_array(MIRRORED_FLOAT64, 1, NULL);
    own->loop = scatter_loop(own);
  }
  for (size_t i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
  for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&start);
  for (size_t i = 0; i < THREADS; i++) {
    ck_assert_int_eq(workers[i].status, MIRRORED_OK);
    ASSERT_CLOSE(mirrored_dat_owned(workers[i].scatter.sums), EDGES + 1, sums, 0);
    ASSERT_VALUES(workers[i].scatter.total, 0.5 * RUNS * EDGES);
  }
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, 1);
}
