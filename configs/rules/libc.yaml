# Where a user program spends its time, by the C and C++ library functions that it calls.
# Model-labelled: a language model chose these rules, so check them on your data with --explain.
#
# A sample belongs to its innermost categorised frame. `main` is claimed for `user`, or all that it
# calls would count as start-up. Patterns allow for glibc's variants, as in __memmove_avx_unaligned.
categories:
  - name: allocation
    desc: The heap
    symbols: [malloc_consolidate, munmap_chunk, mremap_chunk, __default_morecore, __glibc_morecore]
    globs: ["operator new*", "operator delete*", "_int_*", "tcache_*", "ptmalloc_*", "sysmalloc*",
            "unlink_chunk*", "systrim*", "je_*", "tc_malloc*", "mi_malloc*"]
    regex:
      - '^_*(GI_+)?(libc_)?(malloc|calloc|realloc|reallocarray|c?free|valloc)([.@]|$)'
      - '^_*(GI_+)?(libc_)?(aligned_alloc|(posix_)?memalign|s?brk|mmap(64)?|munmap|mremap)([.@]|$)'
      - '^_Z(n[wa][mj]|d[la]Pv)'

  - name: copy
    desc: Copying and filling memory
    globs: ["_wordcopy_*"]
    regex:
      - '^_*(GI_+)?(aeabi_)?(w?mem(p?cpy|move|set)|bcopy|(explicit_)?bzero)([_.@0-9]|$)'

  - name: string
    desc: Searching, comparing and converting text
    regex:
      - '^_*(GI_+)?(str|wcs)(n?len|n?cmp|n?casecmp|n?cpy|n?cat|r?chr|chrnul|c?spn)([_.@]|$)'
      - '^_*(GI_+)?(str|wcs)(str|casestr|pbrk|tok|sep|n?dup|coll|xfrm|to(u?ll?|f|l?d))([_.@]|$)'
      - '^_*(GI_+)?(stpn?cpy|w?mem(cmp|cmpeq|r?chr|mem)|rawmemchr|bcmp|ato(i|f|ll?))([_.@]|$)'
      - '^_*isoc23_strto'
      - '^std::(__cxx11::)?basic_string<'

  - name: io
    desc: Files, streams and formatted output
    globs: ["_IO_*", "new_do_write", "__printf_*", "__mpn_*", "_itoa*", "__overflow", "__uflow"]
    regex:
      - '^_*(GI_+)?(isoc(99|23)_)?v?(f|s|sn|as|d)?w?(printf|scanf)([_.@]|$)'
      - '^_*(GI_+)?(f?puts|f?putc|putchar|fgets|f?getc|getchar|getline|getdelim|perror)([_.@]|$)'
      - '^_*(GI_+)?(fopen|fclose|fread|fwrite|fflush|fseeko?|ftello?)(64)?([_.@]|$)'
      - '^_*(GI_+)?(libc_)?(p?readv?|p?writev?|open(at)?|close|lseek|[fl]?stat(at)?)(64)?(_nocancel)?([.@]|$)'
      - '^_*(GI_+)?(libc_)?(send|recv)(to|from|msg)?([.@]|$)'
      - '^std::(basic_)?(i|o|io|if|of)stream|^std::basic_filebuf<|std::__ostream_insert<'

  - name: math
    desc: The maths library, random numbers and arithmetic done in software
    globs: ["__ieee754_*", "__kernel_sin*", "__kernel_cos*", "__kernel_tan*", "__math_*"]
    regex:
      - '^(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|sqrt|cbrt)[fl]?([.@]|$)'
      - '^__(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1|1)?|log(2|10|1p)?|pow|sqrt|cbrt)[fl]?([_.@]|$)'
      - '^_*(hypot|fmod|floor|ceil|l?l?round|l?l?rint|trunc|erfc?|[lt]gamma|ldexp|frexp)[fl]?([.@]|$)'
      - '^_*(s?rand(om)?(_r)?|[delm]rand48(_r)?)([.@]|$)'
      - '^__((add|sub|mul|u?div|u?mod)[sdtx][fic]3|aeabi_(u?[il]div(mod)?|[df](add|sub|mul|div)))$'

  - name: locking
    desc: Locks, barriers and waiting for other threads
    globs: ["*futex*", "__lll_*", "GOMP_barrier*", "gomp_*barrier*", "gomp_mutex_*",
            "std::mutex::*", "std::condition_variable::*", "__cxa_guard_*"]
    regex:
      - '^_*(GI_+)?pthread_(mutex|spin|rwlock|cond|barrier|(clock)?join)'
      - '^_*(new_)?(sem_(wait|post|timedwait|trywait)|sched_yield)'

  - name: startup
    desc: The loader, and all that runs before and after main
    symbols: [_start, _init, _fini, exit, _exit, _Exit, __run_exit_handlers, __libc_start_main,
              __libc_start_main_impl, __libc_start_call_main, __libc_csu_init, __libc_setup_tls,
              __libc_init_first, __libc_early_init, frame_dummy, register_tm_clones,
              deregister_tm_clones, __do_global_dtors_aux, call_fini, call_weak_fn, dl_main]
    globs: ["_dl_*", "__tunable*", "_GLOBAL__sub_I_*", "__libc_start_main@*", "do_lookup_x*",
            "*init_cacheinfo*", "init_cpu_features*", "handle_intel*", "handle_amd*"]

  - name: user
    desc: The program's own code, and all that no rule claims
    symbols: [main, MAIN__, start_thread]

  - name: idle
    desc: Sleeping or waiting for events; `idle` is also a sleeping CPU in a gem5 trace
    symbols: [idle]
    regex:
      - '^_*(GI_+)?(libc_)?(u?sleep|(clock_)?nanosleep|pause|sigsuspend|sigwait(info)?)([.@]|$)'
      - '^_*(GI_+)?(libc_)?(p?poll|p?select|epoll_p?wait2?|wait(pid|id|3|4))([.@]|$)'
default: user
