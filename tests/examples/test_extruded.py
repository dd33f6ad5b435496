"""The extruded example against its exact solution, on 1 and 3 ranks."""

import math
import unittest

from strips import StripTest, triangles
from support import DEVICE, SEPARATE_MEMORY


def heights(size):
    """The prisms in each column."""
    centres = [[sum(axis) / 3 for axis in zip(*corners)] for corners in triangles(size)]
    hill = [0.6 * math.exp(-8 * math.dist(centre, (0.55, 0.45)) ** 2) for centre in centres]
    return [size - int(size * ground) for ground in hill]


class ExtrudedTest(StripTest):
    program = "EXTRUDED"


class OnEachDevice(ExtrudedTest):
    def test_one_rank_and_three_agree_with_the_host(self):
        size = 4
        columns = heights(size)
        self.assertEqual(set(columns), {2, 3, 4})
        expected = self.figures("--size", size, device="host")
        self.assertEqual(expected["mesh"], [sum(columns), size])
        # A step sets the time. On several ranks, each ghost's tracer goes one way through the
        # host and its rate the other, and three loops send their outflow to the host.
        ghosts = sum(sum(columns[2 * size * row :][:size]) for row in (1, 2))
        halos = 2 * 8 * ghosts
        for ranks, copied in (1, [8, 0]), (3, [halos + 3 * 8, halos + 3 * 3 * 8]):
            with self.subTest(ranks=ranks):
                found = self.figures("--size", size, ranks=ranks)
                self.assert_same(found, expected)
                self.assertEqual(found["last step"], copied if SEPARATE_MEMORY else [0, 0])


class OnTheHost(ExtrudedTest):
    def test_the_error_is_of_first_order_and_the_tracer_is_accounted_for(self):
        runs = [self.figures("--size", size) for size in (6, 12, 24)]
        errors = [run["mean error"][0] for run in runs]
        for coarse, fine in zip(errors, errors[1:]):
            self.assertTrue(0.75 < math.log2(coarse / fine) < 1.1, errors)
        for run in runs:
            self.assert_conserves(run)
            self.assertGreater(abs(run["net outflow"][0]), 1e-3)
            self.assertTrue(0 <= run["range"][0] < run["range"][1] <= 2)

    def test_an_even_tracer_stays_even(self):
        """It would not if any facet of any prism were missed, taken twice or turned round."""
        for bound in self.figures("--size", 9, "--amplitude", 0, ranks=3)["range"]:
            self.assertAlmostEqual(bound, 1, delta=1e-12)

    def test_ranks_may_be_empty_and_columns_one_layer_high(self):
        for size, ranks in (1, 3), (3, 5):
            found = self.figures("--size", size, ranks=ranks)
            self.assert_same(found, self.figures("--size", size))

    def test_coloured_elements_give_the_same(self):
        self.assert_colours_agree()

    def test_a_bad_option_is_refused_in_one_line(self):
        self.assert_refused('1 to 1000, not "1001"', "EXTRUDED", "--size", 1001, ranks=3)


if __name__ == "__main__":
    unittest.main(defaultTest=None if DEVICE == "host" else "OnEachDevice")
