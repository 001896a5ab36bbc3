"""one_thread.py COMMAND...: the share of a command's CPU time that more cores would not shorten.

The command is held to one core, which the kernel shares evenly among the threads that have work. That is a slowed
copy of a machine with a core for each thread, so give the command many threads. Its CPU time is cut into stretches of
10 ms, and one thread is alone in a stretch if it took three quarters of it. The second figure is stricter: it adds
all that the main thread did in the other stretches, its share of the pool's work included. Only CPU time counts, so
other load does not matter.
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
before, total, alone, beside = {}, 0, 0, 0
while child.poll() is None:
    time.sleep(0.001)
    try:
        now = cpu_times(child.pid)
    except (OSError, IndexError):  # a thread ended while it was read
        continue
    spent = {thread: now[thread] - before.get(thread, 0) for thread in now}
    stretch = sum(spent.values())
    if stretch >= STRETCH_NS:
        before, total = now, total + stretch
        if max(spent.values()) >= MOST * stretch:
            alone += stretch
        else:
            beside += spent[str(child.pid)]
print(f"{100 * alone / total:9.1f} % alone {100 * (alone + beside) / total:7.1f} % with all of the main thread")
sys.exit(child.returncode)
