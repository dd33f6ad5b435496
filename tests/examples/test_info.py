"""mirrored-info."""

import os
import re
import unittest

from support import ProgramTest

HAVE_OPENCL = os.environ["HAVE_OPENCL"] == "true"


class Info(ProgramTest):
    def test_lists_a_resource_that_opens_for_each_device(self):
        resources = self.output_of("INFO", "--resources").split()
        backends = {resource.split(":")[0] for resource in resources}
        self.assertLessEqual({"host", "debug"}, backends)
        self.assertEqual("opencl" in backends, HAVE_OPENCL)
        listing = self.output_of("INFO")
        for resource in resources:
            description = self.output_of("INFO", resource)
            self.assertRegex(description, rf"\A{resource} +\S.*\n .*compute unit.*MiB.*float64")
            self.assertIn(description.splitlines()[0], listing)

    def test_tells_shared_from_separate_memory(self):
        self.assertIn("one buffer", self.output_of("INFO", "host"))
        self.assertIn("separate memory", self.output_of("INFO", "debug"))

    def test_says_why_a_backend_is_unavailable(self):
        no_drivers = {"OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_FILENAMES": ""}
        listing = self.output_of("INFO", environment=no_drivers)
        self.assertRegex(listing, re.compile(r"^opencl +unavailable: .*opencl", re.M | re.I))
        self.assertNotIn("opencl", self.output_of("INFO", "--resources", environment=no_drivers))

    def test_names_the_default_device(self):
        listing = self.output_of("INFO", environment={"MIRRORED_DEVICE": "debug"})
        self.assertRegex(listing, r"MIRRORED_DEVICE=debug, is debug(:0)?\.\n\Z")

    def test_help(self):
        self.assertRegex(self.output_of("INFO", "--help"), r"\AUsage: mirrored-info")

    def test_version(self):
        self.assertRegex(self.output_of("INFO", "--version"), r"\d+\.\d+\.\d+\n\Z")

    def test_refuses_bad_arguments(self):
        self.assert_refused("unknown option.*--all", "INFO", "--all")
        self.assert_refused("at most one", "INFO", "host", "debug")
        self.assert_refused("abacus.*host", "INFO", "abacus")


if __name__ == "__main__":
    unittest.main()
