"""Random input and loads on a real window. A step is a list of a method of Player and its arguments."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO

from desktop import drop
from driver import SANITIZED, TIMEOUT, UNPRIVILEGED, State, Window
from monkey import SMALLEST, Monkey, keys, typed
from playground import playground
from steps import UNSAVED_QUESTION, finish, names
from usage import growth, usage

ACTIONS_PER_LOAD = 50
MOST_SAMPLES = 12


class Player:
    def __init__(self, window: Window, home: Path, script: IO[str]) -> None:
        """`script` is read by xdotool."""
        self.window, self.home, self.script, self.id = window, home, script, window.id
        self.samples: list[dict[str, int]] = []
        self.began = time.monotonic()

    def input(self, *actions: str) -> State:
        """Waits only for the window to take it, since one that plays never settles."""
        before = self.window.state["pauses"]
        print("\n".join([*actions, keys("Pause")]).replace("WINDOW", self.id), file=self.script, flush=True)
        state = self.window.wait(lambda state: state["pauses"] > before)
        assert Path(state["texts"].get("files.folder", self.home)).is_relative_to(self.home.parent)
        return state

    def clear(self) -> State:
        """Closes menus, dialogs and messages, and cancels jobs."""
        x, y, *_ = map(int, self.window.state["rects"]["window"])
        self.input(f"windowsize WINDOW {SMALLEST[0]} {SMALLEST[1]} mousemove {x + 370} {y + 1}")
        for _ in range(100):
            state = self.input(keys("Escape"))
            menus = [name for name, rect in state["rects"].items() if name.startswith("menu.") and rect[1] > y + 20]
            if not (menus or state["dialog"] or state["messages"] or "job" in state["texts"]):
                return state
        raise AssertionError(f"Esc does not clear {state}")

    def load(self, name: str, way: str) -> None:
        before = names(self.clear())
        if name == "series":
            drop(self.window, "menu.Help", self.home.parent / name)
        else:
            self.input(keys("ctrl+shift+o" if way == "overlay" else "ctrl+o"))
            self.input(typed(name))
        if self.window.wait(lambda state: state["dialog"] != "Still writing")["dialog"] == UNSAVED_QUESTION:
            self.input(keys("d"))
        if way == "hurry":
            return
        if name.endswith(".raw"):
            self.window.wait(lambda state: state["dialog"] == "Raw voxels")
        elif name.startswith("cut-") or (name.endswith(".json") and way == "overlay"):
            state = self.window.wait(lambda state: any(name in message for message in state["messages"]))
            assert names(state) == before
        else:
            shown = "ct.nrrd" if name == "plain.json" else name
            self.window.wait(lambda state: shown in names(state) and "job" not in state["texts"])

    def measure(self) -> None:
        """Always with the same view, and with no history."""
        self.load("plain.json", "alone")
        finish(self.window)
        self.window.rest()
        self.samples.append(usage(self.window))
        print(f"at {time.monotonic() - self.began:.0f} s: {self.samples[-1]}", flush=True)


def random_steps(player: Player, monkey: Monkey, count: int) -> Iterator[list[object]]:
    files = ["series", *sorted(path.name for path in player.home.iterdir())]
    loads = count // ACTIONS_PER_LOAD
    done = 0
    for load in range(1, loads + 1):
        yield ["load", monkey.chance.choice(files), monkey.chance.choice(["alone", "alone", "overlay", "hurry"])]
        while done < load * ACTIONS_PER_LOAD:
            batch = monkey.batch(player.window.state)
            done += len(batch)
            yield ["input", *batch]
        if load * MOST_SAMPLES // loads > (load - 1) * MOST_SAMPLES // loads:
            yield ["measure"]
    print(f"{done} actions on {len(monkey.touched)} different things, and {loads} loads")


def test_random_actions_end_without_a_crash_a_hang_or_growth(launch, tmp_path, pytestconfig):
    option = pytestconfig.option
    log_path = tmp_path / "actions.log"
    replayed = option.replay and list(map(json.loads, option.replay.read_text().splitlines()))
    print(f"\nseed {option.seed}; to send the same input again, copy {log_path} and give it to --replay")
    with playground(tmp_path) as home, log_path.open("w", buffering=1) as log, ExitStack() as stack:
        under = [*UNPRIVILEGED, "env", "--chdir", home]
        window = launch("plain.json", "--backend", option.backend, under=under, HOME=str(home.parent))
        xdotool = stack.enter_context(Popen(["xdotool", "-"], stdin=PIPE, text=True, env=window.environment))
        player = Player(window, home, xdotool.stdin)
        for step in replayed or random_steps(player, Monkey(option.seed), option.actions):
            print(json.dumps(step), file=log)
            getattr(player, step[0])(*step[1:])
        player.load("plain.json", "alone")
        print("path:", player.clear()["path"])
        window.xdotool("key", "ctrl+q")
        assert window.process.wait(TIMEOUT) == 0
    # A short run is still filling the allocators and the drivers' caches, and sanitizers hold on to what is freed.
    grown = growth(player.samples)
    assert not (grown if len(player.samples) == MOST_SAMPLES and not SANITIZED else grown.keys() & {"descriptors"})
