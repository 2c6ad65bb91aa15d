"""Chrome trace events."""
import json
import random
import subprocess
from collections import Counter
from decimal import Decimal

from stack_support import PUBLIC, StackTest, samples_under
from support import DATA, by, caps, needs_corpus, needs_program


def event(phase, name, ts, dur=None, **more):
    fields = {"ph": phase, "name": name, "ts": ts, "dur": dur, "pid": 1, "tid": 1, **more}
    return {key: value for key, value in fields.items() if value is not None}


def process(pid, name):
    return event("M", "process_name", 0, pid=pid, args={"name": name})


def trace(*events, **sections):
    return json.dumps({"traceEvents": events, **sections}, indent=0)


class Nesting(StackTest):
    def test_cases(self):
        for events, expected, warning in [
            ([("E", "a", 90), ("X", "c", 20, 10), ("B", "b", 10), ("E", None, 50), ("B", "a", 0)],
             {"a": 50, "a;b": 30, "a;b;c": 10}, ""),
            ([("B", "a", 0), ("B", "b", 10), ("E", "a", 10), ("E", "b", 30)],
             {"a": 10, "b": 20}, ""),
            ([("B", "a", 0), ("E", "b", 5), ("B", "b", 5), ("E", "a", 10)], {"a": 10}, ""),
            ([("B", "b", 10), ("E", None, 20), ("B", "a", 0), ("E", None, 10)],
             {"a": 10, "b": 10}, ""),
            ([("B", "a", 0), ("E", "done", 10)], {"a": 10}, ""),
            ([("X", "a", 0, 50), ("X", "b", 10, 41)], {"a": 10, "a;b": 41}, ""),
            ([("X", "a", 0, 50), ("X", "b", 0, 20), ("X", "c", 0, 20)], {"a": 30, "a;b;c": 20}, ""),
            ([("X", "c", 0, 20), ("X", "b", 0, 20), ("X", "a", 0, 50)], {"a": 30, "a;b;c": 20}, ""),
            ([("X", "a", 0, 100), ("X", "b", 50, 100)], {"a": 50, "b": 100}, "overlap"),
            ([("B", "a", 0), ("X", "b", 10, 5)], {"a": 10, "a;b": 5}, "never end"),
            ([("X", "a", 0, -1), ("X", "b", 10, 5)], {"a": 10, "a;b": 5}, "never end"),
            ([("E", "z", 1), ("B", "a", 2), ("E", "a", 7)], {"a": 5}, "end no B event"),
        ]:
            with self.subTest(events):
                text = trace(*(event(*each) for each in events))
                self.assertEqual(self.stacks_of(text), expected)
                self.assertIn(warning, self.notes)
                self.assertEqual(bool(warning), bool(self.notes))

    def test_random_trees_in_any_order_on_several_threads(self):
        def call(path, start, tid):
            path, now = [*path, f"f{chance.randrange(4)}"], start
            for child in range(chance.randrange(4) if len(path) < 6 else 0, -1, -1):
                own = chance.randrange(1, 9)
                expected[";".join(path)] += own
                now = call(path, now + own, tid) if child else now + own
            calls[path[-1]] += 1
            if chance.random() < 0.5:
                events.append(event("X", path[-1], start, now - start, tid=tid))
            else:
                events.extend([event("B", path[-1], start, tid=tid),
                               event("E", chance.choice([path[-1], None]), now, tid=tid)])
            return now

        for seed in range(10):
            chance, events, expected, calls = random.Random(seed), [], Counter(), Counter()
            for tid in (1, 2, "main"):
                call([], 0, tid)
            chance.shuffle(events)
            self.assertEqual(self.stacks_of(json.dumps(events)), dict(expected), seed)
            self.assertEqual({row["symbol"]: int(row["calls"]) for row in self.rows("-f", "input")},
                             dict(calls))

    def test_times_since_the_epoch_keep_their_nanoseconds(self):
        text = ('[{"ph":"B","name":"a","ts":1490280136435425.001},'
                '{"ph":"E","ts":"1490280136435425.004"}]')
        self.assertEqual(self.stacks_of(text), {"a": Decimal("0.003")})

    def test_many_overlapping_events_take_little_time(self):
        events = [event("X", "a", 10 * start, 10**7) for start in range(50_000)]
        rows = self.rows("-f", self.write("input", json.dumps(events)), preexec_fn=caps(500, 20))
        self.assertEqual(rows[0]["self"], str(10**7 + 10 * 49_999))

    def test_more_events_than_are_sorted_in_memory(self):
        starts = list(range(0, 1_500_000, 10))
        random.Random(1).shuffle(starts)
        one = ('{{"ph":"E","ts":{2}}},{{"ph":"X","name":"b","ts":{1},"dur":3}},'
               '{{"ph":"B","name":"a","ts":{0}}}')
        text = "[" + ",".join(one.format(start, start + 2, start + 8) for start in starts) + "]"
        self.assertEqual(self.stacks_of(text), {"a": 5 * len(starts), "a;b": 3 * len(starts)})
        self.assertIn("set TMPDIR", self.refusal("-f", "input", env={"TMPDIR": "/nonexistent"}))

    def test_asynchronous_operations_nest_by_id_and_keep_their_time_apart(self):
        operations = [event("b", "fetch", 0, id=1), event("b", "fetch", 10, id=2),
                      event("b", "dns", 20, id=1), event("e", "dns", 25, id=1, tid=2),
                      event("e", "fetch", 40, id=1), event("e", "fetch", 70, id=2),
                      event("S", "load", 0, id=1), event("F", "load", 9, id=1)]
        expected = {"fetch": 95, "fetch;dns": 5, "load": 9}
        self.assertEqual(self.stacks_of(trace(*operations)), expected)
        both = trace(event("X", "main", 0, 50), *operations)
        self.assertEqual(self.stacks_of(both), {"main": 50})
        self.assertEqual(self.stacks_of(both, "--metric", "async_time"), expected)

    def test_asynchronous_operations_that_overlap_under_one_id_each_count_in_full(self):
        times = {"outer": (0, 50), "a": (1, 41), "b": (10, 45), "last": (46, 48)}
        operations = [event(phase, name, ts, id=1) for name, ends in times.items()
                      for phase, ts in zip("be", ends)]
        self.assertEqual(self.stacks_of(trace(*operations), "--strict"),
                         {"outer": 8, "outer;a": 40, "b": 35, "outer;last": 2})

    def test_calls_are_those_of_the_metric_that_is_shown(self):
        operations = [event(phase, "f", ts, id=id) for id in (1, 2) for phase, ts in
                      (("b", 0), ("e", 5))]
        self.write("input", trace(event("X", "f", 0, 50), *operations))
        for metric, calls in ("time", "1"), ("async_time", "2"):
            self.assertEqual(self.rows("-f", "input", "--metric", metric)[0]["calls"], calls)


