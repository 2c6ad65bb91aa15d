#include "stats/trace/linux_roles.h"

#include <glib.h>

static const struct {
    const char *name; /* a prefix, if it ends in * */
    SpRole role;
} roles[] = {
    /* Arm */
    {"vectors", SP_ROLE_VECTORS},
    {"tramp_vectors", SP_ROLE_VECTORS},
    {"__bp_harden_el1_vectors", SP_ROLE_VECTORS},
    {"ret_to_user", SP_ROLE_EXIT},
    {"finish_ret_to_user", SP_ROLE_EXIT},
    {"tramp_exit*", SP_ROLE_EXIT},
    {"cpu_switch_to", SP_ROLE_SWITCH},

    /* x86-64 */
    {"irq_entries_start", SP_ROLE_STUBS},
    {"spurious_entries_start", SP_ROLE_STUBS},
    {"asm_exc_*", SP_ROLE_ENTRY},
    {"asm_sysvec_*", SP_ROLE_ENTRY},
    {"page_fault", SP_ROLE_ENTRY}, /* this and the next three are of Linux before 5.8 */
    {"async_page_fault", SP_ROLE_ENTRY},
    {"apic_timer_interrupt", SP_ROLE_ENTRY},
    {"reschedule_interrupt", SP_ROLE_ENTRY},
    {"entry_SYSCALL_64", SP_ROLE_SYSTEM_CALL},
    {"entry_SYSCALL_compat", SP_ROLE_SYSTEM_CALL},
    {"entry_SYSENTER_compat", SP_ROLE_SYSTEM_CALL},
    {"entry_SYSCALL_64_after_hwframe", SP_ROLE_EXIT},
    {"entry_SYSRETQ_unsafe_stack", SP_ROLE_EXIT},
    {"syscall_return_via_sysret", SP_ROLE_EXIT},
    {"swapgs_restore_regs_and_return_to_usermode", SP_ROLE_EXIT},
    {"native_iret", SP_ROLE_EXIT},
    {"native_irq_return_iret", SP_ROLE_EXIT},
    {"__switch_to_asm", SP_ROLE_SWITCH},

    /* RISC-V */
    {"handle_exception", SP_ROLE_ENTRY},
    {"ret_from_exception", SP_ROLE_EXIT},
    {"ret_from_syscall*", SP_ROLE_EXIT},
    {"resume_userspace*", SP_ROLE_EXIT},
    {"restore_all", SP_ROLE_EXIT},

    /* All three */
    {"__switch_to", SP_ROLE_SWITCH_TO},
    {"ret_from_fork*", SP_ROLE_FIRST_RUN},
    {"ret_from_kernel_thread", SP_ROLE_FIRST_RUN},
    {"copy_page_range", SP_ROLE_COPIES_STACK},
    {"begin_new_exec", SP_ROLE_EXEC},
    {"setup_new_exec", SP_ROLE_EXEC},
    {"do_task_dead", SP_ROLE_LAST_RUN},
};

SpRole sp_linux_role(SpSpan function)
{
    for (size_t i = 0; function.length && i < G_N_ELEMENTS(roles); i++) {
        if (roles[i].name[0] != function.data[0])
            continue;
        SpSpan name = sp_span_of(roles[i].name);
        SpSpan start = function;
        if (sp_span_ends_with(name, "*")) {
            name.length--;
            start.length = MIN(start.length, name.length);
        }
        if (sp_span_equal(start, name))
            return roles[i].role;
    }
    return SP_ROLE_NONE;
}
