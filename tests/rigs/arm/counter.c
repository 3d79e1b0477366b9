// A QEMU plug-in that adds up the instructions that a program runs, in a file that the program can map and read.
// Debian ships no header for plug-ins, so these are declared here, as QEMU 7 has them.
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*translated)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int operation, void *sum, uint64_t amount);
size_t qemu_plugin_tb_n_insns(const void *block);

enum { ADD };
int qemu_plugin_version = 1;
static uint64_t *count;

static void translated(uint64_t plugin, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD, count, qemu_plugin_tb_n_insns(block));
}

int qemu_plugin_install(uint64_t plugin, const void *about, int argc, char **argv) {
    count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, open("/tmp/count", O_RDWR), 0);
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
    return count == MAP_FAILED;
}
