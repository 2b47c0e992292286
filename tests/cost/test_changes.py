"""Budgets, baselines, and what the watcher says of a save."""

import re
import subprocess
import unittest

from costing import KILN, CostTest, busy
from harness import wait_until
from watching import save_by_renaming


class BudgetsTest(CostTest):
    def test_a_budget_names_the_permutation(self):
        self.use_busy_shader("2, 80")
        _, cheap = self.costs()
        for figure, word in ("registers", "over"), ("spills", "over"), ("occupancy", "under"), ("instructions", "over"):
            with self.subTest(figure):
                self.use_busy_shader("2, 80", f"budget.{figure} = {cheap[figure]}")
                error, = re.findall(r".*error.*", self.cost(status=1))
                self.assertRegex(error, rf"^kiln.ini:4:\d+: error: busy: .*COUNT=80\): {figure} \d+ is {word} the budget of {cheap[figure]}$")
                self.assertEqual(len(self.costs(status=1)), 2)
                self.assertIn("nothing to do", self.kiln("build"))

    def test_the_strongest_budget_of_a_stage_counts(self):
        for lines, status in [("", 1), ("budget.registers = 256", 0), ("Budget.Registers = none", 0),
                              ("compute.budget.registers = 256", 0), ("vertex.fragment.budget.registers = 256", 1)]:
            with self.subTest(lines):
                self.use_busy_shader("2", f"{lines}\n[project]\nbudget.registers = 1")
                self.cost(status=status)

    def test_a_budget_that_cannot_be_checked_fails(self):
        self.use_busy_shader("2, 3", "targets = dxil, vulkan1.2\nbudget.occupancy = 1")
        self.cost()
        self.use_fake_driver()
        self.assertRegex(self.cost(status=1), r"kiln.ini:5:\d+: error: this budget cannot be checked for busy: .* and 1 more: this driver")
        for lines in "targets = dxil\nbudget.registers = 9", "targets = dxil, vulkan1.2\n[target dxil]\nbudget.registers = 9":
            self.use_busy_shader("2", lines)
            self.assertRegex(self.cost(status=1), "cannot be checked.*its target is dxil")

    def test_many_breaches_are_counted(self):
        self.use_fake_driver()
        self.write("busy_cs.hlsl", busy(2))
        self.write("kiln.ini", "[project]\nbudget.registers = 7\n" + "".join(f"[shader s{i}]\nsource = *.hlsl\n" for i in range(60)))
        said = self.cost(status=1)
        self.assertEqual(said.count("registers 8 is over the budget of 7"), 50)
        self.assertIn("60 jobs in all break this budget", said)

    def test_wrong_budgets(self):
        for line, message in [("budget.speed = 1", "no budget for 'speed'; the figures are registers"),
                              ("budget.spills = -1", "expected a number"), ("budget.spills =", "needs a value"),
                              ("budgets.spills = 0", "did you mean 'budget.spills'"), ("budget = 1", "'budget.registers'")]:
            self.use_busy_shader("2", line)
            self.assertRegex(self.kiln("list", status=1), f"kiln.ini:4:.*{message}")


