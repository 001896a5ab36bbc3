"""one_thread.py COMMAND...: the share of a command's CPU time in which only one of its threads has work.

The command is held to one core, which the kernel shares evenly among the threads that have work. That is a slowed
copy of a machine with a core for each thread, so give the command -j 16 to see what 16 cores would meet. Its CPU time
is cut into stretches of 10 ms, and a stretch is serial if one thread took three quarters of it. Only CPU time counts,
so other load does not matter.
"""

import os
import subprocess
import sys
import time

STRETCH_NS, MOST = 10e6, 0.75


def cpu_times(pid):
    times = {}
    for thread in os.listdir(f"/proc/{pid}/task"):
        with open(f"/proc/{pid}/task/{thread}/schedstat") as file:
            times[thread] = int(file.read().split()[0])
    return times


core = max(os.sched_getaffinity(0))
child = subprocess.Popen(sys.argv[1:], preexec_fn=lambda: os.sched_setaffinity(0, {core}), stderr=subprocess.DEVNULL)
before, total, serial = {}, 0, 0
while child.poll() is None:
    time.sleep(0.001)
    try:
        now = cpu_times(child.pid)
    except (OSError, IndexError):  # a thread ended while it was read
        continue
    spent = [now[thread] - before.get(thread, 0) for thread in now]
    if sum(spent) >= STRETCH_NS:
        before, total = now, total + sum(spent)
        serial += sum(spent) if max(spent) >= MOST * sum(spent) else 0
print(f"{100 * serial / total:.1f} % of {total / 1e9:.2f} s CPU")
sys.exit(child.returncode)