class V8(StackTest):
    NAMES = {1: "(root)", 2: "main", 3: "", 4: "(idle)"}

    def node(self, number, **links):
        return {"id": number, "callFrame": {"functionName": self.NAMES[number]}, **links}

    def test_chunks_whole_events_and_cpuprofile_files_agree(self):
        def chunk(nodes, samples, deltas):
            data = {"cpuProfile": {"nodes": nodes, "samples": samples}, "timeDeltas": deltas}
            return event("P", "ProfileChunk", 5, id="0x1", tid=9, args={"data": data})

        chunks = trace(
            event("P", "Profile", 0, id="0x1", args={"data": {"startTime": 0}}),
            chunk([self.node(1), self.node(2, parent=1), self.node(3, parent=2)], [2, 3], [7, 10]),
            chunk([self.node(4, parent=1)], [3, 4, 2], [20, -5, 35]))
        whole = {"nodes": [self.node(1, children=[2, 4]), self.node(2, children=[3]), self.node(3),
                           self.node(4)],
                 "samples": [2, 3, 3, 4, 2], "timeDeltas": [7, 10, 20, -5, 35]}
        old = trace(event("I", "CpuProfile", 0, args={"data": {"cpuProfile": whole}}))
        for text in (chunks, old, json.dumps(whole)):
            self.assertEqual(self.stacks_of(text), {"main": 2, "main;(anonymous)": 2, "(idle)": 1})
            self.assertEqual(self.stacks_of(text, "--metric", "sampled_time"),
                             {"main": 10, "main;(anonymous)": 20, "(idle)": 30})
        self.assertEqual({part for part, _ in self.parts(chunks, "thread")}, {"1.1"})

    def test_a_frame_that_is_never_defined_is_damage(self):
        text = trace(samples=[{"sf": 2}], stackFrames={"1": {"name": "a"}})
        self.assertEqual(self.stacks_of(text), {"unknown": 1})
        self.assertIn("never defined", self.refusal("-f", "input", "--strict"))

    @needs_program("node")
    def test_node_s_own_profile(self):
        script = "function spin() { for (let i = 0; i < 3e7; i++) Math.sqrt(i) } spin()"
        subprocess.run(["node", "--cpu-prof", "--cpu-prof-name=a.cpuprofile", "-e", script],
                       cwd=self.dir, check=True)
        profile = json.loads((self.dir / "a.cpuprofile").read_text())
        spinning = {node["id"] for node in profile["nodes"]
                    if node["callFrame"]["functionName"] == "spin"}
        self.assertEqual(int(by(self.rows("-f", "a.cpuprofile"), "symbol")["spin"]["self"]),
                         sum(sample in spinning for sample in profile["samples"]))


