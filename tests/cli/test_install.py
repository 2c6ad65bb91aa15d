"""The installed program works from any directory, with its source tree gone."""
import shutil
import subprocess

from support import BUILD, DATA, NETSWEEP, ROOT, CliTest, needs_program

SOURCES = ["SConstruct", "README.md", "CHANGELOG.md", "LICENSE", "util", "jobs", "stats",
           "configs", "docs"]


class Installed(CliTest):
    def run_in(self, directory, *command):
        result = subprocess.run(command, cwd=directory, text=True, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stdout[-2000:] + result.stderr[-2000:])
        return result.stdout

    def check(self, prefix):
        work = shutil.copytree(NETSWEEP, self.dir / "work", dirs_exist_ok=True)
        program = prefix / "bin" / "stats-profile"
        written = self.run_in(work, program, "--jobfile", "jobs.yaml", "--dot", "-c")
        self.assertEqual(len(written.splitlines()), 30)

        self.run_in(work, "cc", "-O1", "-finstrument-functions", DATA / "kernels.c", "-o", "guest")
        self.run_in(work, program, "record", "-o", "guest.dat", "--", "./guest")
        self.assertRegex(self.run_in(work, program, "-f", "guest.dat", "-n", "0"), r"177/1 .* fib")

        for pattern in ("man/man1/stats-profile.1*", "bash-completion/completions/stats-profile",
                        "zsh/*/_stats-profile", "doc/stats-profile/docs/job-files.md"):
            self.assertTrue(list((prefix / "share").glob(pattern)), pattern)

    def borrow_objects(self, checkout):
        """SCons goes by content, so it compiles again only what the copied sources don't match."""
        variant = "strict" if BUILD.name == "strict" else "release"
        copy = checkout / "build" / ("" if variant == "release" else variant)
        copy.mkdir(parents=True)
        self.run_in(BUILD, "cp", "-r", "obj", "generated", "signatures.dblite", copy)
        return f"VARIANT={variant}"

    @needs_program("dpkg-shlibdeps")
    def test_by_scons_and_from_the_package(self):
        checkout = self.dir / "checkout"
        checkout.mkdir()
        self.run_in(ROOT, "cp", "-r", *SOURCES, checkout)
        variant = self.borrow_objects(checkout)
        self.run_in(checkout, "scons", "install", "PREFIX=/opt/sp", f"DESTDIR={self.dir}/a b",
                    variant)
        package = self.run_in(checkout, "configs/packaging/make-deb.sh", variant).strip()
        self.assertIn("libglib2.0-0", self.run_in(checkout, "dpkg-deb", "-f", package, "Depends"))
        self.run_in(checkout, "dpkg-deb", "-x", package, self.dir / "unpacked")
        shutil.rmtree(checkout)

        self.check(self.dir / "a b" / "opt" / "sp")
        self.check(self.dir / "unpacked" / "usr")
