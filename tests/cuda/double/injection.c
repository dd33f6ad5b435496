/* Counts calls, and makes chosen ones fail. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "driver.h"

typedef struct {
  char symbol[64];
  size_t calls, failing_call;
  CUresult result;
} Counter;

static Counter counters[96], kernels;
static size_t counter_count;

static Counter *counter_for(const char *symbol) {
  for (size_t i = 0; i < counter_count; i++)
    if (strcmp(counters[i].symbol, symbol) == 0) return &counters[i];
  if (counter_count == LENGTH(counters)) stop("too many functions to count");
  Counter *counter = &counters[counter_count++];
  snprintf(counter->symbol, sizeof counter->symbol, "%s", symbol);
  return counter;
}

/* A test that misspells a name would otherwise pass without having tested anything. */
static Counter *counter_asked_for(const char *symbol) {
  char newer[80];
  snprintf(newer, sizeof newer, "%s_v2", symbol);
  void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!self || !dlsym(self, symbol) || dlsym(self, newer))
    stop("%s is not the symbol of a function that can be called", symbol);
  dlclose(self);
  return counter_for(symbol);
}

static CUresult count(Counter *counter) {
  return ++counter->calls == counter->failing_call ? counter->result : CUDA_SUCCESS;
}

static void arm(Counter *counter, size_t nth, CUresult result) {
  counter->failing_call = counter->calls + nth;
  counter->result = result;
}

CUresult injection_count_call(const char *symbol) {
  return count(counter_for(symbol));
}

CUresult injection_count_kernel(void) {
  return count(&kernels);
}

size_t injection_calls(const char *symbol) {
  return counter_asked_for(symbol)->calls;
}

void injection_fail_call(const char *symbol, size_t nth, CUresult result) {
  arm(counter_asked_for(symbol), nth, result);
}

void injection_fail_kernel(size_t nth, CUresult result) {
  arm(&kernels, nth, result);
}
