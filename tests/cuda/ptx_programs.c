/* The interpreter on whole programs: calls, variables, warps, and the edges of its checks. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cuda/ptx_runner.h"

enum { WORDS = 256 };
static int data[WORDS];

#define KERNEL "extern \"C\" __global__ void k(int *x) { int t = threadIdx.x, b = blockIdx.x;"
#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"

/* x[i] starts as i. */
static Run counting(unsigned blocks, unsigned threads) {
  for (int i = 0; i < WORDS; i++) data[i] = i;
  return (Run){.kernel = "k",
               .blocks = blocks,
               .threads = threads,
               .data = data,
               .bytes = sizeof data,
               .dynamic_shared_bytes = 64 * sizeof(int)};
}

TEST(calls_pass_structs_recurse_and_go_through_pointers, ANY_DEVICE) {
  const char *source =
      "struct S { double a[3]; short k; };"
      "__noinline__ S bump(S s, int i) { s.a[i] += s.k; return s; }"
      "__noinline__ void walk(int n, int *sum) {"
      "  int mine[2] = {0, 0};"
      "  if (n > 1) { walk(n - 1, mine); walk(n - 2, mine + 1); }"
      "  *sum = n > 1 ? mine[0] + mine[1] : n; }"
      "__noinline__ int twice(int n) { return 2 * n; }"
      "__noinline__ int negated(int n) { return -n; }"
      "int (*table[])(int) = {twice, negated};" KERNEL "  S s = bump({{1, 2, 3}, -7}, t % 3);"
      "  x[16 + t] = s.a[0] + 10 * s.a[1] + 100 * s.a[2];"
      "  x[32 + t] = table[t % 2](x[t]);"
      "  walk(t, x + t); }";
  runner_run(runner_compile(source), counting(1, 10));
  const int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34}, bumped[] = {314, 251, -379};
  for (int t = 0; t < 10; t++) {
    ck_assert_int_eq(data[t], fibonacci[t]);
    ck_assert_int_eq(data[16 + t], bumped[t % 3]);
    ck_assert_int_eq(data[32 + t], t % 2 ? -t : 2 * t);
  }
}

TEST(variables_hold_their_initialisers_and_last_between_launches, ANY_DEVICE) {
  const PtxModule *module = runner_compile(
      "static const double rows[3][2] = {{1, 2}, {3, 4}, {5, 6}};"
      "__constant__ int small[4] = {7, -8};"
      "const int *to_constant = small + 1;"
      "const char *names[] = {\"ab\", \"cde\"};"
      "struct __attribute__((packed)) { char c; const double *p; } packed = {1, rows[2]};"
      "int launches = 40;" KERNEL "  x[0] = rows[x[1]][x[1]]; x[2] = small[x[3]] + *to_constant;"
      "  x[4] = names[x[1]][2]; x[5] = packed.p[1]; x[6] = ++launches; }");
  runner_run(module, counting(1, 1));
  runner_run(module, counting(1, 1));
  const int expected[] = {4, 1, -8, 3, 'e', 6, 42};
  ck_assert_mem_eq(data, expected, sizeof expected);
}

TEST(shuffles_and_votes_follow_their_segments, ANY_DEVICE) {
  const char *const expressions[] = {
      "__shfl_up_sync(~0u, t, 3, 8)",   "__shfl_down_sync(~0u, t, 3, 16)",
      "__shfl_xor_sync(~0u, t, 5)",     "__shfl_sync(~0u, t, 6, 4)",
      "__ballot_sync(~0u, t % 4 == 1)", "__any_sync(~0u, t == 40) + 2 * __all_sync(~0u, t < 40)",
      "__match_any_sync(~0u, t / 16)",  "__reduce_add_sync(~0u, t)",
      "__syncthreads_count(t % 3 == 0)"};
  for (size_t e = 0; e < LENGTH(expressions); e++) {
    char source[256];
    snprintf(source, sizeof source, "%s x[t] = %s; }", KERNEL, expressions[e]);
    runner_run(runner_compile(source), counting(1, 64));
    for (int t = 0; t < 64; t++) {
      const int expected[] = {t % 8 < 3 ? t : t - 3,
                              t % 16 > 12 ? t : t + 3,
                              t ^ 5,
                              t / 4 * 4 + 2,
                              0x22222222,
                              t < 32 ? 2 : 1,
                              t % 32 < 16 ? 0xFFFF : ~0xFFFF,
                              t < 32 ? 496 : 1520,
                              22};
      ASSERT_THAT(data[t] == expected[e], "%s is %d in thread %d", expressions[e], data[t], t);
    }
  }
}

