/* Parsing resource strings. */
#include "base/options.h"

#include "support/harness.h"

static Options parsed(const char *resource) {
  Options options;
  ASSERT_OK(options_parse(resource, &options));
  return options;
}

TEST(a_bare_name_leaves_the_defaults, ANY_DEVICE) {
  Options options = parsed("opencl");
  ck_assert_str_eq(options.backend, "opencl");
  ck_assert(options.device == OPTION_UNSET && options.threads == OPTION_UNSET);
  ck_assert(options.memory == OPTION_UNSET && options.pinned == OPTION_UNSET);
  ck_assert(options.pool && !options.deterministic);
  ck_assert_int_eq(options.zero_copy, ZERO_COPY_AUTO);
  ck_assert_int_eq(options.strategy, STRATEGY_AUTO);
}

TEST(every_option_reaches_its_field, ANY_DEVICE) {
  Options options = parsed("opencl:12,memory=64M,pinned=3K,pool=off,zero_copy=svm,"
                           "deterministic=on,strategy=colours,threads=7");
  ck_assert_str_eq(options.backend, "opencl");
  ck_assert_uint_eq(options.device, 12);
  ck_assert_uint_eq(options.memory, 67108864);
  ck_assert_uint_eq(options.pinned, 3072);
  ck_assert_uint_eq(options.threads, 7);
  ck_assert(!options.pool && options.deterministic);
  ck_assert_int_eq(options.zero_copy, ZERO_COPY_SVM);
  ck_assert_int_eq(options.strategy, STRATEGY_COLOURS);
}

TEST(each_choice_has_its_own_value, ANY_DEVICE) {
  ck_assert_int_eq(parsed("a,zero_copy=auto").zero_copy, ZERO_COPY_AUTO);
  ck_assert_int_eq(parsed("a,zero_copy=on").zero_copy, ZERO_COPY_ON);
  ck_assert_int_eq(parsed("a,zero_copy=off").zero_copy, ZERO_COPY_OFF);
  ck_assert_int_eq(parsed("a,strategy=auto").strategy, STRATEGY_AUTO);
  ck_assert_int_eq(parsed("a,strategy=blocks").strategy, STRATEGY_BLOCKS);
  ck_assert_int_eq(parsed("a,strategy=atomics").strategy, STRATEGY_ATOMICS);
}

TEST(case_spaces_and_spare_commas_are_ignored, ANY_DEVICE) {
  Options options = parsed(" OpenCL : 1 ,, Zero_Copy = OFF ,\tMEMORY= 2 MiB ,\r\n");
  ck_assert_str_eq(options.backend, "opencl");
  ck_assert_uint_eq(options.device, 1);
  ck_assert_int_eq(options.zero_copy, ZERO_COPY_OFF);
  ck_assert_uint_eq(options.memory, 2097152);
}

TEST(a_line_of_a_windows_file_will_do, ANY_DEVICE) {
  Options options = parsed("\xEF\xBB\xBF"
                           "cuda:0 \r\n");
  ck_assert_str_eq(options.backend, "cuda");
  ck_assert_uint_eq(options.device, 0);
}

TEST(the_last_of_a_repeated_option_wins, ANY_DEVICE) {
  ck_assert_int_eq(parsed("opencl,zero_copy=off,zero_copy=on").zero_copy, ZERO_COPY_ON);
}

TEST(sizes_have_binary_units, ANY_DEVICE) {
  ck_assert_uint_eq(parsed("a,memory=0").memory, 0);
  ck_assert_uint_eq(parsed("a,memory=4097").memory, 4097);
  ck_assert_uint_eq(parsed("a,memory=12b").memory, 12);
  ck_assert_uint_eq(parsed("a,memory=512kB").memory, 524288);
  ck_assert_uint_eq(parsed("a,memory=1.25M").memory, 1310720);
  ck_assert_uint_eq(parsed("a,memory=0.5G").memory, 536870912);
  ck_assert_uint_eq(parsed("a,memory=.5G").memory, 536870912);
  ck_assert_uint_eq(parsed("a,memory=64MiB").memory, 67108864);
  ck_assert_uint_eq(parsed("a,memory=2T").memory, 2199023255552);
}

TEST(a_bad_value_is_quoted_with_what_would_do, ANY_DEVICE) {
  static const char *const cases[][3] = {
      {"a,memory=", "\"memory\"", "64M"},
      {"a,memory", "\"memory\"", "64M"},
      {"a,memory=-1", "\"-1\"", "64M"},
      {"a,memory=12X", "\"12X\"", "64M"},
      {"a,memory=1e6", "\"1e6\"", "64M"},
      {"a,memory=0,5G", "\"0,5G\" has a comma", "decimal point"},
      {"a,memory=1,048,576,pool=on", "\"1,048,576\" has a comma", "thousands"},
      {"a,memory=0.5", "\"0.5\"", "0.5G"},
      {"a,memory=.G", "\".G\"", "0.5G"},
      {"a,memory=64\xC2\xA0M", "after \"a,memory=64\"", "no-break space"},
      {"a,threads=1,5", "\"1,5\"", "from 1 to"},
      {"a,pinned=M", "\"pinned\"", "\"M\""},
      {"a,memory=18446744073709551616", "\"18446744073709551616\"", "size"},
      {"a,memory=16777216T", "\"16777216T\"", "size"},
      {"a,pool=yes", "\"yes\"", "on|off"},
      {"a,pool=o", "\"o\"", "on|off"},
      {"a,pool=onn", "\"onn\"", "on|off"},
      {"a,zero_copy=1", "\"zero_copy\"", "auto|on|off|svm"},
      {"a,strategy=fast", "\"fast\"", "auto|blocks|atomics|colours"},
      {"a,threads=0", "\"0\"", "from 1 to"},
      {"a,threads=2.5", "\"2.5\"", "from 1 to"},
      {"a,threads=1000000", "\"1000000\"", "from 1 to"},
      {"a:", "\"\"", "device number"},
      {"a:-1", "\"-1\"", "device number"},
      {"a:gpu", "\"gpu\"", "device number"},
      {"a:18446744073709551615", "\"18446744073709551615\"", "device number"},
      {"a,deterministic=on,strategy=atomics", "deterministic", "strategy=colours"},
  };
  Options options;
  for (size_t i = 0; i < LENGTH(cases); i++)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, options_parse(cases[i][0], &options), cases[i][1],
                 cases[i][2]);
}
