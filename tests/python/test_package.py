"""The package as a script uses it."""

import doctest
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import lifequery as lq
import numpy as np
import pytest

GLIDER = lq.Pattern("bo$2bo$3o!")
GUN = lq.Pattern.builtin("gosper-glider-gun")
EXPLOSION = lq.Pattern("2o$obo!", rule="B2/S")
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def heed_ctrl_c():
    # Tests that a shell starts in the background ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def step(live):
    counts = Counter((x + i, y + j) for x, y in live for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in live)}


def soup(coin, corner):
    return {(corner + coin.randrange(20), coin.randrange(20) - corner) for _ in range(150)}


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/python.md", "README.md"])
def test_the_manual_shows_what_python_prints(page):
    outcome = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0 and outcome.failed == 0


def test_the_docstring_shows_what_python_prints():
    assert doctest.testmod(lq) == (0, 3)


@pytest.mark.parametrize("corner", [-7, 2**62 - 10, 2**63 - 10, -(10**40)])
def test_the_algebra_is_that_of_sets(corner):
    coin = random.Random(corner)
    for _ in range(10):
        a, b = soup(coin, corner), soup(coin, corner + coin.randrange(-9, 9))
        p, q = lq.Pattern.from_cells(a), lq.Pattern.from_cells(b)
        for found, wanted in (
            (p | q, a | b),
            (p & q, a & b),
            (p ^ q, a ^ b),
            (p - q, a - b),
            (p[2], step(step(a))),
        ):
            assert set(found.cells()) == wanted
            assert found == lq.Pattern.from_cells(wanted) and hash(found) == hash(
                lq.Pattern.from_cells(wanted)
            )
        assert set(p.transform("rotate-90").cells()) == {(-y, x) for x, y in a}
        assert set(p.crop(corner, -corner, 5, 99).cells()) == {(x, y) for x, y in a if x < corner + 5}


def test_the_rule_and_the_place_count_for_equality():
    assert len({GLIDER, GLIDER.shift(0, 1), GLIDER.with_rule("HighLife"), GLIDER[4].shift(-1, -1)}) == 3
    assert GLIDER != "bo$2bo$3o!" and not GLIDER - GLIDER and (GLIDER - GLIDER).box is None


@pytest.mark.parametrize(
    "pattern",
    [GUN[10**30], GLIDER - GLIDER, GLIDER.shift(-(10**40), 3), GLIDER.with_rule("B3/S23:T8,8").shift(99, 0)],
)
def test_a_pattern_survives_pickling(pattern):
    copy = pickle.loads(pickle.dumps(pattern))
    assert (copy, copy.generation, copy.name) == (pattern, pattern.generation, pattern.name)


def test_arrays_go_in_and_out():
    moved = GLIDER.shift(np.int64(-5), 7)
    assert moved.to_array().tolist() == [list(cell) for cell in moved.cells()]
    assert lq.Pattern.from_cells(moved.to_array()) == moved
    assert (GLIDER - GLIDER).to_array().shape == (0, 2)
    with pytest.raises(OverflowError):
        GLIDER.shift(10**30, 0).to_array()


def test_files_go_in_and_out(tmp_path):
    GUN[100].write(tmp_path / "gun.mc.gz")
    assert lq.Pattern.read(tmp_path / "gun.mc.gz") == lq.Pattern(GUN[100].rle()) == GUN[100]
    with pytest.warns(UserWarning):
        GUN.with_rule("B36/S23").write(tmp_path / "gun.cells")
    with pytest.raises(FileNotFoundError, match="none.rle"):
        lq.Pattern.read(tmp_path / "none.rle")


def test_a_log_gives_all_its_patterns_or_the_line_at_fault(tmp_path):
    log = tmp_path / "log.txt"
    log.write_text("Searching\nx = 3, y = 1, rule = B36/S23\n3o!\nDepth 9\nxs4_33\n")
    assert [(it.population, it.rule) for it in lq.Pattern.read_all(log)] == [(3, "B36/S23"), (4, "B3/S23")]
    log.write_text("3o!\n3o%!\n")
    with pytest.raises(ValueError, match="line 2"):
        lq.Pattern.read_all(log)


def test_each_result_has_just_the_fields_that_it_declares():
    results = [
        GLIDER.fate(),
        GUN.identify(),
        GLIDER.objects()[0],
        next(GLIDER.find(GLIDER)),
        lq.soups("k_", 3),
    ]
    for result in results:
        declared = {name for kind in type(result).__mro__ for name in getattr(kind, "__annotations__", {})}
        assert set(vars(result)) == declared - {"_blank_fields"}
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_field_that_does_not_apply_is_none():
    assert (GUN.fate().growth_fraction, GLIDER.fate().growth_fraction) == ("1/6", None)


