# The rules that release 1.0 called `linux`. Baselines that it saved hold their categories, so they
# must never change. Model-labelled.
categories:
  - name: interrupt
    desc: Interrupt entry, soft interrupts and the timer tick
    symbols: [entInt, do_entInt, do_IRQ, handle_IRQ_event, handle_irq, __do_softirq, do_softirq,
              handle_softirqs, run_ksoftirqd, ksoftirqd, common_interrupt, asm_common_interrupt,
              __common_interrupt, ret_from_intr, gic_handle_irq, riscv_intc_irq, handle_riscv_irq,
              do_irq, do_interrupt_handler, call_on_irq_stack, do_timer, update_process_times,
              run_timer_softirq, scheduler_tick, sched_tick, hrtimer_interrupt]
    globs: ["asm_sysvec_*", "sysvec_*", "__sysvec_*", "irqentry_*", "*timer_interrupt",
            "*_device_interrupt", "do_softirq.*", "handle_irq_event*", "generic_handle_*irq*"]
    regex:
      - '^_*irq_(enter|exit)(_rcu)?(\.|$)'
      - '^handle_(edge|level|fasteoi|percpu|percpu_devid|domain)_irq'
      - '^(el[01][ht]?(_64)?_(irq|interrupt)|__irq_(svc|usr))'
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
              ret_from_sys_call, ret_fast_syscall, ret_to_user, vector_swi]
    globs: ["entry_SYSCALL_*", "syscall_enter_*", "syscall_exit_*", "syscall_return_*"]
    regex:
      - '^(__(x64|ia32|arm64|riscv|se|do)_|__)?(compat_)?(sys|osf)_'
      - '^(do_)?el0(t_64)?_(svc|sync)'

  - name: user
    desc: User mode, which gem5 profiles as one symbol
    symbols: [user]

  - name: other
    desc: Scheduling, page faults and PAL code, and all that no rule claims
    symbols: [schedule, __schedule, try_to_wake_up, entMM, entIF, entUna, do_page_fault,
              asm_exc_page_fault, exc_page_fault, handle_mm_fault, palcode]

  - name: idle
    desc: Waiting for work; `idle` is also a sleeping CPU in a gem5 trace
    symbols: [idle, cpu_idle, default_idle, default_idle_call, do_idle, cpu_idle_loop,
              cpu_idle_poll, cpu_startup_entry, arch_cpu_idle, cpu_do_idle, poll_idle]
    globs: ["cpuidle_*", "intel_idle*", "acpi_idle_*", "mwait_idle*", "*safe_halt", "do_idle.*"]
default: other