class BaselineTest(CostTest):
    def use_shaders(self, counts: dict[str, int], more: str = "") -> None:
        self.write("busy_cs.hlsl", busy())
        self.write("kiln.ini", "".join(f"[shader {name}]\nsource = busy_cs.hlsl\ndefine = COUNT={count}\n"
                                       for name, count in counts.items()) + more)

    def test_changes_are_sorted_into_tables(self):
        self.use_shaders({"little": 2, "much": 2, "less": 24, "same": 2, "gone": 2})
        before = {job["shader"]: job for job in self.costs("--save", "main.jsonl")}
        self.use_shaders({"little": 3, "much": 24, "less": 2, "same": 2, "a|`b": 2}, "[project]\noutput = out\nbudget.registers = 64")
        markdown = self.cost("--baseline", "main.jsonl", status=1).split("kiln.ini:")[0]
        self.assertIn("**2 dearer, 1 cheaper**, 1 unchanged, 1 new, 1 removed and 0 not measured, on `Null", markdown)
        self.assertEqual(re.findall(r"(?m)^(?:#### |\| `+ ?|- `)([^:\n]+)", markdown),
                         ["Over budget, or failed", "much", "Dearer", "much", "little", "Cheaper", "less", "New", r"a\|`b"])
        self.assertIn(f"| {before['much']['registers']} → **{before['less']['registers']}** |", markdown)
        self.assertIn("| `` a", markdown)
        self.assertIn("1 unchanged, 0 new, 0 removed", self.cost("--baseline", "main.jsonl", "same"))
        earlier = {job["shader"]: job["baseline"] for job in self.costs("--baseline", "main.jsonl", status=1)}
        self.assertIsNone(earlier["a|`b"])
        self.assertLessEqual(earlier["less"].items(), before["less"].items())

    def test_a_large_change_fits_a_comment(self):
        self.use_fake_driver()
        self.use_shaders({f"s{number}": 2 for number in range(1000)})
        self.write("old.jsonl", self.cost("--json"))
        self.use_fake_driver(gpus="I", statistics="VGPRs=9")
        markdown = self.cost("--baseline", "old.jsonl")
        self.assertRegex(markdown, r"1000 dearer(?s:.*)The baseline is from `Fake Discrete, fake 1.0`(?s:.*)And 975 more(?s:.*)warning")
        self.assertLess(len(markdown), 65536)

    def test_long_names_stay_whole_and_fit_a_comment(self):
        self.use_fake_driver()
        options = "".join(f"option.A_RATHER_LONG_NAME_{number} = 0\n" for number in range(40))
        self.write("kiln.ini", f"[project]\n{options}option.LAST = 7\nbudget.registers = 1\n"
                   + "".join(f"[shader s|{number}]\nsource = a_cs.hlsl\n" for number in range(40)))
        self.write("a_cs.hlsl", busy(2))
        self.write("old", "")
        markdown = self.cost("--baseline", "old", status=1).split("### Shader cost")[1].split("kiln.ini:")[0]
        self.assertRegex(markdown, r"- `s\|0: .*LAST=7\)`: registers 8(?s:.*)\| `s\\\|0: .*LAST=7\)` \| 8")
        self.assertLess(len(markdown), 65536 * 2 / 5)

    def test_a_new_option_hides_no_change(self):
        self.use_shaders({"a": 2})
        self.cost("--save", "old")
        self.use_shaders({"a": 3}, "option.FOG = 0, 1")
        self.assertRegex(self.cost("--baseline", "old"), r"1 dearer.* 1 new, 0 removed(?s:.*)Dearer(?s:.*)FOG=0(?s:.*)New(?s:.*)FOG=1")

    def test_jobs_that_differ_only_in_flags_are_told_apart(self):
        self.write("a.hlsl", busy("__SHADER_TARGET_MINOR"))
        self.write("a.cfg", "a.hlsl -T cs -m 6_2\na.hlsl -T cs -m 6_6 -s _new\n")
        self.write("kiln.ini", "[shader a]\nimport = a.cfg")
        self.assertNotEqual(*(job["instructions"] for job in self.costs("--save", "old")))
        self.assertIn("2 unchanged, 0 new, 0 removed", self.cost("--baseline", "old", "-B", "elsewhere"))

    def test_the_comment_names_a_job_that_the_driver_fails_on(self):
        self.use_fake_driver()
        self.write("a_cs.hlsl", busy(2, "refuse"))
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\nentry = refuse")
        self.write("old", "")
        self.assertRegex(self.cost("--baseline", "old", status=1), r"or failed\n\n- `a: a_cs.hlsl .*`: the driver refuses")

    def test_the_encodings_of_windows_and_a_pipe(self):
        self.use_fake_driver()
        self.use_busy_shader("2")
        text = self.cost("--json")
        for encoding in "utf-8-sig", "utf-16":
            self.write("old", f"{text}\n".replace("\n", "\r\n").encode(encoding))
            self.assertIn("1 unchanged", self.cost("--baseline", "old"))
        piped = subprocess.run([KILN, "cost", "--baseline", "/dev/stdin"], input=text, text=True, capture_output=True,
                               cwd=self.root, env=self.environment)
        self.assertIn("1 unchanged", piped.stdout)
        for damaged, message in (f"{text}\0{text}", "NUL bytes"), (text + text.replace("Discrete", "Other"), "old:2: .*another GPU"):
            self.write("old", damaged)
            self.assertRegex(self.cost("--baseline", "old", status=1), message)

    def test_files_that_are_no_baselines(self):
        self.use_busy_shader("2")
        self.write("notes.txt", "\nmine\n")
        self.assertIn("notes.txt:2: error: this is not a line of a baseline", self.cost("--baseline", "notes.txt", status=1))
        self.assertIn("cannot read the baseline", self.cost("--baseline", "missing", status=1))
        for path in "notes.txt", "busy_cs.hlsl":
            content = self.read(path)
            self.cost("--save", path, status=1)
            self.assertEqual(self.read(path), content)
        self.assertIn("--json prints the same", self.cost("--save", "-", status=2))
        self.cost("--save", "saved")
        self.assertIn("1 unchanged", self.cost("--baseline", "saved", "--save", "saved"))