def test_results_have_integers_of_any_size():
    assert GLIDER.shift(2**20000, 0).objects()[0].box["x"] == 2**20000


def test_parts_and_matches_have_their_places():
    parts = GUN[60].objects()
    assert [part.name for part in parts] == ["glider", "glider", None]
    assert parts[0].pattern | parts[1].pattern | parts[2].pattern == GUN[60]
    first = next(GUN[30 * 10**12].find(GLIDER, any_phase=True, any_orientation=True))
    assert first.y == GUN[30 * 10**12].box[1]


def test_bulk_work_agrees_with_single_calls():
    patterns = [lq.Pattern.from_cells(soup(random.Random(seed), 0)) for seed in range(20)]
    assert lq.identify_all(iter(patterns)) == [pattern.identify() for pattern in patterns]
    halves = Counter(lq.soups("k_", 30).census) + Counter(lq.soups("k_", 20, first=30, threads=1).census)
    assert halves == lq.soups("k_", 50).census


def test_undecided_is_a_result_but_an_unfinished_run_is_an_error():
    assert EXPLOSION.fate(timeout=0.05).stopped == "timeout"
    assert EXPLOSION.identify(max_gens=10).stopped == "max-gens"
    assert 0 < lq.soups("k_", 10**9, timeout=0.5).soups < 10**9
    with pytest.raises(TimeoutError):
        EXPLOSION.run(10**9, timeout=0.05)
    with pytest.raises(MemoryError):
        EXPLOSION.run(10**9, memory="16M")
    with pytest.warns(UserWarning, match="stay together"):
        assert EXPLOSION.objects(timeout=0.05)[0].fate == "unknown"


@pytest.mark.parametrize(
    "action",
    [
        lambda: lq.Pattern("x = 3, y = 1\n3o%!"),
        lambda: lq.Pattern("3o!", rule="B9"),
        lambda: lq.Pattern.builtin("glidre"),
        lambda: lq.Pattern.builtin("r-pentomino")[-1],
        lambda: GLIDER.transform("rotate-45"),
        lambda: GLIDER.crop(0, 0, -1, 1),
        lambda: GLIDER.fate(timeout=-1),
        lambda: GLIDER.fate(memory=5),
        lambda: GLIDER.fate(threads=0),
        lambda: GLIDER.find(GUN, any_phase=True),
        lambda: lq.soups("k_", 1, symmetry="C5"),
        lambda: lq.soups("k_", 1, rule="B03/S23"),
    ],
)
def test_bad_input_is_a_value_error(action):
    with pytest.raises(ValueError):
        action()


@pytest.mark.parametrize(
    "action", [lambda: list(GLIDER), lambda: GLIDER | 3, lambda: lq.Pattern.from_cells([(1.5, 2)])]
)
def test_a_wrong_type_is_a_type_error(action):
    with pytest.raises(TypeError):
        action()


@pytest.mark.parametrize(
    "action",
    [
        lambda: EXPLOSION[10**9],
        lambda: EXPLOSION.identify(timeout=None),
        lambda: lq.identify_all([EXPLOSION] * 5000, timeout=None),
        lambda: lq.soups("k_", 10**9),
        lambda: list(GUN[10**12].cells()),
    ],
)
def test_ctrl_c_ends_an_endless_call(action):
    # Another process sends the signal, since a loop in C may keep other threads from running.
    with pytest.raises(KeyboardInterrupt):
        sender = subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -INT {os.getpid()}"])
        action()
    sender.wait()
    assert GLIDER[4] == GLIDER.shift(1, 1)


def test_other_threads_run_during_a_call():
    search = threading.Thread(target=EXPLOSION.fate, kwargs={"timeout": 0.5})
    search.start()
    turns = 0
    while search.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: GUN[30 * n].population, range(200))) == [
            36 + 5 * n for n in range(200)
        ]


def later_population(pattern):
    return pattern[3000].population


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    coin = random.Random(1)
    large = lq.Pattern.from_cells((coin.randrange(300), coin.randrange(300)) for _ in range(40_000))
    wanted = later_population(large)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(later_population, [large.shift(1, 1)]).get(60) == wanted


def test_a_notebook_gets_a_picture_in_which_a_name_stays_text():
    picture = ElementTree.fromstring(lq.Pattern("#N <b>&\nx = 3, y = 1\n3o!")._repr_svg_())
    assert picture.findtext("{*}title").strip() == "<b>&" and picture.find("{*}path") is not None
    assert len(GUN[10**30]._repr_svg_()) < 100_000


