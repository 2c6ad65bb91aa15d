"""Rules, and the built-in sets."""
from support import CliTest, dat_text

RULES = """
categories:
  - name: first
    globs: ["a*"]
  - name: second
    symbols: [abc]
    regex: ["^a.z$", "^b"]
default: rest
"""


class Rules(CliTest):
    def values(self, stacks, *flags):
        self.write("run/profile.cpu.dat", dat_text(stacks))
        return [(row["category"], int(row["value"])) for row in self.rows("run", "-c", *flags)]

    def test_an_exact_name_then_the_first_pattern_wins(self):
        self.write("rules.yaml", RULES)
        self.assertEqual(self.values({"abc": 1, "ayz": 2, "b": 4, "c": 8}, "--rules", "rules.yaml"),
                         [("first", 2), ("second", 5), ("rest", 8)])

    def test_a_sample_goes_to_its_innermost_categorised_frame(self):
        self.write("rules.yaml", RULES)
        stacks = {"a;b;c": 1, "b;a;c": 2, "c;d": 4}
        self.assertEqual(self.values(stacks, "--rules", "rules.yaml"),
                         [("first", 2), ("second", 1), ("rest", 4)])
        rows = self.rows("run", "--explain", "--rules", "rules.yaml")
        self.assertEqual([(row["category"], row["symbol"], row["rule"]) for row in rows], [
            ("first", "a", "glob a*"), ("second", "b", "regex ^b"), ("rest", "d", "default")])

    def test_rules_in_a_job_file_and_the_flag_over_them(self):
        self.write("run/profile.cpu.dat", dat_text({"abc": 1}))
        self.write("jobs.yaml", "rules:\n  categories: [{name: mine, symbols: abc}]\n")
        self.assertEqual([row["category"] for row in self.rows("-c")], ["mine", "other"])
        self.assertEqual(self.rows("-c", "--rules", "libc")[0]["category"], "allocation")

    def test_mistakes_name_their_line(self):
        self.write("run/profile.cpu.dat", dat_text({"f": 1}))
        for text, message in (
            ("categories:\n- name: a\n  symbol: [f]", "r.yaml:3: unknown key 'symbol'; did you"),
            ("categories:\n- name: a\n- name: a", "r.yaml:3: duplicate category 'a'"),
            ("categories:\n- name: a\n  regex: ['(']", "r.yaml:3: bad regular expression '('"),
            ("categories:\n- {name: a, symbols: f}\n- {name: b, symbols: f}", "r.yaml:3: the symb"),
            ("categories:\n- name: a\n  globs: [*x]", "r.yaml:3: '*x' refers to no anchor"),
            ("categories: [{name: a}]\ndefault: A", "r.yaml:2: the default 'A' differs"),
            ("default: a", "r.yaml:1: 'categories' must be a list"),
        ):
            self.write("r.yaml", text)
            self.assertIn(message, self.refusal("run", "-c", "--rules", "r.yaml"))
        self.assertIn("linux and libc", self.refusal("run", "-c", "--rules", "linx"))

    def test_mostly_uncategorised_profiles_get_one_hint(self):
        for run in "ab":
            self.write(f"runs/{run}/profile.cpu.dat", dat_text({"mine": 6, "memcpy": 5}))
        hint = self.call("runs", "-b").stderr
        self.assertEqual(len(hint.splitlines()), 1)
        self.assertRegex(hint, "--explain.*--rules libc")
        self.write("half/profile.cpu.dat", dat_text({"mine": 5, "memcpy": 5}))
        self.assertEqual(self.call("half", "-b").stderr, "")


class BuiltIn(CliTest):
    def check(self, rules, expected):
        symbols = {name: category for category, names in expected.items() for name in names.split()}
        self.write("run/profile.cpu.dat", dat_text(dict.fromkeys(symbols, 1)))
        flags = ["run", "--no-demangle", *rules]
        self.assertEqual([row["category"] for row in self.rows(*flags, "-c")], list(expected))
        self.assertEqual({row["symbol"]: row["category"] for row in self.rows(*flags, "--explain")},
                         symbols)

    def test_linux_is_the_default_and_knows_old_and_new_kernels(self):
        self.check([], {
            "interrupt": "entInt do_softirq asm_sysvec_apic_timer_interrupt el1h_64_irq",
            "driver": "ns83820_irq sinic_intr e1000_clean virtqueue_kick",
            "stack": "tcp_ack ip_rcv udp_sendmsg __tcp_transmit_skb",
            "buffer": "__alloc_skb kfree kmem_cache_alloc tcp_stream_alloc_skb sock_wfree",
            "copy": "__copy_user _copy_to_iter memcpy __arch_copy_from_user",
            "syscall": "entSys do_syscall_64 sys_read __arm64_sys_write",
            "schedule": "schedule __schedule cpu_switch_to __switch_to_asm try_to_wake_up",
            "memory": "entMM el0_da asm_exc_page_fault do_page_fault do_mprotect_pkey.constprop.0",
            "process": "copy_process do_exit load_elf_binary get_signal",
            "user": "user",
            "other": "kernel unheard_of",
            "idle": "cpu_idle do_idle idle cpu_idle_poll.isra.0",
        })

    def test_no_way_into_the_kernel_counts_for_the_user(self):
        entries = ("vectors el0t_64_sync el0t_64_irq ret_to_user entry_SYSCALL_64 "
                   "entry_SYSRETQ_unsafe_stack asm_exc_invalid_op irq_entries_start "
                   "handle_exception do_trap_break ret_from_fork kernel").split()
        self.write("stacks.folded", "".join(f"user;{entry} 1\n" for entry in entries))
        costs = {row["category"]: row["value"] for row in self.rows("-f", "stacks.folded", "-c")}
        self.assertEqual(costs["user"], "0")

    def test_libc(self):
        self.check(["--rules", "libc"], {
            "allocation": "malloc __libc_free _int_malloc _Znwm",
            "copy": "memcpy __memmove_avx_unaligned_erms __memset_generic",
            "string": "strlen __strcmp_sse2 ____strtol_l_internal",
            "io": "printf __vfprintf_internal _IO_file_xsputn __libc_write",
            "math": "sin __exp_fma sqrtf",
            "locking": "pthread_mutex_lock __lll_lock_wait",
            "startup": "_start _dl_relocate_object exit",
            "user": "main log_event read_input free_list string_sort",
            "idle": "idle __nanosleep epoll_wait",
        })
