#include "options.h"

#include "console.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Even one triangle has too many descendants beyond this. */
enum { MOST_REFINEMENTS = 15 };

void options_print_help(void) {
  puts("Usage: " PROGRAM " [MESH] [OPTIONS]\n"
       "\n"
       "Solves Poisson's equation with linear finite elements and compares the result with a\n"
       "known solution. MESH is a Gmsh file of triangles or tetrahedra; the default is a gear.\n"
       "Under mpiexec, the ranks share the mesh between them.\n"
       "\n"
       "  --refine N                halve every edge N times first (default 0)\n"
       "  --device RESOURCE         such as host or opencl:0,zero_copy=off; mirrored-info lists\n"
       "                            them (default: $MIRRORED_DEVICE, else auto)\n"
       "  --solution linear|smooth  linear is reproduced to rounding error, smooth (the default)\n"
       "                            to second order\n"
       "  --operator matrix-free|assembled\n"
       "                            solve with PETSc's KSP, multiplying by a loop or a sparse "
       "matrix\n"
       "  -ksp_..., -pc_...         solve with KSP, and pass it the option (default: -ksp_type cg\n"
       "                            -pc_type jacobi -ksp_rtol 1e-12 --operator matrix-free)\n"
       "  -log_view                 print PETSc's profile, which has the loops and the copies\n"
       "  --output FILE.vtu         write the solution and its error for ParaView\n"
       "  --json                    print the report as JSON\n"
       "  --version                 print the library's version\n"
       "  --help                    print this text");
}

static bool parse_refinements(const char *text, int *refinements) {
  char *end;
  long value = strtol(text, &end, 10);
  if (*end || value < 0 || value > MOST_REFINEMENTS)
    return FAIL("--refine takes a whole number from 0 to %d, not \"%s\"", MOST_REFINEMENTS, text);
  *refinements = (int)value;
  return true;
}

static bool parse_solution(const char *text, Solution *solution) {
  for (*solution = 0; *solution < SOLUTION_COUNT; ++*solution)
    if (strcmp(text, solution_name(*solution)) == 0) return true;
  return FAIL("--solution takes linear or smooth, not \"%s\"", text);
}

static bool parse_operator(const char *text, Options *options) {
  options->uses_ksp = true;
  options->assembled = strcmp(text, "assembled") == 0;
  return options->assembled || strcmp(text, "matrix-free") == 0 ||
         FAIL("--operator takes matrix-free or assembled, not \"%s\"", text);
}

/* An inner solver's options have a prefix, as in -sub_pc_type. */
static bool is_for_ksp(const char *word) {
  return isalpha((unsigned char)word[1]) &&
         (strstr(word, "ksp_") || strstr(word, "pc_") || strncmp(word, "-mg_", 4) == 0 ||
          strncmp(word, "-mat_", 5) == 0);
}

/* Only PETSc knows which of its options take a value, so this goes by the next word's looks. */
static bool is_petsc_value(const char *word) {
  if (!word) return false;
  if (word[0] == '-') return isdigit((unsigned char)word[1]) || word[1] == '.';
  const char *suffix = strrchr(word, '.');
  return !suffix || strcmp(suffix, ".msh") != 0;
}

static bool parse_petsc(char **argv, int *at, Options *options) {
  if (options->petsc_count == MOST_PETSC_OPTIONS)
    return FAIL("there are more than %d options for PETSc", MOST_PETSC_OPTIONS);
  PassedOption *option = &options->petsc[options->petsc_count++];
  option->name = argv[*at];
  if (is_petsc_value(argv[*at + 1])) option->value = argv[++*at];
  options->uses_ksp |= is_for_ksp(option->name);
  return true;
}

/* Reads the option at argv[*at], as `--name VALUE` or `--name=VALUE`, and steps over its value. */
static bool parse_valued(char **argv, int *at, Options *options) {
  enum { REFINE, DEVICE, SOLUTION, OPERATOR, OUTPUT, COUNT };
  static const char *const names[COUNT] = {"--refine", "--device", "--solution", "--operator",
                                           "--output"};

  const char *word = argv[*at];
  size_t length = strcspn(word, "=");
  int which = 0;
  while (which < COUNT && (strncmp(word, names[which], length) != 0 || names[which][length]))
    which++;
  if (which == COUNT)
    return FAIL("unknown option \"%s\"; the options are --refine, --device, --solution, "
                "--operator, --output, --json, --version, --help, -ksp_..., -pc_... and -log_view",
                word);

  const char *value = word[length] ? word + length + 1 : argv[++*at];
  if (!value || !*value || strncmp(value, "--", 2) == 0)
    return FAIL("%s needs a value", names[which]);
  switch (which) {
  case REFINE: return parse_refinements(value, &options->refinements);
  case SOLUTION: return parse_solution(value, &options->solution);
  case OPERATOR: return parse_operator(value, options);
  case DEVICE: options->device = value; return true;
  default: options->output = value; return true;
  }
}

bool options_parse(int argc, char **argv, Options *options) {
  *options = (Options){.solution = SOLUTION_SMOOTH};
  bool only_files = false;
  for (int at = 1; at < argc; at++) {
    const char *word = argv[at];
    if (only_files || word[0] != '-') {
      if (options->mesh)
        return FAIL("one mesh at a time, but got \"%s\" and \"%s\"", options->mesh, word);
      options->mesh = word;
    } else if (strcmp(word, "--") == 0) {
      only_files = true;
    } else if (strcmp(word, "--json") == 0) {
      options->json = true;
    } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
      options->help = true;
    } else if (strcmp(word, "--version") == 0) {
      options->version = true;
    } else if (is_for_ksp(word) || strcmp(word, "-log_view") == 0) {
      if (!parse_petsc(argv, &at, options)) return false;
    } else if (!parse_valued(argv, &at, options)) {
      return false;
    }
  }
  return true;
}
