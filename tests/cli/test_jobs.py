"""Job files, finding runs, and choosing among them."""
import os

from support import CliTest, by, caps, dat_text

PROFILE = dat_text({"f": 1})

STUDY = """\
name: study
root: results
system: client
dir: "{model}/{l1d}"
groups:
  - name: model
    options:
      - timing
      - name: o3
        width: 8
        system: server
        suboptions: [fast, slow]
  - name: l1d
    options: [16kB, 32kB]
exclude: ["^timing:32kB"]
"""


class JobFile(CliTest):
    def jobs(self, text, *flags):
        self.write("jobs.yaml", text)
        return self.rows("jobs", *flags)

    def test_jobs_are_the_product_of_the_groups(self):
        self.write("results/o3:fast/32kB/profile.server.cpu.dat", PROFILE)
        rows = by(self.jobs(STUDY), "job")
        self.assertEqual(list(rows), ["timing:16kB", "o3:fast:16kB", "o3:fast:32kB",
                                      "o3:slow:16kB", "o3:slow:32kB"])
        self.assertEqual(rows["o3:fast:32kB"], {
            "job": "o3:fast:32kB", "model": "o3:fast", "l1d": "32kB", "system": "server",
            "dir": "results/o3:fast/32kB", "files": "profile.server.cpu.dat", "status": "ok"})
        self.assertEqual((rows["timing:16kB"]["system"], rows["timing:16kB"]["status"]),
                         ("client", "missing"))

    def test_filters(self):
        def names(*flags):
            return [row["job"] for row in self.jobs(STUDY, *flags)]

        self.assertEqual(names("--where", "l1d=32768"), ["o3:fast:32kB", "o3:slow:32kB"])
        self.assertEqual(names("--where", "model=timing,o3:slow", "--exclude", "32"),
                         ["timing:16kB", "o3:slow:16kB"])
        self.assertEqual(names("--where", "width=8", "--include", "fast:1"), ["o3:fast:16kB"])
        self.assertIn("did you mean 'model'", self.refusal("jobs", "--where", "modle=x"))
        self.assertIn("include: 16kB, 32kB", self.refusal("jobs", "--where", "l1d=1kB"))

    def test_root_is_relative_to_the_file_or_home_or_replaced(self):
        self.write("a/j.yaml", "root: r\ngroups: [{name: g, options: [x]}]")
        self.assertEqual(self.rows("jobs", "-j", "a/j.yaml")[0]["dir"], "a/r/x")
        self.assertEqual(self.rows("jobs", "-j", "a/j.yaml", "other")[0]["dir"], "other/x")
        self.write("a/j.yaml", "root: ~/r\ngroups: [{name: g, options: [x]}]")
        rows = self.rows("jobs", "-j", "a/j.yaml", env={**os.environ, "HOME": "/h"})
        self.assertEqual(rows[0]["dir"], "/h/r/x")

    def test_scalars_stay_as_typed(self):
        rows = self.jobs("groups: [{name: dir, options: [010, 1.10, no, null]}]")
        self.assertEqual([row["axis.dir"] for row in rows], ["010", "1.10", "no", "null"])

    def test_anchors_and_merges(self):
        rows = self.jobs("dir: '{width}-{depth}'\ngroups:\n- name: g\n  options:\n"
                         "  - &base {name: a, width: 2, depth: 5}\n"
                         "  - {width: 4, <<: *base, name: b}\n")
        self.assertEqual([row["dir"] for row in rows], ["2-5", "4-5"])

    def test_as_people_save_it(self):
        expected = self.jobs(STUDY)
        for form in (STUDY.replace("\n", "\r\n"), "\ufeff" + STUDY, STUDY + "\n\n  \n",
                     f"---\n{STUDY}...\n", STUDY.rstrip()):
            self.assertEqual(self.jobs(form), expected)

    def test_mistakes_name_their_line(self):
        for text, message in (
            ("name: a\ngroup: []", "jobs.yaml:2: unknown key 'group'; did you mean 'groups'?"),
            ("name: a\nname: b", "jobs.yaml:2: duplicate key 'name'"),
            ("groups:\n- {name: a, options: [{name: x, w: 1}]}\n"
             "- {name: b, options: [{name: y, w: 2}]}", "jobs.yaml:3: the job 'x:y' gets two"),
            ("groups:\n- name: a\n  options: [x, x]", "jobs.yaml:3: duplicate option 'x'"),
            ("groups:\n- name: a\n  options: []", "jobs.yaml:3: the list of options is empty"),
            ("groups:\n\t- name: a", "jobs.yaml:2: found character"),
            ("dir: '{b}'\ngroups: [{name: a, options: [x]}]", "jobs.yaml:1: {b} is no axis"),
            ("groups: &a [*a]", "jobs.yaml:1: '*a' refers to no anchor"),
            ("name: a\n---\nname: b", "jobs.yaml:3: a second document"),
            ("name: caf\udce9\n", "jobs.yaml:1: incomplete UTF-8"),
            ("groups: [{name: a, options: [x]}]\nexclude: ['(']", "jobs.yaml:2: bad regular"),
            ("", "jobs.yaml: the file is empty"),
        ):
            self.write("jobs.yaml", text)
            self.assertIn(message, self.refusal("jobs"))

    def test_past_the_limits_comes_a_quick_refusal(self):
        laughs = "a0: &a0 [x, x]\n" + "".join(
            f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
        groups = "".join(f"- {{name: g{n}, options: [a, b, c, d]}}\n" for n in range(30))
        for text, message in ((laughs, "with aliases expanded"),
                              ("name: " + "[" * 200_000, "nested deeper than the limit"),
                              ("groups:\n" + groups, "limit of 1000000 jobs")):
            self.write("jobs.yaml", text)
            self.assertIn(message, self.refusal("jobs", preexec_fn=caps(100, 5)))


class Discovery(CliTest):
    def make(self, *names):
        for name in names:
            self.write(f"runs/{name}/profile.cpu.dat", PROFILE)

    def names(self, *arguments):
        return [row["job"] for row in self.rows("jobs", *arguments)]

    def test_natural_order(self):
        names = ["a b/é", "l1d8kB", "l1d16kB", "l1d1MB", "x0.25", "x0.5", "y2", "y10"]
        self.make(*reversed(names))
        self.assertEqual(self.names("runs"), names)

    def test_a_path_or_a_file_is_named_by_its_base_name(self):
        self.make("a", "b/a")
        self.assertEqual(self.names("runs/a/"), ["a"])
        self.assertEqual(self.names("runs/a/profile.cpu.dat"), ["profile.cpu.dat"])
        self.assertEqual(self.names("runs/a", "runs/b/a"), ["runs/a", "runs/b/a"])

    def test_pattern(self):
        self.make("m_c_f_l1d8kB/1", "lbm_l1d16kB/2", "lbm_l1d16kB/deep/2", "notes")
        result = self.call("jobs", "runs", "--pattern", "{bench}_l1d{l1d}/{_}", "--format", "csv")
        self.assertEqual([line.split(",")[1:3] for line in result.stdout.splitlines()],
                         [["bench", "l1d"], ["lbm", "16kB"], ["m_c_f", "8kB"]])
        self.assertIn("left out 2 jobs", result.stderr)
        row = self.rows("jobs", "runs", "--pattern", "{a}_{b}/1")[0]
        self.assertEqual((row["a"], row["b"]), ("m", "c_f_l1d8kB"))
        self.assertIn("matches none", self.refusal("jobs", "runs", "--pattern", "x{a}"))

    def test_config_axis(self):
        self.make("a", "b")
        self.write("runs/a/config.ini", "[cpu]\nsize=1\n\n[cpu.dcache]\r\nsize=16384\r\n")
        flags = ["jobs", "runs", "--config", "l1d=cpu.dcache.size"]
        self.assertEqual([row["l1d"] for row in self.rows(*flags)], ["16384", ""])
        self.assertIn("runs/b: no config.ini", self.call(*flags).stderr)
        self.assertEqual(self.names(*flags[1:], "--where", "l1d=16kB"), ["a"])

    def test_links_are_followed_but_never_loop(self):
        self.make("a", "b")
        self.write("elsewhere/profile.cpu.dat", PROFILE)
        for link, target in (("a/up", ".."), ("a/b", "../b"), ("b/a", "../a"), ("self", "self"),
                             ("c", "../elsewhere"), ("../elsewhere/again", ".")):
            (self.dir / "runs" / link).symlink_to(target)
        self.assertEqual(self.names("runs"), ["a", "b", "c"])

    def test_globs(self):
        self.write("runs/a/out/p.prof.gz", b"")
        self.assertEqual(self.names("runs", "--profile-files", "*.prof"), ["a/out"])
        self.assertEqual(self.names("runs", "--profile-files", "out/*.prof"), ["a"])

    def test_finding_no_job_is_an_error(self):
        self.assertIn("no runs found", self.refusal("jobs", "."))
        self.assertIn("no ./jobs.yaml", self.refusal())


class Init(CliTest):
    def test_the_file_describes_the_runs(self):
        for name in ("mcf_l132kB_rob128/seed_1", "lbm_l164kB_rob192/seed_2"):
            self.write(f'my "runs"/{name}/profile.cpu.dat', PROFILE)
        self.call("init", 'my "runs"')
        self.call("init", 'my "runs"', "-o", "here.yaml")
        for path in ('my "runs"/jobs.yaml', "here.yaml"):
            row = self.rows("jobs", "-j", path)[0]
            self.assertEqual([row[key] for key in ("axis1", "l1", "rob", "seed", "status")],
                             ["lbm", "64kB", "192", "2", "ok"])

    def test_names_with_no_common_form_keep_every_run(self):
        for name in ("a", "b/c_d", "{e}"):
            self.write(f"{name}/stats.txt", "")
        self.call("init")
        self.assertEqual(len(self.rows("jobs")), 3)

    def test_it_never_overwrites(self):
        self.write("a/profile.cpu.dat", PROFILE)
        path = self.write("jobs.yaml", "name: mine\n")
        self.assertIn("exists already", self.refusal("init", "."))
        self.assertEqual(path.read_text(), "name: mine\n")