TEST(atomics_combine_across_blocks, ANY_DEVICE) {
  const char *source =
      KERNEL "atomicAdd(x, t); atomicMin(x + 1, 5 - t); atomicMax((unsigned *)x + 2, 5 - t);"
             "atomicInc((unsigned *)x + 3, 9); atomicDec((unsigned *)x + 4, 9);"
             "atomicOr(x + 5, 8 << b); atomicCAS(x + 6, 6, 60); atomicCAS(x + 7, 6, 70);"
             "atomicAdd((float *)x + 8, 0.5f); }";
  runner_run(runner_compile(source), counting(3, 7));
  const int expected[] = {63, -1, -1, 4, 3, 61, 60, 7, 0x41280000 /* 10.5 */};
  ck_assert_mem_eq(data, expected, sizeof expected);
}

TEST(an_indexed_branch_takes_its_target, ANY_DEVICE) {
  const PtxModule *module =
      runner_load(HEADER ".entry k(.param .u64 p) { .reg .b64 a<2>; .reg .b32 t, v;\n"
                         "  ld.param.u64 a0, [p]; mov.u32 t, %tid.x; mad.wide.u32 a1, t, 4, a0;\n"
                         "  list: .branchtargets one, two, one; brx.idx t, list;\n"
                         "  two: mov.u32 v, 20; bra end; one: mov.u32 v, 10;\n"
                         "  end: st.global.u32 [a1], v; ret; }");
  runner_run(module, counting(1, 3));
  const int expected[] = {10, 20, 10, 3};
  ck_assert_mem_eq(data, expected, sizeof expected);
}

TEST(registers_and_memory_start_as_garbage, ANY_DEVICE) {
  const PtxModule *module = runner_load(
      HEADER ".entry k(.param .u64 p) { .reg .b64 a; .reg .b32 v<4>;\n"
             "  .local .u32 mine; .shared .u32 ours; ld.param.u64 a, [p];\n"
             "  ld.local.u32 v1, [mine]; ld.shared.u32 v2, [ours];\n"
             "  st.global.v4.u32 [a], {v0, v1, v2, v3};\n"
             "  mov.u32 v0, 0; st.local.u32 [mine], 0; st.shared.u32 [ours], 0; ret; }");
  for (int launch = 0; launch < 2; launch++) {
    runner_run(module, counting(1, 1));
    for (int i = 0; i < 4; i++) ck_assert(data[i] > 1 << 20 || data[i] < -(1 << 20));
  }
}

