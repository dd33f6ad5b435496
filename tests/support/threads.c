#include "support/threads.h"

#include <pthread.h>

typedef struct {
  void (*work)(size_t thread, void *shared);
  size_t thread;
  void *shared;
} Task;

static pthread_barrier_t barrier;

void meet_other_threads(void) {
  pthread_barrier_wait(&barrier);
}

static void *start(void *data) {
  const Task *task = data;
  meet_other_threads();
  task->work(task->thread, task->shared);
  return NULL;
}

void run_in_threads(void (*work)(size_t, void *), void *shared) {
  pthread_t threads[THREADS];
  Task tasks[THREADS];
  test_context();
  ck_assert_int_eq(pthread_barrier_init(&barrier, NULL, THREADS), 0);
  for (size_t i = 0; i < THREADS; i++) {
    tasks[i] = (Task){work, i, shared};
    ck_assert_int_eq(pthread_create(&threads[i], NULL, start, &tasks[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&barrier);
}
