"""Checks that the chart's bars are the results, and that it reads what the benchmarks write."""

import os
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

from chart import HEADLINES, LEFT, TOP, draw, rows_of
from results import GIB, MIB, Result, Run, load


def run_of(*results):
    return Run({"gpu": "Test GPU"}, list(results), {})


def upload(size, library, baseline):
    return Result("pageable/default/up", size, {"library_s": library, "baseline_s": baseline})


class ChartTest(unittest.TestCase):
    def test_bars_are_in_proportion_to_the_rates(self):
        svg = draw(run_of(upload(MIB, 1, 1), upload(GIB, 0.02, 0.16)))
        bars = [
            float(box.get("width"))
            for box in xml.fromstring(svg).findall("{*}rect")
            if float(box.get("x")) == LEFT and float(box.get("y")) >= TOP
        ]
        self.assertEqual([bar / bars[0] for bar in bars], [1, 1 / 8])
        self.assertIn(">53.7 GB/s<", svg)
        self.assertIn(">std::vector up, 1 GiB<", svg)

    def test_a_smaller_size_does_not_pass_for_the_headline(self):
        self.assertEqual(rows_of(run_of(upload(MIB, 1, 1)))[0].title, "pageable/default/up, 1 MiB")

    def test_a_run_without_headlines_is_refused(self):
        self.assertRaises(ValueError, draw, run_of())

    @unittest.skipUnless("SMOKE_RESULTS" in os.environ, "needs the results of a run")
    def test_a_simulated_run_has_every_headline_and_says_modelled(self):
        run = load(Path(os.environ["SMOKE_RESULTS"]))
        self.assertEqual(len(rows_of(run)), len(HEADLINES))
        self.assertIn("Modelled, not measured", draw(run))


if __name__ == "__main__":
    unittest.main()