/* Two blocks of 64 threads. Most faults follow the nearest thing that is allowed. */
static const struct {
  const char *body;
  PtxOutcome outcome;
} edges[] = {
    {"((char *)x)[64 * b + t] = 1;", PTX_OK},
    {"if (!b && t == 0) x[0] = 1; if (!b && t == 1) ((char *)x)[4] = 1;", PTX_OK},
    {"if (!b && t == 0) x[0] = 1; if (!b && t == 1) ((char *)x)[3] = 1;", PTX_RACE},
    {"int v = x[b]; __syncthreads(); if (t == 0) x[b] = v + 1;", PTX_OK},
    {"int v = x[0]; __syncthreads(); if (t == 0 && b) x[0] = v + 1;", PTX_RACE},
    {"if (t < 2) { int v = __shfl_xor_sync(3, x[b], 1); if (t == 0) x[b] = v + 1; }", PTX_RACE},
    {"if (t < 2) { int v = __shfl_xor_sync(3, x[b], 1); if (t == 1) x[b] = v + 1; }", PTX_RACE},
    {"s[t] = t; __syncwarp(); x[64 * b + t] = s[t ^ 1];", PTX_OK},
    {"s[t] = t; __syncwarp(); x[64 * b + t] = s[t ^ 32];", PTX_RACE},
    {"s[t] = t; __syncwarp(); s[t ^ 1] += 1; __syncwarp(); x[64 * b + t] = s[t];", PTX_OK},
    {"atomicAdd(x, *(volatile int *)x);", PTX_OK},
    {"atomicAdd(x, *x);", PTX_RACE},
    {"x += 64 * b; x[t] = 1; __syncthreads(); x[128 + t] = __ldg(x + (t ^ 1));", PTX_RACE},
    {"d[t] = t; __syncthreads(); x[64 * b + t] = d[63 - t];", PTX_OK},
    {"d[t + 1] = t;", PTX_ILLEGAL_ADDRESS},
    {"s[t - 1] = t; __syncthreads(); x[64 * b + t] = s[0];", PTX_ILLEGAL_ADDRESS},
    {"int l[8] = {}; l[x[7]] = 1; x[128 + 64 * b + t] = l[x[1]];", PTX_OK},
    {"int l[8] = {}; l[x[8]] = 1; x[128 + 64 * b + t] = l[x[1]];", PTX_ILLEGAL_ADDRESS},
    {"x[128 + 64 * b + t] = c[x[3]];", PTX_OK},
    {"x[128 + 64 * b + t] = c[x[4]];", PTX_ILLEGAL_ADDRESS},
    {"asm volatile(\"st.u32 [%0], 1;\" : : \"l\"(c));", PTX_ILLEGAL_ADDRESS},
    {"if (!b && !t) *(int4 *)x = *(int4 *)(x + x[4]);", PTX_OK},
    {"if (!b && !t) *(int4 *)x = *(int4 *)(x + x[6]);", PTX_MISALIGNED_ADDRESS},
    {"if (t < 4) x[4 * b + t] = __shfl_xor_sync(15, t, 2);", PTX_OK},
    {"if (t < 4) x[4 * b + t] = __shfl_xor_sync(15, t, 4);", PTX_BAD_BARRIER},
    {"if (t < 4) x[4 * b + t] = __shfl_xor_sync(31, t, 2);", PTX_BAD_BARRIER},
    {"if (t == 63) return; __syncthreads();", PTX_BAD_BARRIER},
    {"assert(x[t] < 64);", PTX_OK},
    {"assert(x[t] < 63);", PTX_TRAP},
};

TEST_LOOP(checks_fault_exactly_at_their_edges, ANY_DEVICE, LENGTH(edges)) {
  char source[512];
  snprintf(source, sizeof source,
           "__constant__ int c[4]; __shared__ int s[64]; extern __shared__ int d[]; %s %s }",
           KERNEL, edges[_i].body);
  PtxMessage message = {""};
  PtxOutcome outcome = runner_try(runner_compile(source), counting(2, 64), &message);
  ASSERT_THAT(outcome == edges[_i].outcome, "%s gives %d: %s", edges[_i].body, (int)outcome,
              message.text);
}

static char touches[128];

static void note_touch(void *user, uint64_t address, size_t bytes, bool wrote) {
  (void)user;
  size_t used = strlen(touches);
  snprintf(touches + used, sizeof touches - used, "%s %d+%zu;", wrote ? "wrote" : "read",
           (int)(address - RUNNER_ADDRESS), bytes);
}

TEST(a_launch_reports_exactly_the_bytes_it_touched, ANY_DEVICE) {
  Run run = counting(1, 8);
  run.touched = note_touch;
  runner_run(runner_compile(KERNEL "((char *)x)[101 + t] = x[2 + t]; atomicAdd(x + 50, 1); }"),
             run);
  ck_assert_str_eq(touches, "read 8+32;wrote 101+8;wrote 200+4;");
}

TEST(text_that_is_not_ptx_is_refused_with_its_line, ANY_DEVICE) {
  const char *const texts[][2] = {
      {"", "line 1: expected \".version\""},
      {HEADER ".entry k() {\n mov.u32 r, 1; }", "line 5: \"r\" is not declared"},
      {HEADER ".entry k() { .reg .b32 r;\n add.u32 1, r, r; }", "line 5: \"add\" has the wrong"},
      {HEADER ".entry k() { ret;", "line 4: expected a name"},
      {HEADER ".extern .func f(); .entry k() { call f; }", "function \"f\" is not defined"},
  };
  for (size_t i = 0; i < LENGTH(texts); i++) {
    PtxMessage message;
    ck_assert_ptr_null(ptx_load(texts[i][0], &message));
    ASSERT_THAT(strstr(message.text, texts[i][1]), "the message is: %s", message.text);
  }
}

TEST_SIGNAL(an_unknown_modifier_stops_the_process, ANY_DEVICE, SIGABRT) {
  runner_load(HEADER ".entry k() { .reg .b32 r; max.relu.s32 r, r, r; }");
}