def test_states_survive_a_run_and_a_pickle(tmp_path):
    table = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2001\n"
    (tmp_path / "Flip.rule").write_text(table)
    flipper = lq.Pattern("A!", "Flip:T9,9", rules=tmp_path)
    marked = lq.Pattern("x = 3, y = 1, rule = LifeHistory\nAEC!", marks=True)
    assert (flipper[1].states, flipper.fate().period) == ({2: 1}, 2)
    assert list(marked[1].cell_states()) == [(1, -1, 1), (0, 0, 2), (1, 0, 5), (2, 0, 4), (1, 1, 1)]
    assert lq.Pattern("x = 3, y = 1, rule = LifeHistory\nAEC!").states is None
    for pattern in (flipper[1], marked[1], lq.Pattern("x = 0, y = 0, rule = LifeHistory\n3A3.F!")):
        copy = pickle.loads(pickle.dumps(pattern))
        assert (copy, hash(copy), copy[3]) == (pattern, hash(pattern), pattern[3])


def test_no_operation_loses_a_state():
    glider = lq.Pattern(".A$2.A$3A!", rule="LifeHistory")
    wall = lq.Pattern("F!", rule="LifeHistory").shift(10, 9)
    assert (glider | wall).fate().dies_at == (wall | glider).fate().dies_at == 34
    assert list(wall.with_rule("B36/S23History").cell_states()) == [(10, 9, 6)]
    with pytest.warns(UserWarning, match="walls"):
        assert (glider | wall).with_rule("B3/S23") == glider
    fading = lq.Pattern("ABC!", rule="345/2/4")
    for loses_state in (
        lambda: fading.with_rule("/2/3"),
        lambda: GLIDER | fading,
        lambda: GLIDER.find(fading),
    ):
        with pytest.raises(ValueError, match="lacks state"):
            loses_state()


def test_opposite_backgrounds_differ_and_do_not_combine():
    off = lq.Pattern.from_cells([], rule="B0/S")
    assert off[1] != off == off[2]
    with pytest.raises(ValueError, match="background"):
        off | off[1]


def test_ctrl_c_ends_the_wait_for_a_silent_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for read in (lq.Pattern.read, lq.Pattern.read_all):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            read(tmp_path / "pipe")


def test_a_result_shows_integers_of_any_size():
    far = GLIDER.shift(10**5000, 0)
    assert "1" + "0" * 5000 in repr(next(far.find(GLIDER)))
    assert "1" + "0" * 5000 in repr(far.objects()[0])


def test_a_call_on_a_daemon_thread_is_quiet_at_exit():
    script = """
import threading, time, lifequery as lq
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
slow_exit = SlowExit()
threading.Thread(target=lq.Pattern("2o$obo!", rule="B2/S").run, args=(10**9,), daemon=True).start()
time.sleep(0.1)
"""
    ended = subprocess.run([sys.executable, "-c", script], check=False, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_circuits_syntheses_and_the_past():
    conduit = lq.Pattern.builtin("f117")
    [circuit] = conduit.circuits()
    assert (circuit.name, circuit.offset, circuit.repeat_time) == ("F117", [40, -6], 69)
    assert conduit.infobox().startswith("{{Conduit")
    pair = lq.Pattern("bo8bobo$2bo7b2o$3o8bo!")
    sheet = pair[-(10**20)][10**20 - 8].synthesis()
    assert (sheet.name, sheet.gliders, [ship["arrives"] for ship in sheet.steps[0].ships]) == (
        "pond",
        2,
        [20, 20],
    )
    with pytest.raises(ValueError, match="no natural past"):
        lq.Pattern("b2o$2o$bo!")[-1]
    with pytest.raises(ValueError, match="no circuit"):
        lq.Pattern("b2o$2o$bo!").circuits()


def test_each_find_of_a_search_of_rules_is_in_its_range_and_has_its_period():
    seed = lq.Pattern("2bo2$obo!", rule="B2cei3a/S02i3i")
    least, greatest = lq.rule_range(seed, 2)
    finds = lq.search_rules(seed, 500, match=2, max_gens=50) + lq.search_rules(
        seed, None, match=2, max_gens=4, max_population=7
    )
    assert len(finds) > 5
    for find in finds:
        assert lq.Rule(find.rule).is_between(least, greatest)
        assert lq.Pattern(find.rle, rule=find.rule).fate().period == find.period


def test_states_are_taken_from_cells_and_have_a_census():
    ship = lq.Pattern.from_cells([(x, y, 3 - x) for x in range(3) for y in range(2)], rule="345/2/4")
    assert ship.identify().census == {"xq1_11_66_22": 1}
