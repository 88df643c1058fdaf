"""Chooses random input, in xdotool's words, from what the probe shows.

Several actions are sent before the window is looked at again, so any of them may land on something else. Hence no key
is Ctrl+Q, no text has a slash, nothing is pasted, and the menus are only used one click at a time."""

import random

from driver import Point, State

Action = str
SMALLEST = (720, 420)
MENU_BAR_HEIGHT = 40
KEYS = """v v c c 4 4 m f x y z a r b h l k o space d d shift+d shift+p Delete i p g shift+f n Up Down Left Right Prior
Next shift+Left shift+Right ctrl+z ctrl+z ctrl+z ctrl+y ctrl+shift+z Escape Escape Return Tab BackSpace""".split()
DIALOG_KEYS = "ctrl+o ctrl+shift+o ctrl+s ctrl+shift+s ctrl+e ctrl+shift+c F1".split()
KEYS_IN_DIALOGS = "Return Return Return Escape Tab Up Down r".split()
NUMBERS = "0 1 2 -1 7 0.3 -0.01 99 nan inf -inf 3e38 -3e38 1e9 1e-9 1e-38 1e999 5e-324".split()
JUNK = [*NUMBERS, "abc", "%s%n", "1,5", "--", "..", "*0", "9" * 20]


def keys(name: str) -> Action:
    return f"key --delay 0 {name} "


def typed(text: str) -> Action:
    return f"type --delay 0 --args 1 -- {text} " + keys("Return")


def held(modifier: str, action: Action) -> Action:
    return f"keydown --delay 0 {modifier} {action}keyup --delay 0 {modifier} " if modifier else action


def moved(point: Point) -> Action:
    return "mousemove {} {} ".format(*point)


def presses(point: Point, button: int, count: int = 1) -> Action:
    return moved(point) + f"mousedown {button} mouseup {button} " * count


class Monkey:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.outside_dialogs: set[str] = set()
        self.touched: set[str] = set()
        self.rects: dict[str, list[int]] = {}

    def batch(self, state: State) -> list[Action]:
        chance, before = self.chance, self.rects
        self.left, self.top, self.width, self.height = map(int, state["rects"]["window"])
        self.rects = {name: rect for name, rect in state["rects"].items() if self.shows(rect)}
        self.fields = [name for name in self.rects if f"number.{name}" in state["texts"]]
        if self.width < SMALLEST[0] or self.height < SMALLEST[1]:
            return [keys(chance.choice(KEYS + DIALOG_KEYS)) for _ in range(3)] + [self.resize()]
        if items := [name for name in self.rects if name.startswith("menu.")]:
            return [self.menu_click(state, [name for name in items if name != "menu.Quit"])]
        if state["dialog"]:
            own = [name for name in self.rects if name not in self.outside_dialogs] or ["window"]
            return [self.on(chance.choice(own)) for _ in range(chance.randrange(3))] + [
                keys(chance.choice(KEYS_IN_DIALOGS))
            ]
        self.outside_dialogs = set(state["rects"])

        # What has just appeared, such as an open list, would be gone after a click elsewhere.
        new = [name for name in self.rects if name not in before]
        actions = [self.on(chance.choice(new))] if new else []
        actions += [self.anything() for _ in range(chance.randrange(1, 14))]
        roll = chance.random()
        if roll < 0.12:
            actions.append(self.menu_click(state, [name for name in state["rects"] if name.startswith("menu.")]))
        elif roll < 0.2:
            actions.append(keys(chance.choice(DIALOG_KEYS)))
        elif roll < 0.25:
            actions.append(self.resize())
        elif roll < 0.32:
            layouts = [name for name in state["rects"] if name.startswith("layout.")]
            actions.append(self.menu_click(state, layouts))
        return actions

    def shows(self, rect: list[int]) -> bool:
        if None in rect:
            return False
        x, y = rect[0] + rect[2] / 2 - self.left, rect[1] + rect[3] / 2 - self.top
        return 0 <= x < self.width and MENU_BAR_HEIGHT <= y < self.height

    def within(self, x: float, y: float) -> Point:
        x = min(max(x, self.left), self.left + self.width - 1)
        return int(x), int(min(max(y, self.top + MENU_BAR_HEIGHT), self.top + self.height - 1))

    def menu_click(self, state: State, names: list[str]) -> Action:
        name = self.chance.choice(names)
        self.touched.add(name)
        x, y, width, height = state["rects"][name]
        return presses((int(x + width / 2), int(y + height / 2)), 1)

    def resize(self) -> Action:
        chance = self.chance
        usual = chance.randint(SMALLEST[0], 900), chance.randint(SMALLEST[1], 600)
        size = chance.choice([usual] * 6 + [(1, 1), (chance.randint(1, 700), chance.randint(1, 400))])
        return "windowsize WINDOW {} {} ".format(*size) + moved((self.left, self.top))

    def anything(self) -> Action:
        chance = self.chance
        roll = chance.random()
        panes = [name for name in self.rects if name in ("slice", "3d", "front", "side", "compared", "compared-3d")]
        if roll < 0.25:
            return keys(chance.choice(KEYS))
        if roll < 0.45 and panes:
            return self.on(chance.choice(panes))
        if roll < 0.53 and "panel" in self.rects:
            return presses(self.within(0, self.top + 200), chance.choice([4, 5]), chance.randint(2, 6))
        # A zoomed slice names hundreds of texels.
        return self.on(chance.choice([name for name in self.rects if ".texel." not in name]))

    def on(self, name: str) -> Action:
        chance = self.chance
        self.touched.add(name)
        x, y, width, height = self.rects[name]
        point = self.within(x + width * chance.random(), y + height * chance.random())
        if (name in self.fields or name == "files.name") and chance.random() < 0.6:
            text = chance.choice(chance.choice([NUMBERS, JUNK]))
            return held("ctrl", presses(point, 1) + keys("a")) + typed(text)
        is_button = 0 < height < 40 and name not in self.fields
        roll = chance.random()
        if roll < (0.85 if is_button else 0.25):
            return presses(point, chance.choice([1] * 9 + [3]), chance.choice([1] * 9 + [2]))
        if roll < 0.45:
            wheel = presses(point, chance.choice([4, 4, 5]), chance.choice([1, 2, 12]))
            return held(chance.choice(["", "ctrl", "shift"]), wheel)
        button, reach = chance.choice([1, 1, 1, 2, 3]), chance.choice([20, 100, 600])
        halfway, end = (self.within(*(at + chance.uniform(-reach, reach) for at in point)) for _ in range(2))
        meanwhile = keys(chance.choice(KEYS)) if chance.random() < 0.2 else ""
        drag = f"{moved(point)}mousedown {button} {moved(halfway)}{meanwhile}{moved(end)}mouseup {button} "
        return held(chance.choice([""] * 7 + ["shift"]), drag)