class Documents(StackTest):
    ONE = json.dumps(event("X", "a", 0, 5))

    def test_ordinary_endings_and_other_sections(self):
        padding = json.dumps(["é" * 1000] * 500)
        for text in (f"[{self.ONE}", f"\ufeff\r\n[{self.ONE},\r\n", f"[{self.ONE},]",
                     f"[{self.ONE},{{}}]",
                     f'{{"x":{padding},"n":1,"traceEvents":[{self.ONE}],"y":null,"z":2.5}}'):
            self.assertEqual(self.stacks_of(text), {"a": 5})
            self.assertEqual(self.notes, "")

    def test_damage_is_named_by_line_and_the_rest_is_used(self):
        for text, note in [
            (f'[{self.ONE},\n{{"ph":"X","na', "input:2: the JSON is cut short"),
            (f'{{"traceEvents":[\n{self.ONE}', "input:2: the JSON is cut short"),
            (f'[{self.ONE},\n\n{{"ph":"B","ts":"soon"}}]', "input:3: skipped event 2"),
            (f'[{self.ONE},{{"ph":"X","ts":1,"dur":1e300}}]', "input:1: skipped event 2"),
            (f'[{self.ONE},{{"ph":"X","ts":1,"dur":-3}}]', 'its "dur" is negative'),
        ]:
            self.assertEqual(self.stacks_of(text), {"a": 5})
            self.assertIn(note, self.notes)
            self.refusal("-f", "input", "--strict")

    def test_refusals(self):
        looped = {"1": {"name": "a", "parent": 1}}
        for text, cause in [
            (f"[{self.ONE}\n{self.ONE}]", "input:2: this is not valid JSON"),
            (f"[{self.ONE}]\n[{self.ONE}]", "input:2: more follows"),
            (f"[{self.ONE}," + "[" * 5000, "nesting too deep"),
            ('{"name": "x"}', 'no "traceEvents"'),
            ('{"nodes": [{"id": 1}], "samples": [1], "timeDeltas": []}', "1 samples but 0"),
            ("[]", "no events"),
            (trace(event("i", "a", 1)), "no events"),
            (trace(samples=[{"sf": 1}], stackFrames=looped), "its own caller"),
        ]:
            self.assertIn(cause, self.refusal_of(text))

    def test_samples_point_into_a_table_of_frames(self):
        text = trace(event("X", "marker", 0, 0),
                     samples=[{"sf": 2, "weight": "3"}, {"sf": "2"}, {"sf": 1}],
                     stackFrames={"2": {"name": "f", "parent": 1}, "1": {"name": "main"}})
        self.assertEqual(self.stacks_of(text), {"main;f": 4, "main": 1})

    def test_processes_and_threads_can_be_kept_apart(self):
        text = trace(event("X", "a", 0, 1), event("X", "a", 0, 2, tid=2),
                     event("X", "a", 0, 4, pid=2), process(1, "app"),
                     event("M", "thread_name", 0, tid=2, args={"name": "io"}))
        self.assertEqual(self.stacks_of(text), {"a": 7})
        self.assertEqual(self.parts(text, "process"), {("app.1", "a"): 3, ("2", "a"): 4})
        self.assertEqual(self.parts(text, "thread"),
                         {("app.1.1", "a"): 1, ("app.1.io.2", "a"): 2, ("2.1", "a"): 4})