class WatchingTest(CostTest):
    def test_a_save_prints_its_change(self):
        source = self.write("busy_cs.hlsl", busy(2))
        self.write("kiln.ini", "[shader busy]\nsource = busy_cs.hlsl\nbudget.registers = 64")
        before, = self.costs()
        watcher = self.speaker(KILN, "watch", *self.gpu)
        watcher.until("text", "kiln: watching")
        for count in 3, 2, 24:  # the first may come before the watcher has any figures
            save_by_renaming(source, busy(count))
            line = watcher.until("text", "kiln: cost of busy_cs.hlsl")["text"]
        after, = self.costs(status=1)
        self.assertRegex(line, rf": registers {before['registers']} -> {after['registers']}, .*; registers \d+ is over the budget of 64$")
        self.assertEqual(watcher.end(), 0)

    def test_the_first_save_has_earlier_figures_even_after_a_new_plan(self):
        self.use_fake_driver()
        self.use_busy_shader("2")
        self.kiln("build")
        count = len(self.cache_entries())
        watcher = self.watch("--cost")
        self.assertTrue(wait_until(lambda: sum(entry.stat().st_size > 0 for entry in self.cache_entries()) > count))
        save_by_renaming(self.root / "kiln.ini", self.read("kiln.ini").decode() + "optimize = none\noption.COUNT = 3")
        events = [watcher.until("cost") for _ in range(2)]
        self.assertEqual({event["options"]["COUNT"]: event["before"] and event["before"]["registers"] for event in events},
                         {"2": 8, "3": None})
        self.assertEqual((events[0]["registers"], events[0]["driver"]), (8, "fake 1.0"))

    def test_a_driver_that_hangs_holds_up_no_build(self):
        self.use_fake_driver()
        self.write("busy_cs.hlsl", busy(2, "hang"))
        self.write("kiln.ini", "[shader busy]\nsource = busy_cs.hlsl\nentry = hang")
        for command in "cost", "report":
            measuring = self.start(KILN, command, "--no-cache")
            self.assertTrue(wait_until((self.fake / "log").exists))
            self.assertEqual(self.kiln("build"), "kiln: nothing to do\n")
            measuring.kill()
            measuring.communicate()
            (self.fake / "log").unlink()

    def test_a_driver_that_hangs_delays_no_reload(self):
        self.use_fake_driver()
        source = self.write("busy_cs.hlsl", busy(2, "hang"))
        self.write("kiln.ini", "[shader busy]\nsource = busy_cs.hlsl\nentry = hang")
        watcher = self.watch("--cost", "-j", "1")
        self.assertTrue(wait_until((self.fake / "log").exists))
        save_by_renaming(source, busy(3, "hang"))
        watcher.until("rebuilt", module_changed=True)
        watcher.until("idle")
        self.assertEqual(watcher.end(), 0)


if __name__ == "__main__":
    unittest.main()
