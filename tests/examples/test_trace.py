"""The log and the timeline of whole programs, on one device."""

import os
import re
import unittest

from support import DEVICE, SEPARATE_MEMORY, ProgramTest
from timelines import track, tracks_of

EVERYTHING = {"MIRRORED_DEVICE": DEVICE, "MIRRORED_LOG": "summary", "MIRRORED_TRACE": "a b.json"}


class Scene(ProgramTest):
    def play(self, scene, **variables):
        return self.run_program("SCENES", scene, environment={**EVERYTHING, **variables})

    def tracks(self, name="a b.json"):
        return tracks_of((self.folder / name).read_bytes())


class OnEachDevice(Scene):
    def test_an_untidy_exit_leaves_a_whole_timeline_and_lists_what_is_left(self):
        result = self.play("untidy", LC_ALL="tr_TR.ISO-8859-9", LOCPATH=os.environ["LOCALES"])
        self.assertEqual(result.returncode, 0, result.stderr)
        tracks = self.tracks()
        region = tracks["host"][0]
        self.assertEqual(region.name, r'region "before \"any\" context\n\xff"')
        self.assertIsNone(region.end)
        for host, context in (("host", r"^\S+ compute"), ("host (2)", r"#2 compute")):
            (launch,) = (each for each in tracks[host] if each.name == "mirrored_array_axpy")
            ((kernel,),) = (row for name, row in tracks.items() if re.search(context, name))
            self.assertEqual(kernel.name, launch.name)
            self.assertGreaterEqual(kernel.begin, launch.begin)
        uploads = [(each.name, each.details["bytes"]) for each in track(tracks, "to device")]
        name = r'"café \\ \x01\xc3"'
        if SEPARATE_MEMORY:
            self.assertEqual(uploads, [('"second"', 16), (name, 16)])

        first, second = result.stderr.split("\nMirrored ")[1:]
        self.assertNotIn("not known", result.stderr)
        self.assertEqual(
            re.findall(r"^ +(\d+)  (.*)", first.split("Never destroyed")[1], re.M),
            [
                ("1", each)
                for each in (
                    *("context", f"array: {name}", "view", "set"),
                    *('Dat: "field"', 'loop: "idle"', "timer"),
                )
            ],
        )
        self.assertRegex(second, r'\A\S+ on \S+ #2, "(?s:.*)1  array: "second"\n\Z')


class Files(Scene):
    def test_a_forked_child_has_its_own_file_and_summary(self):
        result = self.play("forking")
        self.assertEqual(re.findall(r'"(\w+)\'s"', result.stderr), ["child", "parent"])
        (other,) = self.folder.glob("a b.*.json")
        for name, who in (("a b.json", "parent"), (other.name, "child")):
            regions = [each.name for each in self.tracks(name)["host"] if "region" in each.name]
            self.assertEqual(regions, [f'region "{who}"'])

    def test_a_killed_run_leaves_most_of_its_timeline(self):
        self.write("a b.json", "an older and longer file " * 100000)
        self.assertEqual(self.play("killed").returncode, -9)
        self.assertGreater(len(self.tracks()["host"]), 2000)

    def test_a_full_disk_or_a_limit_on_files_ends_the_timeline_and_not_the_program(self):
        for file in ("/dev/full", "a b.json"):
            result = self.play("full", MIRRORED_TRACE=file)
            self.assertEqual(result.returncode, 0)
            self.assertRegex(
                result.stderr, r"\Amirrored: MIRRORED_TRACE: the timeline ends here: .+\n\Z"
            )
        self.assertGreater(len(self.tracks()["host"]), 1)

    def test_threads_that_follow_each_other_share_a_track_unless_one_leaves_it_open(self):
        self.assertEqual(self.play("relay").returncode, 0)
        lengths = {name: len(row) for name, row in self.tracks().items()}
        self.assertEqual(lengths, {"host": 11, "host (2)": 9})

    def test_a_pipe_gets_a_whole_timeline(self):
        result = self.play("full", MIRRORED_TRACE="/dev/stdout")
        self.assertEqual(len(tracks_of(result.stdout.encode())["host"]), 3000)


class Ranks(Scene):
    def test_each_rank_has_a_file_with_its_messages(self):
        variables = {**EVERYTHING, "MIRRORED_LOG": "copies,summary"}
        result = self.run_program(
            "EULER", "--size", 4, "--time", 0.05, environment=variables, ranks=2
        )
        self.assertEqual(result.returncode, 0, result.stderr[-2000:])
        names = sorted(each.name for each in self.folder.iterdir())
        self.assertEqual(names, ["a b.0.json", "a b.1.json"])
        messages = [track(self.tracks(name), "MPI") for name in names]
        self.assertGreater(len(messages[0]), 2)
        for ours, theirs in zip(*messages, strict=True):
            self.assertEqual(ours.details["bytes sent"], theirs.details["bytes received"])
            if ours.details["bytes sent"]:
                self.assertLess(ours.begin, theirs.end)
        for rank in (0, 1):
            self.assertRegex(result.stderr, rf"Mirrored \S+ on rank {rank}, debug")
            self.assertRegex(result.stderr, rf"\(rank {rank}, debug\): .* halo buffer of ")
        self.assertRegex(result.stderr, r"exchanges +sent .*\n +\d+ +\d")


class Nvtx(Scene):
    def test_a_tool_gets_nested_ranges_with_nothing_else_set(self):
        tool = {"NVTX_INJECTION64_PATH": os.environ["NVTX_TOOL"]}
        result = self.play("untidy", MIRRORED_LOG="", MIRRORED_TRACE="", **tool)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        lines = result.stdout.replace("push build\npop\n", "").splitlines()
        self.assertEqual(lines[0], r'push region "before \"any\" context\n\xff"')
        self.assertIn('push mirrored_array_axpy|push upload "second"|pop|pop', "|".join(lines))
        self.assertEqual(2 * lines.count("pop") + 1, len(lines))

    def test_a_tool_that_does_not_load_is_passed_over(self):
        result = self.play("killed", NVTX_INJECTION64_PATH=str(self.folder / "absent.so"))
        self.assertEqual((result.returncode, result.stdout, result.stderr), (-9, "", ""))


def load_tests(loader, _tests, _pattern):
    cases: list[type[Scene]] = [OnEachDevice]
    if DEVICE == "debug":
        cases += [Files, Ranks] if "EULER" in os.environ else [Files]
    if DEVICE.startswith("cuda"):
        cases += [Nvtx]
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, cases))


if __name__ == "__main__":
    unittest.main()
