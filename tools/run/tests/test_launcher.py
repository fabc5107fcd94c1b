"""gpuferry-run as a user runs it, on the simulated driver."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUN = os.environ["GPUFERRY_TEST_LAUNCHER"]
PROGRAMS = Path(os.environ["GPUFERRY_TEST_PROGRAMS"])
SAMPLE = str(PROGRAMS / "gpuferry_run_sample")
MODES = [], ["--profile"]
HAS_LIBDW = (
    subprocess.run(
        [sys.executable, "-c", "import ctypes; ctypes.CDLL('libdw.so.1')"], capture_output=True
    ).returncode
    == 0
)
HAS_CPUS = len(os.sched_getaffinity(0)) > 1

COPIES = """
import ctypes, os, sys, threading
cuda = ctypes.CDLL("libcuda.so.1")
def start():
    global gpu, host
    context, gpu, host = ctypes.c_void_p(), ctypes.c_uint64(), ctypes.create_string_buffer(1 << 25)
    assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda.cuCtxSetCurrent(context) == cuda.cuMemAlloc_v2(ctypes.byref(gpu), 1 << 25) == 0
def up(size):
    assert cuda.cuMemcpyHtoD_v2(gpu, host, ctypes.c_size_t(size)) == 0
"""
UP_LINE = len(COPIES.splitlines())


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def run_with(self, *words, launcher=RUN, input=None, **variables):
        return subprocess.run(
            [launcher, *map(str, words)],
            input=input,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=100,
            cwd=self.folder,
            env={**os.environ, **variables},
        )

    def script(self, text, name="script.py"):
        (self.folder / name).write_text(COPIES + text)
        return sys.executable, name

    def profile(self, *words, **variables):
        done = self.run_with("--output", "out.json", *words, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.folder / "out.json").read_text())["sites"], done.stderr


class PassingThrough(Case):
    def test_arguments_streams_and_status(self):
        words = ["a b", "", "--profile", "$HOME", "é'\"*"]
        profile = [
            "gpuferry-run: no CUDA copies were seen.",
            "gpuferry-run: the program failed, so this may not be all of its copies.",
        ]
        for mode in MODES:
            script = 'cat; printf "[%s]" "$@"; echo problem >&2; exit 42'
            done = self.run_with(*mode, "sh", "-c", script, "sh", *words, input="given")
            self.assertEqual(done.stdout, "given" + "".join(f"[{word}]" for word in words))
            self.assertEqual(done.returncode, 42)
            self.assertEqual(done.stderr.splitlines(), ["problem", *(profile if mode else [])])

    def test_a_fatal_signal_is_seen_as_one(self):
        for mode in MODES:
            self.assertEqual(
                self.run_with(*mode, "sh", "-c", "kill -TERM $$").returncode, -signal.SIGTERM
            )

    def test_a_signal_reaches_the_program(self):
        script = "trap 'exit 7' USR1; echo ready; while :; do sleep 0.01; done"
        for mode in MODES:
            with subprocess.Popen(
                [RUN, *mode, "sh", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as run:
                run.stdout.readline()
                run.send_signal(signal.SIGUSR1)
                self.assertEqual(run.wait(20), 7)

    def test_a_signal_to_the_group_arrives_once(self):
        count = (
            "import os, signal\n"
            "signal.pthread_sigmask(signal.SIG_BLOCK, both := {40, 41})\n"
            "print(flush=True)\n"
            "seen = 0\n"
            "while signal.sigwait(both) == 40: seen += 1\n"
            "os._exit(seen)"
        )
        for mode in MODES:
            with subprocess.Popen(
                [RUN, *mode, sys.executable, "-c", count],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            ) as run:
                run.stdout.readline()
                os.killpg(run.pid, 40)  # Real-time signals are queued, so none is merged.
                run.send_signal(41)
                self.assertEqual(run.wait(20), 1)

    def test_a_hang_up_ends_the_program(self):
        for mode in MODES:
            child, terminal = pty.fork()
            if child == 0:
                os.execv(RUN, [RUN, *mode, "sh", "-c", "echo ready; exec sleep 20"])
            os.read(terminal, 1)
            os.close(terminal)
            self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), -signal.SIGHUP)

    def test_it_does_not_start_cuda(self):
        script = "print(cuda.cuMemAllocHost_v2(ctypes.byref(ctypes.c_void_p()), 1 << 23))"
        for mode in MODES:
            self.assertEqual(self.run_with(*mode, *self.script(script)).stdout, "3\n")

    def test_a_plugin_that_has_the_driver_s_names_keeps_working(self):
        plugin = f"import ctypes; own = ctypes.CDLL('{PROGRAMS}/libgpuferry_run_own_loader.so'); "
        for call, result in ("has_driver_after_stub", "1\n"), ("synchronize_by_variable", "201\n"):
            for mode in MODES:
                done = self.run_with(*mode, sys.executable, "-c", f"{plugin}print(own.{call}())")
                self.assertEqual(done.stdout, result, done.stderr)

    def test_exit_does_not_wait_for_another_thread_s_copy(self):
        script = """
