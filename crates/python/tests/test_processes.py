"""Threads, signals, `fork`, memory limits and the installed command."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import patrol_robot as patrol

unix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")
RANDOM = np.random.default_rng(1)
GRID = RANDOM.random((400, 400)) < 0.5


def test_threads_share_a_planner_while_it_changes():
    planner = patrol.Planner(GRID, k=3)
    gate = [(200, col) for col in range(400)]
    planner.set_cell(gate, patrol.FREE)
    length = planner.distance()

    def work(number):
        if number % 5 == 0:
            return planner.set_cell(gate, patrol.WALL if number % 2 else patrol.FREE)
        return planner.distance()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(400))) <= {None, length, np.inf}
    planner.set_cell(gate, patrol.WALL)
    assert planner.route() is None


@unix
@pytest.mark.parametrize("side", [60, 400])
@pytest.mark.parametrize("question", ["batch", "tour"])
def test_another_thread_runs_and_interrupts_a_long_job(question, side):
    planner = patrol.Planner(GRID[:side, :side], k=9, moves=8, cost=1 + RANDOM.random((side, side)))
    before = planner.distance()
    table = RANDOM.choice(np.argwhere(~GRID[:side, :side]), 1_000_000)
    table = table.reshape(-1, 4) if question == "batch" else table
    # This handler asks the planner that is at work, and only a finished job sets `done`.
    done, answers = False, []

    def handler(*_):
        answers.append(planner.distance())
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            done = getattr(planner, question)(table) is not None
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (done, answers, planner.distance()) == (False, [before], before)


@pytest.mark.parametrize("rule", [{"k": 0}, {"k": 2}, {"k": 1.5, "moves": 8}])
def test_long_queries_among_quick_ones_get_the_same_answers(rule):
    # After a quick query a long one is begun, given up and begun again, as is preparing the map.
    grid = np.kron(RANDOM.random((300, 300)) < 0.35, np.ones((3, 3), bool))
    queries = RANDOM.choice(np.argwhere(~grid), (150, 2))
    planner, costs = patrol.Planner(grid, **rule), []
    for number, (start, goal) in enumerate(queries):
        assert planner.distance(start, start) == planner.distance(goal, goal) == 0
        if number % 3:
            costs.append(planner.distance(start, goal))
        else:
            costs.append(getattr(planner.route(start, goal), "cost", np.inf))
    assert costs == pytest.approx(patrol.batch(grid, queries, **rule))


@unix
def test_searches_work_after_fork():
    planner, queries = patrol.Planner(GRID, k=3), RANDOM.integers(400, size=(50, 4))
    expected = planner.batch(queries)

    def child():
        sys.exit(7 if np.array_equal(planner.batch(queries), expected) else 1)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 7


def script(text):
    return subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_lack_of_memory_is_a_memory_error():
    ran = script("""
import numpy, patrol_robot, resource
planner = patrol_robot.Planner(numpy.zeros((8192, 8192), bool))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (256 << 20), -1))
planner.field()
""")
    assert "MemoryError: not enough memory" in ran.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_changing_cells_does_not_copy_the_map_for_each_route():
    ran = script("""
import numpy, patrol_robot, resource
def used(): return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
planner, routes = patrol_robot.Planner(numpy.zeros((4096, 4096), bool), k=1), []
for col in range(210):
    if col == 10: before = used()
    planner.set_cell((1, col), 1)
    routes.append(planner.route((0, 0), (5, 5)))
print((used() - before) >> 20)
""")
    assert int(ran.stdout) < 40  # a copy is 4 MiB


def test_the_command_and_its_exit_codes(command):
    assert command("examples/contest.txt").stdout == "7\n10\n-1\n"
    assert command("route examples/contest.txt --set 3").returncode == 1
    refused = command("route missing.npy")
    assert (refused.returncode, refused.stderr[:18]) == (2, "error: missing.npy")
    assert command("--version").stdout == f"patrol {patrol.__version__}\n"


def test_the_command_imports_little():
    ran = script("""
import sys
before = set(sys.modules)
from patrol_robot._native import main
sys.argv = ["patrol", "examples/contest.txt"]
main()
print(*sorted(set(sys.modules) - before))
""")
    assert ran.stdout.split() == ["7", "10", "-1", "patrol_robot", "patrol_robot._native"]


@unix
def test_a_closed_pipe_ends_the_command_quietly(program):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([program], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"1 1 1 0 0")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@unix
def test_ctrl_c_kills_the_command(program):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def as_from_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([program], preexec_fn=as_from_a_terminal, **pipes) as process:
        # More than a pipe holds, so the command is reading by the time this returns.
        process.stdin.write(b"1" + b" " * (4 << 20))
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (-signal.SIGINT, b"")