class Tracers(StackTest):
    def test_tensorflow_gpu_work_counts_once(self):
        copies = [process(1, "/gpu:0/stream:all Compute"), event("X", "MatMul", 0, 5),
                  process(2, "/gpu:0/memcpy Compute"), event("X", "Copy", 0, 3, pid=2)]
        streams = [process(3, "/gpu:0/stream:12 Compute"), event("X", "MatMul", 0, 5, pid=3),
                   process(4, "/gpu:0/stream:13 Compute"), event("X", "Copy", 0, 3, pid=4)]
        for events in (copies + streams, copies):
            self.assertEqual(self.stacks_of(trace(*events)), {"MatMul": 5, "Copy": 3})

    def test_our_own_timeline_keeps_every_tick(self):
        path = DATA / "exec" / "x86-atomic.gz"
        self.call("convert", path, "--to", "chrome", "-o", "timeline.json")
        ticks = {stack: cost for stack, cost in self.stacks(path).items() if cost}
        read_back = self.stacks("timeline.json")
        self.assertEqual({stack: 10**6 * cost for stack, cost in read_back.items()}, ticks)

    @needs_program("clang")
    def test_clang_s_own_totals_are_ours_and_are_not_added_again(self):
        source = self.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"\"); }\n")
        subprocess.run(["clang", "-c", "-ftime-trace", "-ftime-trace-granularity=0", source],
                       cwd=self.dir, check=True)
        events = json.loads((self.dir / "a.json").read_text())["traceEvents"]
        totals = {each["name"]: each.get("dur") for each in events}
        rows = by(self.rows("-f", "a.json"), "symbol")
        self.assertFalse([name for name in rows if name.startswith("Total ")])
        for name in ("ExecuteCompiler", "Frontend", "Backend"):
            rounding = 2 * int(rows[name]["calls"]) + 2
            self.assertAlmostEqual(int(rows[name]["total"]), totals[f"Total {name}"],
                                   delta=rounding)

    @needs_corpus
    def test_every_file_of_other_projects_has_costs(self):
        for path in samples_under("chrome-trace"):
            with self.subTest(path.name):
                self.assertGreater(min(self.stacks(path, "--strict").values()), 0)

    @needs_corpus
    def test_real_tensorflow_timelines_sum_to_their_distinct_events(self):
        for path in (PUBLIC / "chrome-trace" / "tensorflow").glob("*/*.json"):
            events = json.loads(path.read_text())["traceEvents"]
            names = {each["pid"]: each["args"]["name"] for each in events if each["ph"] == "M"}
            distinct = {(names[each["pid"]].startswith("/gpu") or (each["pid"], each["tid"]),
                         each["name"], each["ts"], each["dur"], each["args"]["name"])
                        for each in events if each["ph"] == "X"}
            self.assertEqual(sum(self.stacks(path).values()), sum(key[3] for key in distinct), path)