import time
def work():
    start()
    for _ in range(5): up(1 << 25)
    cuda.cuLaunchHostFunc(None, ctypes.CDLL(None).usleep, ctypes.c_void_p(int(sys.argv[1])))
    ready.set()
    up(1 << 25)
ready = threading.Event()
threading.Thread(target=work, daemon=True).start()
ready.wait(); time.sleep(0.1)
"""
        python, name = self.script(script)
        done = self.run_with(python, name, 60_000_000)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.run_with("--profile", python, "-Xdev", name, 100_000).returncode, 0)

    def test_signal_masks_and_open_files_are_as_without_it(self):
        status = "grep", "-E", "SigBlk|SigIgn|Threads", "/proc/self/status"
        for look in status, ("ls", "/proc/self/fd"):
            plain = self.run_with(*look, launcher="env").stdout
            for mode in MODES:
                self.assertEqual(self.run_with(*mode, *look).stdout, plain)

    def test_a_program_finds_no_driver_where_there_is_none(self):
        look = "import ctypes; print(hasattr(ctypes.CDLL(None), 'cuMemcpyHtoD_v2'))"
        self.assertEqual(self.run_with(sys.executable, "-c", look).stdout, "False\n")
        done = self.run_with(SAMPLE, "one", GPUFERRY_SIM="no_gpu")
        self.assertEqual((done.returncode, done.stderr), (1, "cuInit(0)\n"))

    def test_mistakes_name_their_cause_before_anything_runs(self):
        (self.folder / "text").write_text("")
        shutil.copy(SAMPLE, self.folder / "app")
        for words, variables, status, cause in [
            ([], {}, 125, "name a program"),
            (["--fast", "true"], {}, 125, "--fast"),
            (["no-such-program"], {}, 127, "no-such-program"),
            (["--profile", "./text"], {}, 126, "Permission denied"),
            (["--output", "missing/out.json", "true"], {}, 125, "missing/out.json"),
            (["--trace", "./app", "model"], {}, 125, "would overwrite the program"),
            (["--output", "--profile", "true"], {}, 125, "needs the name of a file"),
            (["--profile", "true"], {"TMPDIR": "/missing"}, 125, "set TMPDIR"),
            (["true"], {"GPUFERRY_PINNED_BUDGET": "lots"}, 125, "GPUFERRY_PINNED_BUDGET"),
        ]:
            done = self.run_with(*words, **variables)
            self.assertEqual(done.returncode, status, words)
            self.assertIn(cause, done.stderr)


@unittest.skipUnless(HAS_CPUS, "staging needs two CPUs")
class Taking(Case):
    def assert_taken(self, done, times=3):
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr.count("by host_staged"), times, done.stderr)

    def test_a_program_that_links_the_driver_also_as_a_grandchild(self):
        self.assert_taken(self.run_with(SAMPLE, "model", GPUFERRY_LOG="1"))
        self.assert_taken(
            self.run_with(RUN, "sh", "-c", '"$0" model; true', SAMPLE, GPUFERRY_LOG="1")
        )
        self.assert_taken(self.run_with("--profile", SAMPLE, "model", GPUFERRY_LOG="1"), 0)

    def test_a_program_that_opens_the_driver(self):
        self.assert_taken(
            self.run_with(*self.script("start()\nfor _ in range(6): up(1 << 25)"), GPUFERRY_LOG="1")
        )

    def test_from_a_folder_with_a_space(self):
        prefix = self.folder / "my tools"
        shutil.copytree(Path(RUN).parents[1] / "lib/gpuferry", prefix / "lib/gpuferry")
        (prefix / "bin").mkdir()
        launcher = shutil.copy(RUN, prefix / "bin")
        self.assert_taken(self.run_with(SAMPLE, "model", launcher=launcher, GPUFERRY_LOG="1"))

    def test_beside_another_preloaded_library_in_either_order(self):
        other = str(PROGRAMS / "libgpuferry_run_other.so")
        after = "sh", "-c", 'LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"', other
        for before, variables in ((), {"LD_PRELOAD": other}), (after, {}):
            done = self.run_with(*before, SAMPLE, "model", GPUFERRY_LOG="1", **variables)
            self.assert_taken(done)
            self.assertEqual(done.stderr.count("other: cuMemcpyDtoH"), 1)
            name = sys.executable, "-c", "import socket; socket.gethostname()"
            self.assertEqual(
                self.run_with(*before, *name, **variables).stderr, "other: gethostname\n"
            )

    def test_a_program_s_own_gpuferry_sees_the_links_as_they_are(self):
        for machine, path in ("nvlink2", "peer"), ("broken_p2p", "host_staged"):
            done = self.run_with(PROGRAMS / "gpuferry_run_own_gpuferry", GPUFERRY_SIM=machine)
            self.assertEqual((done.returncode, done.stdout), (0, path + "\n"), done.stderr)

    @unittest.skipUnless(shutil.which("mpiexec"), "it needs MPI")
    def test_under_mpiexec_each_rank_has_its_own_files(self):
        on_ranks = Path(__file__).parents[3] / "tests/mpi/on_ranks.sh"
        done = self.run_with(
            "2", RUN, "--output", "out.json", SAMPLE, "one", launcher=str(on_ranks)
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("gpuferry-run, rank 1: 2 calls", done.stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["out.rank0.json", "out.rank1.json"])


class Profiling(Case):
    @unittest.skipUnless(HAS_LIBDW, "it needs libdw")
    def test_sites_have_their_functions_lines_and_counts(self):
        sites, table = self.profile(SAMPLE, "model")
        lines = Path(__file__).with_name("sample.c").read_text().splitlines()
        line = 1 + next(nth for nth, text in enumerate(lines) if "upload_model's line" in text)
        expected = {
            "function": "upload_model",
            "line": line,
            "calls": 6,
            "bytes": 6 << 25,
            "from": "pageable",
            "to": "device",
        }
        self.assertEqual({key: sites[0][key] for key in expected}, expected)
        self.assertIn(f"upload_model (sample.c:{line})", table)
        neighbours = [
            (site["calls"], site["bytes"]) for site in sites if site["function"] == "two_lines"
        ]
        self.assertEqual(sorted(neighbours), [(300, 2400), (300, 4800)])

    @unittest.skipUnless(HAS_LIBDW and shutil.which("objcopy"), "it needs libdw and objcopy")
    def test_an_inlined_site_with_no_table_of_ranges_and_then_in_a_rebuilt_program(self):
        self.run_with("--remove-section=.debug_aranges", SAMPLE, "app", launcher="objcopy")
        sites, _ = self.profile("./app", "one")
        found = {(site["function"], Path(site["file"]).name) for site in sites}
        self.assertEqual(found, {("small_copies", "sample.c"), ("main", "sample.c")})
        sites, _ = self.profile("sh", "-c", "./app one; sleep 0.02; touch app")
        self.assertEqual({(site["function"][:2], site["file"]) for site in sites}, {("0x", "")})

    def test_earlier_output_is_not_lost(self):
        script = 'echo old | tee log >out; "$0" --output - true >>log; "$0" -o out ./missing'
        done = self.run_with("-c", script, RUN, launcher="sh")
        self.assertEqual(done.returncode, 127)
        self.assertEqual((self.folder / "out").read_text(), "old\n")
        self.assertTrue((self.folder / "log").read_text().startswith('old\n{"version":1'))

    def test_advice_on_peer_access(self):
        sites, table = self.profile(SAMPLE, "peer")
        self.assertEqual(
            [site["advice"] for site in sites if site["operation"] == "peer_copy"], ["peer_access"]
        )
        self.assertIn("Peer access is off", table)

    def test_it_says_when_there_is_nothing_to_gain(self):
        self.assertIn("\nThere is nothing to gain", self.profile(SAMPLE, "one")[1])
        sites, table = self.profile("true")
        self.assertEqual(sites, [])
        self.assertIn("no CUDA copies", table)
        self.assertNotIn("failed", table)

    def test_it_says_when_the_program_failed(self):
        done = self.run_with("--profile", "false")
        self.assertEqual(done.returncode, 1)
        self.assertIn("the program failed", done.stderr)
        self.assertNotIn("nothing to gain", done.stderr)

    def test_python_lines_are_the_user_s_own(self):
        packages = self.folder / "site-packages"
        packages.mkdir()
        (packages / "framework.py").write_text(COPIES)
        name = 'né"s\t漢😀.py'
        script = (
            "import framework\nframework.start()\n"
            "def träin():\n    framework.up(8)\n    framework.up(16)\nträin()\nträin()\n"
        )
        (self.folder / name).write_text(script)
        sites, table = self.profile(sys.executable, name, PYTHONPATH=str(packages))
        found = sorted(
            (Path(site["file"]).name, site["function"], site["line"], site["bytes"])
            for site in sites
        )
        self.assertEqual(found, [(name, "träin", 4, 16), (name, "träin", 5, 32)])
        self.assertIn('träin (né"s?漢😀.py:5)', table)

    def test_each_process_has_a_file_however_it_ends(self):
        script = (
            "if os.fork() == 0:\n    start(); up(8); os._exit(0)\n"
            "os.wait(); start(); up(16); os.kill(os.getpid(), 9)"
        )
        done = self.run_with("--output", ".", *self.script(script), os.fsdecode(b"\xff\x01"))
        self.assertEqual(done.returncode, -signal.SIGKILL)
        files = [json.loads(file.read_text()) for file in self.folder.glob("profile.*.json")]
        self.assertEqual(
            sorted((each["sites"][0]["bytes"], each["sites"][0]["line"]) for each in files),
            [(8, UP_LINE), (16, UP_LINE)],
        )
        self.assertEqual({each["version"] for each in files}, {1})
        self.assertTrue(files[0]["command"].endswith("script.py \ufffd\x01"))

    def test_a_long_run_keeps_its_totals_and_its_latest_events(self):
        calls = (1 << 18) + 100
        sites, _ = self.profile("--trace", "trace.json", SAMPLE, calls)
        self.assertEqual(sum(site["calls"] for site in sites), calls + 1)
        name, *spans = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertEqual((name["args"]["events_dropped"], len(spans)), (101, 1 << 18))
        self.assertEqual((spans[-1]["name"], spans[-1]["args"]["bytes"]), ("device to pageable", 1))
        self.assertEqual(spans, sorted(spans, key=lambda span: span["ts"]))

    def test_sites_beyond_the_table_are_still_counted(self):
        script = (
            "start()\nsize = ctypes.c_size_t(1)\n"
            + "cuda.cuMemcpyHtoD_v2(gpu, host, size)\n" * 5000
        )
        sites, _ = self.profile(*self.script(script))
        self.assertEqual(sum(site["calls"] for site in sites), 5000)
        self.assertIn("other call sites", [site["function"] for site in sites])


if __name__ == "__main__":
    unittest.main()
