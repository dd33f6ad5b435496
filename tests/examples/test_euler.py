"""The Euler example against the exact solution of Sod's problem, on 1 and 3 ranks."""

import math
import unittest

from strips import StripTest, triangles
from support import DEVICE, SEPARATE_MEMORY


class EulerTest(StripTest):
    program = "EULER"


class OnEachDevice(EulerTest):
    def test_one_rank_and_three_agree_with_the_host(self):
        size = 5
        expected = self.figures("--size", size, device="host")
        # A step sets its length and two reductions' first values, and reads one result. On
        # several ranks, each sends its three results to the host instead, where they stay. The
        # state of each ghost goes one way through the host, and its rate the other.
        halos = 2 * (2 * size * 4 * 8)
        for ranks, copied in (1, [24, 8]), (3, [halos + 3 * 8, halos + 3 * 24]):
            with self.subTest(ranks=ranks):
                found = self.figures("--size", size, ranks=ranks)
                self.assert_same(found, expected)
                self.assertEqual(found["last step"], copied if SEPARATE_MEMORY else [0, 0])


class OnTheHost(EulerTest):
    def test_the_solution_converges_and_conserves(self):
        runs = [self.figures("--size", size) for size in (16, 32, 64)]
        errors = [run["density error"][0] for run in runs]
        for coarse, fine in zip(errors, errors[1:]):
            # A first-order scheme smears a contact over the root of the mesh's width.
            self.assertTrue(0.5 < math.log2(coarse / fine) < 1, errors)
        self.assertLess(errors[-1], 0.02)
        for run in runs:
            self.assert_conserves(run)
        # The waves have not reached the end walls, whose pressures are 1 and 0.1.
        self.assertAlmostEqual(runs[-1]["momentum"][0], 0.9 * 0.2, delta=1e-7)

        # The residual is each wave's speed times its change of density. Over the rarefaction,
        # that comes to the flow of mass out of its tail.
        contact_speed, shock_speed, left, right = 0.92745, 1.75216, 0.42632, 0.26557
        expected = contact_speed * (left + left - right) + shock_speed * (right - 0.125)
        self.assertAlmostEqual(runs[-1]["residual"][0], expected, delta=0.03)

    def test_another_gas_has_another_solution(self):
        coarse, fine = (self.figures("--size", size, "--gamma", 2) for size in (16, 64))
        self.assertLess(fine["density error"][0], coarse["density error"][0] / 2)
        self.assertLess(fine["density error"][0], 0.025)
        self.assert_conserves(fine)

    def test_the_first_step_is_set_by_the_cell_that_sound_crosses_soonest(self):
        times = []
        for corners in triangles(9):
            (ax, ay), (bx, by), (cx, cy) = corners
            perimeter = sum(math.dist(corners[i - 1], corners[i]) for i in range(3))
            radius = ((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / perimeter
            times.append(radius / math.sqrt(1.5 * (1 if ax + bx + cx < 1.5 else 0.8)))
        step, cell = self.figures("--size", 9, "--gamma", 1.5, "--time", 1e-9, ranks=3)[
            "stable step"
        ]
        self.assertAlmostEqual(step, 0.45 * min(times), delta=1e-13)
        self.assertEqual(cell, times.index(min(times)))
        self.assertGreaterEqual(cell, 2 * 9 * 3, "it should not be the first rank's")

    def test_ranks_may_be_empty(self):
        self.assert_same(self.figures("--size", 2, ranks=5), self.figures("--size", 2))

    def test_coloured_elements_give_the_same(self):
        self.assert_colours_agree()

    def test_bad_options_are_refused_in_one_line(self):
        for cause, *words in [
            ('unknown option "--sise"', "--sise", 4),
            ("--size needs a value", "--size"),
            ('whole number from 1 to 10000, not "2.5"', "--size", 2.5),
            ('not "4 x"', "--size", "4\nx"),
            ('--gamma takes a number from 1.1 to 2, not "nan"', "--gamma", "nan"),
        ]:
            with self.subTest(words=words):
                self.assert_refused(cause, "EULER", *words, ranks=1)
        self.assert_refused("abacus", "EULER", "--device", "abacus", ranks=3)

    def test_one_rank_prints_the_help(self):
        self.assertEqual(self.output_of("EULER", "--help", ranks=2).count("--gamma"), 1)


if __name__ == "__main__":
    unittest.main(defaultTest=None if DEVICE == "host" else "OnEachDevice")
