"""Runs gpuferry-report as a user does. Usage: check_program.py PROGRAM [unittest arguments]"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PROGRAM = sys.argv.pop(1)
GIB = 2**30


def run(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GPUFERRY_")}
    return subprocess.run(
        [PROGRAM, *arguments], env=inherited | environment, capture_output=True, text=True
    )


class Case(unittest.TestCase):
    def report(
        self, *arguments: str, status: int = 0, **environment: str
    ) -> tuple[dict[str, Any], list[str]]:
        """The JSON and the picture's labels, checked against each other."""
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "map.svg")
            result = run("--json", "--svg", str(picture), *arguments, **environment)
            self.assertEqual(result.returncode, status, result.stderr)
            labels = [node.text or "" for node in ElementTree.parse(picture).iterfind("{*}text")]
        report = json.loads(result.stdout)
        gpus = len(report["topology"]["gpus"])
        legs = gpus * (gpus + 1)
        self.assertEqual(report["version"], 1)
        self.assertEqual(report["intact"], status == 0)
        self.assertEqual(len({(c["from"], c["to"]) for c in report["copies"]}), legs)
        self.assertIn(f"Measuring: {legs} of {legs}", result.stderr)
        self.assertEqual("modelled" in labels[0], report["modelled"])
        for copy in report["copies"]:
            self.assertGreater(min(copy["one_way"], copy["two_way"], copy["latency"]), 0)
        return report, labels


class Simulated(Case):
    def test_cube8(self) -> None:
        report, labels = self.report("--size=1M", GPUFERRY_SIM="cube8", GPUFERRY_SIM_SEED="1")
        self.assertTrue(report["modelled"])
        self.assertEqual(report["warnings"], [])
        copies = {(c["from"], c["to"]): c for c in report["copies"]}
        paths = [c["path"] for c in copies.values()]
        self.assertEqual([paths.count(p) for p in ("peer", "relay", "uva")], [32, 24, 16])
        self.assertIn(f"relay via {copies[0, 2]['via'][0]}", labels)
        for ends, link_rate in {(0, 1): 22.5, (0, 5): 45, ("host", 3): 12, (3, "host"): 12}.items():
            self.assertIn(f"{copies[ends]['one_way'] / 1e9:.1f}", labels)
            for rate in copies[ends]["one_way"], copies[ends]["two_way"] / 2:
                self.assertTrue(0.7 < rate / (link_rate * GIB) <= 1, copies[ends])

    def test_broken_p2p_is_avoided_with_a_warning(self) -> None:
        result = run("--size", "1M", GPUFERRY_SIM="broken_p2p")
        self.assertEqual(result.returncode, 0, result.stderr)
        for words in "PCIe?", "fails its check", "Remedy: Turn off the IOMMU", "0->1, 1->0":
            self.assertIn(words, result.stdout)
        self.assertEqual(result.stdout.count("host_staged:"), 1)

    def test_broken_p2p_fails_when_trusted(self) -> None:
        report, labels = self.report(
            "--size=1M", status=1, GPUFERRY_SIM="broken_p2p", GPUFERRY_P2P="trust"
        )
        self.assertEqual(report["warnings"][0]["code"], "wrong_data")
        self.assertEqual(report["warnings"][0]["where"], ["0->1"])
        self.assertEqual(labels.count("WRONG"), 1)

    def test_single(self) -> None:
        result = run("--size=4194307", "--calibrate", GPUFERRY_SIM="single")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("There is one GPU", result.stdout)
        self.assertIn("No warnings. All data arrived intact.", result.stdout)
        for line in result.stdout.splitlines():
            self.assertTrue("modelled" in line or not ("GB/s" in line or "seconds" in line), line)

    def test_no_gpu(self) -> None:
        for machine, words in ("no_gpu", "no GPU is visible"), ("no_driver", "no NVIDIA driver"):
            result = run(GPUFERRY_SIM=machine)
            self.assertEqual((result.returncode, result.stdout), (3, ""))
            self.assertIn(words, result.stderr)
        self.assertIn("Usage:", run("--help", GPUFERRY_SIM="no_driver").stdout)

    def test_arguments_that_are_wrong(self) -> None:
        sizes = "", "0", "64", "-1M", "1.5", "1XB", "17G", "17179869185G", "9" * 30
        for argument in "--jsn", "--json=1", "--svg", "--size", *(f"--size={s}" for s in sizes):
            result = run(argument)
            self.assertEqual((result.returncode, result.stdout), (2, ""), argument)
            self.assertIn(argument.partition("=")[0], result.stderr)

    def test_arguments_with_sizes_as_people_type_them(self) -> None:
        for size in "4k", "4KB", "4 KiB", "4096":
            report, _ = self.report(f"--size={size}", GPUFERRY_SIM="single")
            self.assertEqual(report["copy_bytes"], 4096, size)

    def test_arguments_with_an_unwritable_picture(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            result = run("--svg", f"{folder}/absent/map.svg")
        self.assertEqual((result.returncode, result.stdout), (3, ""))
        self.assertIn("cannot write", result.stderr)

    def test_arguments_calibrate(self) -> None:
        report, _ = self.report("--size=1M", "--calibrate", GPUFERRY_SIM="nvlink2")
        self.assertTrue(report["calibrated"])
        self.assertTrue(any(link["measured"] for link in report["topology"]["links"]))


class Real(Case):
    def test_every_path_is_intact(self) -> None:
        complaint = run("--size=4K").stderr
        if "no NVIDIA driver" in complaint or "no GPU is visible" in complaint:
            self.skipTest(complaint)
        report, _ = self.report("--size=16M", "--calibrate")
        self.assertFalse(report["modelled"])


if __name__ == "__main__":
    unittest.main()
