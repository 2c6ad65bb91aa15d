# One small Arm program under gem5 v24: 2 L1D sizes x 2 CPU models x 3 seeds.
# Each run has its statistics, its configuration and an Exec trace.
name: cache-sweep
dir: "{size}/{model}/{seed}"
rules: libc
groups:
  - name: size
    desc: L1 data cache
    options: [4kB, 32kB]
  - name: model
    options: [O3, TimingSimple]
  - name: seed
    repeat: true
    options: [1, 2, 3]
figures:
  - {plot: ipc.pdf, stat: ipc, normalize: size=4kB, ylim: "0:4"}
  - {plot: mpki.pdf, stat: l1d_mpki, x: size, kind: line, rename: {O3: OoO}}
