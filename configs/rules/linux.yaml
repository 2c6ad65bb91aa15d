# Where a Linux kernel spends its time: gem5's nine categories, and three that split its `other`.
# It covers today's kernels on x86-64, Arm and RISC-V, and the 2.6 Alpha kernels that M5 ran.
# Model-labelled: a language model chose these rules, so check them on your data with --explain.
#
# A sample belongs to its innermost categorised frame. So helpers that everything calls, such as
# locks, are left out on purpose, and count for whoever called them. Every way into
# the kernel needs a rule, or its time would count for the user code that it interrupted.
categories:
  - name: interrupt
    desc: Entry to interrupts and exceptions, soft interrupts and the timer tick
    symbols: [entInt, do_entInt, do_IRQ, handle_IRQ_event, handle_irq, __do_softirq, do_softirq,
              handle_softirqs, run_ksoftirqd, ksoftirqd, common_interrupt, asm_common_interrupt,
              __common_interrupt, ret_from_intr, gic_handle_irq, riscv_intc_irq, handle_riscv_irq,
              do_irq, do_interrupt_handler, call_on_irq_stack, do_timer, update_process_times,
              run_timer_softirq, scheduler_tick, sched_tick, hrtimer_interrupt, vectors,
              irq_entries_start, asm_spurious_interrupt, error_entry, handle_exception,
              ret_from_exception, __irqentry_text_end, bootloader.sbi_timer_process]
    globs: ["asm_sysvec_*", "sysvec_*", "__sysvec_*", "irqentry_*", "*timer_interrupt",
            "*_device_interrupt", "do_softirq.*", "handle_irq_event*", "generic_handle_*irq*"]
    regex:
      - '^_*irq_(enter|exit)(_rcu)?(\.|$)'
      - '^handle_(edge|level|fasteoi|percpu|percpu_devid|domain)_irq'
      - '^(el[01][ht]?(_64)?_(irq|fiq|interrupt)|__irq_(svc|usr))'
      - '^(tsunami|clipper|dp264)_.*irq'

  - name: driver
    desc: Network and block drivers, and the layer that hands them packets
    symbols: [loopback_xmit, dev_hard_start_xmit, net_rx_action, net_tx_action, process_backlog,
              netif_rx, __netif_rx, netif_rx_internal, enqueue_to_backlog, eth_type_trans,
              __napi_poll, napi_complete_done, qdisc_restart, sch_direct_xmit, rx_irq, rx_action,
              do_tx_done, rx_refill, rx_refill_atomic]
    regex:
      - '^_*(ns83820|sinic|e1000e?|igb|ixgbe|i40e|ice|mlx[45]e?|bnxt|ena|gve|tg3|veth|tun)_'
      - '^_*(virtnet|virtio|virtqueue|virtblk|vring|nvme|ahci|ata|ide|scsi|pl011|serial8250)_'
      - '^_*(pci|dma|swiotlb|iommu)_(un)?map'

  - name: stack
    desc: The network stack
    symbols: [release_sock, lock_sock, lock_sock_nested, __release_sock, dev_queue_xmit,
              __dev_queue_xmit, sk_reset_timer, sk_filter_trim_cap]
    regex:
      - '^_*(tcp|tcp[46]|udp|udp[46]|udpv6|ip|ip6|ipv[46]|inet|inet6|icmp|arp|raw_local)_'
      - '^_*(sock|sk_stream|sk_mem|neigh|fib|dst|nf|nft|ipt|bbr|cubictcp|bictcp|unix)_'
      - '^_*(netif_receive_skb|(napi|dev)_gro_)'

  - name: buffer
    desc: Allocating and freeing socket buffers and kernel memory
    symbols: [sock_wfree, sock_rfree, sock_wmalloc, sock_alloc_send_skb, sock_alloc_send_pskb,
              skb_clone, __skb_clone, kfree_skbmem, sk_stream_alloc_pskb, sk_page_frag_refill,
              skb_page_frag_refill, skb_attempt_defer_free, skb_free_head, pskb_expand_head,
              sk_stream_alloc_skb, tcp_stream_alloc_skb, tcp_alloc_pskb,
              cache_alloc_refill, cache_flusharray, free_block, get_page_from_freelist]
    globs: ["*alloc_skb*", "*kfree_skb*", "*consume_skb*", "*build_skb*", "skb_release_*",
            "*kmem_cache_*", "*alloc_pages*", "*alloc_frozen_pages*"]
    regex:
      - '^_*(kmalloc|kzalloc|kfree|kvmalloc|kvfree|slab_alloc|slab_free|sk_skb_reason_drop)([_.]|$)'
      - '^_*free_(hot_cold_|unref_|frozen_|pcp)?pages?([_.]|$)'

  - name: copy
    desc: Moving and checksumming data
    symbols: [copyin, copyout, do_csum, rep_movs_alternative, rep_stos_alternative,
              memcpy_toiovec, memcpy_fromiovec, skb_copy_bits]
    globs: ["*csum_partial*", "skb_copy_datagram_*", "skb_copy_and_csum_*"]
    regex:
      - '^_*(arch_|asm_|raw_|simple_)?copy_(user|page|(page_)?(to|from)_(user|iter))([_.]|$)'
      - '^_*(pi_)?(memcpy|memmove|memset|clear_page|clear_user)([_.]|$)'

  - name: syscall
    desc: Entering and leaving system calls, and what they do outside the other categories
    symbols: [entSys, system_call, do_syscall_64, x64_sys_call, invoke_syscall, do_trap_ecall_u,
              ret_from_sys_call, ret_fast_syscall, ret_to_user, vector_swi,
              asm_exit_to_user_mode]
    globs: ["entry_SYSCALL_*", "entry_SYSRET*", "syscall_enter_*", "syscall_exit_*",
            "syscall_return_*"]
    regex:
      - '^(__(x64|ia32|arm64|riscv|se|do)_|__)?(compat_)?(sys|osf)_'
      - '^(do_)?el0(t_64)?_(svc|sync)'

  - name: schedule
    desc: Choosing, waking, switching and moving tasks, and waiting on futexes
    symbols: [try_to_wake_up, wake_up_new_task, wake_up_q, sched_ttwu_pending, schedule_tail,
              cpu_switch_to, load_balance, rebalance_domains, run_rebalance_domains,
              cpu_stopper_thread, migration_cpu_stop, sched_setaffinity, sched_exec, do_futex,
              __set_cpus_allowed_ptr, do_sched_yield]
    globs: ["__switch_to*", "finish_task_switch*", "pick_next_task*", "sched_balance_*"]
    regex:
      - '^_*(preempt_)?schedule(_idle|_irq|_common|_notrace)?(\.|$)'
      - '^_*(en|de)queue_(task|entity|entities)([_.]|$)'
      - '^(update_(curr|load_avg|rq_clock)|select_task_rq|psi_(task|group)|futex_(wait|wake))'

  - name: memory
    desc: Page faults, mappings, page tables and reclaim
    symbols: [entMM, do_page_fault, asm_exc_page_fault, exc_page_fault, do_user_addr_fault,
              handle_page_fault, el0_da, el0_ia, el1_abort, do_mem_abort, handle_mm_fault,
              __handle_mm_fault, vm_mmap_pgoff, do_mmap, __vm_munmap, do_munmap, do_vmi_munmap,
              do_madvise, do_brk_flags, dup_mmap, copy_page_range, exit_mmap, unmap_page_range,
              filemap_map_pages, vfree, kswapd, kcompactd, khugepaged, try_to_free_pages]
    globs: ["do_mprotect_pkey*", "__vmalloc_node*", "*flush_tlb_*", "lru_add_drain*"]

  - name: process
    desc: Starting and ending tasks, loading programs, and signals
    symbols: [kernel_clone, do_fork, _do_fork, copy_process, do_execve, bprm_execve,
              load_elf_binary, do_exit, do_group_exit, do_wait, release_task, __put_task_struct,
              get_signal, do_signal, arch_do_signal_or_restart, do_send_sig_info,
              send_signal_locked]
    globs: ["do_execveat_common*"]

  - name: user
    desc: User mode, where it has no names
    symbols: [user]

  - name: other
    desc: Other exceptions, PAL code, kernel time with no name, and all that no rule claims
    symbols: [kernel, entIF, entUna, palcode, ret_from_fork, ret_from_fork_asm, el1h_64_sync]
    globs: ["asm_exc_*", "do_trap_*"]

  - name: idle
    desc: Waiting for work; `idle` is also a sleeping CPU in a gem5 trace
    symbols: [idle, cpu_idle, default_idle, default_idle_call, do_idle, cpu_idle_loop,
              cpu_startup_entry, arch_cpu_idle, cpu_do_idle, poll_idle]
    globs: ["cpuidle_*", "intel_idle*", "acpi_idle_*", "mwait_idle*", "*safe_halt", "do_idle.*",
            "cpu_idle_poll*"]
default: other
