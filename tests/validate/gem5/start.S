// Starts Linux on cores that have only EL1. gem5 gives the device tree in x0, the kernel's entry
// in x3, and in x5 the word in which Linux later tells the other cores where to begin.
        .globl  _start
_start: mrs     x1, mpidr_el1
        tst     x1, 0xffffff
        b.eq    enter
wait:   wfe
        ldr     x3, [x5]
        cbz     x3, wait
enter:  mov     x4, x3
        mov     x1, 0
        mov     x2, 0
        mov     x3, 0
        br      x4
